import { findCondition } from '@configmapset/api';
import { type KubeClient, resources } from '@configmapset/kube';
import { eventually } from '../cluster/index.ts';
import { startNode } from '../cluster/nodes.ts';

export async function isNodeReady(client: KubeClient, name: string): Promise<boolean> {
  return findCondition((await client.get(resources.nodes, { name }))?.status, 'Ready')?.status === 'True';
}

/** Starts a node or connects it again, and waits for its heartbeat. It may never have stopped being Ready. */
export async function bringBack(client: KubeClient, name: string): Promise<void> {
  const since = Date.now();
  await startNode(name);
  const isBack = async (): Promise<boolean> => {
    const lease = await client.get(resources.leases, { namespace: 'kube-node-lease', name });
    return Date.parse(lease?.spec?.renewTime ?? '') > since && isNodeReady(client, name);
  };
  await eventually(isBack, { timeoutMs: 120_000 });
}
