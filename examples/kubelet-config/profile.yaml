# What a platform team owns. In the control plane's namespace, one copy can serve the sets of every namespace.
apiVersion: v1
kind: ConfigMap
metadata:
  name: kubelet-profile
data:
  schema: |
    type: object
    properties:
      maxPods: {type: integer, format: int32, minimum: 1}
      podsPerCore: {type: integer, format: int32, minimum: 0}
      systemReserved: {$ref: '#/$defs/reserved'}
      kubeReserved: {$ref: '#/$defs/reserved'}
      evictionHard: {$ref: '#/$defs/thresholds'}
      evictionSoft: {$ref: '#/$defs/thresholds'}
      evictionSoftGracePeriod:
        type: object
        propertyNames: {$ref: '#/$defs/signal'}
        additionalProperties:
          type: string
          pattern: '^(0|([0-9]+(\.[0-9]+)?(ns|us|ms|s|m|h))+)$'
      evictionMaxPodGracePeriod: {type: integer, format: int32, minimum: 0}
      cpuCFSQuota: {type: boolean}
      imageGCHighThresholdPercent: {type: integer, minimum: 0, maximum: 100}
      imageGCLowThresholdPercent: {type: integer, minimum: 0, maximum: 100}
      registerWithTaints:
        type: array
        items:
          type: object
          required: [key, effect]
          properties:
            key: {type: string}
            value: {type: string}
            effect: {enum: [NoSchedule, PreferNoSchedule, NoExecute]}
        x-kubernetes-validations:
          - rule: self.all(a, self.exists_one(b, a.key == b.key && a.effect == b.effect))
            message: two taints must not have the same key and effect
    # The defaults below make sure that these fields are there, so the rules need no has().
    x-kubernetes-validations:
      - rule: self.podsPerCore <= self.maxPods
        fieldPath: .podsPerCore
        message: must not be above maxPods
      - rule: self.imageGCHighThresholdPercent > self.imageGCLowThresholdPercent
        fieldPath: .imageGCHighThresholdPercent
        message: must be above imageGCLowThresholdPercent
      - rule: >-
          !has(self.evictionSoft) ||
          self.evictionSoft.all(signal, has(self.evictionSoftGracePeriod) && signal in self.evictionSoftGracePeriod)
        fieldPath: .evictionSoftGracePeriod
        message: must name every signal of evictionSoft
    $defs:
      reserved:
        type: object
        propertyNames: {enum: [cpu, memory, ephemeral-storage, pid]}
        additionalProperties:
          type: string
          x-kubernetes-validations:
            - rule: self.matches(r'^([0-9]+\.?[0-9]*|\.[0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]+)?$')
              message: must be a quantity such as 500m or 1Gi, neither empty nor negative
      signal:
        enum:
          - memory.available
          - nodefs.available
          - nodefs.inodesFree
          - imagefs.available
          - imagefs.inodesFree
          - containerfs.available
          - containerfs.inodesFree
          - pid.available
      thresholds:
        type: object
        propertyNames: {$ref: '#/$defs/signal'}
        additionalProperties:
          type: string
          x-kubernetes-validations:
            - rule: self.matches(r'^([0-9]+(\.[0-9]+)?([kMGTPE]|[KMGTPE]i)?|(100|[0-9]{1,2}(\.[0-9]+)?)%)$')
              message: must be a quantity such as 500Mi, or a percentage
  # These are kubelet's own defaults.
  defaults: |
    maxPods: 110
    podsPerCore: 0
    imageGCHighThresholdPercent: 85
    imageGCLowThresholdPercent: 80
  enforced: |
    apiVersion: kubelet.config.k8s.io/v1beta1
    kind: KubeletConfiguration
    registerWithTaints:
      - {key: example.com/unprepared, value: "true", effect: NoExecute}
