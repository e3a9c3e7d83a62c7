{{- if .Values.certManager.enabled }}
{{- $name := include "configmapset.name" . }}
{{- if not .Values.certManager.issuerRef }}
# A lasting CA, so that a renewal of the certificate changes no CA bundle.
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: {{ $name }}-root
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "configmapset.labels" . | nindent 4 }}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: {{ $name }}-ca
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "configmapset.labels" . | nindent 4 }}
spec:
  isCA: true
  commonName: {{ $name }}-ca
  duration: 87600h
  secretName: {{ $name }}-ca
  issuerRef: {kind: Issuer, name: {{ $name }}-root}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "configmapset.labels" . | nindent 4 }}
spec:
  ca: {secretName: {{ $name }}-ca}
---
{{- end }}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "configmapset.labels" . | nindent 4 }}
spec:
  secretName: {{ $name }}-tls
  dnsNames: [{{ $name }}-webhook.{{ .Release.Namespace }}.svc]
  issuerRef: {{ toJson (.Values.certManager.issuerRef | default (dict "kind" "Issuer" "name" $name)) }}
{{- end }}
