import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { assert, expect, inject } from 'vitest';
import {
  bundleFile,
  decodeStatus,
  encodeBundle,
  encodeTarget,
  ENV,
  hasSettled,
  statusPath,
  TARGET_FILE,
  type AgentMode,
  type AgentStatus,
  type Bundle,
  type Effect,
  type Target,
} from '@configmapset/protocol';
import { ifPossible } from '../system-error.ts';
import { eventually, freePort, project, start, temporaryDirectory, type Running } from './fixtures.ts';

const IMAGE_FLAGS = ['--lite-mode', '--max-semi-space-size=1', '--v8-pool-size=1', '--expose-gc'];

/** Node's flags for an agent that the variables of disk-faults.ts can fail. */
export const DISK_FAULTS = ['--import', join(import.meta.dirname, 'disk-faults.ts')];

export function startAgent(args: string[], env: NodeJS.ProcessEnv = {}, nodeFlags = IMAGE_FLAGS): Running {
  return start(process.execPath, [...nodeFlags, inject('agent'), ...args], env);
}

function assertMatches(status: AgentStatus, expected: Partial<AgentStatus>): void {
  expect(status).toMatchObject(expected);
}

export function bundleOf(files: Record<string, string | Uint8Array>): Bundle {
  return encodeBundle(new Map(Object.entries(files).map(([name, content]) => [name, Buffer.from(content)])));
}

export const A = bundleOf({ 'app.conf': 'A', 'only-a': 'a' });
export const B = bundleOf({ 'app.conf': 'B', 'only-b': 'b' });
export const C = bundleOf({ 'app.conf': 'C' });

export function targetOf(id: string, { revision }: Bundle, effect: Partial<Effect> = {}): Target {
  return {
    id,
    revision,
    effect: { type: 'PostHook', readiness: 'Converged', timeoutSeconds: 20, failureThreshold: 1, ...effect },
  };
}

/** The volumes of one pod, with the test in the roles of kubelet and controller. */
export class Pod {
  readonly root = temporaryDirectory();
  readonly config = join(this.root, 'config');
  readonly share = join(this.root, 'share');
  readonly port: number;
  agent?: Running;

  constructor(port: number) {
    this.port = port;
    mkdirSync(this.config);
    mkdirSync(this.share);
  }

  static async create(): Promise<Pod> {
    return new Pod(await freePort());
  }

  /** A pod whose init container has published {@link A}. */
  static async initialized(): Promise<Pod> {
    const pod = await Pod.create();
    pod.project(targetOf('first', A), A);
    const init = pod.run('init');
    assert((await init.ended) === 0, init.output());
    return pod;
  }

  static async running(env?: NodeJS.ProcessEnv): Promise<Pod> {
    const pod = await Pod.initialized();
    pod.run('sidecar', env);
    await pod.settled('first');
    return pod;
  }

  project(target: Target | string, ...bundles: Bundle[]): void {
    project(this.config, {
      [TARGET_FILE]: typeof target === 'string' ? target : encodeTarget(target),
      ...Object.fromEntries(bundles.map(({ revision, bytes }) => [bundleFile(revision), bytes])),
    });
  }

  env(mode: AgentMode): NodeJS.ProcessEnv {
    return {
      [ENV.mode]: mode,
      [ENV.set]: 'web',
      [ENV.podUID]: 'uid-1',
      [ENV.port]: String(this.port),
      [ENV.configPath]: this.config,
      [ENV.sharePath]: this.share,
    };
  }

  run(mode: AgentMode, env: NodeJS.ProcessEnv = {}): Running {
    this.agent = startAgent([], { ...this.env(mode), ...env });
    return this.agent;
  }

  async crash(): Promise<void> {
    this.agent?.child.kill('SIGKILL');
    await this.agent?.ended;
  }

  /** Sends a target with its bundle, and waits for the outcome. */
  update(id: string, bundle: Bundle, effect?: Partial<Effect>): Promise<AgentStatus> {
    this.project(targetOf(id, bundle, effect), bundle);
    return this.settled(id);
  }

  get(path: string): Promise<Response> {
    return fetch(`http://127.0.0.1:${this.port}${path}`, { headers: { connection: 'close' } });
  }

  async status(path = '/status'): Promise<AgentStatus> {
    return decodeStatus(await (await this.get(path)).text());
  }

  async ready(): Promise<boolean> {
    return (await this.get('/readyz')).ok;
  }

  settled(target: string, hold = false): Promise<AgentStatus> {
    return eventually(async () => {
      const status = await this.status(statusPath({ target, hold }, 2000));
      assert(hasSettled(status, { target, hold }), JSON.stringify(status));
      return status;
    });
  }

  reports(expected: Partial<AgentStatus>): Promise<AgentStatus> {
    return eventually(async () => {
      const status = await this.status();
      assertMatches(status, expected);
      return status;
    });
  }

  read(name = 'app.conf'): string | undefined {
    return ifPossible(() => readFileSync(join(this.share, name), 'utf8'));
  }

  /** The files and markers, as the app sees them. */
  visible(): Record<string, string | undefined> {
    const names = readdirSync(this.share).filter((name) => !name.startsWith('..'));
    return Object.fromEntries(names.map((name) => [name, this.read(name)]));
  }
}
