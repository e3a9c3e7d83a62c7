// How far a version has got among the pods of the set `app`, for the tests of the canary and of rollbacks.
import type { ConfigMapSet } from '@configmapset/api';
import { expect } from 'vitest';
import { servingHttp } from './manifests.ts';
import type { TestNamespace } from './namespace.ts';
import type { PodWatcher } from './pod-watcher.ts';
import { verdictOf, versionOf } from './progress.ts';

/**
 * It reports a failure within seconds. Its time-out stretches its failure window, and so the default soak, to the 30 s
 * of a probe with Kubernetes' defaults. A late report from kubelet then falls within it.
 */
export const patientProbe = { ...servingHttp(8080).readinessProbe, timeoutSeconds: 10 };

/** The names of the pods that were ever told to take the version. */
export function podsThatSaw(watcher: PodWatcher, version: string): string[] {
  const pods = watcher.snapshots.flat().filter((pod) => versionOf(pod) === version);
  return [...new Set(pods.map(({ metadata }) => metadata.name))];
}

/** Waits for `check`, and fails at once if the version becomes current or is on two live pods at the same time. */
export async function whileContained(
  ns: TestNamespace,
  watcher: PodWatcher,
  version: string,
  check: (set: ConfigMapSet) => boolean,
): Promise<ConfigMapSet> {
  const reach = (): number => watcher.peak((pod) => versionOf(pod) === version && !pod.metadata.deletionTimestamp);
  const isCurrent = ({ status }: ConfigMapSet): boolean => status?.currentCustomVersion === version;
  const set = await ns.setWhere('app', (each) => reach() > 1 || isCurrent(each) || check(each));
  expect(reach(), `the pods on ${version} (${verdictOf(set)})`).toBeLessThanOrEqual(1);
  expect(isCurrent(set), `${version} is current (${verdictOf(set)})`).toBe(false);
  return set;
}

export function isCanarySoaking({ status }: ConfigMapSet): boolean {
  const canary = status?.rollout?.canary;
  return canary?.soak !== undefined && !canary.passed;
}

/** The update has failed, and the rollback is over. */
export function isRolledBack({ status }: ConfigMapSet): boolean {
  return status?.rollingState === 'rolloutFailed';
}
