// How far a rollout has come, as a set's status and its pods show it.
import { type ConfigMapSet, podKeys, STATE_LABEL } from '@configmapset/api';
import type { Pod } from '@configmapset/kube';
import { decodeTarget, type Target } from '@configmapset/protocol';
import type { TestNamespace } from './namespace.ts';
import { conditionOf, configMapSets } from './sets.ts';

export function targetOf({ metadata }: Pod, set = 'app'): Target | undefined {
  const json = metadata.annotations?.[podKeys(set).target];
  return json ? decodeTarget(json) : undefined;
}

/** The `customVersion` that the pod has been told to take. */
export function versionOf(pod: Pod, set = 'app'): string | undefined {
  return targetOf(pod, set)?.customVersion;
}

export function isHeld(pod: Pod, set = 'app'): boolean {
  return targetOf(pod, set)?.hold ?? false;
}

export function stateOf({ metadata }: Pod): string | undefined {
  return metadata.labels?.[STATE_LABEL];
}

/** The reason and the message of the set's Ready condition, as `Reason: message`. */
export function verdictOf(set: ConfigMapSet): string {
  const { reason, message } = conditionOf(set, 'Ready') ?? {};
  return `${reason}: ${message}`;
}

/** Waits until the set's verdict matches. */
export function setSays(ns: TestNamespace, verdict: RegExp, name = 'app'): Promise<ConfigMapSet> {
  return ns.setWhere(name, (set) => verdict.test(verdictOf(set)));
}

/** Waits until the revision has failed, any rollback is over, and that many pods are available. */
export function failedSet(ns: TestNamespace, available: number, name = 'app'): Promise<ConfigMapSet> {
  return ns.setWhere(
    name,
    ({ status }) => status?.rollingState === 'rolloutFailed' && status.availableReplicas === available,
  );
}

/** Makes an edit that moves no pod, and waits for status to speak of it. By then the leader has planned for the set. */
export async function reconciledSet(ns: TestNamespace, name = 'app'): Promise<ConfigMapSet> {
  const { spec } = await ns.get(configMapSets, name);
  await ns.patch(configMapSets, name, { spec: { revisionHistoryLimit: (spec.revisionHistoryLimit ?? 5) + 1 } });
  return ns.setWhere(name, () => true);
}
