import type * as k8s from '@kubernetes/client-node';

/** A client-node model as it is on the wire, where a time is a string. */
export type Raw<T> = T extends Date
  ? string
  : T extends readonly (infer Item)[]
    ? Raw<Item>[]
    : T extends object
      ? { [Key in keyof T]: Raw<T[Key]> }
      : T;

export type Metadata = Raw<k8s.V1ObjectMeta> & { name: string };

export interface KubeObject {
  apiVersion?: string;
  kind?: string;
  metadata: Metadata;
}

/** A stored object: unlike one under admission, it always has a name. */
export type Stored<T> = Omit<Raw<T>, 'metadata'> & KubeObject;

export type ConfigMap = Stored<k8s.V1ConfigMap>;
export type ControllerRevision = Stored<k8s.V1ControllerRevision>;
export type Node = Stored<k8s.V1Node>;
export type Pod = Stored<k8s.V1Pod>;
export type PodDisruptionBudget = Stored<k8s.V1PodDisruptionBudget>;
export type Secret = Stored<k8s.V1Secret>;

export type Container = Raw<k8s.V1Container>;
export type ContainerStatus = Raw<k8s.V1ContainerStatus>;
export type LabelSelector = Raw<k8s.V1LabelSelector>;
export type OwnerReference = Raw<k8s.V1OwnerReference>;
export type PodSpec = Raw<k8s.V1PodSpec>;
export type PodTemplate = Raw<k8s.V1PodTemplateSpec>;
export type Volume = Raw<k8s.V1Volume>;
