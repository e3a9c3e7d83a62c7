import { expect, test } from 'vitest';
import { directory, offline } from '../testing/cli.ts';

const manifest = (spec) => `apiVersion: apps.kruise.io/v1alpha1
kind: ConfigMapSet
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  containers: [{name: app, mountPath: /etc/app}]
${spec}
`;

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

const CLEAN = '1 ConfigMapSet checked: 0 errors, 0 warnings\n';
const sample = manifest('  data:\n    app.conf: |\n      name café\n      port 80');
const lintSaved = (bytes) => offline(`lint -f ${directory({ 'set.yaml': bytes })}`);

test.each([
  ['CRLF', sample.replaceAll('\n', '\r\n')],
  ['CR', sample.replaceAll('\n', '\r')],
  ['a BOM', `\ufeff${sample}`],
  ['UTF-16, as PowerShell does', Buffer.from(`\ufeff${sample}`, 'utf16le')],
  ['UTF-16, big-endian', Buffer.from(`\ufeff${sample}`, 'utf16le').swap16()],
  ['words that only look like numbers', manifest('  data: {a: e5, b: ., c: 1.2.3, d: 0b_}')],
])('lint accepts a manifest saved with %s, as kubectl does', async (_name, bytes) => {
  expect(await lintSaved(bytes)).toMatchObject({ code: 0, stdout: CLEAN });
});

test.each([
  ['Latin-1', Buffer.from(sample, 'latin1'), 0, /:9:15: warning: .*not UTF-8/],
  ['CR and two documents', `${sample}---\n${sample}`.replaceAll('\n', '\r'), 1, /CR .*only its first document/],
  ['a no-break space after a key', sample.replace('metadata: ', 'metadata:\u00a0'), 1, /line 3 has a no-break space/],
  ['a no-break space before a colon', sample.replace('  data:', '  data\u00a0:'), 1, /line 7 has a no-break space/],
  ['a code fence', `\`\`\`yaml\n${sample}\`\`\`\n`, 1, /Markdown code fence/],
  ['its kind in another case', sample.replace('ConfigMapSet', 'configmapset'), 1, /kind: must be exactly/],
  ['tabs', sample.replaceAll('\n  ', '\n\t'), 1, /Tabs are not allowed/],
  ['no name', sample.replace('{name: web}', '{}'), 1, /metadata.name: is required/],
  ['an octal number', manifest('  data: {a: 0o17}'), 1, /spec.data.a: .*number/],
])('lint names the cause for a manifest with %s', async (_name, bytes, code, said) => {
  expect(await lintSaved(bytes)).toMatchObject({ code, stdout: expect.stringMatching(said) });
});

test.each(['lint -f -', 'diff -f -', 'try web -f -'])(
  '%s names a no-break space that hides the kind',
  async (command) => {
    const { code, stdout, stderr } = await offline(command, sample.replace('kind: ', 'kind\u00a0: '));
    expect([code > 0, stdout + stderr]).toEqual([true, expect.stringContaining('line 2 has a no-break space')]);
  },
);

test('try reads a manifest with CR line ends before it needs a cluster', async () => {
  expect((await offline('try web -f -', sample.replaceAll('\n', '\r'))).stderr).toContain('This test has no cluster');
});

test.each(['httpGet', 'tcpSocket'])("lint says how to write the proposal's single %s", async (hook) => {
  const { stdout } = await offline(
    'lint -f -',
    manifest(`  effectPolicy: {type: PostHook, postHook: {${hook}: {port: 80}}}`),
  );
  expect(stdout).toContain(`postHook.${hook}: must be a list, also of one entry: write ${hook}: [{port: …}]`);
});

const OPTED_IN = { 'apps.kruise.io/configmapset-enabled': 'true' };
function workload(kind, { annotations = OPTED_IN, labels = { app: 'web' }, container = {}, volumes } = {}) {
  const template = {
    metadata: { labels, annotations },
    spec: { containers: [{ name: 'app', ...container }], volumes },
  };
  const body = { Pod: template, CronJob: { spec: { jobTemplate: { spec: { template } } } } }[kind] ?? {
    spec: { template },
  };
  return `${sample}---\n${JSON.stringify({ kind, ...body, metadata: { ...body.metadata, name: 'web' } })}`;
}

test.each(['Deployment', 'StatefulSet', 'CronJob', 'Pod'])(
  'lint injects the pod of a %s as admission would',
  async (kind) => {
    expect(await offline('lint -f -', workload(kind))).toMatchObject({ code: 0, stdout: CLEAN });
    expect(await offline('lint -f -', workload(kind, { container: { name: 'main' } }))).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(new RegExp(`<stdin>:12:\\d+: error: ${kind} web: .*names the container app`)),
    });
  },
);

test.each([
  [
    { container: { volumeMounts: [{ name: 'x', mountPath: '/etc/app' }] }, volumes: [{ name: 'x', emptyDir: {} }] },
    1,
    'clashes with',
  ],
  [{ labels: { app: 'wbe' } }, 0, 'warning: Deployment web: no ConfigMapSet in the input selects'],
  [{ annotations: {} }, 0, 'warning: Deployment web: ConfigMapSet web selects its pods, but'],
  [{ annotations: {}, labels: { app: 'other' } }, 0, CLEAN],
  [{ annotations: { 'apps.kruise.io/configmapset-enabled': true } }, 1, 'must be a string'],
  [{ container: { volumeMounts: 'x' } }, 0, 'warning: Deployment web: was not checked'],
])('lint judges a workload with %j', async (options, code, said) => {
  expect(await offline('lint -f -', workload('Deployment', options))).toMatchObject({
    code,
    stdout: expect.stringContaining(said),
  });
});
