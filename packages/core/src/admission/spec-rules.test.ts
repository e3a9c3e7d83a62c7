import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { setOf } from './fixtures.ts';
import { validateSpec } from './spec-rules.ts';

const hook = (postHook, more) => ({ type: 'PostHook', postHook, ...more });
const hot = (verify) => ({ type: 'HotUpdate', verify });
const call = (fields) => hook({ httpGet: [{ port: 80, ...fields }] });
const mount = (fields) => ({ name: 'main', mountPath: '/conf', ...fields });
const gate = (fields) => ({ type: 'finalize-rollout', name: 'g', url: 'http://gate', ...fields });
const metric = (fields) => ({ name: 'm', query: 'up', metricsRange: { max: 1 }, ...fields });
const plan = (rolloutPlan) => ({ rolloutPlan });
const app = { app: 'web' };

/** For each field of the spec: values with exactly one error, each beside that error's path below the field. */
const MISTAKES = {
  selector: [
    ['.matchLabels[bad key]', { matchLabels: { ...app, 'bad key': 'a' } }],
    ['.matchLabels[tier]', { matchLabels: { ...app, tier: 'a b' } }],
    ['', { matchLabels: { ...app, 'configmapset.kruise.io/state': 'Normal' } }],
    ['.matchExpressions[0].values', { matchExpressions: [{ key: 'app', operator: 'In' }] }],
    ['.matchExpressions[0].values', { matchExpressions: [{ key: 'app', operator: 'Exists', values: ['a'] }] }],
  ],
  customVersion: [['', 'v\n1']],
  containers: [
    ['[0]', [{ mountPath: '/conf' }]],
    ['[0].name', [mount({ name: 'Main' })]],
    ['[0].nameFrom.fieldRef.fieldPath', [{ nameFrom: { fieldRef: { fieldPath: 'spec.nodeName' } }, mountPath: '/a' }]],
    ...['conf', '/', '/a/../b', '/a:b'].map((mountPath) => ['[0].mountPath', [mount({ mountPath })]]),
    ['[1].mountPath', [mount(), mount({ mountPath: '/conf/inner/' })]],
  ],
  reloadSidecarConfig: [
    ['.config.image', { type: 'custom', config: { image: 'a' } }],
    ['.config.configMapRef', { config: { configMapRef: { name: 'a' } } }],
    ['.config.name', { config: { name: 'a.b' } }],
    ['.config.command', { config: { command: [] } }],
    ['.config.env[0].name', { config: { env: [{ name: 'CMS_PORT', value: '1' }] } }],
    ['.config.resources.limits[memory]', { config: { resources: { limits: { memory: '64MB' } } } }],
    ['.config.securityContext.fsGroup', { config: { securityContext: { fsGroup: 1 } } }],
    ['.config.securityContext.runAsUser', { config: { securityContext: { runAsUser: '1' } } }],
    [
      '.config.sidecarSetRef.containerName',
      { type: 'sidecarset', config: { sidecarSetRef: { name: 'a', containerName: '' } } },
    ],
  ],
  effectPolicy: [
    ['.postHook', { type: 'PostHook' }],
    ['.postHook', { postHook: { tcpSocket: [{ port: 80 }] } }],
    ...[0, '80', 'no_name'].map((port) => ['.postHook.httpGet[0].port', call({ port })]),
    ['.postHook.httpGet[0].path', call({ path: '/a b' })],
    ['.postHook.httpGet[0].httpHeaders[0].value', call({ httpHeaders: [{ name: 'A', value: 'a\r\nb' }] })],
    ['.postHook.signal[0].process', hook({ signal: [{ process: ' ' }] })],
    ['.postHook.exec[0].command', hook({ exec: [{ command: [] }] })],
    ['', hook({ exec: [{ command: ['x'.repeat(20_000)] }] })],
    ['.check.command', { check: { command: [''] } }],
    ['.verify', { verify: { httpGet: { port: 80 } } }],
    ['.verify', hot({})],
    ['.verify.newWorkers', hot({ newWorkers: true })],
    ['.verify.match', hot({ httpGet: { port: 80 }, match: '(' })],
  ],
  lifecycle: [
    ['.inPlaceUpdate.labelsHandler[app]', { inPlaceUpdate: { labelsHandler: app } }],
    ['.preDelete.finalizersHandler[0]', { preDelete: { finalizersHandler: ['a b'] } }],
  ],
  updateStrategy: [
    ...[-1, '101%', '1', '1.5%'].map((partition) => ['.partition', { partition }]),
    ...[0, '0%'].map((maxUnavailable) => ['.maxUnavailable', { maxUnavailable }]),
    ['.matchLabelKeys[0]', { matchLabelKeys: ['app'] }],
    ['.matchLabelKeys[1]', { matchLabelKeys: ['zone', 'zone'] }],
    ['.progressDeadlineSeconds', { minReadySeconds: 600 }],
    ['.rolloutPlan.numBatches', plan({ numBatches: 1, rolloutBatches: [{}] })],
    ['.rolloutPlan.batchPartition', plan({ numBatches: 2, batchPartition: 2 })],
    ['.rolloutPlan.rolloutBatches[0].replicas', plan({ rolloutBatches: [{}, {}] })],
    ['.rolloutPlan.rolloutWebhooks[0].url', plan({ rolloutWebhooks: [gate({ url: 'gate:80' })] })],
    ['.rolloutPlan.canaryMetric', { canarySoakSeconds: 0, ...plan({ canaryMetric: [metric()] }) }],
    ['.rolloutPlan.canaryMetric[1].name', plan({ canaryMetric: [metric(), metric()] })],
    [
      '.rolloutPlan.canaryMetric[0].metricsRange',
      plan({ canaryMetric: [metric({ metricsRange: { min: 2, max: 1 } })] }),
    ],
    [
      '.rolloutPlan.canaryMetric[0].metricsRange.max',
      plan({ canaryMetric: [metric({ metricsRange: { max: '5%' } })] }),
    ],
  ],
};

