apiVersion: apps.kruise.io/v1alpha1
kind: ConfigMapSet
metadata:
  name: kubelet-config
spec:
  selector:
    matchLabels:
      app: kubelet-config
  containers:
    - name: reader
      mountPath: /etc/kubelet
  effectPolicy:
    type: HotUpdate
  profiles:
    - file: config.yaml
      configMapRef:
        name: kubelet-profile
  structuredData:
    config.yaml:
      maxPods: 64
      podsPerCore: 10
      systemReserved:
        cpu: 200m
        memory: 512Mi
      kubeReserved:
        cpu: 100m
        ephemeral-storage: 1Gi
        pid: '1000'
      evictionHard:
        memory.available: 200Mi
        nodefs.available: 10%
      evictionSoft:
        memory.available: 500Mi
      evictionSoftGracePeriod:
        memory.available: 1m30s
      evictionMaxPodGracePeriod: 60
      cpuCFSQuota: false
      imageGCHighThresholdPercent: 75
      imageGCLowThresholdPercent: 60
      # The profile does not name this field, so it passes through.
      podPidsLimit: 4096
