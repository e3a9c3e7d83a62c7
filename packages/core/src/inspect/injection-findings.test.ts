import { AUTO_ANNOTATION, ENABLED_ANNOTATION, TEMPLATE_ANNOTATION } from '@configmapset/api';
import { ENV } from '@configmapset/protocol';
import { expect, test } from 'vitest';
import { injectionFindings } from './injection-findings.ts';

const set = {
  metadata: { name: 'web', creationTimestamp: '2026-01-02T00:00:00Z' },
  spec: { selector: { matchLabels: { app: 'web' } } },
};
const agents = (...modes) => ({
  containers: [],
  initContainers: modes.map((mode) => ({
    name: mode,
    env: [
      { name: ENV.set, value: 'web' },
      { name: ENV.mode, value: mode },
    ],
  })),
});
const pod = (metadata, spec) => ({
  metadata: {
    name: 'p',
    namespace: 'team',
    creationTimestamp: '2026-01-03T00:00:00Z',
    labels: { app: 'web' },
    annotations: { [ENABLED_ANNOTATION]: 'true' },
    ...metadata,
  },
  spec,
});

test.each([
  ['ok', 'has an agent for ConfigMapSet web', pod({}, agents('init', 'sidecar')), [set]],
  ['note', 'runs to completion', pod({}, agents('job')), [set]],
  ['problem', 'has not opted in', pod({ annotations: {} }), [set]],
  ['problem', 'its annotation is "True"', pod({ annotations: { [ENABLED_ANNOTATION]: 'True' } }), [set]],
  ['problem', 'as a label', pod({ annotations: {}, labels: { app: 'web', [ENABLED_ANNOTATION]: 'true' } }), [set]],
  ['problem', 'was created before ConfigMapSet web', pod({ creationTimestamp: '2026-01-01T00:00:00Z' }), [set]],
  ['problem', 'the webhook did not see it', pod({}), [set]],
  ['problem', 'no ConfigMapSet selects its labels (app=api)', pod({ labels: { app: 'api' } }), [set]],
  ['problem', 'no ConfigMapSet in namespace team', pod({}), []],
  ['problem', 'no longer selects it', pod({ labels: {} }, agents('init', 'sidecar')), [set]],
  ['problem', 'no longer exists', pod({}, agents('init', 'sidecar')), []],
])('a pod gets exactly one finding, %s: %s', (level, message, subject, sets) => {
  expect(injectionFindings(subject, sets)).toMatchObject([{ level, message: expect.stringContaining(message) }]);
});

test('a pod that is adopted in place has no problem', () => {
  const adopter = { ...set, spec: { workloadRef: { kind: 'StatefulSet', name: 'db' } } };
  const ownerReferences = [{ apiVersion: 'apps/v1', kind: 'StatefulSet', name: 'db', controller: true }];
  const annotations = { [AUTO_ANNOTATION]: 'restart', [TEMPLATE_ANNOTATION]: 't' };
  const findings = injectionFindings(pod({ annotations, ownerReferences }, agents('single')), [adopter]);

  expect(findings.map(({ level }) => level)).toEqual(['ok', 'ok']);
});

test("a value that may be a preset of the chart is faulted only on the caller's word", () => {
  const ownerReferences = [{ apiVersion: 'apps/v1', kind: 'StatefulSet', name: 'db', controller: true }];
  const annotated = pod({ annotations: { [AUTO_ANNOTATION]: 'my-preset' }, ownerReferences });

  expect(injectionFindings(annotated, [])).toMatchObject([{ message: 'its workload has no ConfigMapSet' }]);
  expect(injectionFindings(annotated, [], 'no such preset')).toMatchObject([{ message: 'no such preset' }]);
});
