# Written by `npm run generate`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: configmapsets.apps.kruise.io
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Delete=false
spec:
  group: apps.kruise.io
  scope: Namespaced
  names:
    kind: ConfigMapSet
    listKind: ConfigMapSetList
    plural: configmapsets
    singular: configmapset
    shortNames:
      - cms
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Pods
          type: integer
          jsonPath: .status.replicas
        - name: Updated
          type: integer
          jsonPath: .status.updatedReplicas
        - name: Available
          type: integer
          jsonPath: .status.availableReplicas
        - name: Version
          type: string
          jsonPath: .status.updateCustomVersion
        - name: Ready
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].status
        - name: Reason
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].reason
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
        - name: Current
          type: string
          jsonPath: .status.currentRevision
          priority: 1
        - name: Update
          type: string
          jsonPath: .status.updateRevision
          priority: 1
        - name: Message
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].message
          priority: 1
      schema:
        openAPIV3Schema:
          description: ConfigMapSet rolls versions of config files out to running pods, in place.
          type: object
          required:
            - spec
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              type: object
              properties:
                selector:
                  type: object
                  properties:
                    matchLabels:
                      type: object
                      additionalProperties:
                        type: string
                      description: Labels that a pod must have.
                    matchExpressions:
                      description: Requirements that a pod must all meet.
                      type: array
                      items:
                        type: object
                        properties:
                          key:
                            type: string
                            description: The label.
                          operator:
                            type: string
                            enum:
                              - In
                              - NotIn
                              - Exists
                              - DoesNotExist
                            description: How the label relates to the values.
                          values:
                            description: Required for In and NotIn, and empty otherwise.
                            type: array
                            items:
                              type: string
                        required:
                          - key
                          - operator
                  description: The pods to serve, of those that opt in. It is required unless there is a workloadRef, may not be empty, and cannot be changed.
                  x-kubernetes-map-type: atomic
                  x-kubernetes-validations:
                    - rule: self == oldSelf
                      message: "the selector cannot be changed: create another ConfigMapSet"
                containers:
                  description: The containers that get the files, and that ReStart restarts.
                  maxItems: 64
                  type: array
                  items:
                    type: object
                    properties:
                      name:
                        description: The name of a container or init container.
                        type: string
                      nameFrom:
                        description: Take the container's name from each pod, in place of name.
                        type: object
                        properties:
                          fieldRef:
                            type: object
                            properties:
                              apiVersion:
                                description: The version of the pod that fieldPath refers to.
                                type: string
                                enum:
                                  - v1
                              fieldPath:
                                type: string
                                description: metadata.labels['KEY'] or metadata.annotations['KEY'].
                            required:
                              - fieldPath
                            description: The field of the pod that holds the name.
                        required:
                          - fieldRef
                      mountPath:
                        type: string
                        description: The directory in which the container finds the files, read-only.
                    required:
                      - mountPath
                reloadSidecarConfig:
                  description: The agent's container. The default is the chart's. A change reaches only pods created after it.
                  type: object
                  properties:
                    type:
                      default: k8s
                      description: Where the agent's container comes from.
                      type: string
                      enum:
                        - k8s
                        - custom
                        - sidecarset
                    config:
                      description: The settings of that type.
                      type: object
                      properties:
                        name:
                          description: "k8s: the agent's container name. The default is cms-<set>."
                          type: string
                        image:
                          description: "k8s: the agent's image. The default is the chart's."
                          type: string
                        command:
                          description: "k8s: replaces the image's entrypoint. It must start the agent."
                          type: array
                          items:
                            type: string
                        restartPolicy:
                          description: "k8s: the agent is always a native sidecar."
                          type: string
                          enum:
                            - Always
                        resources:
                          description: "k8s: replaces the chart's requests and limits."
                          type: object
                          properties:
                            requests:
                              description: As in a container.
                              type: object
                              additionalProperties:
                                description: A quantity.
                                x-kubernetes-int-or-string: true
                            limits:
                              description: As in a container.
                              type: object
                              additionalProperties:
                                description: A quantity.
                                x-kubernetes-int-or-string: true
                        securityContext:
                          type: object
                          description: "k8s: as in a container. Its fields lie over the restricted defaults."
                          x-kubernetes-preserve-unknown-fields: true
                        env:
                          description: "k8s: the agent's environment, for commands and for the headers of hooks."
                          type: array
                          items:
                            type: object
                            properties:
                              name:
                                type: string
                                description: The name of the variable.
                              value:
                                description: Its value.
                                type: string
                              valueFrom:
                                type: object
                                description: Its source, as in a container.
                                x-kubernetes-preserve-unknown-fields: true
                            required:
                              - name
                        port:
                          description: "k8s: the agent's port. The default is derived from the set's name."
                          type: integer
                          minimum: 1
                          maximum: 65535
                        configMapRef:
                          description: "custom: a ConfigMap with a container, as JSON or YAML, under the key reload-sidecar. The default is the chart's."
                          type: object
                          properties:
                            name:
                              type: string
                              description: The name of the ConfigMap.
                            namespace:
                              description: The set's own namespace, which is the default, or the control plane's.
                              type: string
                          required:
                            - name
                        sidecarSetRef:
                          description: "sidecarset: the container that another injector adds. The default is the chart's."
                          type: object
                          properties:
                            name:
                              type: string
                              description: The name of the SidecarSet, or of whatever else injects the container.
                            containerName:
                              type: string
                              description: The name of the container that it adds.
                          required:
                            - name
                            - containerName
                workloadRef:
                  type: object
                  properties:
                    kind:
                      type: string
                      enum:
                        - Deployment
                        - StatefulSet
                        - DaemonSet
                      description: The workload's kind.
                    name:
                      type: string
                      description: Its name, in the set's namespace.
                  required:
                    - kind
                    - name
                  description: "In place of selector: the workload whose ConfigMaps and Secrets the set adopts. Its pod template must have opted in. It cannot be changed."
                  x-kubernetes-map-type: atomic
                adopt:
                  description: Which of the workload's objects reach its pods as revisions.
                  type: object
                  properties:
                    configMaps:
                      description: The ConfigMaps to adopt. The default is all that the template references.
                      maxItems: 256
                      type: array
                      items:
                        type: string
                    secrets:
                      description: The Secrets to adopt, with the same default. It needs the chart's secrets.enabled.
                      maxItems: 256
                      type: array
                      items:
                        type: string
                    exclude:
                      description: ConfigMaps and Secrets that the pods go on reading directly.
                      maxItems: 256
                      type: array
                      items:
                        type: string
                customVersion:
                  description: An alias of this content. It names one content only. Changing it alone reloads nothing.
                  type: string
                  maxLength: 128
                data:
                  type: object
                  additionalProperties:
                    type: string
                  description: Text files, by name.
                binaryData:
                  type: object
                  additionalProperties:
                    type: string
                  description: Binary files, by name, in base64.
                dataFrom:
                  description: Existing ConfigMaps. An edit of one makes a revision.
                  maxItems: 64
                  type: array
                  items:
                    type: object
                    properties:
                      configMapRef:
                        type: object
                        properties:
                          name:
                            type: string
                            description: The name of a ConfigMap in the set's namespace.
                          optional:
                            description: Whether the ConfigMap may be absent.
                            type: boolean
                        required:
                          - name
                        description: A ConfigMap whose keys become files.
                    required:
                      - configMapRef
                structuredData:
                  description: Files as objects, by name. A name that ends in .json is rendered as JSON, any other as YAML.
                  type: object
                  additionalProperties:
                    type: object
                    description: The values of one file.
                    x-kubernetes-preserve-unknown-fields: true
                profiles:
                  description: Schemas, defaults and enforced values for files.
                  maxItems: 64
                  type: array
                  items:
                    type: object
                    properties:
                      file:
                        type: string
                        description: The JSON or YAML file that the profile applies to.
                      schema:
                        type: object
                        description: JSON Schema, with CEL rules under x-kubernetes-validations. Fields that it does not name pass through.
                        x-kubernetes-preserve-unknown-fields: true
                      defaults:
                        type: object
                        description: Values that lie under a structured file's own, merged deeply.
                        x-kubernetes-preserve-unknown-fields: true
                      enforced:
                        type: object
                        description: Values that lie over a structured file's own, merged deeply. List entries are added to the file's.
                        x-kubernetes-preserve-unknown-fields: true
                      configMapRef:
                        description: A ConfigMap with any of the keys schema, defaults and enforced, in place of those fields.
                        type: object
                        properties:
                          name:
                            type: string
                            description: The name of the ConfigMap.
                          namespace:
                            description: The set's own namespace, which is the default, or the control plane's.
                            type: string
                        required:
                          - name
                    required:
                      - file
                targetRevisionName:
                  description: "Roll to this stored revision instead of the content above: an id, a name or a customVersion."
                  type: string
                effectPolicy:
                  description: How new files take effect. A change reaches each pod with its next revision.
                  default: {}
                  type: object
                  properties:
                    type:
                      default: ReStart
                      description: ReStart drains the pod and restarts the named containers. PostHook tells the app. HotUpdate leaves it to the app to watch its files. Recreate evicts the pod. Rollout has the workload replace its pods, and needs workloadRef.
                      type: string
                      enum:
                        - ReStart
                        - PostHook
                        - HotUpdate
                        - Recreate
                        - Rollout
                    preset:
                      description: With workloadRef, a known program, such as nginx. It is reloaded where that can be proved, and else restarted. A postHook or verify beside it wins. kubectl cms presets lists them.
                      type: string
                      maxLength: 63
                    fallback:
                      description: With workloadRef, for a change that type cannot deliver. The default is Rollout for a Deployment without a partition, batches or priorities, and else ReStart, which gives way to Recreate where it is not enough.
                      type: string
                      enum:
                        - Rollout
                        - ReStart
                        - Recreate
                    preflight:
                      description: A throwaway pod tries each revision before any serving pod gets it.
                      type: object
                      properties:
                        enabled:
                          description: false turns it off, a preset's too.
                          type: boolean
                        command:
                          description: Runs in place of the container's command, and must exit with 0. Without it or a preset's, the pod must turn Ready.
                          type: array
                          items:
                            type: string
                        container:
                          description: The container that runs the command. The default is the preset's, or the first.
                          type: string
                        timeoutSeconds:
                          description: How long a container may take, once it has started. The default is 120.
                          type: integer
                          minimum: 1
                          maximum: 3600
                        labels:
                          type: object
                          additionalProperties:
                            type: string
                          description: "Labels for the pod, which has none of the template's: for a NetworkPolicy or a webhook. While it runs, a disruption budget with those labels counts it."
                    postHook:
                      description: For PostHook. The lists run in the order httpGet, tcpSocket, signal, exec; all must succeed.
                      type: object
                      properties:
                        httpGet:
                          description: HTTP requests. 2xx and 3xx succeed, and no redirect is followed.
                          type: array
                          items:
                            type: object
                            properties:
                              host:
                                description: The host to call. The default is the pod's own loopback, and then its IP.
                                type: string
                              port:
                                description: A port number, or the name of a port of the pod.
                                x-kubernetes-int-or-string: true
                              path:
                                description: The path and query. The default is /.
                                type: string
                              scheme:
                                description: The default is HTTP. As in a probe, no certificate is checked.
                                type: string
                                enum:
                                  - HTTP
                                  - HTTPS
                              method:
                                description: The default is GET.
                                type: string
                                enum:
                                  - GET
                                  - POST
                                  - PUT
                                  - PATCH
                                  - DELETE
                                  - HEAD
                              httpHeaders:
                                description: Headers to send.
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                      description: The name of the header.
                                    value:
                                      type: string
                                      description: Its value. $(NAME) is taken from the agent's environment, less a line break at its end. $$(NAME) gives that text itself.
                                  required:
                                    - name
                                    - value
                              body:
                                description: The body to send.
                                type: string
                            required:
                              - port
                        tcpSocket:
                          description: TCP connections, opened and closed.
                          type: array
                          items:
                            type: object
                            properties:
                              host:
                                description: The host to call. The default is the pod's own loopback, and then its IP.
                                type: string
                              port:
                                description: A port number, or the name of a port of the pod.
                                x-kubernetes-int-or-string: true
                            required:
                              - port
                        signal:
                          description: Signals. Pods created while there is one share their process namespace.
                          type: array
                          items:
                            type: object
                            properties:
                              process:
                                type: string
                                description: The name that ps shows, or the file name of the program. In each container, the topmost process of that name gets the signal.
                              signal:
                                default: SIGHUP
                                description: The signal.
                                type: string
                                enum:
                                  - SIGHUP
                                  - SIGUSR1
                                  - SIGUSR2
                                  - SIGINT
                                  - SIGTERM
                                  - SIGQUIT
                                  - SIGWINCH
                            required:
                              - process
                        exec:
                          description: Commands.
                          type: array
                          items:
                            type: object
                            properties:
                              command:
                                type: array
                                items:
                                  type: string
                                description: The program and its arguments, run in the agent's container without a shell.
                            required:
                              - command
                        timeoutSeconds:
                          default: 30
                          description: The limit for one try, and for check and verify.
                          type: integer
                          minimum: 1
                          maximum: 3600
                        failureThreshold:
                          default: 3
                          description: After this many rejections the app gets its previous files back, and the target has failed.
                          type: integer
                          minimum: 1
                          maximum: 100
                    check:
                      description: Runs on the staged files, in $CMS_STAGED_PATH, which in an adopted pod has a folder for each volume. If it fails, they are never published. The agent's image has a shell but not your app; a preflight has that.
                      type: object
                      properties:
                        command:
                          type: array
                          items:
                            type: string
                          description: The program and its arguments, run in the agent's container without a shell.
                      required:
                        - command
                    verify:
                      description: "For PostHook and HotUpdate: proof that the app took the files, polled up to timeoutSeconds."
                      type: object
                      properties:
                        httpGet:
                          description: A request that must succeed.
                          type: object
                          properties:
                            host:
                              description: The host to call. The default is the pod's own loopback, and then its IP.
                              type: string
                            port:
                              description: A port number, or the name of a port of the pod.
                              x-kubernetes-int-or-string: true
                            path:
                              description: The path and query. The default is /.
                              type: string
                            scheme:
                              description: The default is HTTP. As in a probe, no certificate is checked.
                              type: string
                              enum:
                                - HTTP
                                - HTTPS
                            method:
                              description: The default is GET.
                              type: string
                              enum:
                                - GET
                                - POST
                                - PUT
                                - PATCH
                                - DELETE
                                - HEAD
                            httpHeaders:
                              description: Headers to send.
                              type: array
                              items:
                                type: object
                                properties:
                                  name:
                                    type: string
                                    description: The name of the header.
                                  value:
                                    type: string
                                    description: Its value. $(NAME) is taken from the agent's environment, less a line break at its end. $$(NAME) gives that text itself.
                                required:
                                  - name
                                  - value
                            body:
                              description: The body to send.
                              type: string
                          required:
                            - port
                        exec:
                          description: A command that must succeed.
                          type: object
                          properties:
                            command:
                              type: array
                              items:
                                type: string
                              description: The program and its arguments, run in the agent's container without a shell.
                          required:
                            - command
                        newWorkers:
                          description: The signalled process must have started new children.
                          type: boolean
                        workerSeconds:
                          description: "For newWorkers, where a worker reads the config itself: how long it must have lived."
                          type: integer
                          minimum: 1
                          maximum: 3600
                        match:
                          description: "A JavaScript regular expression, sought for up to 500 ms in the first MiB of the body or output. ^ and $ match at each line. $(CUSTOM_VERSION) and $(REVISION) stand for those of the update, as a whole version: v1 does not match v1.1 or config-v1."
                          type: string
                        changed:
                          description: The match must differ from before the update, as a reload counter does.
                          type: boolean
                    readiness:
                      default: Converged
                      description: After a failed target, Converged takes the pod out of service, and Serving leaves it on the last good revision.
                      type: string
                      enum:
                        - Converged
                        - Serving
                    restart:
                      description: How pods are drained and restarted.
                      type: object
                      properties:
                        method:
                          default: Auto
                          description: For ReStart. Auto takes Image where it can, else ContainerRecreateRequest, else it evicts the pod.
                          type: string
                          enum:
                            - Auto
                            - Image
                            - ContainerRecreateRequest
                        gracePeriodSeconds:
                          description: How long a drained pod is left alone once it is not Ready. The default is 5, less the container's lifecycle.preStop.sleep. A restart of a pod that no Service selects does not wait.
                          type: integer
                          minimum: 0
                          maximum: 3600
                lifecycle:
                  description: Lets another party prepare each pod. The pod's state is in the label configmapset.kruise.io/state.
                  type: object
                  properties:
                    inPlaceUpdate:
                      description: Around an update in place. Afterwards the pod waits until all handlers are back.
                      type: object
                      properties:
                        markPodNotReady:
                          description: Take the pod out of service first.
                          type: boolean
                        labelsHandler:
                          type: object
                          additionalProperties:
                            type: string
                          description: The pod waits while it has any of these labels.
                        finalizersHandler:
                          description: The pod waits while it has any of these finalizers.
                          type: array
                          items:
                            type: string
                    preDelete:
                      description: Before the controller evicts a pod.
                      type: object
                      properties:
                        markPodNotReady:
                          description: Take the pod out of service first.
                          type: boolean
                        labelsHandler:
                          type: object
                          additionalProperties:
                            type: string
                          description: The pod waits while it has any of these labels.
                        finalizersHandler:
                          description: The pod waits while it has any of these finalizers.
                          type: array
                          items:
                            type: string
                updateStrategy:
                  description: How a new revision spreads over the pods.
                  default: {}
                  type: object
                  properties:
                    partition:
                      default: 0
                      description: "The pods of each group that stay on currentRevision: a number, or a percentage rounded up. Raising it moves no pod back. While it is above 0, the update does not become current."
                      x-kubernetes-int-or-string: true
                    maxUnavailable:
                      default: 1
                      description: "The pods of each group that may be unavailable: a number, or a percentage rounded up. Never 0."
                      x-kubernetes-int-or-string: true
                    matchLabelKeys:
                      description: Pods with equal values of these labels form a group, with its own partition, maxUnavailable and batch sizes. The keys must not be in the selector.
                      maxItems: 16
                      type: array
                      items:
                        type: string
                    paused:
                      default: false
                      description: Start no further pod. An automatic rollback still runs.
                      type: boolean
                    priorityStrategy:
                      description: The order of the pods, the canary included.
                      type: object
                      properties:
                        weightPriority:
                          minItems: 1
                          maxItems: 16
                          type: array
                          items:
                            type: object
                            properties:
                              weight:
                                type: integer
                                minimum: 1
                                maximum: 100
                                description: Added to the weight of each pod that matches.
                              matchSelector:
                                type: object
                                properties:
                                  matchLabels:
                                    type: object
                                    additionalProperties:
                                      type: string
                                    description: Labels that a pod must have.
                                  matchExpressions:
                                    description: Requirements that a pod must all meet.
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        key:
                                          type: string
                                          description: The label.
                                        operator:
                                          type: string
                                          enum:
                                            - In
                                            - NotIn
                                            - Exists
                                            - DoesNotExist
                                          description: How the label relates to the values.
                                        values:
                                          description: Required for In and NotIn, and empty otherwise.
                                          type: array
                                          items:
                                            type: string
                                      required:
                                        - key
                                        - operator
                                description: Matched against the pod's labels as they are at each step.
                            required:
                              - weight
                              - matchSelector
                          description: Pods of higher weight go first. A pod that matches no term has the weight 0.
                      required:
                        - weightPriority
                    windows:
                      description: Outside all of these, no pod starts an update. A rollback never waits.
                      maxItems: 16
                      type: array
                      items:
                        type: object
                        properties:
                          schedule:
                            type: string
                            maxLength: 256
                            description: When it opens, as the five fields of a CronJob.
                          duration:
                            type: string
                            maxLength: 32
                            description: How long it stays open, such as 2h or 1h30m.
                          timeZone:
                            description: An IANA name, such as Europe/Berlin. The default is UTC.
                            type: string
                            maxLength: 64
                        required:
                          - schedule
                          - duration
                    canarySoakSeconds:
                      description: How long the first pod is watched before the rest follow. The default is what its probes need to report a failure; 0 turns the canary off.
                      type: integer
                      minimum: 0
                      maximum: 2147483647
                    minReadySeconds:
                      default: 0
                      description: How long an updated pod must be Ready before it is available.
                      type: integer
                      minimum: 0
                      maximum: 2147483647
                    readyTimeoutSeconds:
                      description: How long an updated pod may take to be Ready again, from when its containers start. The default is three times what its workload's pods took to start, plus their probes' failure window, from 30 to progressDeadlineSeconds. It is progressDeadlineSeconds if that is not 600, or if no pod shows how long a start takes.
                      type: integer
                      minimum: 1
                      maximum: 2147483647
                    bakeSeconds:
                      default: 300
                      description: For this long after it becomes current, a revision still fails if it crashes most pods. 0 is off.
                      type: integer
                      minimum: 0
                      maximum: 2147483647
                    releaseWindowSeconds:
                      default: 5
                      description: A revision and a new pod template that arrive this close together are one release. 0 keeps them apart.
                      type: integer
                      minimum: 0
                      maximum: 3600
                    progressDeadlineSeconds:
                      default: 600
                      description: How long one pod, gate or metric may hold up the rollout before the revision fails.
                      type: integer
                      minimum: 1
                      maximum: 2147483647
                    failurePolicy:
                      default: Rollback
                      description: What happens to the updated pods when a revision fails.
                      type: string
                      enum:
                        - Rollback
                        - Pause
                    rolloutPlan:
                      description: Batches, gates and metrics. Without it there is one batch.
                      type: object
                      properties:
                        rolloutBatches:
                          description: The batches, in order.
                          maxItems: 100
                          type: array
                          items:
                            type: object
                            properties:
                              replicas:
                                description: "The batch's own size in each group: pods, or a percentage rounded up. The last batch takes the rest."
                                x-kubernetes-int-or-string: true
                              soakSeconds:
                                description: How long the updated pods are watched once the batch is available.
                                type: integer
                                minimum: 0
                                maximum: 2147483647
                              batchRolloutWebhooks:
                                description: Gates, asked in order, each until it agrees.
                                maxItems: 16
                                type: array
                                items:
                                  type: object
                                  properties:
                                    type:
                                      type: string
                                      enum:
                                        - pre-batch-rollout
                                        - post-batch-rollout
                                      description: Before the batch, or after its soak.
                                    name:
                                      type: string
                                      description: The name of the gate, for status and Events.
                                    url:
                                      type: string
                                      description: An http or https URL on a host in the chart's rollout.allowedWebhookHosts.
                                    method:
                                      default: POST
                                      description: GET sends no body.
                                      type: string
                                      enum:
                                        - POST
                                        - PUT
                                        - GET
                                    expectedStatus:
                                      description: The statuses that mean yes. The default is any 2xx.
                                      type: array
                                      items:
                                        type: integer
                                        minimum: 100
                                        maximum: 599
                                    metadata:
                                      type: object
                                      additionalProperties:
                                        type: string
                                      description: Passed on in the body.
                                    timeoutSeconds:
                                      default: 10
                                      description: The limit for one call.
                                      type: integer
                                      minimum: 1
                                      maximum: 300
                                  required:
                                    - type
                                    - name
                                    - url
                        numBatches:
                          description: "In place of rolloutBatches: an even split, with the remainder last."
                          type: integer
                          minimum: 1
                          maximum: 100
                        batchPartition:
                          description: The index of the last batch to roll. The default is all. Lowering it undoes nothing.
                          type: integer
                          minimum: 0
                          maximum: 2147483647
                        rolloutWebhooks:
                          description: Gates, asked in order, each until it agrees.
                          maxItems: 16
                          type: array
                          items:
                            type: object
                            properties:
                              type:
                                type: string
                                enum:
                                  - initialize-rollout
                                  - finalize-rollout
                                description: Before the first batch, or after the last.
                              name:
                                type: string
                                description: The name of the gate, for status and Events.
                              url:
                                type: string
                                description: An http or https URL on a host in the chart's rollout.allowedWebhookHosts.
                              method:
                                default: POST
                                description: GET sends no body.
                                type: string
                                enum:
                                  - POST
                                  - PUT
                                  - GET
                              expectedStatus:
                                description: The statuses that mean yes. The default is any 2xx.
                                type: array
                                items:
                                  type: integer
                                  minimum: 100
                                  maximum: 599
                              metadata:
                                type: object
                                additionalProperties:
                                  type: string
                                description: Passed on in the body.
                              timeoutSeconds:
                                default: 10
                                description: The limit for one call.
                                type: integer
                                minimum: 1
                                maximum: 300
                            required:
                              - type
                              - name
                              - url
                        canaryMetric:
                          description: Asked of the chart's Prometheus during every soak.
                          maxItems: 16
                          type: array
                          items:
                            type: object
                            properties:
                              name:
                                type: string
                                description: The name of the metric, for status and Events.
                              query:
                                type: string
                                description: PromQL. $(UPDATED_PODS) is a regular expression for the updated pods, to be put in double quotes.
                              metricsRange:
                                type: object
                                properties:
                                  min:
                                    description: The lowest good value. Quote a fraction.
                                    x-kubernetes-int-or-string: true
                                  max:
                                    description: The highest good value. Quote a fraction.
                                    x-kubernetes-int-or-string: true
                                description: The range in which every sample must lie.
                              intervalSeconds:
                                default: 10
                                description: The time between two queries.
                                type: integer
                                minimum: 1
                                maximum: 2147483647
                              failureLimit:
                                default: 1
                                description: The revision fails at this many results out of range in one soak.
                                type: integer
                                minimum: 1
                                maximum: 2147483647
                            required:
                              - name
                              - query
                              - metricsRange
                revisionHistoryLimit:
                  default: 5
                  description: How many revisions are kept. One in use is never pruned.
                  type: integer
                  minimum: 0
                  maximum: 2147483647
              description: The files, the pods that get them, and how a change rolls out.
            status:
              type: object
              properties:
                observedGeneration:
                  description: The generation of the spec that this status speaks of.
                  type: integer
                  format: int64
                observedSources:
                  type: object
                  additionalProperties:
                    type: string
                  description: The resourceVersion of each ConfigMap that the content was read from, by namespace/name, and of each Secret, by namespace/secret:name; empty where it is absent.
                currentRevision:
                  description: The last revision that completed.
                  type: string
                updateRevision:
                  description: The revision that the spec asks for.
                  type: string
                currentCustomVersion:
                  description: The alias of currentRevision.
                  type: string
                updateCustomVersion:
                  description: The alias of updateRevision.
                  type: string
                startRevision:
                  description: The revision that a new pod starts on.
                  type: string
                provenEffect:
                  type: object
                  description: The effect that last worked with currentRevision. A new pod starts with it.
                  x-kubernetes-preserve-unknown-fields: true
                currentRevisionUntried:
                  description: No pod has run currentRevision yet.
                  type: boolean
                baking:
                  description: For how long currentRevision can still fail, and what then returns.
                  type: object
                  properties:
                    until:
                      type: string
                      description: When the bake ends.
                      format: date-time
                    previousRevision:
                      type: string
                      description: The revision that returns if it fails.
                    previousCustomVersion:
                      description: The alias of that revision.
                      type: string
                    previousEffect:
                      type: object
                      description: The effect that last worked with that revision.
                      x-kubernetes-preserve-unknown-fields: true
                  required:
                    - until
                    - previousRevision
                startupSeconds:
                  description: How long the pods took to turn Ready, as a median.
                  type: integer
                  minimum: 0
                  maximum: 2147483647
                replicas:
                  description: Matching pods, except those that are terminating or run to completion.
                  type: integer
                  minimum: 0
                  maximum: 2147483647
                readyReplicas:
                  description: Those that are Ready.
                  type: integer
                  minimum: 0
                  maximum: 2147483647
                availableReplicas:
                  description: Those that have confirmed their target, are Normal, and have been Ready for minReadySeconds.
                  type: integer
                  minimum: 0
                  maximum: 2147483647
                updatedReplicas:
                  description: Those that have confirmed updateRevision.
                  type: integer
                  minimum: 0
                  maximum: 2147483647
                updatedReadyReplicas:
                  description: Those that have confirmed updateRevision and are Ready.
                  type: integer
                  minimum: 0
                  maximum: 2147483647
                verifiedReplicas:
                  description: Those for which verify proved that the app took updateRevision. To the other updated pods it was only delivered.
                  type: integer
                  minimum: 0
                  maximum: 2147483647
                expectedUpdatedReplicas:
                  description: How many pods the partition lets through, summed over the groups.
                  type: integer
                  minimum: 0
                  maximum: 2147483647
                uninjectedReplicas:
                  description: Matching pods that have no agent, or with workloadRef, that read the originals.
                  type: integer
                  minimum: 0
                  maximum: 2147483647
                unreachableReplicas:
                  description: Pods that are unscheduled or on a dead node.
                  type: integer
                  minimum: 0
                  maximum: 2147483647
                rollingState:
                  description: The state of the rollout.
                  type: string
                  enum:
                    - initializing
                    - rollingInBatches
                    - finalising
                    - rolloutSucceed
                    - rolloutFailing
                    - rolloutFailed
                nextWindow:
                  type: string
                  description: When the window that updateRevision waits for opens.
                  format: date-time
                currentBatch:
                  description: The index of the batch that is rolling, or that rolled last.
                  type: integer
                  minimum: 0
                  maximum: 2147483647
                rollout:
                  description: The controller's memory of the rollout, from which any replica can go on.
                  type: object
                  properties:
                    attempt:
                      type: string
                      description: A hash of the revision, the effect and the retry annotation when this attempt began.
                    effectEdited:
                      description: The same hash now, where the effect has been edited since.
                      type: string
                    retry:
                      description: The retry annotation when this attempt began; empty for none.
                      type: string
                    stage:
                      type: string
                      enum:
                        - Initializing
                        - BeforeBatch
                        - Rolling
                        - Soaking
                        - AfterBatch
                        - BetweenBatches
                        - Finalizing
                        - Complete
                      description: Where in the plan the rollout is.
                    batch:
                      type: integer
                      minimum: 0
                      maximum: 2147483647
                      description: The batch that the stage belongs to.
                    gatesPassed:
                      type: integer
                      minimum: 0
                      maximum: 2147483647
                      description: How many gates of this stage have agreed.
                    gatesAgreed:
                      description: A hash of each of those gates.
                      type: array
                      items:
                        type: string
                    gateAsked:
                      description: A hash of the gate that has yet to agree.
                      type: string
                    gateSince:
                      type: string
                      description: When that gate was first asked.
                      format: date-time
                    soak:
                      description: The batch's soak.
                      type: object
                      properties:
                        since:
                          type: string
                          description: When the soak began.
                          format: date-time
                        metrics:
                          description: What the metrics have said.
                          type: array
                          items:
                            type: object
                            properties:
                              name:
                                type: string
                                description: The name of the metric.
                              at:
                                type: string
                                description: When it was last asked.
                                format: date-time
                              passed:
                                type: boolean
                                description: Whether that answer was in range.
                              failures:
                                type: integer
                                minimum: 0
                                maximum: 2147483647
                                description: How many answers were out of range.
                              detail:
                                type: string
                                description: That answer, for people.
                            required:
                              - name
                              - at
                              - passed
                              - failures
                              - detail
                      required:
                        - since
                    preflight:
                      description: The throwaway pods that try the revision first.
                      type: object
                      properties:
                        state:
                          type: string
                          enum:
                            - Running
                            - Passed
                            - Failed
                            - Skipped
                          description: While it is Running, no other pod gets the revision.
                        since:
                          type: string
                          description: When it began.
                          format: date-time
                        pending:
                          description: The pods that have yet to pass, one for each template.
                          type: array
                          items:
                            type: string
                        done:
                          description: Those that have passed or were skipped.
                          type: array
                          items:
                            type: string
                        message:
                          description: Why one was skipped.
                          type: string
                      required:
                        - state
                        - since
                    canary:
                      type: object
                      properties:
                        state:
                          description: A revision becomes current only after Passed or Skipped.
                          type: string
                          enum:
                            - Selecting
                            - Updating
                            - Soaking
                            - Passed
                            - Skipped
                        skipReason:
                          description: Why it is Skipped.
                          type: string
                          enum:
                            - SoakIsZero
                            - NothingToTry
                            - NothingToFallBackOn
                            - Undo
                            - Promoted
                        pod:
                          description: Its name.
                          type: string
                        uid:
                          description: Its UID.
                          type: string
                        soak:
                          description: Its soak.
                          type: object
                          properties:
                            since:
                              type: string
                              description: When the soak began.
                              format: date-time
                            metrics:
                              description: What the metrics have said.
                              type: array
                              items:
                                type: object
                                properties:
                                  name:
                                    type: string
                                    description: The name of the metric.
                                  at:
                                    type: string
                                    description: When it was last asked.
                                    format: date-time
                                  passed:
                                    type: boolean
                                    description: Whether that answer was in range.
                                  failures:
                                    type: integer
                                    minimum: 0
                                    maximum: 2147483647
                                    description: How many answers were out of range.
                                  detail:
                                    type: string
                                    description: That answer, for people.
                                required:
                                  - name
                                  - at
                                  - passed
                                  - failures
                                  - detail
                          required:
                            - since
                        readySince:
                          type: string
                          description: The last transition of its Ready condition. A later one shows a fall that nobody watched.
                          format: date-time
                        passed:
                          type: boolean
                          description: "Whether the rest may follow: the state is Passed or Skipped."
                        downPodsFollow:
                          description: A canary that was down has recovered or is no worse, so the other pods that are down may follow.
                          type: boolean
                        awaitsPod:
                          description: The set has no pods, and the first to come will be the canary.
                          type: boolean
                        soakedSeconds:
                          description: The part of the soak that earlier canaries served before they were scaled away.
                          type: integer
                          minimum: 0
                          maximum: 2147483647
                        departed:
                          description: A healthy canary that has gone. Its time counts if its owner does not replace it.
                          type: object
                          properties:
                            successor:
                              type: object
                              properties:
                                pod:
                                  type: string
                                  description: The name of the evicted pod.
                                uid:
                                  type: string
                                  description: Its UID.
                                group:
                                  type: string
                                  description: Its group.
                                owner:
                                  type: object
                                  properties:
                                    apiVersion:
                                      type: string
                                      description: The owner's API version.
                                    kind:
                                      type: string
                                      description: The owner's kind.
                                    name:
                                      type: string
                                      description: The owner's name.
                                    uid:
                                      type: string
                                      description: The owner's UID.
                                  required:
                                    - apiVersion
                                    - kind
                                    - name
                                    - uid
                                  description: What will replace it.
                                siblings:
                                  type: integer
                                  minimum: 0
                                  maximum: 2147483647
                                  description: How many pods the owner had.
                                revision:
                                  type: string
                                  description: The revision that its successor is to get.
                                wasHealthy:
                                  type: boolean
                                  description: Whether it was available.
                                baseline:
                                  description: How it was doing. Its successor is compared with that.
                                  type: object
                                  properties:
                                    containers:
                                      description: "The app's containers. Absent for a pod that had not started: it is compared with its workload's other pods."
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          name:
                                            type: string
                                            description: The name of the container.
                                          health:
                                            type: string
                                            enum:
                                              - crashing
                                              - unready
                                              - ready
                                            description: Its health.
                                          exits:
                                            type: string
                                            enum:
                                              - none
                                              - one
                                              - repeated
                                            description: How often it had exited unasked in the ten minutes before.
                                        required:
                                          - name
                                          - health
                                          - exits
                                    steadilyReady:
                                      description: The pod was Ready, and had not been flapping.
                                      type: boolean
                                    inherited:
                                      description: It dates from before an earlier revision that was never proven.
                                      type: boolean
                                    startupSeconds:
                                      description: How long the workload's pods took to turn Ready.
                                      type: integer
                                      minimum: 0
                                      maximum: 2147483647
                                since:
                                  type: string
                                  description: When it was taken out of service.
                                  format: date-time
                              required:
                                - pod
                                - uid
                                - group
                                - owner
                                - siblings
                                - revision
                                - wasHealthy
                                - since
                              description: The pod and its owner.
                            soakedSeconds:
                              type: integer
                              minimum: 0
                              maximum: 2147483647
                              description: How long it had soaked.
                          required:
                            - successor
                            - soakedSeconds
                      required:
                        - passed
                      description: The pod that goes first.
                    failure:
                      description: Why updateRevision failed.
                      type: object
                      properties:
                        reason:
                          type: string
                          enum:
                            - TargetFailed
                            - PodUnready
                            - ContainerRestarted
                            - ProgressDeadlineExceeded
                            - MetricOutOfRange
                            - Aborted
                            - PreflightFailed
                          description: The cause, as one word.
                        message:
                          type: string
                          description: The cause, for people.
                        pod:
                          description: The pod that showed it, if one did.
                          type: string
                        container:
                          description: The container of that pod whose log may say why.
                          type: string
                        at:
                          type: string
                          description: When it failed.
                          format: date-time
                      required:
                        - reason
                        - message
                    evidenceSince:
                      type: string
                      description: Pods that were moved before this time are no evidence for or against updateRevision.
                      format: date-time
                    blockedSince:
                      type: string
                      description: Since when a budget has kept every remaining pod from moving.
                      format: date-time
                    abort:
                      description: The last value of the abort annotation that the controller has seen. A value acts only once.
                      type: string
                    promote:
                      description: The same for the annotation configmapset.kruise.io/promote-now.
                      type: string
                    promoted:
                      description: This attempt skips windows, soaks and gates.
                      type: boolean
                    successors:
                      description: Evicted pods that have not been replaced yet.
                      type: array
                      items:
                        type: object
                        properties:
                          pod:
                            type: string
                            description: The name of the evicted pod.
                          uid:
                            type: string
                            description: Its UID.
                          group:
                            type: string
                            description: Its group.
                          owner:
                            type: object
                            properties:
                              apiVersion:
                                type: string
                                description: The owner's API version.
                              kind:
                                type: string
                                description: The owner's kind.
                              name:
                                type: string
                                description: The owner's name.
                              uid:
                                type: string
                                description: The owner's UID.
                            required:
                              - apiVersion
                              - kind
                              - name
                              - uid
                            description: What will replace it.
                          siblings:
                            type: integer
                            minimum: 0
                            maximum: 2147483647
                            description: How many pods the owner had.
                          revision:
                            type: string
                            description: The revision that its successor is to get.
                          wasHealthy:
                            type: boolean
                            description: Whether it was available.
                          baseline:
                            description: How it was doing. Its successor is compared with that.
                            type: object
                            properties:
                              containers:
                                description: "The app's containers. Absent for a pod that had not started: it is compared with its workload's other pods."
                                type: array
                                items:
                                  type: object
                                  properties:
                                    name:
                                      type: string
                                      description: The name of the container.
                                    health:
                                      type: string
                                      enum:
                                        - crashing
                                        - unready
                                        - ready
                                      description: Its health.
                                    exits:
                                      type: string
                                      enum:
                                        - none
                                        - one
                                        - repeated
                                      description: How often it had exited unasked in the ten minutes before.
                                  required:
                                    - name
                                    - health
                                    - exits
                              steadilyReady:
                                description: The pod was Ready, and had not been flapping.
                                type: boolean
                              inherited:
                                description: It dates from before an earlier revision that was never proven.
                                type: boolean
                              startupSeconds:
                                description: How long the workload's pods took to turn Ready.
                                type: integer
                                minimum: 0
                                maximum: 2147483647
                          since:
                            type: string
                            description: When it was taken out of service.
                            format: date-time
                        required:
                          - pod
                          - uid
                          - group
                          - owner
                          - siblings
                          - revision
                          - wasHealthy
                          - since
                  required:
                    - attempt
                    - stage
                    - batch
                    - gatesPassed
                    - canary
                selector:
                  type: object
                  description: "With workloadRef: the selector of that workload."
                  x-kubernetes-preserve-unknown-fields: true
                workloads:
                  description: The opted-in workloads that own the pods.
                  type: array
                  items:
                    type: object
                    properties:
                      kind:
                        type: string
                        enum:
                          - Deployment
                          - StatefulSet
                          - DaemonSet
                        description: The workload's kind.
                      name:
                        type: string
                        description: Its name.
                      uid:
                        type: string
                        description: Its UID.
                      templates:
                        type: array
                        items:
                          type: object
                          properties:
                            id:
                              type: string
                              description: A hash of the template.
                            base:
                              type: string
                              description: The same, without the annotation configmapset.kruise.io/rollout.
                            spec:
                              type: string
                              description: A hash of the template's spec, without the names of its ConfigMaps and Secrets.
                            stamp:
                              description: The value of that annotation.
                              type: string
                            revision:
                              type: string
                              description: The revision that its pods get, or last got.
                            pinned:
                              description: The template names that revision itself.
                              type: boolean
                            released:
                              description: The revision that came with it, if one did.
                              type: string
                            unproven:
                              description: It was replaced before its revision had become current.
                              type: boolean
                          required:
                            - id
                            - base
                            - spec
                            - revision
                        description: Its kept templates, the newest first.
                      changedAt:
                        type: string
                        description: When somebody else last changed the template.
                        format: date-time
                      attempt:
                        type: string
                        description: The present attempt.
                      attemptAt:
                        type: string
                        description: When that began.
                        format: date-time
                      failedAt:
                        type: string
                        description: When it failed.
                        format: date-time
                      release:
                        description: A template and a revision that roll out as one.
                        type: object
                        properties:
                          revision:
                            type: string
                            description: The revision that goes out with the newest template.
                          by:
                            type: string
                            enum:
                              - User
                              - Controller
                            description: Who began it, and so who takes it back.
                          from:
                            type: string
                            description: The id of the template before.
                          fromSpec:
                            type: string
                            description: The spec hash of that template.
                          fromStamp:
                            description: The annotation configmapset.kruise.io/rollout of that template.
                            type: string
                          retriedAt:
                            type: string
                            description: Pods from before this time ran the revision in an attempt that failed.
                            format: date-time
                          unblocked:
                            description: A StatefulSet's pods that were down and have been deleted. They come back as pods of the release.
                            type: array
                            items:
                              type: string
                          startsOnUpdate:
                            description: New pods of the newest template start on the revision.
                            type: boolean
                          gates:
                            description: The gates that those pods get.
                            type: array
                            items:
                              type: string
                              enum:
                                - Scheduling
                                - Readiness
                        required:
                          - revision
                          - by
                          - from
                          - fromSpec
                      pendingStamp:
                        description: The value that the controller is about to give that annotation; empty to remove it.
                        type: string
                      health:
                        description: The best health of its pods before a release.
                        type: string
                        enum:
                          - crashing
                          - unready
                          - ready
                      replacedAt:
                        type: string
                        description: When the controller last replaced a pod that may come back just as it was.
                        format: date-time
                      repeats:
                        description: How often in a row such a pod has come back, and been replaced again.
                        type: integer
                        format: int64
                    required:
                      - kind
                      - name
                      - uid
                      - templates
                      - attempt
                      - attemptAt
                hold:
                  description: Why updateRevision is not what the content makes.
                  type: object
                  properties:
                    reason:
                      type: string
                      enum:
                        - Pinned
                        - Undone
                        - TargetFailed
                        - PodUnready
                        - ContainerRestarted
                        - ProgressDeadlineExceeded
                        - MetricOutOfRange
                        - Aborted
                        - PreflightFailed
                      description: The cause, as one word.
                    message:
                      type: string
                      description: The cause, for people.
                    content:
                      type: string
                      description: The revision that the content makes.
                    revision:
                      type: string
                      description: The revision that the pods are held on, before any newer Secrets.
                    retry:
                      type: string
                      description: The retry annotation when the hold began.
                  required:
                    - reason
                    - message
                    - content
                    - revision
                    - retry
                fallback:
                  description: Set where updateRevision has to reach some pod otherwise than effectPolicy.type says.
                  type: object
                  properties:
                    revision:
                      type: string
                      description: The revision that it is about.
                    type:
                      type: string
                      enum:
                        - Rollout
                        - ReStart
                        - Recreate
                      description: What brings it to the pods.
                    message:
                      type: string
                      description: Why.
                  required:
                    - revision
                    - type
                    - message
                jointSecrets:
                  description: Adopted Secrets that last changed together with a ConfigMap, and so share its fate.
                  type: array
                  items:
                    type: string
                laggingSecrets:
                  description: Adopted Secrets that are newer than in currentRevision.
                  type: array
                  items:
                    type: string
                conditions:
                  description: Ready means that the spec is met, which includes resting at a partition.
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - type
                  type: array
                  items:
                    type: object
                    properties:
                      type:
                        type: string
                        description: Ready, Reconciling, Stalled, and either Injected, or Adopted and SecretsCurrent.
                      status:
                        type: string
                        enum:
                          - "True"
                          - "False"
                          - Unknown
                        description: Whether it holds.
                      reason:
                        type: string
                        description: The cause, as one word.
                      message:
                        type: string
                        description: The cause, for people.
                      observedGeneration:
                        description: The generation of the spec that it speaks of.
                        type: integer
                        format: int64
                      lastTransitionTime:
                        type: string
                        description: When status last changed.
                        format: date-time
                    required:
                      - type
                      - status
                      - reason
                      - message
                      - lastTransitionTime
              description: What the pods have confirmed, and what the rollout is waiting for.
              default:
                observedGeneration: -1
