image:
  # Where both images are, such as registry.example.com/platform. Empty: the repositories are used as they stand.
  registry: ''
  pullPolicy: IfNotPresent

# The namespaces to serve. Empty: all.
namespaces: []

controller:
  image:
    repository: configmapset-controller
    # Empty: the chart's appVersion, unless there is a digest.
    tag: ''
    digest: ''
  imagePullSecrets: []
  # Every replica answers admission, and one leads. With a single one, opted-in pods cannot be created while it restarts.
  replicas: 2
  logLevel: info
  resources:
    requests: {cpu: 100m, memory: 256Mi}
    # Checking a schema may take two threads of 192 MiB beside the caches.
    limits: {memory: 1Gi}
  podDisruptionBudget:
    enabled: true
  podLabels: {}
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  # Empty: the replicas prefer different nodes.
  affinity: {}
  topologySpreadConstraints: []
  priorityClassName: ''
  # Ask for the runtime's default profile. Turn it off where the pods must run under OpenShift's anyuid.
  seccompProfile: true
  # For clusters whose API server cannot reach pod IPs. The ports below must then be free on the nodes.
  hostNetwork: false
  webhookPort: 9443
  metricsPort: 8080

# What is injected where a set has no reloadSidecarConfig. A change reaches only pods created after it.
agent:
  image:
    repository: configmapset-agent
    tag: ''
    digest: ''
  # Added to each pod that gets this image, so they must exist in its namespace.
  imagePullSecrets: []
  resources:
    requests: {cpu: 5m, memory: 32Mi}
    limits: {cpu: 500m, memory: 80Mi}
  # In a pod that may itself run as root, to own private files or to signal the app.
  allowRoot: true
  # Whether every pod gets its first files from an init container, which starts it later. Unset: only if the image is
  # pinned apart from the controller's, since an older agent needs that.
  # initContainer: false
  # The default for sidecar type `custom`: a ConfigMap in the release's namespace.
  configMapName: ''
  # The default for sidecar type `sidecarset`: {name, containerName}.
  sidecarSetRef: {}

# Where the API server shows webhooks a client certificate, nobody else need be answered.
webhook:
  # The CA that has signed it, as PEM.
  clientCA: ''
  # Its common name. Empty: any that this CA has signed.
  clientNames: []

adoption:
  # For a pod with the annotation configmapset.kruise.io/auto, while no replica answers.
  # Ignore: it starts on the original ConfigMaps and Secrets, and is replaced later. Fail: it is refused.
  failurePolicy: Ignore

# Your own programs, by the value of configmapset.kruise.io/auto. One with a built-in name takes its place.
presets: {}

secrets:
  # Lets the controller read, copy and delete Secrets, so that they can be adopted.
  enabled: false
  # Where it may. Empty: everywhere.
  namespaces: []

rollout:
  # The hosts that gates may call: host, host:port or *.domain. Empty: gates are refused.
  allowedWebhookHosts: []

prometheus:
  # Where canaryMetric is asked. Empty: canaryMetric is refused.
  url: ''

triggers:
  # Lets the controller read every Secret in the cluster.
  secrets: false
  # Also honour the annotations of Stakater Reloader.
  reloaderAnnotations: false
  # Where they are not honoured, as with Reloader's --namespaces-to-ignore.
  reloaderIgnoredNamespaces: []
  restartsPerMinute: 60

notifications:
  # How messages name this cluster.
  clusterName: ''
  # A Secret in the release's namespace, with each receiver's URL under the receiver's name.
  secretName: ''
  # By name: {format: slack, teams or json; events: [failed, stalled, waiting, started, completed]}.
  # Without events, a receiver gets the first three.
  receivers: {}

certManager:
  # Let cert-manager issue the webhook's certificate. Otherwise the controller makes and renews its own.
  enabled: false
  # Empty: a self-signed CA that the chart sets up.
  issuerRef: {}

rbac:
  # Give the view, edit and admin roles their usual rights on ConfigMapSets.
  aggregate: true

monitoring:
  # This and the alerts need the Prometheus Operator's CRDs.
  serviceMonitor:
    enabled: false
    labels: {}
    # Empty: Prometheus's default.
    interval: ''
    relabelings: []
    metricRelabelings: []
  alerts:
    enabled: false
    # On the PrometheusRule, and on each alert.
    labels: {}
    alertLabels: {}
    # The names of alerts to leave out.
    disabled: []
  dashboard:
    enabled: false
    # Empty: the release's.
    namespace: ''
    labels: {grafana_dashboard: '1'}
    annotations: {}

networkPolicy:
  enabled: false
  # The peers that may reach each port. Empty: all. The webhook's caller is the API server, which is often no pod.
  webhookFrom: []
  metricsFrom: []
  # The controller calls the API server, DNS, agents, gates, Prometheus and receivers. The default allows everything.
  egress: [{}]
