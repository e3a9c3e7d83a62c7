// One set's reconciler and its ports, for the simulator.
export { DisruptionClaims } from './disruption-claims.ts';
export type { Clock, Ports, QueryPoller, RevisionSource, SyncedRevisions } from './ports.ts';
export { Reconciler, type ReconcileResult } from './reconciler.ts';
export type { Requeue } from '../requeue.ts';
