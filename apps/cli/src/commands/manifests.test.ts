import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { start } from '../testing/cli.ts';

const offline = (commandLine, stdin) => start(commandLine, { stdin }).done;
const manifest = (spec) => `apiVersion: apps.kruise.io/v1alpha1
kind: ConfigMapSet
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  containers: [{name: app, mountPath: /etc/app}]
${spec}
`;

function directory(files) {
  const path = mkdtempSync(join(tmpdir(), 'kubectl-cms-'));
  onTestFinished(() => rmSync(path, { recursive: true }));
  mkdirSync(join(path, 'nested'));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(path, name), content);
  return path;
}

test.each([
  [
    'an unknown field',
    '  updateStrategy:\n    partion: 1',
    '8:5: error: spec.updateStrategy.partion: is not a known field',
  ],
  [
    "a breach of the webhook's rules",
    '  updateStrategy:\n    maxUnavailable: 0',
    '8:5: error: spec.updateStrategy.maxUnavailable:',
  ],
  [
    'no time to turn Ready',
    '  updateStrategy:\n    readyTimeoutSeconds: 0',
    '8:5: error: spec.updateStrategy.readyTimeoutSeconds:',
  ],
  ['a negative bake', '  updateStrategy:\n    bakeSeconds: -1', '8:5: error: spec.updateStrategy.bakeSeconds:'],
  ['a bad file name', '  data:\n    a/b: x', '8:5: error: spec.data[a/b]:'],
  ['a word that kubectl reads as a boolean', '  data:\n    app.conf: on', '8:5: error: spec.data[app.conf]:'],
  ['broken YAML', '  data: {a: b, a: c}', '7:16: error: Map keys must be unique'],
])('lint points at %s', async (_name, spec, expected) => {
  expect(await offline('lint -f -', manifest(spec))).toMatchObject({
    code: 1,
    stdout: expect.stringContaining(`<stdin>:${expected}`),
  });
});

test('lint accepts the empty fields and dates that kubectl does, also inside a List', async () => {
  const set = manifest('  binaryData:\n  customVersion: 2026-01-01\n  data: {at: 12:30}').replaceAll('\n', '\n  ');
  expect(await offline('lint -f -', `kind: List\nitems:\n- ${set}`)).toMatchObject({
    code: 0,
    stdout: '1 ConfigMapSet checked: 0 errors, 0 warnings\n',
  });
});

test('lint applies a schema to a ConfigMap of the input, and warns of one that is not there', async () => {
  const path = directory({
    'set.yaml': manifest(
      '  dataFrom: [{configMapRef: {name: files}}]\n  profiles: [{file: app.json, schema: {required: [port]}}]',
    ),
    'nested/files.json': JSON.stringify({ kind: 'ConfigMap', metadata: { name: 'files' }, data: { 'app.json': '{}' } }),
  });
  expect(await offline(`lint -R -f ${path}`)).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/error: .*port/),
  });
  expect(await offline(`lint -f ${path}`)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('not in the input'),
  });
  expect((await offline(`lint --strict -f ${path}`)).code).toBe(1);
  expect(await offline(`lint -f ${path}/nested`)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no ConfigMapSet in'),
  });
});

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
