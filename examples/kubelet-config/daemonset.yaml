apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: kubelet-config
spec:
  selector:
    matchLabels:
      app: kubelet-config
  template:
    metadata:
      labels:
        app: kubelet-config
      annotations:
        apps.kruise.io/configmapset-enabled: 'true'
    spec:
      tolerations:
        - key: example.com/unprepared
          operator: Exists
      securityContext:
        runAsNonRoot: true
        runAsUser: 65534
        seccompProfile:
          type: RuntimeDefault
      containers:
        # Stands in for a node agent: it prints the file whenever it changes, and leaves the node alone.
        - name: reader
          image: busybox:1.37
          command:
            - sh
            - -c
            - |
              trap 'exit 0' TERM
              while true; do
                now=$(cat /etc/kubelet/config.yaml)
                [ "$now" = "$last" ] || printf '%s\n' --- "$now"
                last=$now
                sleep 1
              done
          resources:
            requests:
              cpu: 5m
              memory: 8Mi
            limits:
              memory: 32Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
