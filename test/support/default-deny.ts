import type { Pod } from '@configmapset/kube';
import { containerPid, nodeIp } from '../cluster/index.ts';
import { output } from './programs.ts';

const TABLE = 'ip default_deny';

/**
 * Does to one pod what a default-deny NetworkPolicy does: only its node can reach it. The rule lives in the pod's own
 * network namespace, and goes with it. Returns a way to count the packets dropped so far.
 */
export async function denyIngress(pod: Pod): Promise<() => Promise<number>> {
  const pid = await containerPid(pod, 'main');
  const nft = async (command: string): Promise<string> =>
    (await output('nsenter', [`--target=${pid}`, '--net', 'nft', command])).toString();
  await nft(
    `table ${TABLE} { chain input { type filter hook input priority 0; iif != lo ip saddr != ${nodeIp} counter drop; }; }`,
  );
  return async () => Number(/packets (\d+)/.exec(await nft(`list table ${TABLE}`))?.[1]);
}
