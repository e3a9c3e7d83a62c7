import { compactEtcd, restartApiServer, slowApiServer, throttleController } from './api-server.ts';
import type { InjectFault } from './context.ts';
import {
  blackholeWatches,
  freezeLeader,
  killLeader,
  rollController,
  rotateCertificate,
  rotateToken,
  stopController,
} from './controller.ts';
import { drainNode, isolateNode, killNode, restartKubelet } from './nodes.ts';
import { autoscale, deletePod, deletePreflight, killAgent } from './pods.ts';
import { deleteCopy, deleteCopyHub, deleteHub, deleteRevision, editHub, editRevision } from './storage.ts';

export interface Fault {
  name: string;
  /** Faults of one lane take turns. Those of different lanes overlap. */
  lane: 'leader' | 'network' | 'certificate' | 'api' | 'nodes' | 'pods' | 'preflight' | 'storage' | 'copies';
  /** How often it comes in a round. Those that stop all rollouts for a while are the rare ones. */
  weight: number;
  inject: InjectFault;
}

/** Those that strike only our own components and objects. */
export const ownFaults: readonly Fault[] = [
  { name: 'kill the leader', lane: 'leader', weight: 1, inject: killLeader },
  { name: 'freeze the leader', lane: 'leader', weight: 1, inject: freezeLeader },
  { name: 'stop every replica', lane: 'leader', weight: 1, inject: stopController },
  { name: 'roll the controller', lane: 'leader', weight: 1, inject: rollController },
  { name: 'blackhole the watches', lane: 'network', weight: 1, inject: blackholeWatches },
  { name: 'answer the controller with 429', lane: 'api', weight: 1, inject: throttleController },
  { name: 'rotate the certificate', lane: 'certificate', weight: 4, inject: rotateCertificate },
  { name: 'kill an agent', lane: 'pods', weight: 20, inject: killAgent },
  { name: 'delete a preflight pod', lane: 'preflight', weight: 5, inject: deletePreflight },
  { name: 'edit a hub', lane: 'storage', weight: 14, inject: editHub },
  { name: 'delete a hub', lane: 'storage', weight: 12, inject: deleteHub },
  { name: 'edit a revision', lane: 'storage', weight: 10, inject: editRevision },
  { name: 'delete a revision', lane: 'storage', weight: 10, inject: deleteRevision },
  { name: 'delete a copy', lane: 'copies', weight: 3, inject: deleteCopy },
  { name: 'delete a hub of copies', lane: 'copies', weight: 10, inject: deleteCopyHub },
];

export const faults: readonly Fault[] = [
  ...ownFaults,
  { name: 'restart the API server', lane: 'api', weight: 1, inject: restartApiServer },
  { name: 'slow the API server', lane: 'api', weight: 2, inject: slowApiServer },
  { name: 'compact etcd', lane: 'api', weight: 10, inject: compactEtcd },
  { name: 'stop a node', lane: 'nodes', weight: 1, inject: killNode },
  { name: 'cut off a node', lane: 'nodes', weight: 1, inject: isolateNode },
  { name: 'drain a node', lane: 'nodes', weight: 1, inject: drainNode },
  { name: 'restart kubelet', lane: 'nodes', weight: 2, inject: restartKubelet },
  { name: 'rotate the token', lane: 'nodes', weight: 1, inject: rotateToken },
  { name: 'delete a pod', lane: 'pods', weight: 14, inject: deletePod },
  { name: 'autoscale', lane: 'pods', weight: 14, inject: autoscale },
];
