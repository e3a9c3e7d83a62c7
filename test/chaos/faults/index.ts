import { compactEtcd, restartApiServer, restartKubelet } from './cluster.ts';
import { blackholeWatches, freezeLeader, killLeader, rotateCertificate, rotateToken } from './controller.ts';
import { deletePod, killAgent, scalePods } from './pods.ts';
import type { Strike } from './scene.ts';
import { deleteHub, deleteRevision, editHub, editRevision } from './storage.ts';

export interface Fault {
  name: string;
  /** Faults of one lane take turns. Those of different lanes overlap. */
  lane: 'leader' | 'network' | 'certificate' | 'cluster' | 'pods' | 'storage';
  /** How often it comes in a round. Those that stop all rollouts for a while are the rare ones. */
  weight: number;
  strike: Strike;
}

export const faults: readonly Fault[] = [
  { name: 'kill the leader', lane: 'leader', weight: 1, strike: killLeader },
  { name: 'freeze the leader', lane: 'leader', weight: 1, strike: freezeLeader },
  { name: 'blackhole the watches', lane: 'network', weight: 1, strike: blackholeWatches },
  { name: 'rotate the certificate', lane: 'certificate', weight: 2, strike: rotateCertificate },
  { name: 'rotate the token', lane: 'cluster', weight: 1, strike: rotateToken },
  { name: 'restart the API server', lane: 'cluster', weight: 1, strike: restartApiServer },
  { name: 'restart kubelet', lane: 'cluster', weight: 1, strike: restartKubelet },
  { name: 'compact etcd', lane: 'cluster', weight: 3, strike: compactEtcd },
  { name: 'kill an agent', lane: 'pods', weight: 6, strike: killAgent },
  { name: 'delete a pod', lane: 'pods', weight: 4, strike: deletePod },
  { name: 'scale the pods', lane: 'pods', weight: 3, strike: scalePods },
  { name: 'edit the hub', lane: 'storage', weight: 3, strike: editHub },
  { name: 'delete the hub', lane: 'storage', weight: 2, strike: deleteHub },
  { name: 'edit a revision', lane: 'storage', weight: 2, strike: editRevision },
  { name: 'delete a revision', lane: 'storage', weight: 2, strike: deleteRevision },
];
