{{- $dashboard := .Values.monitoring.dashboard }}
{{- if $dashboard.enabled }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "configmapset.name" . }}-dashboard
  namespace: {{ $dashboard.namespace | default .Release.Namespace | quote }}
  labels: {{- include "configmapset.labelsWith" (list . $dashboard.labels) | nindent 4 }}
  {{- with $dashboard.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
data:
  configmapset.json: | {{- .Files.Get "files/dashboard.json" | trim | nindent 4 }}
{{- end }}
