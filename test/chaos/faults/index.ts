import { compactEtcd, restartApiServer, restartKubelet } from './cluster.ts';
import { blackholeWatches, freezeLeader, killLeader, rotateCertificate, rotateToken } from './controller.ts';
import { deletePod, killAgent, scalePods } from './pods.ts';
import type { InjectFault } from './context.ts';
import { deleteHub, deleteRevision, editHub, editRevision } from './storage.ts';

export interface Fault {
  name: string;
  /** Faults of one lane take turns. Those of different lanes overlap. */
  lane: 'leader' | 'network' | 'certificate' | 'cluster' | 'pods' | 'storage';
  /** How often it comes in a round. Those that stop all rollouts for a while are the rare ones. */
  weight: number;
  inject: InjectFault;
}

export const faults: readonly Fault[] = [
  { name: 'kill the leader', lane: 'leader', weight: 1, inject: killLeader },
  { name: 'freeze the leader', lane: 'leader', weight: 1, inject: freezeLeader },
  { name: 'blackhole the watches', lane: 'network', weight: 1, inject: blackholeWatches },
  { name: 'rotate the certificate', lane: 'certificate', weight: 2, inject: rotateCertificate },
  { name: 'rotate the token', lane: 'cluster', weight: 1, inject: rotateToken },
  { name: 'restart the API server', lane: 'cluster', weight: 1, inject: restartApiServer },
  { name: 'restart kubelet', lane: 'cluster', weight: 1, inject: restartKubelet },
  { name: 'compact etcd', lane: 'cluster', weight: 3, inject: compactEtcd },
  { name: 'kill an agent', lane: 'pods', weight: 6, inject: killAgent },
  { name: 'delete a pod', lane: 'pods', weight: 4, inject: deletePod },
  { name: 'scale the pods', lane: 'pods', weight: 3, inject: scalePods },
  { name: 'edit the hub', lane: 'storage', weight: 3, inject: editHub },
  { name: 'delete the hub', lane: 'storage', weight: 2, inject: deleteHub },
  { name: 'edit a revision', lane: 'storage', weight: 2, inject: editRevision },
  { name: 'delete a revision', lane: 'storage', weight: 2, inject: deleteRevision },
];
