// What ConfigMaps and Secrets that no workload asks for cost the controller. docs/triggers.md has the method.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, readFile, rm, symlink } from 'node:fs/promises';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { customResourceDefinition } from '@configmapset/api';
import { KubeClient, type KubeObject, type Resource, resources } from '@configmapset/kube';
import { Command } from 'commander';
import { execa } from 'execa';
import { eventually, repositoryRoot, startApiServer } from '../cluster/index.ts';
import { report } from '../cluster/progress.ts';
import { TestNamespace } from '../support/namespace.ts';
import { applyRecorded, CONFIG_MAPS, configMap, secret, SECRETS, stamps, workload } from '../support/triggers.ts';

const OBJECT_BYTES = 20 * 1024;
const WORKLOADS = 10;
const BUDGET_MIB = 30;

interface Controller {
  /** Proves that it has seen every write so far, lets it rest, and gives its resident memory in MiB. */
  settled: () => Promise<{ rss: number; peak: number }>;
  stop: () => Promise<void>;
}

const { objects, settleSeconds } = new Command('triggers-memory')
  .option('--objects <count>', 'half of them ConfigMaps, half Secrets', Number, 10_000)
  .option('--settle-seconds <seconds>', 'the rest before each reading', Number, 120)
  .parse()
  .opts<{ objects: number; settleSeconds: number }>();

await using cleanUp = new AsyncDisposableStack();
const folder = cleanUp.adopt(await mkdtemp(join(tmpdir(), 'configmapset-bench-')), (path) =>
  rm(path, { recursive: true }),
);
const server = cleanUp.adopt(await startApiServer(), ({ stop }) => stop());
const client = cleanUp.adopt(KubeClient.load({ kubeconfig: server.kubeconfig }), (each) => each.close());
const ns = await TestNamespace.create(client, 'bench', server.env);
await ns.kubectl(['create', '-f-'], JSON.stringify(customResourceDefinition()));
await symlink(join(repositoryRoot, 'apps/controller/src'), join(folder, 'src'));
await execa(process.execPath, [join(repositoryRoot, 'scripts/bundle.ts')], { cwd: folder });
const dockerfile = await readFile(join(repositoryRoot, 'apps/controller/Dockerfile'), 'utf8');
const nodeFlags = /^ENTRYPOINT .*/m.exec(dockerfile)?.[0].match(/--[^"]+/g) ?? [];

const first = await startController();
await applyRecorded(
  ns,
  configMap('config', { k: '0' }),
  secret('token', { k: '0' }),
  ...Array.from({ length: WORKLOADS }, (_, index) =>
    workload(`web-${index}`, { [CONFIG_MAPS]: 'config', [SECRETS]: 'token' }),
  ),
);
const baseline = await first.settled();
print('baseline', baseline);
await createUnrelated();
print(`${objects} objects, made while it runs`, await first.settled());
await first.stop();
print(`${objects} objects, there when it starts`, await (await startController()).settled());

function print(name: string, { rss, peak }: { rss: number; peak: number }): void {
  const added = rss - baseline.rss;
  report(`${name.padEnd(40)} RSS ${rss.toFixed(1)} MiB, added ${added.toFixed(1)}, peak ${peak.toFixed(1)}`);
  if (added > BUDGET_MIB) process.exitCode = 1;
}

async function startController(): Promise<Controller> {
  const settings = {
    namespace: ns.name,
    agent: { image: 'agent' },
    triggers: { secrets: true, reloaderAnnotations: true },
  };
  const flags = [
    `--kubeconfig=${server.kubeconfig}`,
    `--settings=${JSON.stringify(settings)}`,
    '--address=127.0.0.1',
    `--webhook-port=${await freePort()}`,
    `--metrics-port=${await freePort()}`,
    '--log-level=error',
  ];
  const child = execa(process.execPath, [...nodeFlags, join(folder, 'dist/main.js'), ...flags], {
    stdio: 'inherit',
    reject: false,
  });
  const stop = async (): Promise<void> => {
    child.kill();
    await child;
  };
  cleanUp.defer(stop);
  const settled: Controller['settled'] = async () => {
    await restartAll();
    await sleep(settleSeconds * 1000);
    const status = await readFile(`/proc/${child.pid}/status`, 'utf8');
    const mebibytes = (field: string): number => Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)?.[1]) / 1024;
    return { rss: mebibytes('VmRSS'), peak: mebibytes('VmHWM') };
  };
  return { settled, stop };
}

/** A watch delivers in order, so a restart for each kind's last write shows that the earlier ones have arrived. */
async function restartAll(): Promise<void> {
  for (const source of [configMap, secret]) {
    const before = await stamps(ns);
    await ns.apply(source(source === secret ? 'token' : 'config', { k: randomBytes(8).toString('hex') }));
    const restarted = async (): Promise<boolean> =>
      Object.entries(await stamps(ns)).filter(([name, stamp]) => stamp !== before[name]).length === WORKLOADS;
    await eventually(restarted, { intervalMs: 500, timeoutMs: 180_000 });
  }
}

/** In the workloads' own namespace, each with the copy of itself that `kubectl apply` leaves. */
async function createUnrelated(): Promise<void> {
  const indexes = Array.from({ length: objects }).keys();
  const createRest = async (): Promise<void> => {
    for (const index of indexes) {
      const [resource, make]: [Resource, typeof secret] =
        index % 2 ? [resources.secrets, secret] : [resources.configMaps, configMap];
      const object: KubeObject = make(`unrelated-${index}`, { k: randomBytes(OBJECT_BYTES / 2).toString('hex') });
      const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': JSON.stringify(object) };
      const metadata = { ...object.metadata, namespace: ns.name, annotations };
      await client.create(resource, { ...object, metadata }, { metadataOnly: true });
    }
  };
  await Promise.all(Array.from({ length: 4 }, createRest));
}

async function freePort(): Promise<number> {
  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), 'close');
  return port;
}
