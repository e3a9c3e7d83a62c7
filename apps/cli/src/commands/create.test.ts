import { join } from 'node:path';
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
