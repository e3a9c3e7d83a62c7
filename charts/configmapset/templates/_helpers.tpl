{{/* A cluster has one control plane, since it has one CRD. So the name does not depend on the release's. */}}
{{- define "configmapset.name" -}}
configmapset
{{- end }}

{{- define "configmapset.selectorLabels" -}}
app.kubernetes.io/name: configmapset
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "configmapset.labels" -}}
{{ include "configmapset.selectorLabels" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" }}
{{- end }}

{{/* Takes a list of the root context and a user's labels. Ours win, since selectors rely on them. */}}
{{- define "configmapset.labelsWith" -}}
{{- merge (include "configmapset.labels" (first .) | fromYaml) (last . | default dict) | toYaml }}
{{- end }}

{{/* Takes a list of the root context and an image's values. */}}
{{- define "configmapset.image" -}}
{{- $root := first . }}
{{- $image := last . }}
{{- $repository := list (trimSuffix "/" $root.Values.image.registry) $image.repository | compact | join "/" }}
{{- $tag := $image.tag | default (ternary $root.Chart.AppVersion "" (empty $image.digest)) }}
{{- $repository }}{{ with $tag }}:{{ . }}{{ end }}{{ with $image.digest }}@{{ . }}{{ end }}
{{- end }}

{{/* As JSON. `helm upgrade --reuse-values` from an earlier release has no such key. */}}
{{- define "configmapset.secrets" -}}
{{- $secrets := .Values.secrets | default dict }}
{{- if and $secrets.namespaces (not $secrets.enabled) }}
{{- fail "secrets.namespaces does nothing without secrets.enabled" }}
{{- end }}
{{- dict "enabled" ($secrets.enabled | default false) "namespaces" ($secrets.namespaces | default list | uniq) | toJson }}
{{- end }}

{{/* As JSON, and empty without a receiver. `helm upgrade --reuse-values` from an earlier release has no such key. */}}
{{- define "configmapset.notifications" -}}
{{- $given := .Values.notifications | default dict }}
{{- if $given.receivers }}
{{- if eq $given.secretName (printf "%s-ledger" (include "configmapset.name" .)) }}
{{- fail "notifications.secretName must not be the chart's own Secret, which holds the ledger" }}
{{- end }}
{{- merge (dict "directory" "/etc/configmapset/notifications") $given | toJson }}
{{- end }}
{{- end }}

{{/* The controller's CMS_SETTINGS. */}}
{{- define "configmapset.settings" -}}
name: {{ include "configmapset.name" . }}
namespace: {{ .Release.Namespace | quote }}
namespaces: {{ toJson .Values.namespaces }}
certManager: {{ .Values.certManager.enabled }}
allowedWebhookHosts: {{ toJson .Values.rollout.allowedWebhookHosts }}
{{- with .Values.prometheus.url }}
prometheusUrl: {{ quote . }}
{{- end }}
{{- if and .Values.triggers.reloaderIgnoredNamespaces (not .Values.triggers.reloaderAnnotations) }}
{{- fail "triggers.reloaderIgnoredNamespaces does nothing without triggers.reloaderAnnotations" }}
{{- end }}
triggers: {{ toJson .Values.triggers }}
{{- $webhook := .Values.webhook | default dict }}
{{- if $webhook.clientCA }}
webhookClients: {{ dict "ca" $webhook.clientCA "names" ($webhook.clientNames | default list) | toJson }}
{{- else if $webhook.clientNames }}
{{- fail "webhook.clientNames does nothing without webhook.clientCA" }}
{{- end }}
{{- with .Values.presets }}
presets: {{ toJson . }}
{{- end }}
secrets: {{ include "configmapset.secrets" . }}
{{- with include "configmapset.notifications" . }}
notifications: {{ . }}
{{- end }}
agent:
  image: {{ include "configmapset.image" (list . .Values.agent.image) | quote }}
  imagePullPolicy: {{ .Values.image.pullPolicy }}
  imagePullSecrets: {{ toJson .Values.agent.imagePullSecrets }}
  resources: {{ toJson (.Values.agent.resources | default dict) }}
  allowRoot: {{ ne (toString .Values.agent.allowRoot) "false" }}
  {{- /* An image that is pinned apart from the controller's may be older, and need the init container. */}}
  {{- $mayBeOlder := or .Values.agent.image.digest (not (has .Values.agent.image.tag (list "" .Chart.AppVersion .Values.controller.image.tag))) }}
  initContainer: {{ ternary .Values.agent.initContainer (not (empty $mayBeOlder)) (kindIs "bool" .Values.agent.initContainer) }}
  {{- with .Values.agent.configMapName }}
  configMapName: {{ quote . }}
  {{- end }}
  {{- with .Values.agent.sidecarSetRef }}
  sidecarSetRef: {{ toJson . }}
  {{- end }}
{{- end }}

{{/* What all webhooks share. Takes a list of the root context, the path and the failure policy. The CA bundle is left to whoever issues it. */}}
{{- define "configmapset.webhook" -}}
{{- $root := first . -}}
name: {{ index . 1 }}.configmapset.kruise.io
admissionReviewVersions: [v1]
sideEffects: None
failurePolicy: {{ last . }}
timeoutSeconds: 10
clientConfig:
  service:
    name: {{ include "configmapset.name" $root }}-webhook
    namespace: {{ $root.Release.Namespace | quote }}
    path: /{{ index . 1 }}
{{- end }}

{{- define "configmapset.servedNamespaces" -}}
{{- with .Values.namespaces -}}
namespaceSelector:
  matchExpressions:
    - {key: kubernetes.io/metadata.name, operator: In, values: {{ toJson . }}}
{{- end }}
{{- end }}
