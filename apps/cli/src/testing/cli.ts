import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PassThrough, Readable } from 'node:stream';
import type { ConfigMapSet } from '@configmapset/api';
import type { ConfigMap, ControllerRevision, KubeClient, Pod } from '@configmapset/kube';
import { failure, mockApi, page, type SeenRequest } from '@configmapset/kube/testing';
import { onTestFinished } from 'vitest';
import { run } from '../run.ts';

export interface Invocation {
  /** So far. */
  stdout: () => string;
  done: Promise<{ code: number; stdout: string; stderr: string }>;
}

export interface Setting {
  client?: KubeClient;
  stdin?: string;
  tty?: boolean;
  env?: Record<string, string>;
}

/** Runs the CLI in this process. Without a client, any use of the cluster is an error. */
export function start(commandLine: string, { client, stdin = '', tty = false, env = {} }: Setting = {}): Invocation {
  const text = { stdout: '', stderr: '' };
  const stream = (name: keyof typeof text): PassThrough =>
    new PassThrough({ encoding: 'utf8' }).on('data', (chunk: string) => (text[name] += chunk));
  const stdout = Object.assign(stream('stdout'), { isTTY: tty, columns: 80, rows: 24 });
  const streams = { stdin: Readable.from([stdin]), stdout, stderr: stream('stderr'), env };
  const connect = (): KubeClient => {
    if (!client) throw new Error('This test has no cluster');
    return client;
  };
  const done = run(commandLine.split(' '), streams, connect).then(async (code) => {
    await new Promise(setImmediate);
    return { code, ...text };
  });
  return { stdout: () => text.stdout, done };
}

export function offline(commandLine: string, stdin?: string): Invocation['done'] {
  return start(commandLine, { stdin }).done;
}

/** With these files and a subdirectory, until the test ends. */
export function directory(files: Record<string, string | Buffer>): string {
  const path = mkdtempSync(join(tmpdir(), 'kubectl-cms-'));
  onTestFinished(() => rmSync(path, { recursive: true }));
  mkdirSync(join(path, 'nested'));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(path, name), content);
  return path;
}

export interface World {
  set?: ConfigMapSet;
  pods?: Pod[];
  revisions?: ControllerRevision[];
  configMaps?: ConfigMap[];
  /** Answers a request in place of the world. */
  intercept?: (request: SeenRequest) => Response | undefined;
}

export interface MockCluster {
  client: KubeClient;
  cms: (commandLine: string, setting?: Setting) => Invocation['done'];
  /** Stores a new version of the set, or deletes it, and tells the watchers. */
  update: (set: ConfigMapSet | undefined) => void;
  patches: () => unknown[];
}

/** The namespace `team` of an API server, by msw. Patches are recorded, and not applied. */
export async function mockCluster(world: World): Promise<MockCluster> {
  const events: string[] = [];
  const watchers = new Set<ReadableStreamDefaultController<Uint8Array>>();
  const { client, requests } = await mockApi((request) => {
    const intercepted = world.intercept?.(request);
    if (intercepted) return intercepted;
    if (request.path === '/apis/apps.kruise.io/v1alpha1')
      return Response.json({ resources: [{ name: 'configmapsets' }] });
    const [plural = '', name] = request.path.replace(/^.*\/namespaces\/team\/|^\/apis\/[^/]+\/[^/]+\//, '').split('/');
    if (request.query.watch) {
      let own: ReadableStreamDefaultController<Uint8Array>;
      const begin = (controller: typeof own): void => {
        own = controller;
        if (plural !== 'configmapsets') return controller.enqueue(Buffer.from('\n'));
        watchers.add(controller);
        controller.enqueue(Buffer.from(['\n', ...events.slice(Number(request.query.resourceVersion) - 10)].join('')));
      };
      return new Response(new ReadableStream({ start: begin, cancel: () => void watchers.delete(own) }));
    }
    const { set, pods, revisions, configMaps } = world;
    const objects =
      { configmapsets: set && [set], pods, controllerrevisions: revisions, configmaps: configMaps }[plural] ?? [];
    if (!name) return page(objects, String(10 + events.length));
    const found = objects.find(({ metadata }) => metadata.name === name);
    return found ? Response.json(found) : failure(404, 'NotFound');
  });

  const update = (set: ConfigMapSet | undefined): void => {
    const base = set ?? world.set;
    const object = base && { ...base, metadata: { ...base.metadata, resourceVersion: String(11 + events.length) } };
    world.set = set && object;
    const event = `${JSON.stringify({ type: set ? 'MODIFIED' : 'DELETED', object })}\n`;
    events.push(event);
    for (const watcher of watchers) watcher.enqueue(Buffer.from(event));
  };
  return {
    client,
    update,
    cms: (commandLine, setting) => start(commandLine, { client, ...setting }).done,
    patches: () => requests.filter(({ method }) => method === 'PATCH').map(({ body }) => body),
  };
}
