# From the repository's root: npm run build && docker build --file apps/controller/Dockerfile .
# The base needs Node 24 on PATH.
ARG BASE_IMAGE=docker.io/library/node:24-alpine
FROM ${BASE_IMAGE}

LABEL org.opencontainers.image.title="configmapset-controller" org.opencontainers.image.licenses="Apache-2.0"
COPY --chmod=755 apps/controller/dist/ /app/
USER 65532:65532
# Left to itself, V8 lets the heap grow to several times what is live.
ENTRYPOINT ["node", "--max-semi-space-size=4", "--heap-growing-percent=20", "/app/main.js"]
