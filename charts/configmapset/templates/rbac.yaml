{{- $name := include "configmapset.name" . -}}
{{- $secrets := include "configmapset.secrets" . | fromJson -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "configmapset.labels" . | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}
  labels: {{- include "configmapset.labels" . | nindent 4 }}
rules:
  # `patch` is for the finalizer, and with `create` and `delete` for the sets of annotated workloads.
  - {apiGroups: [apps.kruise.io], resources: [configmapsets], verbs: [get, list, watch, create, patch, delete]}
  - {apiGroups: [apps.kruise.io], resources: [configmapsets/status], verbs: [patch]}
  # History, and the hubs, sources and copies.
  - {apiGroups: [apps], resources: [controllerrevisions], verbs: [get, list, watch, create, patch, delete]}
  - {apiGroups: [''], resources: [configmaps], verbs: [get, list, watch, create, update, delete]}
  # `create` is for preflights. `delete` is also for a pod that is down already, and that a broken disruption budget would keep from its fix.
  - {apiGroups: [''], resources: [pods], verbs: [get, list, watch, create, patch, delete]}
  - {apiGroups: [''], resources: [pods/eviction], verbs: [create]}
  # The readiness gate of a release's canary.
  - {apiGroups: [''], resources: [pods/status], verbs: [patch]}
  # An agent's status, where the network forbids asking it, a failed pod's last lines, and whether kubelet answers.
  - {apiGroups: [''], resources: [pods/log], verbs: [get]}
  # Whether a pod's node is dead.
  - {apiGroups: [''], resources: [nodes], verbs: [list, watch]}
  # The heartbeat of a canary's node.
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get]}
  # Which requests and limits an agent may have.
  - {apiGroups: [''], resources: [limitranges], verbs: [list, watch]}
  # Whether a pod gets requests, and so must be drained before a restart.
  - {apiGroups: [''], resources: [services], verbs: [list, watch]}
  # Whether a pod may be taken out of service.
  - {apiGroups: [policy], resources: [poddisruptionbudgets], verbs: [list, watch]}
  # `patch` counts a repeat.
  - {apiGroups: [''], resources: [events], verbs: [create, patch]}
  # Whether a pod is on its way out, and whether an evicted one will be replaced.
  - {apiGroups: [''], resources: [namespaces], verbs: [get]}
  - {apiGroups: [batch], resources: [jobs, cronjobs], verbs: [get]}
  # The same, and releases and triggers.
  - {apiGroups: [apps], resources: [deployments, statefulsets, daemonsets], verbs: [get, list, watch, patch]}
  - {apiGroups: [apps], resources: [replicasets], verbs: [get, list]}
  {{- if and $secrets.enabled (not $secrets.namespaces) }}
  - {apiGroups: [''], resources: [secrets], verbs: [get, list, watch, create, update, delete]}
  {{- else if .Values.triggers.secrets }}
  - {apiGroups: [''], resources: [secrets], verbs: [get, list, watch]}
  {{- end }}
  # Whether somebody who adds a Secret to a set may read it, and who sets a preflight may create pods.
  - {apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create]}
  # Where OpenKruise is installed.
  - {apiGroups: [apps.kruise.io], resources: [containerrecreaterequests], verbs: [get, list, create, delete]}
  - {apiGroups: [apps.kruise.io], resources: [sidecarsets], verbs: [get]}
  {{- if not .Values.certManager.enabled }}
  # The CA bundle.
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    resourceNames: [{{ $name }}]
    verbs: [list, watch, patch]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}
  labels: {{- include "configmapset.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ .Release.Namespace | quote }}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "configmapset.labels" . | nindent 4 }}
rules:
  # Leader election, the signing key and the webhook's certificate. Kubernetes cannot limit `create` to a name.
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [{{ $name }}], verbs: [get, update]}
  - {apiGroups: [''], resources: [secrets], verbs: [create]}
  - {apiGroups: [''], resources: [secrets], resourceNames: [{{ $name }}-key, {{ $name }}-tls], verbs: [list, watch]}
  {{- if not .Values.certManager.enabled }}
  - {apiGroups: [''], resources: [secrets], resourceNames: [{{ $name }}-tls], verbs: [patch]}
  {{- end }}
  {{- if include "configmapset.notifications" . }}
  # Which notifications have been told, and which are yet to be delivered.
  - {apiGroups: [''], resources: [secrets], resourceNames: [{{ $name }}-ledger], verbs: [get, patch]}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "configmapset.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ .Release.Namespace | quote }}}
{{- range $secrets.namespaces }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $name }}-secrets
  namespace: {{ quote . }}
  labels: {{- include "configmapset.labels" $ | nindent 4 }}
rules:
  - {apiGroups: [''], resources: [secrets], verbs: [get, list, watch, create, update, delete]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $name }}-secrets
  namespace: {{ quote . }}
  labels: {{- include "configmapset.labels" $ | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}-secrets}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ $.Release.Namespace | quote }}}
{{- end }}
