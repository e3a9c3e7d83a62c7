import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { directory, offline } from '../testing/cli.ts';

test('create prints a manifest that keeps every byte and passes lint', async () => {
  const path = directory({ 'nginx.conf': ' events {}\r\n\u009b\n\n', flag: 'on', logo: Buffer.from([0xff, 0]) });
  const { stdout } = await offline(
    `create web --from-file ${path} --from-file copy=${path}/flag --mount nginx:/etc/nginx --signal nginx:usr1 --post 80/reload -l tier=web --dry-run`,
  );
  expect(parse(stdout, { version: '1.1' }).spec).toEqual({
    selector: { matchLabels: { tier: 'web' } },
    containers: [{ name: 'nginx', mountPath: '/etc/nginx' }],
    effectPolicy: {
      type: 'PostHook',
      postHook: {
        httpGet: [{ port: 80, path: '/reload', method: 'POST' }],
        signal: [{ process: 'nginx', signal: 'SIGUSR1' }],
      },
    },
    data: { 'nginx.conf': ' events {}\r\n\u009b\n\n', flag: 'on', copy: 'on' },
    binaryData: { logo: '/wA=' },
  });
  expect((await offline('lint -f -', stdout)).code).toBe(0);
});

test.each([
  ['web', 'there are no files'],
  ['web --from-file /no/such/file', '/no/such/file does not exist'],
  ['web --from-literal a=1 --from-literal a=2', 'a is given twice'],
  ['web --from-literal a=1 --mount /etc', '--mount takes CONTAINER:PATH'],
  ['web --from-literal a=1 --mount app:etc', 'spec.containers[0].mountPath'],
  ['Web --from-configmap web', 'metadata.name'],
])('create %s is refused before it reaches a cluster', async (args, message) => {
  expect(await offline(`create ${args}`)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});

test.each([
  ['--signal nginx', 'SIGHUP', { newWorkers: true }],
  ['--signal haproxy', 'SIGUSR2', { newWorkers: true, workerSeconds: 3 }],
  [
    '--signal prometheus:HUP',
    'SIGHUP',
    { httpGet: { port: 9090, path: '/metrics' }, match: expect.any(String), changed: true },
  ],
  ['--signal app --verify new-workers', 'SIGHUP', { newWorkers: true }],
  [
    '--signal app --verify 81/stats --verify-match loads=\\d+',
    'SIGHUP',
    { httpGet: { port: 81, path: '/stats' }, match: 'loads=\\d+', changed: true },
  ],
])('create %s proves the reload', async (flags, signal, verify) => {
  const { stdout, stderr } = await offline(`create web --from-literal a=1 --mount app:/etc/app ${flags} --dry-run`);
  const { effectPolicy } = parse(stdout).spec;
  expect([effectPolicy.postHook.signal[0].signal, effectPolicy.verify, stderr]).toEqual([signal, verify, '']);
});

test.each(['app', 'nginx:USR1'])(
  'create --signal %s, for which it knows no proof, says how to give one',
  async (signal) => {
    const { stdout, stderr } = await offline(`create web --from-literal a=1 --signal ${signal} --dry-run`);
    expect([parse(stdout).spec.effectPolicy.verify, stderr]).toEqual([undefined, expect.stringContaining('--verify')]);
  },
);
