// They share a lane, so two nodes are always well.
import { pause } from '@configmapset/kube';
import { clusterNodes } from '../../cluster/machines.ts';
import { cutOffNode, restartOnNode, stopNode } from '../../cluster/nodes.ts';
import { bringBack } from '../../support/nodes.ts';
import { kubectl } from '../../support/programs.ts';
import { pick, retryUntilDone, type FaultContext, type InjectFault } from './context.ts';

export const killNode = lose('node stopped', stopNode);
export const isolateNode = lose('node cut off', cutOffNode);

/** Kubernetes notices after 40 to 55 s, so some nodes are back before that and some after. */
function lose(kind: 'node stopped' | 'node cut off', strike: (node: string) => Promise<void>): InjectFault {
  return ({ client, trace, signal }, roll) => {
    const node = pick(clusterNodes(), roll).name;
    return trace.disturb({ kind, node }, async () => {
      await strike(node);
      await pause(5000 + (roll % 60_000), signal);
      await retryUntilDone(() => bringBack(client, node));
    });
  };
}

export function drainNode({ trace }: FaultContext, roll: number): Promise<void> {
  const node = pick(clusterNodes(), roll).name;
  return trace.disturb({ kind: 'drain', node }, async () => {
    try {
      await retryUntilDone(() =>
        kubectl(['drain', node, '--ignore-daemonsets', '--delete-emptydir-data', '--timeout=60s']),
      );
    } finally {
      await retryUntilDone(() => kubectl(['uncordon', node]));
    }
  });
}

export function restartKubelet(context: FaultContext, roll: number): Promise<void> {
  return restartKubeletOf(pick(clusterNodes(), roll).name, context);
}

/** A new kubelet may report every pod unready until it has probed it. */
export function restartKubeletOf(node: string, { trace }: FaultContext): Promise<void> {
  return trace.disturb({ kind: 'kubelet', node }, () => restartOnNode(node, 'kubelet'));
}
