{{- /* Not in crds/, which `helm upgrade` leaves alone. `npm run generate` writes the file. */ -}}
{{- $crd := .Files.Get "files/crd.yaml" | fromYaml }}
{{- $_ := set $crd.metadata "labels" (include "configmapset.labels" . | fromYaml) }}
{{- toYaml $crd }}
