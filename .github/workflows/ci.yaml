name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 50
    env:
      CONFIGMAPSET_CACHE: /var/cache/configmapset
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          # The upgrade test builds the last release from history.
          fetch-depth: 0
      # The oldest Node that the scripts support. They fetch the one that they run on.
      - uses: actions/setup-node@v5
        with:
          node-version: 20
          package-manager-cache: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Check and test
        # The end-to-end tests run a real kubelet, which needs root.
        run: |
          sudo git config --global --add safe.directory "$PWD"
          sudo env "PATH=$PATH" "CONFIGMAPSET_CACHE=$CONFIGMAPSET_CACHE" npm run cluster -- build-release
          sudo env "PATH=$PATH" "CONFIGMAPSET_CACHE=$CONFIGMAPSET_CACHE" .ci/run
      - name: Open the cluster's logs to the runner
        if: failure()
        run: sudo chmod -R a+rX "$CONFIGMAPSET_CACHE"
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: cluster-logs
          path: ${{ env.CONFIGMAPSET_CACHE }}/logs

  package:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false
      - uses: azure/setup-helm@v4
      - uses: docker/setup-buildx-action@v3
      - run: npm run build
      - name: Build the images
        # The Dockerfiles run no command, so another architecture needs no emulator.
        run: |
          for app in agent controller; do
            docker buildx build --platform linux/amd64,linux/arm64 --file "apps/$app/Dockerfile" .
          done
      - name: Package the chart and the programs
        run: |
          helm package charts/configmapset --destination "$RUNNER_TEMP/packages/chart"
          npm pack --pack-destination "$RUNNER_TEMP/packages"
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: ${{ runner.temp }}/packages
