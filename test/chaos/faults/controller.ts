import { type KubeClient, pause, type Pod, resources } from '@configmapset/kube';
import { execa } from 'execa';
import { containerPid, eventually, release } from '../../cluster/index.ts';
import { controllerPods, leaseHolder } from '../../support/installation.ts';
import { serviceAccounts } from '../../support/namespace.ts';
import { isReady, restartCount } from '../../support/pods.ts';
import { restartKubelet } from './cluster.ts';
import { retryUntilDone, type FaultContext } from './context.ts';

const CONTAINER = 'controller';

interface Leader {
  identity: string;
  pod: Pod;
  pid: number;
}

export async function killLeader({ client }: FaultContext): Promise<void> {
  const leader = await findLeader(client);
  process.kill(leader.pid, 'SIGKILL');
  await retryUntilDone(() => isSucceeded(client, leader));
  await spareBackOff(client, leader);
}

/** It wakes after its successor has begun to write. */
export async function freezeLeader({ client, signal }: FaultContext, roll: number): Promise<void> {
  const leader = await findLeader(client);
  process.kill(leader.pid, 'SIGSTOP');
  try {
    await retryUntilDone(() => signal.aborted || isSucceeded(client, leader));
    await pause(500 + (roll % 2500), signal);
  } finally {
    process.kill(leader.pid, 'SIGCONT');
  }
}

/** The seconds from the leader's SIGTERM until the Lease names another. */
export async function timeHandOver(client: KubeClient): Promise<number> {
  const leader = await findLeader(client);
  const startedAt = performance.now();
  process.kill(leader.pid, 'SIGTERM');
  await eventually(() => isSucceeded(client, leader), { intervalMs: 20 });
  const seconds = (performance.now() - startedAt) / 1000;
  await client.delete(resources.pods, leader.pod.metadata);
  return seconds;
}

/** Drops every packet of the replicas' open connections to the API server, with no reset. New connections work. */
export async function blackholeWatches({ client, pods, signal }: FaultContext, roll: number): Promise<void> {
  const addresses = (await retryUntilDone(() => readyReplicas(client))).map(({ status }) => status?.podIP).join(', ');
  // A connection keeps its mark, so each fault needs its own.
  const mark = Math.floor(Date.now() / 1000);
  const table = `table ip chaos {
    chain input {
      type filter hook input priority 0
      ip saddr { ${addresses} } tcp dport 6443 tcp flags == syn ct mark set ${mark}
      ip saddr { ${addresses} } tcp dport 6443 ct mark != ${mark} drop
    }
    chain output {
      type filter hook output priority 0
      ip daddr { ${addresses} } tcp sport 6443 ct mark != ${mark} drop
    }
  }\n`;
  await execa({ input: table })`nft --file -`;
  try {
    await pause(10_000 + (roll % (pods * 1500)), signal);
  } finally {
    await execa`nft delete table ip chaos`;
  }
}

/** With its Secret emptied, the replicas must agree on a new CA, and have it trusted before they use it. */
export async function rotateCertificate({ client }: FaultContext): Promise<void> {
  const secret = { namespace: release.namespace, name: `${release.name}-tls` };
  await retryUntilDone(() => client.patch(resources.secrets, secret, { data: { 'tls.crt': '', 'tls.key': '' } }));
  await retryUntilDone(async () => Boolean((await client.get(resources.secrets, secret))?.data?.['tls.crt']));
}

/** A new service account revokes the tokens of the old, and a new kubelet projects fresh ones. */
export async function rotateToken(context: FaultContext): Promise<void> {
  const { client } = context;
  const { metadata } = await retryUntilDone(async () => (await client.get(serviceAccounts, release)) ?? false);
  const { uid: _uid, resourceVersion: _resourceVersion, ...kept } = metadata;
  await client.delete(serviceAccounts, release);
  await client.create(serviceAccounts, { metadata: kept });
  await restartKubelet(context);
}

/** Throws unless the Deployment has all its replicas, and each is Ready. */
async function readyReplicas(client: KubeClient): Promise<Pod[]> {
  const wanted = (await client.get(resources.deployments, release))?.spec?.replicas;
  const ready = (await controllerPods(client)).filter(isReady);
  if (ready.length === wanted) return ready;
  throw new Error(`${ready.length} of the controller's ${wanted} replicas are Ready.`);
}

export function findLeader(client: KubeClient): Promise<Leader> {
  return retryUntilDone(async () => {
    const identity = await leaseHolder(client);
    const pod = (await readyReplicas(client)).find(({ metadata }) => identity.startsWith(`${metadata.name}_`));
    if (!pod) throw new Error('No replica leads.');
    return { identity, pod, pid: await containerPid(pod, CONTAINER) };
  });
}

async function isSucceeded(client: KubeClient, { identity }: Leader): Promise<boolean> {
  return ![identity, ''].includes(await leaseHolder(client));
}

/** kubelet waits ever longer to restart a container that keeps dying. A new pod starts afresh. */
async function spareBackOff(client: KubeClient, { pod }: Leader): Promise<void> {
  if (restartCount(pod, CONTAINER) === 0) return;
  await retryUntilDone(() => client.delete(resources.pods, pod.metadata).then(() => true));
}
