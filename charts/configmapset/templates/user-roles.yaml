{{- if .Values.rbac.aggregate }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "configmapset.name" . }}-view
  labels:
    {{- include "configmapset.labels" . | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-view: 'true'
rules:
  - {apiGroups: [apps.kruise.io], resources: [configmapsets, configmapsets/status], verbs: [get, list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ include "configmapset.name" . }}-edit
  labels:
    {{- include "configmapset.labels" . | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-edit: 'true'
    rbac.authorization.k8s.io/aggregate-to-admin: 'true'
rules:
  - apiGroups: [apps.kruise.io]
    resources: [configmapsets]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
{{- end }}
