import { type KubeClient, pause, type Pod, resources } from '@configmapset/kube';
import { execa } from 'execa';
import { containerPid, eventually, release } from '../../cluster/index.ts';
import { controllerPods, leaseHolder, webhookAnswers } from '../../support/installation.ts';
import { busyboxPod } from '../../support/manifests.ts';
import { serviceAccounts } from '../../support/namespace.ts';
import { isReady, restartCount } from '../../support/pods.ts';
import { retryUntilDone, type FaultContext } from './context.ts';
import { restartKubeletOf } from './nodes.ts';

const CONTAINER = 'controller';

interface Leader {
  identity: string;
  pod: Pod;
  pid: number;
}

export async function killLeader({ client, trace }: FaultContext): Promise<void> {
  const leader = await findLeader(client);
  await trace.disturb({ kind: 'webhook' }, async () => {
    send(leader, 'SIGKILL');
    await retryUntilDone(() => isSucceeded(client, leader));
    await spareBackOff(client, leader);
  });
}

/** It wakes after its successor has begun to write. */
export async function freezeLeader({ client, trace, signal }: FaultContext, roll: number): Promise<void> {
  const leader = await findLeader(client);
  await trace.disturb({ kind: 'webhook' }, async () => {
    send(leader, 'SIGSTOP');
    try {
      // The other replica may lose its node meanwhile.
      const giveUpAt = performance.now() + 40_000;
      await retryUntilDone(() => signal.aborted || performance.now() > giveUpAt || isSucceeded(client, leader));
      await pause(500 + (roll % 2500), signal);
    } finally {
      send(leader, 'SIGCONT');
    }
  });
}

/** Meanwhile a pod that has not opted in must be admitted. */
export function stopController({ client, ns, trace, signal }: FaultContext, roll: number): Promise<void> {
  const scale = (replicas: number): Promise<unknown> =>
    retryUntilDone(() => client.patch(resources.deployments, release, { spec: { replicas } }));
  const bystander = busyboxPod('bystander', { optIn: false });
  bystander.metadata.namespace = ns.name;
  return trace.disturb({ kind: 'webhook' }, async () => {
    try {
      await scale(0);
      await retryUntilDone(async () => !(await controllerPods(client)).some(isReady));
      await pause(6000 + (roll % 6000), signal);
      await retryUntilDone(() => client.create(resources.pods, bystander, { dryRun: true }));
    } finally {
      await scale(2);
    }
    await retryUntilDone(webhookAnswers);
  });
}

/** As an upgrade of the chart does. Admission must go on, so this excuses no pod that bypasses it. */
export async function rollController({ client }: FaultContext, roll: number): Promise<void> {
  const leader = await findLeader(client);
  const template = { metadata: { annotations: { rolled: `${roll}-${Date.now()}` } } };
  await retryUntilDone(() => client.patch(resources.deployments, release, { spec: { template } }));
  await retryUntilDone(() => isSucceeded(client, leader));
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
export async function blackholeWatches({ client, trace, signal }: FaultContext, roll: number): Promise<void> {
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
    await trace.disturb({ kind: 'webhook' }, () => pause(10_000 + (roll % 20_000), signal));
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
  const { client, trace } = context;
  const { metadata } = await retryUntilDone(async () => (await client.get(serviceAccounts, release)) ?? false);
  const { uid: _uid, resourceVersion: _resourceVersion, ...kept } = metadata;
  await trace.disturb({ kind: 'webhook' }, async () => {
    await retryUntilDone(() => client.delete(serviceAccounts, release).then(() => true));
    await retryUntilDone(
      async () => (await client.get(serviceAccounts, release)) ?? client.create(serviceAccounts, { metadata: kept }),
    );
    const pods = await retryUntilDone(() => controllerPods(client));
    for (const node of new Set(pods.flatMap(({ spec }) => spec?.nodeName ?? []))) await restartKubeletOf(node, context);
  });
}

/** Throws if there is none. */
async function readyReplicas(client: KubeClient): Promise<Pod[]> {
  const ready = (await controllerPods(client)).filter(isReady);
  if (ready.length > 0) return ready;
  throw new Error('No replica of the controller is Ready.');
}

/** Another fault may have ended the process. */
function send({ pid }: Leader, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
  }
}

export function findLeader(client: KubeClient): Promise<Leader> {
  return retryUntilDone(async () => {
    const identity = await leaseHolder(client);
    const replicas = await readyReplicas(client);
    const pod = replicas.find(({ metadata }) => identity.startsWith(`${metadata.name}_`));
    if (!pod || replicas.length < 2) throw new Error('No replica leads, with another ready to follow it.');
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
