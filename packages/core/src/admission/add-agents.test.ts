import { describe, expect, test } from 'vitest';
import { agentsOf } from '../agents.ts';
import { trimPod } from '../managed-pod/trim.ts';
import { envValue } from '../pod.ts';
import { admit, podOf, REVISION, setOf, settings } from './fixtures.ts';

const chart = { ...settings, agent: { ...settings.agent, initContainer: false } };
const modesOf = ({ pod }) => pod.spec.initContainers.map((each) => envValue(each, 'CMS_MODE'));
const withAgent = (config) => setOf({ reloadSidecarConfig: { config } });

describe('a pod whose first files are ready for it', () => {
  test('gets one container, whose hook holds back those after it', () => {
    const { pod } = admit(podOf({ initContainers: [{ name: 'setup' }] }), [setOf()], undefined, chart);

    expect(pod.spec.initContainers).toMatchObject([
      { name: 'cms-web', restartPolicy: 'Always', lifecycle: { postStart: { exec: {} } } },
      { name: 'setup' },
    ]);
    const { init, sidecar } = agentsOf(trimPod(pod).spec).get('web');
    expect([sidecar, envValue(init, 'CMS_FIRST_REVISION')]).toEqual([init, REVISION]);
    expect(admit(pod, [setOf()], undefined, chart).patch).toEqual([]);
  });

  test.each([
    ['an image of its own', withAgent({ image: 'theirs:1' }), chart],
    ['a command of its own', withAgent({ command: ['sh', '-c', 'exec configmapset-agent'] }), chart],
    ["a chart's image that may be older", setOf(), settings],
  ])('keeps the init container with %s', (_, set, values) => {
    expect(modesOf(admit(podOf(), [set], undefined, values))).toEqual(['init', 'sidecar']);
  });
});

test.each([
  ['must pass a check', setOf({ effectPolicy: { check: { command: ['true'] } } })],
  ['has no target yet', { ...setOf(), status: { ...setOf().status, rollout: { canary: { awaitsPod: true } } } }],
])('a pod that %s waits in an init container', (_, set) => {
  expect(modesOf(admit(podOf(), [set], undefined, chart))).toEqual(['init', 'sidecar']);
});
