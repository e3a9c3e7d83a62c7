import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { resolved } from './fixtures.ts';

const manifest = (name) =>
  parse(readFileSync(new URL(`../../../../examples/kubelet-config/${name}`, import.meta.url), 'utf8'));
const { spec } = manifest('configmapset.yaml');
const sources = { 'app/kubelet-profile': manifest('profile.yaml') };
const withValues = (values) => resolved({ ...spec, structuredData: { 'config.yaml': values } }, sources);
const taint = { key: 'example.com/unprepared', value: 'true', effect: 'NoExecute' };

test('the example resolves with no warning', () => {
  const { files, said, warnings } = resolved(spec, sources);
  expect([...said, ...warnings]).toEqual([]);
  expect(parse(files['config.yaml'])).toMatchObject({
    ...spec.structuredData['config.yaml'],
    kind: 'KubeletConfiguration',
  });
});

test('podPidsLimit passes through, also when it is the only field', () => {
  expect(parse(withValues({ podPidsLimit: -1 }).files['config.yaml']).podPidsLimit).toBe(-1);
});

test("the enforced taint joins the user's, and cannot be removed", () => {
  const own = { key: 'gpu', effect: 'NoSchedule' };
  const taints = (registerWithTaints) =>
    parse(withValues({ registerWithTaints }).files['config.yaml']).registerWithTaints;
  expect(taints([own])).toEqual([own, taint]);
  for (const attempt of [[], null, [taint]]) expect(taints(attempt)).toEqual([taint]);
});

test.each([
  [{ maxPods: '64' }, 'maxPods: must be of type integer'],
  [{ maxPods: 0 }, 'maxPods: must be >= 1'],
  [{ maxPods: 2 ** 31 }, 'maxPods: must match format "int32"'],
  [{ podsPerCore: 1.5 }, 'podsPerCore: must be of type integer'],
  [{ maxPods: 10, podsPerCore: 11 }, 'podsPerCore: must not be above maxPods'],
  [{ podsPerCore: 111 }, 'podsPerCore: must not be above maxPods'],
  ...['systemReserved', 'kubeReserved'].flatMap((field) => [
    [{ [field]: { gpu: '1' } }, `${field}.gpu: its name must be one of "cpu", "memory", "ephemeral-storage", "pid"`],
    [{ [field]: { cpu: '' } }, `${field}.cpu: must be a quantity`],
    [{ [field]: { memory: '-1Gi' } }, `${field}.memory: must be a quantity`],
  ]),
  [{ kubeReserved: { pid: 1000 } }, 'kubeReserved.pid: must be of type string'],
  [{ evictionHard: { 'memory.free': '1Gi' } }, 'evictionHard["memory.free"]: its name must be one of'],
  [{ evictionHard: { 'nodefs.available': '101%' } }, 'evictionHard["nodefs.available"]: must be a quantity'],
  [{ evictionSoft: { disk: '1Gi' } }, 'evictionSoft.disk: its name must be one of'],
  [{ evictionSoft: { 'pid.available': '5%' } }, 'evictionSoftGracePeriod: must name every signal of evictionSoft'],
  [{ evictionSoftGracePeriod: { disk: '1m' } }, 'evictionSoftGracePeriod.disk: its name must be one of'],
  [{ evictionSoftGracePeriod: { 'pid.available': 'soon' } }, 'evictionSoftGracePeriod["pid.available"]: must match'],
  [{ evictionMaxPodGracePeriod: -1 }, 'evictionMaxPodGracePeriod: must be >= 0'],
  [{ cpuCFSQuota: 'false' }, 'cpuCFSQuota: must be of type boolean'],
  [{ imageGCHighThresholdPercent: 101 }, 'imageGCHighThresholdPercent: must be <= 100'],
  [{ imageGCLowThresholdPercent: -1 }, 'imageGCLowThresholdPercent: must be >= 0'],
  [{ imageGCHighThresholdPercent: 80 }, 'imageGCHighThresholdPercent: must be above imageGCLowThresholdPercent'],
  [{ registerWithTaints: [{ ...taint, value: 'false' }] }, 'registerWithTaints: two taints must not have the same key'],
])('%j is refused', (values, message) => {
  expect(withValues(values).said).toContainEqual(expect.stringContaining(message));
});
