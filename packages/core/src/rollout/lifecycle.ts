import type { LifecycleHook } from '@configmapset/api';
import type { Pod } from '@configmapset/kube';
import type { Move } from './record.ts';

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

/** A pod has one label however many sets serve it, so it is `Normal` only when it is for all of them. */
export function lifecycleState(moves: readonly (Move | undefined)[]): LifecycleState {
  const states = moves.map(stateOf);
  return STATES.find((state) => states.includes(state)) ?? 'Normal';
}

function stateOf(move: Move | undefined): LifecycleState {
  switch (move?.step) {
    case 'Preparing':
    case 'Draining':
    case 'Drained':
    case 'Evicting':
      return move.evicts ? 'PreparingDelete' : 'PreparingUpdate';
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
