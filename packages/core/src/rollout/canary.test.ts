import { ABORT_ANNOTATION, RETRY_ANNOTATION } from '@configmapset/api';
import { EFFECT_TYPES } from '@configmapset/protocol';
import { describe, expect, test } from 'vitest';
import { BROKEN_PATH, revisionId } from '../simulation/configs.ts';
import { derivedSoakSeconds } from './canary.ts';
import { Fleet, HOOK, V1, V2 } from './testing/fleet.ts';

const BAD = revisionId(9, 'invalid');
const effectOf = (type) => (type === 'PostHook' ? HOOK : { type });
const allServe = (fleet, revision) =>
  fleet.pods.every((pod) => pod.app.loaded === revision && pod.serves(fleet.cluster.now));

test.each([
  ['no probe', {}, false, 2],
  ['a default probe', { readinessProbe: {} }, false, 31],
  ['the slower probe', { readinessProbe: { periodSeconds: 1 }, livenessProbe: { periodSeconds: 5 } }, false, 16],
  ['a time-out above the period', { readinessProbe: { periodSeconds: 1, timeoutSeconds: 4 } }, false, 16],
  ['an initial delay and no restart', { livenessProbe: { initialDelaySeconds: 60 } }, false, 31],
  ['an initial delay and a restart', { livenessProbe: { initialDelaySeconds: 60 } }, true, 91],
  ["only the agent's probe", { env: [{ name: 'CMS_SET', value: 'web' }], livenessProbe: {} }, false, 2],
])('the soak is derived from %s', (_, container, disrupts, seconds) => {
  expect(derivedSoakSeconds({ pod: { spec: { containers: [container] } }, move: { disrupts } })).toBe(seconds);
});

describe.each(EFFECT_TYPES)('with %s', (type) => {
  test.each(['invalid', 'unready', 'crashing'])('a config that is %s reaches one pod and is taken back', (quality) => {
    const fleet = new Fleet({
      replicas: { a: 10 },
      effectPolicy: effectOf(type),
      updateStrategy: { maxUnavailable: 5, progressDeadlineSeconds: 60 },
    });
    const bad = revisionId(9, quality);
    fleet.cluster.apply({ revision: bad });

    expect(fleet.reach(bad, 150).size).toBe(1);
    expect(fleet.status).toMatchObject({ rollingState: 'rolloutFailed', currentRevision: V1 });
    expect(allServe(fleet, V1)).toBe(true);
  });

  test('a fix reaches a fleet that is wholly down on its first revision', () => {
    const fleet = new Fleet({ revision: BAD, effectPolicy: effectOf(type) });
    expect(fleet.status.readyReplicas).toBe(0);
    fleet.cluster.apply({ revision: V2 });
    fleet.until(() => fleet.status.currentRevision === V2);

    expect(allServe(fleet, V2)).toBe(true);
  });
});

test('the rest wait for the whole soak, across a change of leader', () => {
  const fleet = new Fleet({ updateStrategy: { canarySoakSeconds: 40, maxUnavailable: 4 } });
  fleet.cluster.apply({ revision: V2 });
  fleet.untilReason('Soaking');
  const began = fleet.cluster.now;
  fleet.run(20);
  fleet.controller.kill();
  fleet.until(() => fleet.status.rollout.canary.passed);

  expect(fleet.on(V2)).toHaveLength(1);
  expect(Math.round((fleet.cluster.now - began) / 10_000)).toBe(4);
});

test('a canary that is deleted is replaced by another, which soaks afresh', () => {
  const fleet = new Fleet({ updateStrategy: { canarySoakSeconds: 40 } });
  fleet.cluster.apply({ revision: V2 });
  fleet.untilReason('Soaking');
  fleet.run(30);
  fleet.cluster.remove(fleet.status.rollout.canary.uid);

  expect(fleet.reach(V2, 35).size).toBe(1);
});

test('a pod that has just crashed is no witness against the revision that it gets', () => {
  const fleet = new Fleet({ replicas: { a: 1 } });
  const [pod] = fleet.pods;
  pod.app.crash(fleet.cluster.now);
  fleet.run(8);
  fleet.cluster.apply({ revision: V2 });

  expect(fleet.plan().writes[0].change.record.move.wasHealthy).toBe(false);
});

test('Pause leaves the failed pod as it is, and the others alone', () => {
  const fleet = new Fleet({ updateStrategy: { failurePolicy: 'Pause' } });
  fleet.cluster.apply({ revision: BAD });

  expect(fleet.reach(BAD).size).toBe(1);
  expect(fleet.pods.filter(({ target }) => target.revision === BAD)).toHaveLength(1);
  expect(fleet.verdict.message).toMatch(/pod a-\d did not take it: postHook.*The rollout is paused/);
});

test('a failed revision is tried again only when the retry annotation changes, and then once', () => {
  const fleet = new Fleet();
  fleet.cluster.apply({ revision: BAD });
  fleet.until(() => fleet.status.rollingState === 'rolloutFailed');
  expect(fleet.reach(BAD).size).toBe(0);

  fleet.cluster.annotate(RETRY_ANNOTATION, '1');
  expect(fleet.reach(BAD).size).toBe(1);
  expect(fleet.reach(BAD).size).toBe(0);
});

test('a broken hook is rolled back with the hook that last worked, and its correction is tried at once', () => {
  const fleet = new Fleet();
  const broken = { type: 'PostHook', postHook: { httpGet: [{ port: 80, path: BROKEN_PATH }] } };
  fleet.cluster.apply({ revision: V2, effectPolicy: broken });
  fleet.run(30);
  expect([fleet.status.rollingState, allServe(fleet, V1)]).toEqual(['rolloutFailed', true]);

  fleet.cluster.apply({ effectPolicy: HOOK });
  fleet.untilReason('Complete');
  expect(allServe(fleet, V2)).toBe(true);
});

test('an abort takes a revision back despite a pause, and does not stand in the way of a retry', () => {
  const fleet = new Fleet({ updateStrategy: { partition: 1 } });
  fleet.cluster.apply({ revision: V2 });
  fleet.untilReason('AtPartition');
  fleet.cluster.apply({ updateStrategy: { paused: true } });
  fleet.cluster.annotate(ABORT_ANNOTATION, V2);
  fleet.run(60);
  expect([fleet.verdict.reason, allServe(fleet, V1)]).toEqual(['Aborted', true]);

  fleet.cluster.apply({ updateStrategy: {} });
  fleet.cluster.annotate(RETRY_ANNOTATION, '1');
  fleet.untilReason('Complete');
  expect(allServe(fleet, V2)).toBe(true);
});

test('an abort that names another revision does nothing', () => {
  const fleet = new Fleet();
  fleet.cluster.annotate(ABORT_ANNOTATION, BAD);
  fleet.cluster.apply({ revision: V2 });
  fleet.run(60);

  expect(fleet.status.currentRevision).toBe(V2);
});

test('pods that cannot run get their target, and hold up nothing', () => {
  const fleet = new Fleet();
  fleet.pods[0].nodeDeath = { from: fleet.cluster.now, until: Infinity };
  fleet.cluster.outages.scheduler = Infinity;
  fleet.cluster.replicas.a++;
  fleet.run(10);
  fleet.cluster.apply({ revision: V2 });
  fleet.until(() => fleet.status.currentRevision === V2);

  expect(fleet.status).toMatchObject({ replicas: 5, updatedReplicas: 3, unreachableReplicas: 2 });
  expect(fleet.pods.map(({ target }) => target.revision)).toEqual(Array(5).fill(V2));
});
