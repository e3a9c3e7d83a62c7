import { expect, test } from 'vitest';
import { managedPodOf } from '../managed-pod/managed-pod.ts';
import { validateInCluster } from './cluster-rules.ts';
import { admit, podOf, REVISION, setOf, settings } from './fixtures.ts';
import { agentSourceOf } from './sidecar-source.ts';

const NEW = 'f'.repeat(16);
const history = [{ id: REVISION, name: `web-${REVISION}`, customVersions: ['v1'] }];
const sourced = (set) => ({ set, agent: agentSourceOf(set, undefined, settings) });
const running = (labels) =>
  managedPodOf(admit(podOf({}, { name: 'web-1', labels: { app: 'web', ...labels } })).pod, 'web', new Uint8Array(32));

function judge(spec, facts) {
  const { set, agent } = sourced(setOf(spec));
  const known = { settings, agent, history, revision: NEW, pods: [], others: [], sidecarSetIsMissing: false };
  const { faults, warnings } = validateInCluster(set, { ...known, ...facts });
  return [...faults.map(({ path }) => path), ...warnings.map((warning) => `warning ${warning.split(': ')[0]}`)];
}

test('sets clash over a path, a name or a port where their selectors or a running pod show that they meet', () => {
  const spec = { reloadSidecarConfig: { config: { name: 'agent', port: 9000 } } };
  const rival = (matchLabels) => [sourced(setOf({ ...spec, selector: { matchLabels } }, 'rival'))];
  const clashes = [
    'spec.containers[0].mountPath',
    'spec.reloadSidecarConfig.config.name',
    'spec.reloadSidecarConfig.config.port',
  ];

  expect(judge(spec, { others: rival({ app: 'web', tier: 'a' }) })).toEqual(clashes);
  expect(judge(spec, { others: rival({ tier: 'a' }) })).toEqual([]);
  expect(judge(spec, { others: rival({ tier: 'a' }), pods: [running({ tier: 'a' })] })).toEqual(clashes);
});

test('a part that has gone bad under the set does not block a change of the content', () => {
  const spec = { reloadSidecarConfig: { type: 'custom', config: { configMapRef: { name: 'gone' } } } };
  const path = 'spec.reloadSidecarConfig.config.configMapRef';
  expect(judge(spec)).toEqual([path]);
  expect(judge({ ...spec, data: { a: 'fixed' } }, { old: setOf(spec) })).toEqual([`warning ${path}`]);
});

test('a SidecarSet, a gate and a metric need what they refer to', () => {
  const rolloutPlan = {
    rolloutWebhooks: [{ type: 'finalize-rollout', name: 'g', url: 'http://gate' }],
    canaryMetric: [{ name: 'm', query: 'up', metricsRange: { max: 1 } }],
  };
  expect(judge({ updateStrategy: { rolloutPlan } }, { sidecarSetIsMissing: true })).toEqual([
    'spec.reloadSidecarConfig.config.sidecarSetRef.name',
    'spec.updateStrategy.rolloutPlan.rolloutWebhooks[0].url',
    'spec.updateStrategy.rolloutPlan.canaryMetric',
  ]);
});

test('a custom version names one content, also before that is stored', () => {
  const version = (customVersion, a) => ({ customVersion, data: { a } });
  const refused = ['spec.customVersion'];

  expect(judge(version('v1', 'new'))).toEqual(refused);
  expect(judge(version('v1', 'old'), { revision: REVISION })).toEqual([]);
  expect(judge(version('v2', 'newer'), { old: setOf(version('v2', 'new')) })).toEqual(refused);
  expect(judge(version('v3', 'newer'), { old: setOf(version('v2', 'new')) })).toEqual([]);
});

test('an edit of a source under an unchanged custom version does not block a pause', () => {
  const spec = { customVersion: 'v1', dataFrom: [{ configMapRef: { name: 'config' } }] };
  expect(judge({ ...spec, updateStrategy: { paused: true } }, { old: setOf(spec) })).toEqual([]);
});

test('a revert of the custom version is admitted before the sources are reverted', () => {
  const spec = (customVersion) => ({ customVersion, dataFrom: [{ configMapRef: { name: 'config' } }] });
  expect(judge(spec('v1'), { old: setOf(spec('v2')) })).toEqual(['warning spec.customVersion']);
});

test('a mount that running pods lack gets a warning', () => {
  const old = setOf();
  const [{ name, mountPath }] = old.spec.containers;
  const facts = { old, pods: [running()] };

  expect(judge({ containers: [{ name, mountPath: '/elsewhere' }] }, facts)).toEqual(['warning spec.containers']);
  expect(judge({ containers: [{ name, mountPath: `${mountPath}/` }] }, facts)).toEqual([]);
});

test('a target is a stored revision by id, name or alias, and new content behind it gets a warning', () => {
  for (const targetRevisionName of [REVISION, `web-${REVISION}`, 'v1'])
    expect(judge({ targetRevisionName })).toEqual([]);
  expect(judge({ targetRevisionName: 'v0' })).toEqual(['spec.targetRevisionName']);
  expect(judge({ targetRevisionName: 'v1', data: { a: 'new' } }, { old: setOf() })).toEqual([
    'warning spec.targetRevisionName',
  ]);
});

test('running pods bring a warning for too short a history, and for a signal that cannot reach them', () => {
  const effectPolicy = { type: 'PostHook', postHook: { signal: [{ process: 'nginx' }] } };
  expect(judge({ revisionHistoryLimit: 1, effectPolicy }, { pods: [running()] })).toEqual([
    'warning spec.revisionHistoryLimit',
    'warning spec.effectPolicy.postHook.signal',
  ]);
});
