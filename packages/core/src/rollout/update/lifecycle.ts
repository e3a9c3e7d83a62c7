import type { ConfigMapSet, LifecycleHook } from '@configmapset/api';
import type { Pod } from '@configmapset/kube';
import type { PodUpdate } from '../../managed-pod/record.ts';

/** From the state that says the most to the one that says the least. */
const STATES = ['PreparingDelete', 'PreparingUpdate', 'Updating', 'Updated', 'Normal'] as const;

export type LifecycleState = (typeof STATES)[number];

/** Describes the hook's labels and finalizers, split by whether the pod has them. */
export function handlersOf(
  { metadata }: Pod,
  hook: LifecycleHook | undefined,
): { present: string[]; absent: string[] } {
  const handlers = { present: [] as string[], absent: [] as string[] };
  for (const [key, value] of Object.entries(hook?.labelsHandler ?? {})) {
    handlers[metadata.labels?.[key] === value ? 'present' : 'absent'].push(`label ${key}=${value}`);
  }
  for (const finalizer of hook?.finalizersHandler ?? []) {
    handlers[metadata.finalizers?.includes(finalizer) ? 'present' : 'absent'].push(`finalizer ${finalizer}`);
  }
  return handlers;
}

/** The handlers that must be back on the pod before its update is done. A replacement pod has never lost them. */
export function awaitedHandlers(pod: Pod, update: PodUpdate, { spec }: ConfigMapSet): string[] {
  return update.replaces ? [] : handlersOf(pod, spec.lifecycle?.inPlaceUpdate).absent;
}

/** A pod has one label however many sets serve it, so it is `Normal` only when it is for all of them. */
export function lifecycleState(updates: readonly (PodUpdate | undefined)[]): LifecycleState {
  const states = updates.map(stateOf);
  return STATES.find((state) => states.includes(state)) ?? 'Normal';
}

function stateOf(update: PodUpdate | undefined): LifecycleState {
  switch (update?.step) {
    case 'Preparing':
    case 'Draining':
    case 'Drained':
    case 'Evicting':
      return update.evicts ? 'PreparingDelete' : 'PreparingUpdate';
    case 'Publishing':
    case 'Restarting':
    case 'Failed':
      return 'Updating';
    case 'Returning':
      return 'Updated';
    case 'Done':
    case undefined:
      return 'Normal';
  }
}
