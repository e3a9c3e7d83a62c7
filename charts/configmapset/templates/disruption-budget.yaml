{{- if .Values.controller.podDisruptionBudget.enabled }}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "configmapset.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "configmapset.labels" . | nindent 4 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "configmapset.selectorLabels" . | nindent 6 }}
{{- end }}
