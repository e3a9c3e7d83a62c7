packages:
  - apps/*
  - packages/*
  - scripts/generate
  - test

nodeVersion: 24.21.0

allowBuilds:
  core-js: false
  esbuild: true
  msw: false
  node: true
  pnpm: true

catalog:
  '@bufbuild/cel': 0.6.2
  '@bufbuild/re2': 0.6.2
  '@exodus/bytes': ^1.16.0
  '@humanwhocodes/momoa': ^3.3.15
  '@kubernetes/client-node': 2.0.2
  '@mswjs/interceptors': 0.45.15
  '@peculiar/x509': 3.1.0
  '@prometheus-io/client': 0.16.1
  '@types/node': ^24.0.0
  ajv: 8.20.0
  ajv-formats: 3.0.1
  chokidar: 6.0.1
  cli-truncate: 6.2.1
  commander: 15.1.0
  croner: 11.2.0
  diff: 10.0.1
  execa: 10.2.1
  fast-check: 5.0.1
  hpagent: 1.2.0
  http-proxy-agent: ^9.0.0
  log-update: 8.0.0
  lru-cache: ^11.6.8
  msw: 3.0.13
  p-limit: ^7.3.3
  pino: 10.4.0
  reflect-metadata: ^0.2.2
  rfc6902: 5.4.0
  shell-quote: 1.12.0
  socks-proxy-agent: 10.1.0
  string-width: 9.0.0
  wrap-ansi: 11.0.0
  yaml: 2.9.1
  zod: 4.6.7
