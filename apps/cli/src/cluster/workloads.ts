// Finds a set by the name of its workload, as in `kubectl cms status deploy/web`.
import { AUTO_ANNOTATION, configMapSets, KIND, type ConfigMapSet, type WorkloadRef } from '@configmapset/api';
import { adoptingSet, autoValueError } from '@configmapset/core/adoption';
import { presetsWith } from '@configmapset/core/presets';
import { isSameWorkload, optedInWorkloadOf, type OptedInWorkload } from '@configmapset/core/workloads';
import { matchesSelector, pause, WORKLOAD_RESOURCES, type KubeClient } from '@configmapset/kube';
import { chartPresets } from './presets.ts';

/** A pipeline may ask the moment that it has applied the workload. */
const GENERATION_MS = 10_000;
const POLL_MS = 200;

const SPELLINGS: Record<WorkloadRef['kind'], RegExp> = {
  Deployment: /^(deploy|deployments?)(\.apps)?$/i,
  StatefulSet: /^(sts|statefulsets?)(\.apps)?$/i,
  DaemonSet: /^(ds|daemonsets?)(\.apps)?$/i,
};

export function parseWorkload(reference: string): WorkloadRef | undefined {
  const [type = '', name, ...rest] = reference.split('/');
  const [kind] = Object.entries(SPELLINGS).find(([, spelling]) => spelling.test(type)) ?? [];
  return kind && name && rest.length === 0 ? { kind: kind as WorkloadRef['kind'], name } : undefined;
}

/** The set that adopts the workload, or else the only one that selects its pods. */
export async function setOfWorkload(client: KubeClient, namespace: string, ref: WorkloadRef): Promise<ConfigMapSet> {
  const subject = `${ref.kind} ${ref.name}`;
  const deadline = performance.now() + GENERATION_MS;
  for (;;) {
    const { items: sets } = await client.list(configMapSets, { namespace });
    const adopter = adoptingSet(sets.filter(({ spec }) => isSameWorkload(spec.workloadRef, ref)));
    if (adopter) return adopter;
    const object = await client.get(WORKLOAD_RESOURCES[ref.kind], { namespace, name: ref.name });
    if (!object) throw new Error(`there is no ${subject} in namespace ${namespace}`);

    const workload = optedInWorkloadOf(ref.kind, object);
    const { auto, enabled, labels } = workload?.template ?? {};
    const selecting = sets.filter(({ spec }) => enabled && spec.selector && matchesSelector(spec.selector, labels));
    const error = auto === undefined ? undefined : await checkAutoValue(auto, client);
    const isComing = auto !== undefined && !error && performance.now() < deadline;
    if (!isComing) {
      const [only, second] = selecting;
      if (second)
        throw new Error(
          `${subject} has several sets: name one of ${selecting.map(({ metadata }) => metadata.name).join(', ')}`,
        );
      if (only) return only;
      throw new Error(`${subject} has no ${KIND}: ${error ?? whyNoSet(workload)}`);
    }
    await pause(POLL_MS);
  }
}

/** Finds no fault with what may be a preset that the user cannot see. */
export async function checkAutoValue(auto: string, client: KubeClient): Promise<string | undefined> {
  const own = autoValueError(auto, presetsWith()) && (await chartPresets(client));
  return own ? autoValueError(auto, presetsWith(own)) : undefined;
}

function whyNoSet(workload: OptedInWorkload | undefined): string {
  const auto = workload?.template.auto;
  if (auto !== undefined) return "the controller has made none. Read the workload's Events, and run kubectl cms doctor";
  const place = workload?.hasMisplacedAnnotation ? ', and not under its own metadata' : '';
  return `put ${AUTO_ANNOTATION}: rollout under spec.template.metadata.annotations${place}`;
}
