import { AUTO_ANNOTATION } from '@configmapset/api';
import { expect, test } from 'vitest';
import { optedInWorkloadOf } from './workload.ts';

test.each([
  ['Deployment', 2],
  ['StatefulSet', 2],
  ['DaemonSet', 3],
])('a %s lets as many of 10 pods be unavailable under 25%% as Kubernetes does: %i', (kind, count) => {
  const strategy = { rollingUpdate: { maxUnavailable: '25%' } };
  const template = { metadata: { annotations: { [AUTO_ANNOTATION]: 'restart' } } };
  const spec = { replicas: 10, template, strategy, updateStrategy: strategy };

  expect(optedInWorkloadOf(kind, { metadata: {}, spec, status: { desiredNumberScheduled: 10 } }).maxUnavailable).toBe(
    count,
  );
});
