import { execa } from 'execa';
import { restartComponent } from '../../cluster/index.ts';
import { retryUntilDone, type FaultContext } from './context.ts';

export function restartApiServer(): Promise<void> {
  return restartComponent('kube-apiserver');
}

/** A new kubelet may report every pod unready until it has probed it. */
export async function restartKubelet({ referee }: FaultContext): Promise<void> {
  const over = referee.expectDisruption();
  await restartComponent('kubelet');
  over();
}

export function compactEtcd(): Promise<void> {
  return retryUntilDone(async () => {
    const { stdout } = await execa`etcdctl get no-such-key --write-out=json`;
    const { header } = JSON.parse(stdout) as { header: { revision: number } };
    await execa`etcdctl compaction --physical ${header.revision}`;
  });
}
