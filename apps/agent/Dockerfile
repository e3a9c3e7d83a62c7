# From the repository's root: npm run build && docker build --file apps/agent/Dockerfile .
# The base needs Node 24 on PATH, and a shell for exec hooks.
ARG BASE_IMAGE=docker.io/library/node:24-alpine
FROM ${BASE_IMAGE}

LABEL org.opencontainers.image.title="configmapset-agent" org.opencontainers.image.licenses="Apache-2.0"
COPY --chmod=755 apps/agent/configmapset-agent.sh /usr/local/bin/configmapset-agent
COPY --chmod=755 apps/agent/dist/ /app/
USER 65532:65532
# The agent runs in every pod, so it trades V8's optimising compiler and young generation for memory.
ENTRYPOINT ["node", "--lite-mode", "--max-semi-space-size=1", "--v8-pool-size=1", "--expose-gc", "/app/main.js"]
