# A tag such as v1.2.3 publishes the images and the chart, and drafts a release.
# The repository's variable REGISTRY says where, as host/path in lower case. The secrets REGISTRY_USER and
# REGISTRY_PASSWORD sign in there; GitHub's own registry needs neither.
name: Release

on:
  push:
    tags: ['v*']

permissions:
  contents: read

jobs:
  ci:
    uses: ./.github/workflows/ci.yaml

  publish:
    needs: ci
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      contents: write
      packages: write
    env:
      REGISTRY: ${{ vars.REGISTRY }}
      CHART: charts/configmapset
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Check the tag and the settings
        run: |
          version=${GITHUB_REF_NAME#v}
          for found in "$(jq -r .version package.json)" "$(yq .version "$CHART/Chart.yaml")" "$(yq .appVersion "$CHART/Chart.yaml")"; do
            if [ "$found" != "$version" ]; then
              echo "::error::The tag says $version, but package.json or Chart.yaml says $found."
              exit 1
            fi
          done
          : "${REGISTRY:?Set the repository variable REGISTRY to the host and path for the images.}"
          echo "VERSION=$version" >>"$GITHUB_ENV"
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false
      - uses: azure/setup-helm@v4
      - uses: docker/setup-buildx-action@v3
      - name: Build the bundles, and pack the programs
        run: |
          mkdir "$RUNNER_TEMP/release"
          npm run build
          npm pack --pack-destination "$RUNNER_TEMP/release"
      - name: Sign in
        env:
          USERNAME: ${{ secrets.REGISTRY_USER || github.actor }}
          PASSWORD: ${{ secrets.REGISTRY_PASSWORD || github.token }}
        run: |
          docker login "${REGISTRY%%/*}" --username "$USERNAME" --password-stdin <<<"$PASSWORD"
          helm registry login "${REGISTRY%%/*}" --username "$USERNAME" --password-stdin <<<"$PASSWORD"
      # The chart names no digest: a user's own tag would lose to it without a word.
      - name: Push the images
        run: |
          for app in agent controller; do
            image=$REGISTRY/configmapset-$app:$VERSION
            docker buildx build --platform linux/amd64,linux/arm64 --file "apps/$app/Dockerfile" --tag "$image" \
              --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" \
              --label "org.opencontainers.image.revision=$GITHUB_SHA" \
              --label "org.opencontainers.image.version=$VERSION" \
              --sbom=true --provenance=true --metadata-file "$RUNNER_TEMP/image.json" --push .
            echo "$image@$(jq -r '."containerimage.digest"' "$RUNNER_TEMP/image.json")" >>"$RUNNER_TEMP/release/images.txt"
          done
      - name: Push the chart
        run: |
          yq --inplace '.image.registry = strenv(REGISTRY)' "$CHART/values.yaml"
          helm package "$CHART" --destination "$RUNNER_TEMP"
          helm push "$RUNNER_TEMP/configmapset-$VERSION.tgz" "oci://$REGISTRY/charts"
          # npm's tarball has the same name.
          mv "$RUNNER_TEMP/configmapset-$VERSION.tgz" "$RUNNER_TEMP/release/configmapset-chart-$VERSION.tgz"
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          cp contrib/argocd/health.lua contrib/schemas/*.json "$RUNNER_TEMP/release"
          cd "$RUNNER_TEMP/release"
          sha256sum -- * >../SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes --verify-tag -- * ../SHA256SUMS
