// Users' workloads carry these keys, so none may ever change.

/** On a workload: the hashes of the content that its pods were started with. */
export const RECORD_ANNOTATION = 'configmapset.kruise.io/trigger-record';
/** On a pod template: the time of the last restart. Changing it is what makes Kubernetes roll the workload. */
export const STAMP_ANNOTATION = 'configmapset.kruise.io/triggered-at';
