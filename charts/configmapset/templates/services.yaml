apiVersion: v1
kind: Service
metadata:
  name: {{ include "configmapset.name" . }}-webhook
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "configmapset.labels" . | nindent 4 }}
    app.kubernetes.io/component: webhook
spec:
  selector: {{- include "configmapset.selectorLabels" . | nindent 4 }}
  ports:
    - {name: https, port: 443, targetPort: webhook}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ include "configmapset.name" . }}-metrics
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "configmapset.labels" . | nindent 4 }}
    app.kubernetes.io/component: metrics
spec:
  clusterIP: None
  # A replica that is not Ready is the one whose metrics are wanted.
  publishNotReadyAddresses: true
  selector: {{- include "configmapset.selectorLabels" . | nindent 4 }}
  ports:
    - {name: metrics, port: {{ .Values.controller.metricsPort }}, targetPort: metrics}