const review = (spec) => validateSpec(setOf(spec).spec);
const pathsOf = (spec) => review(spec).faults.map(({ path }) => path);

test.for(Object.entries(MISTAKES))('each mistake in %s is one error, at its path', ([field, mistakes]) => {
  expect(mistakes.map(([, value]) => pathsOf({ [field]: value }))).toEqual(
    mistakes.map(([path]) => [`spec.${field}${path}`]),
  );
});

test('mistakes in several fields are all reported at once', async () => {
  const fields = Object.entries(MISTAKES).map(([field, mistakes]) => [field, fc.constantFrom(...mistakes)]);
  await fc.assert(
    fc.property(fc.record(Object.fromEntries(fields), { requiredKeys: [] }), (chosen) => {
      const entries = Object.entries(chosen);
      const spec = Object.fromEntries(entries.map(([field, [, value]]) => [field, value]));
      expect(pathsOf(spec).toSorted()).toEqual(entries.map(([field, [path]]) => `spec.${field}${path}`).toSorted());
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('a selector must not be empty, and a match on the custom version needs one', () => {
  expect(pathsOf({ selector: {} })).toEqual(['spec.selector']);
  const effectPolicy = hot({ httpGet: { port: 'http' }, match: '^$(CUSTOM_VERSION)$' });
  expect(pathsOf({ effectPolicy })).toEqual(['spec.effectPolicy.verify.match']);
  expect(pathsOf({ effectPolicy, customVersion: 'v1' })).toEqual([]);
});

test('a set that uses most fields rightly has neither errors nor warnings', () => {
  const { faults, warnings } = review({
    selector: { matchExpressions: [{ key: 'example.com/app', operator: 'In', values: ['web', ''] }] },
    containers: [mount(), mount({ mountPath: '/config' }), mount({ name: 'other' })],
    reloadSidecarConfig: { config: { name: 'agent', resources: { limits: { cpu: 1, memory: '0.5Gi' } } } },
    effectPolicy: hook({ signal: [{ process: 'nginx' }] }, { verify: { newWorkers: true } }),
    lifecycle: { inPlaceUpdate: { labelsHandler: { serving: 'true' }, finalizersHandler: ['example.com/drain'] } },
    updateStrategy: {
      partition: '100%',
      matchLabelKeys: ['zone'],
      // It may exceed progressDeadlineSeconds: a pod that is starting gets the longer of the two.
      readyTimeoutSeconds: 900,
      bakeSeconds: 0,
      ...plan({ rolloutBatches: [{ replicas: '30%' }, {}], rolloutWebhooks: [gate()], canaryMetric: [metric()] }),
    },
  });
  expect([...faults, ...warnings]).toEqual([]);
});

test.for([
  ['spec.effectPolicy.postHook.signal', { effectPolicy: hook({ signal: [{ process: 'nginx' }] }) }],
  ['spec.effectPolicy.restart', { effectPolicy: { type: 'HotUpdate', restart: {} } }],
  ['spec.containers', { containers: [] }],
  ['spec.lifecycle.preDelete', { effectPolicy: { type: 'HotUpdate' }, lifecycle: { preDelete: {} } }],
])('what is legal but does not do what it seems to gets a warning: %s', ([path, spec]) => {
  const { faults, warnings } = review(spec);
  expect(faults).toEqual([]);
  expect(warnings.map((warning) => warning.split(': ')[0])).toEqual([path]);
});
