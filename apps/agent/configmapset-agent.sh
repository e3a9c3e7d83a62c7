#!/bin/sh
# The image's entrypoint under a name, for containers that set their own command.
exec node --lite-mode --max-semi-space-size=1 --v8-pool-size=1 --expose-gc /app/main.js "$@"
