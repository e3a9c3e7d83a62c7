import { canaryGate, copyHubNames } from '@configmapset/api';
import {
  autoValueError,
  copiesByRevision,
  copyIds,
  isCopyHub,
  isCopyObject,
  neededCopies,
} from '@configmapset/core/adoption';
import { presetsWith } from '@configmapset/core/presets';
import { agentsOf, closedGateNames, closedGates, copiesOf, hasFinished, isLive } from '@configmapset/core/rollout';
import {
  copiesOfPod,
  hasOptedIn,
  SOURCE_KINDS,
  sourceId,
  workloadOfPod,
  type SourceKind,
} from '@configmapset/core/workloads';
import { SOURCE_RESOURCES, type Metadata, type Pod } from '@configmapset/kube';
import type { LeaderContext } from '../context.ts';
import { openGates } from '../sets/pod-gates.ts';
import { copyCacheOf } from './copy-store.ts';

/** The webhook's time-out: a pod that admission has pointed at a copy may take this long to be stored. */
const LINGER_MS = 10_000;

interface Garbage {
  kind: SourceKind;
  metadata: Metadata;
}

/**
 * Clears up what sets leave behind, a namespace at a time. A copy has no owner and no finalizer: it must outlive its set
 * and its workload for as long as a pod names it, and must never hold up the deletion of a namespace.
 */
export class Sweeper {
  readonly #context: LeaderContext;
  /** Since when nothing has needed each copy, by namespace and then by UID. */
  readonly #unneededSince = new Map<string, Map<string | undefined, number>>();

  constructor(context: LeaderContext) {
    this.#context = context;
  }

  /** Returns the milliseconds after which to be called again, if any. */
  async sweep(namespace: string): Promise<number | undefined> {
    await this.#openOrphanedGates(namespace);
    const before = this.#unneededSince.get(namespace);
    const now = performance.now();
    const since = new Map(this.#findGarbage(namespace).map(({ metadata: { uid } }) => [uid, before?.get(uid) ?? now]));
    if (since.size > 0) this.#unneededSince.set(namespace, since);
    else this.#unneededSince.delete(namespace);

    const isDue = (at = now): boolean => now - at >= LINGER_MS;
    if (since.values().some(isDue)) {
      await this.#context.livePods.refresh(namespace);
      for (const { kind, metadata } of this.#findGarbage(namespace)) {
        if (!isDue(since.get(metadata.uid))) continue;
        await this.#context.client.delete(SOURCE_RESOURCES[kind], metadata, { preconditions: { uid: metadata.uid } });
      }
    }
    const waiting = [...since.values()].filter((at) => !isDue(at));
    return waiting.length > 0 ? waiting.reduce((a, b) => Math.min(a, b)) + LINGER_MS - now : undefined;
  }

  #findGarbage(namespace: string): Garbage[] {
    const { caches, histories } = this.#context;
    const copies = SOURCE_KINDS.flatMap((kind) =>
      (copyCacheOf(this.#context, kind, namespace)?.list(namespace) ?? []).flatMap(({ metadata }) =>
        isCopyObject(metadata) || isCopyHub(metadata) ? { kind, metadata } : [],
      ),
    );
    if (copies.length === 0) return [];
    const sets = caches.sets.list(namespace);
    const pods = caches.pods.list(namespace).filter((pod) => pod.spec?.volumes && !hasFinished(pod));
    const users = new Set([
      ...sets.map(({ metadata }) => metadata.name),
      ...pods.flatMap(({ spec }) => [...agentsOf(spec).keys()]),
    ]);
    const needed = new Set([
      ...sets.flatMap((set) => neededCopies(set, copiesByRevision(histories.of(set)), Date.now())),
      ...pods.flatMap((pod) => [...copiesOfPod(pod.spec), ...copiesOf(pod)]),
      ...[...users].flatMap(copyHubNames).flatMap((hub) => SOURCE_KINDS.map((kind) => sourceId(kind, hub))),
    ]);
    return copies.filter(({ kind, metadata }) => !needed.has(sourceId(kind, metadata.name)));
  }

  /** Nobody else would open the gates of a set that has been deleted in the middle of a release. */
  async #openOrphanedGates(namespace: string): Promise<void> {
    const { caches } = this.#context;
    const orphaned = (): { pod: Pod; gate: string }[] => {
      const closed = caches.pods
        .list(namespace)
        .filter(isLive)
        .flatMap((pod) => closedGateNames(pod).map((gate) => ({ pod, gate })));
      const kept = new Set(
        closed.length > 0 ? caches.sets.list(namespace).map(({ metadata }) => canaryGate(metadata.name)) : [],
      );
      return closed.filter(({ pod, gate }) => !kept.has(gate) && !this.#awaitsSuccessor(namespace, pod));
    };
    if (orphaned().length === 0) return;
    await caches.sets.refresh(namespace);
    for (const { pod, gate } of orphaned()) await openGates(pod, gate, closedGates(pod, gate), this.#context);
  }

  /** Its copies may be ones that have failed. The set that takes over either accepts them, or replaces the pod. */
  #awaitsSuccessor(namespace: string, pod: Pod): boolean {
    const { setIndex, workloads, histories, settings } = this.#context;
    const [ref, copies] = [workloadOfPod(pod.metadata), copiesOf(pod)];
    const workload = ref && workloads.get(namespace, ref);
    if (!workload || !hasOptedIn(workload) || copies.length === 0) return false;
    const set = setIndex.adopting(namespace, ref);
    const { auto } = workload.template;
    if (!set) return auto !== undefined && !autoValueError(auto, presetsWith(settings.presets));
    const current = copyIds(copiesByRevision(histories.of(set)).get(set.status?.currentRevision ?? '') ?? []);
    return !copies.every((id) => current.includes(id));
  }
}
