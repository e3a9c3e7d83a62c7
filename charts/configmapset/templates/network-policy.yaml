{{- $policy := .Values.networkPolicy }}
{{- if $policy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "configmapset.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "configmapset.labels" . | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "configmapset.selectorLabels" . | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{protocol: TCP, port: {{ .Values.controller.webhookPort }}}]
      {{- with $policy.webhookFrom }}
      from: {{- toYaml . | nindent 8 }}
      {{- end }}
    - ports: [{protocol: TCP, port: {{ .Values.controller.metricsPort }}}]
      {{- with $policy.metricsFrom }}
      from: {{- toYaml . | nindent 8 }}
      {{- end }}
  egress: {{- toYaml $policy.egress | nindent 4 }}
{{- end }}
