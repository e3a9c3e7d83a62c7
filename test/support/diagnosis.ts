import type { KubeClient, Pod } from '@configmapset/kube';
import { stringify } from 'yaml';
import { controllerPods } from './installation.ts';
import type { TestNamespace } from './namespace.ts';
import { isReady } from './pods.ts';
import { configMapSets } from './sets.ts';

const MAX_PODS = 4;
const MAX_LINES = 40;

/** What someone would look at first after a failure. A part that cannot be read says why, and spoils no other. */
export async function diagnose(client: KubeClient, ns: TestNamespace): Promise<string> {
  const parts: Record<string, () => Promise<string>> = {
    Pods: async () => lastLines((await ns.kubectl(['get', 'pods'])).split('\n')),
    ConfigMapSets: async () =>
      stringify(
        (await ns.list(configMapSets)).map(({ metadata: { name, generation }, status }) => ({
          name,
          generation,
          status,
        })),
      ),
    Events: async () => lastLines((await ns.kubectl(['events', '--no-headers'])).split('\n')),
    'Pods in detail, unready ones first': async () => {
      const pods = (await ns.pods()).toSorted((a, b) => Number(isReady(a)) - Number(isReady(b)));
      return (await Promise.all(pods.slice(0, MAX_PODS).map((pod) => describePod(client, pod)))).join('\n');
    },
    Controller: async () => {
      const replicas = await controllerPods(client);
      const logs = await Promise.all(
        replicas.map(({ metadata }) => client.logs(metadata, { tailLines: 5000 }).catch(String)),
      );
      const lines = logs.flatMap((log) => log.split('\n'));
      return lastLines(lines.filter((line) => line.includes(ns.name) || /"level":(50|60|"error"|"fatal")/.test(line)));
    },
  };
  const sections = Object.entries(parts).map(
    async ([title, read]) => `--- ${title} (${ns.name})\n${(await read().catch(String)).trimEnd()}`,
  );
  return (await Promise.all(sections)).join('\n');
}

async function describePod(client: KubeClient, { metadata, spec }: Pod): Promise<string> {
  const logs = [...(spec?.initContainers ?? []), ...(spec?.containers ?? [])].map(async ({ name }) => {
    const log = await client.logs(metadata, { container: name, tailLines: 12 }).catch(String);
    return log.split('\n').flatMap((line) => (line ? [`  [${name}] ${line}`] : []));
  });
  const annotations = Object.entries(metadata.annotations ?? {}).map(([key, value]) => `  ${key}: ${value}`);
  return [metadata.name, ...annotations, ...(await Promise.all(logs)).flat()].join('\n');
}

function lastLines(lines: string[]): string {
  return lines.slice(-MAX_LINES).join('\n');
}
