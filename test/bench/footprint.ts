import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { configMapSets, defaultSidecarName } from '@configmapset/api';
import { resources, type KubeClient, type Pod } from '@configmapset/kube';
import { execa } from 'execa';
import { baseImages, cgroupVersion, containerCgroup } from '../cluster/index.ts';
import { cacheDir } from '../cluster/layout.ts';
import { busyboxPod } from '../support/manifests.ts';
import type { TestNamespace } from '../support/namespace.ts';
import { restartCount } from '../support/pods.ts';
import { httpGet } from '../support/requests.ts';
import { configMapSet } from '../support/sets.ts';
import { atMost, round, type Result } from './figures.ts';
import { volumeDirectory } from './kubelet.ts';
import { observeSets, rolledOut } from './until.ts';

const PROBES = 10_000;
const PORT = 8080;
const SMALL_LIMIT_MIB = 48;
const IDLE_SECONDS = 60;
const UPDATES = 15;
const MIB = 1024 * 1024;
const AGENT = defaultSidecarName('app');
/** Each takes an eighth of the 8 MiB that a revision may have, and an eighth of its 1,000 KiB when compressed. */
const SOURCES = Array.from({ length: 8 }, (_, index) => `part-${index}`);

/** What the agent costs, by its container's cgroup, beside Node answering the same probes with a constant. */
export async function footprint(ns: TestNamespace, client: KubeClient): Promise<Result> {
  await using sets = await observeSets(client, ns.name);
  const spec = {
    containers: [{ name: 'main', mountPath: '/conf' }],
    effectPolicy: { type: 'PostHook', postHook: { exec: [{ command: ['true'] }] } },
    updateStrategy: { canarySoakSeconds: 0 },
    reloadSidecarConfig: { type: 'k8s', config: { resources: { limits: { memory: `${SMALL_LIMIT_MIB}Mi` } } } },
  };
  const probe = (periodSeconds: number): object => ({ httpGet: { port: PORT }, periodSeconds, timeoutSeconds: 5 });
  const idleNode = {
    image: baseImages.node,
    command: ['node', '-e', `require('http').createServer((_, response) => response.end('ok')).listen(${PORT})`],
    readinessProbe: probe(1),
    livenessProbe: probe(20),
  };
  await ns.applyAll(
    configMapSet('app', { ...spec, data: { 'app.conf': '1' } }),
    busyboxPod('app', { container: idleNode }),
  );
  await using _disk = await startOnDisk(ns, 'on-disk');
  const [pod, onDisk] = [await ns.readyPod('app'), await ns.readyPod('on-disk')];
  const sidecar = pod.spec?.initContainers?.find(({ name }) => name === AGENT);
  const [agent, node, diskAgent] = await Promise.all([meter(pod, AGENT), meter(pod, 'main'), meter(onDisk, AGENT)]);

  for (let sent = 0; sent < PROBES; sent++)
    for (const port of [sidecar?.ports?.[0]?.containerPort, PORT]) await httpGet(pod, { port, path: '/readyz' });
  const [agentMiB, nodeMiB] = [agent.workingSetMiB(), node.workingSetMiB()];

  await sleep(5000);
  const [agentBefore, nodeBefore] = [agent.cpuMs(), node.cpuMs()];
  await sleep(IDLE_SECONDS * 1000);
  const [agentCores, nodeCores] = [
    (agent.cpuMs() - agentBefore) / IDLE_SECONDS,
    (node.cpuMs() - nodeBefore) / IDLE_SECONDS,
  ];

  let [peakMiB, tmpfsPeakMiB] = [0, 0];
  using _sampler = setInterval(() => {
    peakMiB = Math.max(peakMiB, diskAgent.workingSetMiB());
    tmpfsPeakMiB = Math.max(tmpfsPeakMiB, agent.workingSetMiB());
  }, 2);
  for (let update = 0; update < UPDATES; update++) {
    // Sources of its own for each update, so that the edit of the set alone makes the revision.
    const names = SOURCES.map((name) => `${name}-${update}`);
    for (const name of names)
      await client.create(resources.configMaps, {
        metadata: { namespace: ns.name, name },
        binaryData: { [name]: eighthOfLargest() },
      });
    const dataFrom = names.map((name) => ({ configMapRef: { name } }));
    await rolledOut(sets, await ns.patch(configMapSets, 'app', { spec: { data: null, dataFrom } }), 2);
  }
  if ((await ns.pods()).some((each) => restartCount(each, AGENT) > 0)) throw new Error('An agent was restarted.');

  return {
    figures: { agentMiB, nodeMiB, agentMillicores: agentCores, nodeMillicores: nodeCores, peakMiB, tmpfsPeakMiB },
    rows: [
      {
        what: `agent: working set after ${PROBES} probes`,
        ours: `${round(agentMiB)} MiB`,
        beside: `Node answering them with a constant: ${round(nodeMiB)} MiB`,
        target: atMost(agentMiB / nodeMiB, 1.25, '×'),
      },
      {
        what: 'agent: CPU, idle under its probes',
        ours: `${agentCores.toFixed(2)} millicores`,
        beside: `the same Node: ${nodeCores.toFixed(2)}`,
        target: atMost(agentCores / nodeCores, 1.25, '×'),
      },
      {
        what: `agent: peak in ${UPDATES} updates of the largest revision`,
        ours: `${round(peakMiB)} MiB`,
        beside: `a limit of ${SMALL_LIMIT_MIB} MiB; where the node's emptyDirs are in memory: ${round(tmpfsPeakMiB)} MiB`,
        target: atMost((100 * peakMiB) / SMALL_LIMIT_MIB, 75, '%'),
      },
    ],
  };
}

/** The throwaway node keeps every emptyDir in memory, where a real one has a disk. This pod's get one. */
async function startOnDisk(ns: TestNamespace, name: string): Promise<AsyncDisposable> {
  const spec = { schedulingGates: [{ name: 'example.com/disk' }] };
  const pod = await ns.apply(busyboxPod(name, { labels: { app: 'app' }, spec }));
  const volumes = volumeDirectory(pod, 'empty-dir', '');
  const disk = await mkdtemp(join(cacheDir, 'bench-'));
  await mkdir(volumes, { recursive: true });
  await execa`mount -n --bind ${disk} ${volumes}`;
  await ns.patch(resources.pods, name, { spec: { schedulingGates: null } });
  return {
    async [Symbol.asyncDispose]() {
      await execa`umount -n --lazy ${volumes}`;
      await rm(disk, { recursive: true });
    },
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
