import { describe, expect, test } from 'vitest';
import { trimPod } from '../../managed-pod/trim.ts';
import { gracePeriodSecondsOf } from './drain.ts';

const BY_IMAGE = { kind: 'Restart', by: 'Image' };
const serviceOf = (spec, name = 'web', namespace = 'team') => ({ metadata: { name, namespace }, spec });
const sleep = (seconds) => ({ sleep: { seconds } });

function graceOf({ services = [serviceOf({ selector: { app: 'web' } })], preStops = [undefined], ...rest }) {
  const { method = BY_IMAGE, hook, restart, update, terminationGracePeriodSeconds } = rest;
  const containers = preStops.map((preStop, index) => ({ name: `c${index}`, lifecycle: { preStop } }));
  const object = trimPod({
    metadata: { labels: { app: 'web' }, annotations: { 'configmapset.kruise.io/auto': 'restart' } },
    spec: { containers, terminationGracePeriodSeconds },
  });
  const context = { set: { spec: { effectPolicy: { restart } } }, services: () => services };
  return gracePeriodSecondsOf({ object, update, named: object.spec.containers }, method, hook, context);
}

describe('a restart does not wait for a drain', () => {
  test.each([
    ['with no Service', []],
    ['beside a Service of other pods', [serviceOf({ selector: { app: 'web', tier: 'edge' } })]],
    ['beside an ExternalName', [serviceOf({ type: 'ExternalName' })]],
    ["beside the API server's Service", [serviceOf({}, 'kubernetes', 'default')]],
  ])('%s', (_, services) => expect(graceOf({ services })).toBeUndefined());
});

test.each([
  ['a Service selects the pod', {}, 5],
  ['a Service has no selector', { services: [serviceOf({})] }, 5],
  ['its drain has begun, and no Service selects it any more', { services: [], update: { step: 'Draining' } }, 5],
  ['a lifecycle hook takes part', { services: [], hook: {} }, 5],
  ['the set says how long, though no Service needs it', { services: [], restart: { gracePeriodSeconds: 7 } }, 7],
  ['the set says how long, beside a sleep', { preStops: [sleep(9)], restart: { gracePeriodSeconds: 5 } }, 5],
  ['one of two containers does not sleep', { preStops: [sleep(9), undefined] }, 5],
  ['kubelet cuts the sleep short', { preStops: [sleep(9)], terminationGracePeriodSeconds: 1 }, 4],
  [
    'OpenKruise stops the container',
    { preStops: [sleep(9)], method: { kind: 'Restart', by: 'ContainerRecreateRequest' } },
    5,
  ],
])('the pod is drained where %s', (_, setup, seconds) => expect(graceOf(setup)).toBe(seconds));

test.each([
  [sleep(3), 2],
  [sleep(15), 0],
  [{ exec: { command: ['sleep', '15'] } }, 5],
  [{ httpGet: { port: 80, path: '/drain' } }, 5],
])('the preStop hook %j leaves %i s of the drain', (preStop, seconds) => {
  expect(graceOf({ preStops: [preStop] })).toBe(seconds);
});
