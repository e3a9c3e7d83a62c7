import { randomBytes } from 'node:crypto';
import { readFileSync, watch } from 'node:fs';
import { join } from 'node:path';
import { statusInLog } from '@configmapset/protocol';
import { expect, onTestFinished, test } from 'vitest';
import { eventually, startApp } from './testing/fixtures.ts';
import { A, B, bundleOf, C, Pod, startAgent, targetOf } from './testing/pod.ts';

const calling = ({ port }) => ({ postHook: { httpGet: [{ port }] } });

test('a new target is published, has its hooks run and is marked, and a removed file disappears', async () => {
  const pod = await Pod.running();
  const seen = [];
  const app = await startApp(() => (seen.push(pod.visible()), 200));

  const status = await pod.update('t2', B, calling(app));

  expect(status).toMatchObject({ podUID: 'uid-1', phase: 'Applied', revision: B.revision });
  expect(status).toMatchObject({ initial: false, verified: false });
  expect(seen).toEqual([{ 'app.conf': 'B', 'only-b': 'b', '.current_revision': B.revision }]);
  expect(pod.visible()).toEqual({ ...seen[0], [`.post_hook_success_${B.revision}`]: 't2' });
  expect(await pod.ready()).toBe(true);
});

test('empty, binary, CRLF and non-Latin files arrive byte for byte, and a revision may have no files', async () => {
  const pod = await Pod.running();
  const files = {
    empty: '',
    binary: randomBytes(70_000),
    crlf: 'a\r\nb\r\n',
    '.greek': 'καλημέρα',
    ['x'.repeat(253)]: '1',
  };

  await pod.update('t2', bundleOf(files));
  for (const [name, content] of Object.entries(files)) {
    expect(readFileSync(join(pod.share, name)).equals(Buffer.from(content))).toBe(true);
  }

  await pod.update('t3', bundleOf({}));
  expect(Object.keys(pod.visible())).toHaveLength(2);
});

test('an app that watches one file hears of the swap, as on a ConfigMap volume', async () => {
  const pod = await Pod.running();
  const seen = [];
  const watcher = watch(join(pod.share, 'app.conf'), () => seen.push(pod.read()));
  onTestFinished(() => watcher.close());

  await pod.update('t2', B);

  await eventually(() => expect(seen).toContain('B'));
});

test('A, B and A again are three targets', async () => {
  const pod = await Pod.running();
  const app = await startApp();

  await pod.update('t2', B, calling(app));
  await pod.update('t3', A, calling(app));

  expect(app.calls).toHaveLength(2);
  expect(pod.read(`.post_hook_success_${A.revision}`)).toBe('t3');
});

test('a target for the published revision needs no bundle, runs check and hooks, and keeps publishedAt', async () => {
  const pod = await Pod.running();
  const { publishedAt } = await pod.status();
  const app = await startApp();

  pod.project(targetOf('t2', A, { ...calling(app), check: { command: ['test', '-f', 'only-a'] } }));

  expect(await pod.settled('t2')).toMatchObject({ phase: 'Applied', publishedAt, initial: false });
  expect(app.calls).toHaveLength(1);
});

test('a hold fails readiness, and disturbs no hook under way', async () => {
  const pod = await Pod.running();
  let pending;
  const app = await startApp((_, response) => void (pending = response));
  const target = targetOf('t2', B, calling(app));
  pod.project(target, B);
  await eventually(() => expect(app.calls).toHaveLength(1));
  expect(await pod.ready()).toBe(true);

  pod.project({ ...target, hold: true }, B);
  await pod.reports({ hold: true, phase: 'Updating' });
  expect(await pod.ready()).toBe(false);
  pending.end();
  await pod.settled('t2', true);

  pod.project(target, B);
  await pod.settled('t2');
  expect(await pod.ready()).toBe(true);
  expect(app.calls).toHaveLength(1);
});

test('a new target cancels the hook under way', async () => {
  const pod = await Pod.running();
  let closed = false;
  const app = await startApp((_, response) => void response.on('close', () => (closed = true)));
  pod.project(targetOf('t2', B, calling(app)), B);
  await eventually(() => expect(app.calls).toHaveLength(1));

  expect(await pod.update('t3', C)).toMatchObject({ phase: 'Applied', revision: C.revision });
  await eventually(() => expect(closed).toBe(true));
});

test('a bundle that is missing or damaged leaves the files alone and the pod ready, until a sound one comes', async () => {
  const pod = await Pod.running();
  const before = pod.visible();
  const flipped = (at) => Buffer.from(B.bytes.map((byte, index) => (index === at ? byte ^ 3 : byte)));

  for (const [bytes, error] of [
    [undefined, 'has not reached the pod'],
    [B.bytes.subarray(0, -4), 'truncated'],
    [flipped(30), 'checksum'],
    [flipped(4), 'format version 2'],
    [C.bytes, `holds revision ${C.revision}`],
    [Buffer.alloc(2 << 20), 'larger than 1000 KiB'],
  ]) {
    pod.project(targetOf('t2', B), ...(bytes ? [{ ...B, bytes }] : []));
    await pod.reports({ target: 't2', phase: 'Waiting', revision: A.revision, error: expect.stringContaining(error) });
    expect(pod.visible()).toEqual(before);
    expect(await pod.ready()).toBe(true);
  }

  expect((await pod.update('t2', B)).error).toBeUndefined();
});

