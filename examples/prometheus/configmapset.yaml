apiVersion: apps.kruise.io/v1alpha1
kind: ConfigMapSet
metadata:
  name: prometheus
spec:
  selector:
    matchLabels:
      app: prometheus
  containers:
    - name: prometheus
      mountPath: /etc/prometheus
  effectPolicy:
    type: PostHook
    postHook:
      httpGet:
        - port: web
          path: /-/reload
          method: POST
    verify:
      httpGet:
        port: web
        path: /metrics
      match: ^prometheus_config_last_reload_successful 1$
    # Prometheus goes on with its last good config, and there is no other replica to take its queries.
    readiness: Serving
  data:
    prometheus.yml: |
      global:
        scrape_interval: 30s
      scrape_configs:
        - job_name: prometheus
          static_configs:
            - targets: [localhost:9090]
