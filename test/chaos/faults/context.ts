import type { KubeClient } from '@configmapset/kube';
import { eventually } from '../../cluster/index.ts';
import type { TestNamespace } from '../../support/namespace.ts';
import type { Trace } from '../trace.ts';

/** What a fault acts on. */
export interface FaultContext {
  client: KubeClient;
  ns: TestNamespace;
  trace: Trace;
  /** The run is being cut short. A fault still undoes what it has done. */
  signal: AbortSignal;
}

/**
 * Injects the fault, and returns once the next fault of its lane may. `roll` is a seeded whole number, for its choices.
 * It gives `MISSED` if there was nothing to strike.
 */
export type InjectFault = (context: FaultContext, roll: number) => Promise<unknown>;

export const MISSED = Symbol('missed');

/** For a step that must get through, whatever other faults are doing to the cluster. */
export function retryUntilDone<T>(step: () => T | false | Promise<T | false>): Promise<T> {
  return eventually(step, { timeoutMs: 240_000, intervalMs: 500 });
}

export function pick<T>(items: readonly T[], roll: number): T {
  const item = items[roll % items.length];
  if (item === undefined) throw new Error('There is nothing to choose from.');
  return item;
}
