import { mkdir, readFile, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { repositoryRoot } from '../cluster/index.ts';

/** The controller as a process of this machine. */
export interface ControllerProcess {
  /** Resident memory in MiB: now, and the most that there has been. */
  memory(): Promise<{ rss: number; peak: number }>;
  /** The samples of a metric whose labels include `labels`, each with all its labels. */
  samples(name: string, labels?: Record<string, string>): Promise<{ labels: Record<string, string>; value: number }[]>;
  /** Their sum. */
  metric(name: string, labels?: Record<string, string>): Promise<number>;
  isReady(): Promise<boolean>;
  stop(signal?: NodeJS.Signals): Promise<void>;
}

/** Bundles the controller into `folder`, and returns the arguments with which its image runs Node. */
export async function bundleController(folder: string): Promise<string[]> {
  const app = join(repositoryRoot, 'apps/controller');
  await mkdir(folder);
  await symlink(join(app, 'src'), join(folder, 'src'));
  await execa(process.execPath, [join(repositoryRoot, 'scripts/bundle.ts')], { cwd: folder });
  const entrypoint = /^ENTRYPOINT (.*)$/m.exec(await readFile(join(app, 'Dockerfile'), 'utf8'))?.[1] ?? '[]';
  return [...(JSON.parse(entrypoint) as string[]).slice(1, -1), join(folder, 'dist/main.js')];
}

export function spawnController(args: readonly string[], metricsPort: number): ControllerProcess {
  const child = execa(process.execPath, [...args, '--address=127.0.0.1', `--metrics-port=${metricsPort}`], {
    stdio: ['ignore', 2, 2],
    reject: false,
    forceKillAfterDelay: 20_000,
  });
  const get = (path: string): Promise<Response> => fetch(`http://127.0.0.1:${metricsPort}${path}`);
  const samples: ControllerProcess['samples'] = async (name, wanted = {}) => {
    const text = await (await get('/metrics')).text();
    return [...text.matchAll(new RegExp(`^${name}(?:\\{(.*)\\})? (\\S+)$`, 'gm'))]
      .map(([, labels = '', value]) => ({
        labels: Object.fromEntries([...labels.matchAll(/(\w+)="([^"]*)"/g)].map(([, key = '', is = '']) => [key, is])),
        value: Number(value),
      }))
      .filter(({ labels }) => Object.entries(wanted).every(([key, is]) => labels[key] === is));
  };
  return {
    samples,
    metric: async (name, labels) => (await samples(name, labels)).reduce((sum, { value }) => sum + value, 0),
    isReady: async () => (await get('/readyz')).ok,
    async memory() {
      const status = await readFile(`/proc/${child.pid}/status`, 'utf8');
      const mebibytes = (field: string): number => Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)?.[1]) / 1024;
      return { rss: mebibytes('VmRSS'), peak: mebibytes('VmHWM') };
    },
    async stop(signal = 'SIGTERM') {
      child.kill(signal);
      await child;
    },
  };
}
