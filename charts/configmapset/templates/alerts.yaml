{{- $alerts := .Values.monitoring.alerts }}
{{- if $alerts.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "configmapset.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "configmapset.labelsWith" (list . $alerts.labels) | nindent 4 }}
spec:
  groups:
    {{- range (.Files.Get "files/alerts.yaml" | fromYaml).groups }}
    {{- $rules := list }}
    {{- range .rules }}
    {{- if not (has .alert $alerts.disabled) }}
    {{- $rules = append $rules (mergeOverwrite . (dict "labels" ($alerts.alertLabels | default dict))) }}
    {{- end }}
    {{- end }}
    - name: {{ .name }}
      rules: {{- toYaml $rules | nindent 8 }}
    {{- end }}
{{- end }}
