import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { configMapSets, defaultSidecarName } from '@configmapset/api';
import { resources, type KubeClient, type Pod } from '@configmapset/kube';
import { baseImages, cgroupVersion, containerCgroup } from '../cluster/index.ts';
import { busyboxPod } from '../support/manifests.ts';
import type { TestNamespace } from '../support/namespace.ts';
import { restartCount } from '../support/pods.ts';
import { httpGet } from '../support/requests.ts';
import { configMapSet } from '../support/sets.ts';
import { atMost, round, type Result } from './figures.ts';
import { observeSets, rolledOut } from './until.ts';

const PROBES = 10_000;
const IDLE_SECONDS = 60;
const UPDATES = 15;
const MIB = 1024 * 1024;
const AGENT = defaultSidecarName('app');
/** Each takes an eighth of the 8 MiB that a revision may have, and an eighth of its 1,000 KiB when compressed. */
const SOURCES = Array.from({ length: 8 }, (_, index) => `part-${index}`);

/** What the agent costs, by its container's cgroup, beside a Node process that does nothing. */
export async function footprint(ns: TestNamespace, client: KubeClient): Promise<Result> {
  await using sets = await observeSets(client, ns.name);
  const spec = {
    containers: [{ name: 'main', mountPath: '/conf' }],
    effectPolicy: { type: 'PostHook', postHook: { exec: [{ command: ['true'] }] } },
    updateStrategy: { canarySoakSeconds: 0 },
  };
  const idleNode = { image: baseImages.node, command: ['node', '-e', 'setInterval(() => {}, 1e6)'] };
  await ns.applyAll(
    configMapSet('app', { ...spec, data: { 'app.conf': '1' } }),
    busyboxPod('app', { container: idleNode }),
  );
  const pod = await ns.readyPod('app');
  const sidecar = pod.spec?.initContainers?.find(({ name }) => name === AGENT);
  const [agent, node] = await Promise.all([meter(pod, AGENT), meter(pod, 'main')]);

  for (let sent = 0; sent < PROBES; sent++)
    await httpGet(pod, { port: sidecar?.ports?.[0]?.containerPort, path: '/readyz' });
  const [agentMiB, nodeMiB] = [agent.workingSetMiB(), node.workingSetMiB()];

  await sleep(5000);
  const [agentBefore, nodeBefore] = [agent.cpuMs(), node.cpuMs()];
  await sleep(IDLE_SECONDS * 1000);
  const [agentCores, nodeCores] = [
    (agent.cpuMs() - agentBefore) / IDLE_SECONDS,
    (node.cpuMs() - nodeBefore) / IDLE_SECONDS,
  ];

  let peakMiB = 0;
  using _sampler = setInterval(() => (peakMiB = Math.max(peakMiB, agent.workingSetMiB())), 2);
  for (let update = 0; update < UPDATES; update++) {
    // Sources of its own for each update, so that the edit of the set alone makes the revision.
    const names = SOURCES.map((name) => `${name}-${update}`);
    for (const name of names)
      await client.create(resources.configMaps, {
        metadata: { namespace: ns.name, name },
        binaryData: { [name]: eighthOfLargest() },
      });
    const dataFrom = names.map((name) => ({ configMapRef: { name } }));
    await rolledOut(sets, await ns.patch(configMapSets, 'app', { spec: { data: null, dataFrom } }), 1);
  }
  const restarts = restartCount(await ns.readyPod('app'), AGENT);
  if (restarts > 0) throw new Error(`The agent was restarted ${restarts} times.`);

  const limitMiB = Number.parseInt(sidecar?.resources?.limits?.memory ?? '');
  return {
    figures: { agentMiB, nodeMiB, agentMillicores: agentCores, nodeMillicores: nodeCores, peakMiB },
    rows: [
      {
        what: `agent: working set after ${PROBES} probes`,
        ours: `${round(agentMiB)} MiB`,
        beside: `Node doing nothing: ${round(nodeMiB)} MiB`,
        target: atMost(agentMiB, 20, ' MiB'),
      },
      {
        what: 'agent: CPU, idle under its probes',
        ours: `${agentCores.toFixed(2)} millicores`,
        beside: `Node doing nothing: ${nodeCores.toFixed(2)}`,
        target: atMost(agentCores, 3, ' millicores'),
      },
      {
        what: `agent: peak in ${UPDATES} updates of the largest revision`,
        ours: `${round(peakMiB)} MiB`,
        beside: `its limit: ${limitMiB} MiB`,
        target: atMost((100 * peakMiB) / limitMiB, 75, '%'),
      },
    ],
  };
}

function eighthOfLargest(): string {
  return Buffer.concat([randomBytes(122 * 1024)], MIB - 1024).toString('base64');
}

/** The working set is kubelet's: all memory but the file cache that has not been used lately. */
async function meter(pod: Pod, container: string): Promise<{ workingSetMiB(): number; cpuMs(): number }> {
  const [memory, cpu] = await Promise.all(['memory', 'cpuacct'].map((each) => containerCgroup(pod, container, each)));
  const read = (path: string, field?: string): number => {
    const text = readFileSync(path, 'utf8');
    return Number(field ? new RegExp(`^${field} (\\d+)$`, 'm').exec(text)?.[1] : text);
  };
  const isV1 = cgroupVersion() === 1;
  const [usage, inactive] = isV1
    ? ['memory.usage_in_bytes', 'total_inactive_file']
    : ['memory.current', 'inactive_file'];
  return {
    workingSetMiB: () => (read(`${memory}/${usage}`) - read(`${memory}/memory.stat`, inactive)) / MIB,
    cpuMs: () => (isV1 ? read(`${cpu}/cpuacct.usage`) / 1e6 : read(`${cpu}/cpu.stat`, 'usage_usec') / 1e3),
  };
}
