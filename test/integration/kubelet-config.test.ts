import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { customResourceDefinition } from '@configmapset/api';
import { resolveContent } from '@configmapset/core/content';
import { decodeBundle } from '@configmapset/protocol';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { repositoryRoot, startApiServer } from '../cluster/index.ts';
import { fetchKubernetesTools } from '../cluster/tools/conda.ts';
import { findProgram } from '../cluster/tools/path.ts';
import { eventually, kubectl } from '../support/index.ts';

const STOPPED_AS_PLANNED = 'cannot exit on lock file contention: no lock file specified';

let server;
const run = (args, input?) => kubectl(args, { env: server.env, input });

beforeAll(async () => {
  await fetchKubernetesTools(['kubelet']);
  server = await startApiServer();
  await run(['create', '--filename=-'], JSON.stringify(customResourceDefinition()));
  await eventually(() => run(['apply', '--kustomize', join(repositoryRoot, 'examples/kubelet-config')]));
});
afterAll(() => server?.stop());

/** The example's content as the API server would store it with these values, which are JSON text. */
async function resolveExample(values = '{}') {
  const patch = `--patch={"spec": {"structuredData": {"config.yaml": ${values}}}}`;
  const set = await run([
    'patch',
    'configmapset',
    'kubelet-config',
    '--type=merge',
    patch,
    '--dry-run=server',
    '-ojson',
  ]);
  const profile = await run(['get', 'configmap', 'kubelet-profile', '-ojson']);
  return resolveContent({
    namespace: 'default',
    controlPlaneNamespace: 'configmapset-system',
    spec: JSON.parse(set).spec,
    sources: new Map([['default/kubelet-profile', JSON.parse(profile)]]),
  });
}

/**
 * kubelet loads, validates and logs its configuration. It then stops at --exit-on-lock-contention with no lock file,
 * before it touches the machine; failing that, at the absent kubeconfig. With no PATH it can run no other program.
 */
async function loadInKubelet({ bundle }) {
  const folder = await mkdtemp(join(tmpdir(), 'configmapset-kubelet-'));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  await writeFile(join(folder, 'config.yaml'), decodeBundle(bundle).get('config.yaml'));
  const { stderr } = await execa(
    findProgram('kubelet'),
    [
      '--config=config.yaml',
      '--exit-on-lock-contention',
      '--kubeconfig=absent',
      ...['root-dir', 'cert-dir', 'volume-plugin-dir'].map((flag) => `--${flag}=${join(folder, flag)}`),
      '--hostname-override=node',
      '--logging-format=json',
      '-v=5',
    ],
    { cwd: folder, env: { TMPDIR: folder }, extendEnv: false, reject: false, timeout: 30_000 },
  );
  const logged = stderr.split('\n').find((line) => line.includes('"msg":"KubeletConfiguration"'));
  return { log: stderr, configuration: logged && JSON.parse(logged).configuration };
}

test('kubelet loads the rendered file, with own, enforced and unnamed values', async () => {
  const { log, configuration } = await loadInKubelet(await resolveExample());
  expect(log).toContain(STOPPED_AS_PLANNED);
  expect(log).not.toContain('strict decoding');
  expect(configuration).toMatchObject({
    MaxPods: 64,
    PodsPerCore: 10,
    KubeReserved: { cpu: '100m', 'ephemeral-storage': '1Gi', pid: '1000' },
    EvictionHard: { 'nodefs.available': '10%' },
    EvictionSoftGracePeriod: { 'memory.available': '1m30s' },
    CPUCFSQuota: false,
    ImageGCHighThresholdPercent: 75,
    RegisterWithTaints: [{ key: 'example.com/unprepared', value: 'true', effect: 'NoExecute' }],
    PodPidsLimit: 4096,
  });
});

test.each([
  ['{"podPidsLimit": "many"}', /cannot unmarshal string .*podPidsLimit/],
  ['{"eventBurst": -1}', /invalid configuration: eventBurst/],
])('kubelet refuses %s, which the profile does not name', async (values, refusal) => {
  const { log } = await loadInKubelet(await resolveExample(values));
  expect(log).toMatch(refusal);
  expect(log).not.toContain(STOPPED_AS_PLANNED);
});

test('an integer that the API server keeps and JavaScript would round is refused by name', async () => {
  expect((await resolveExample('{"podPidsLimit": 9007199254740993}')).faults).toEqual([
    {
      path: 'spec.structuredData[config.yaml]',
      message: expect.stringContaining('podPidsLimit: is a number that cannot'),
    },
  ]);
  const { log } = await loadInKubelet(await resolveExample('{"podPidsLimit": 9007199254740991}'));
  expect(log).toContain('"PodPidsLimit":9007199254740991');
});
