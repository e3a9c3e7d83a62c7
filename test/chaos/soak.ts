// What must stay flat under steady edits: memory, open files, and the objects that we own.
import { readdirSync, readFileSync } from 'node:fs';
import { defaultSidecarName } from '@configmapset/api';
import { type KubeClient, pause, type Pod, type Resource, resources } from '@configmapset/kube';
import { containerPid } from '../cluster/index.ts';
import { controllerPods, leaseHolder } from '../support/installation.ts';
import type { TestNamespace } from '../support/namespace.ts';
import { table } from './summary.ts';

const SAMPLE_MS = 15_000;
/** The last quarter's median may exceed the second's by this share, or by the series' own noise. The first warms up. */
const TOLERANCE = 0.1;
const noise = { MiB: 2, 'open files': 3, objects: 5 };

type Unit = keyof typeof noise;

export class Soak {
  readonly #series = new Map<string, { unit: Unit; samples: number[] }>();
  #rounds = 0;

  async measure(client: KubeClient, ns: TestNamespace, minutes: number, signal: AbortSignal): Promise<void> {
    const end = performance.now() + minutes * 60_000;
    const leader = await leaseHolder(client);
    const processes: [string, number][] = [];
    const follow = async (name: string, pod: Pod, container: string): Promise<unknown> =>
      processes.push([name, await containerPid(pod, container)]);
    for (const pod of await controllerPods(client)) {
      if (pod.metadata.deletionTimestamp) continue;
      await follow(leader.startsWith(`${pod.metadata.name}_`) ? 'the leader' : 'the other replica', pod, 'controller');
    }
    for (const pod of await ns.pods('app')) {
      const agent = defaultSidecarName(pod.metadata.labels?.app ?? '');
      if (pod.spec?.initContainers?.some(({ name }) => name === agent))
        await follow(`the agent of ${pod.metadata.name}`, pod, agent);
    }

    for (; performance.now() < end && !signal.aborted; this.#rounds++) {
      for (const [name, pid] of processes) this.#sampleProcess(name, pid);
      this.note('our objects', 'objects', await countObjects(ns));
      await pause(SAMPLE_MS, signal);
    }
  }

  note(name: string, unit: Unit, value: number): void {
    const key = `${name}, ${unit}`;
    const series = this.#series.get(key) ?? { unit, samples: [] };
    series.samples.push(value);
    this.#series.set(key, series);
  }

  /** Only of the processes that lasted the whole soak: edits replace some pods. The controller's must. */
  verdict(): { table: string; failures: string[] } {
    const rows: (string | number)[][] = [['Median', 'First quarter', 'Second', 'Third', 'Last']];
    const failures: string[] = [];
    for (const [name, { unit, samples }] of this.#series) {
      if (samples.length < this.#rounds) {
        if (!name.startsWith('the agent')) failures.push(`${name}: the process ended`);
        continue;
      }
      const size = samples.length / 4;
      const medians = [0, 1, 2, 3].map((quarter) => median(samples.slice(quarter * size, (quarter + 1) * size)));
      const [, warm = 0, , last = 0] = medians;
      rows.push([name, ...medians]);
      if (last - warm > Math.max(warm * TOLERANCE, noise[unit])) failures.push(`${name}: from ${warm} to ${last}`);
    }
    return { table: table(rows), failures };
  }

  #sampleProcess(name: string, pid: number): void {
    try {
      const [, kib] = /^RssAnon:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8')) ?? [];
      const openFiles = readdirSync(`/proc/${pid}/fd`).length;
      this.note(name, 'MiB', Math.round(Number(kib) / 102.4) / 10);
      this.note(name, 'open files', openFiles);
    } catch {
      // It has ended, which its short series shows.
    }
  }
}

async function countObjects(ns: TestNamespace): Promise<number> {
  const kinds: Resource[] = [resources.configMaps, resources.secrets, resources.controllerRevisions, resources.pods];
  const objects = (await Promise.all(kinds.map((resource) => ns.list(resource)))).flat();
  return objects.filter(({ metadata: { labels = {} } }) =>
    Object.keys(labels).some((key) => key.startsWith('configmapset.kruise.io/') && !labels.app),
  ).length;
}

function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? NaN;
}