test('a target that cannot be read changes neither files nor readiness, and no hook runs again after it', async () => {
  const pod = await Pod.running();
  const app = await startApp();
  await pod.update('t2', B, calling(app));

  for (const [json, error] of [
    ['{"v":2}', 'format version 2'],
    ['{"v":1,', 'not JSON'],
    ['', 'no target'],
  ]) {
    pod.project(json);
    await pod.reports({ target: 't2', phase: 'Waiting', error: expect.stringContaining(error) });
    expect(await pod.ready()).toBe(true);
  }

  expect(await pod.update('t2', B, calling(app))).toMatchObject({ phase: 'Applied' });
  expect(app.calls).toHaveLength(1);
});

test('a sidecar with no files is healthy but not ready', async () => {
  const pod = await Pod.create();
  pod.run('sidecar');
  await pod.reports({ phase: 'Waiting' });

  expect((await pod.get('/healthz')).status).toBe(200);
  expect(await pod.ready()).toBe(false);
});

test('/status waits for any change, or answers with the present status when the time is up', async () => {
  const pod = await Pod.running();
  const waiting = pod.status('/status?waitMs=30000');

  expect(await pod.status('/status?target=t2&hold=false&waitMs=100')).toMatchObject({ target: 'first' });
  pod.project(targetOf('t2', B));

  expect(await waiting).toMatchObject({ target: 't2', phase: 'Waiting' });
});

test('the routes are read-only, refuse bad queries, and answer on both address families', async () => {
  const pod = await Pod.running();

  expect((await fetch(`http://[::1]:${pod.port}/readyz`)).status).toBe(200);
  expect((await fetch(`http://127.0.0.1:${pod.port}/status`, { method: 'POST' })).status).toBe(405);
  expect((await pod.get('/status?waitMs=soon')).status).toBe(400);
  expect((await pod.get('/app.conf')).status).toBe(404);
});

test('the metrics count updates and name the revision', async () => {
  const pod = await Pod.running();
  await pod.update('t2', B);
  await pod.update('t3', C, calling(await startApp(() => 500)));

  expect((await (await pod.get('/metrics')).text()).split('\n')).toEqual(
    expect.arrayContaining([
      'configmapset_agent_ready 0',
      '# TYPE configmapset_agent_updates_total counter',
      'configmapset_agent_updates_total{outcome="applied"} 1',
      'configmapset_agent_updates_total{outcome="failed"} 1',
      'configmapset_agent_setbacks_total{cause="rejected"} 1',
      'configmapset_agent_phase{phase="Failed"} 1',
      `configmapset_agent_revision_info{revision="${B.revision}"} 1`,
    ]),
  );
});

test('the last line of the log is the status, from the start on', async () => {
  const pod = await Pod.running();
  const logged = () => statusInLog(pod.agent.output().trimEnd().split('\n').at(-1));
  await eventually(async () => expect(logged()).toEqual(await pod.status()));

  const status = await pod.update('t2', B, { check: { command: ['sh', '-c', 'seq 100; false'] } });

  await eventually(() => expect(logged()).toEqual(status));
});

test("it runs without the image's flags, and exits on SIGTERM while a caller waits", async () => {
  const pod = await Pod.initialized();
  const agent = startAgent([], pod.env('sidecar'), []);
  await pod.update('t2', B);
  const waiting = pod.get('/status?waitMs=30000').catch(() => 'cut off');

  agent.child.kill('SIGTERM');

  expect(await agent.ended).toBe(0);
  expect(await waiting).toBe('cut off');
});

test.each([
  [{ CMS_MODE: 'daemon' }, 'CMS_MODE is "daemon"'],
  [{ CMS_PORT: 'http' }, 'CMS_PORT is "http"'],
  [{ CMS_CONFIG_PATH: '' }, 'CMS_CONFIG_PATH is not set'],
  [{ CMS_SHARE_PATH: '/no/such/directory' }, 'not a directory'],
])('the environment %o gets a clear error', async (env, message) => {
  const agent = (await Pod.create()).run('sidecar', env);

  expect(await agent.ended).toBe(2);
  expect(agent.output()).toContain(message);
});

test('a port that is taken gets a clear error', async () => {
  const pod = await Pod.create();
  await startApp(undefined, { port: pod.port });

  expect(await pod.run('sidecar').ended).toBe(2);
  expect(pod.agent.output()).toContain(`cannot listen on :${pod.port} (EADDRINUSE)`);
});
