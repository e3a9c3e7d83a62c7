import { ABORT_ANNOTATION, RETRY_ANNOTATION } from '@configmapset/api';
import { EFFECT_TYPES } from '@configmapset/protocol';
import { describe, expect, test } from 'vitest';
import { BROKEN_PATH, revisionId } from '../model/revisions.ts';
import { configOf, effectOf, HOOK, INVALID, Scenario, V1, V2 } from './scenario.ts';

describe.each(EFFECT_TYPES)('with %s', (type) => {
  test.each(['invalid', 'unready', 'crashing'])(
    'a config that is %s reaches one pod and is taken back',
    async (quality) => {
      const scenario = await Scenario.start({
        replicas: { a: 10 },
        effectPolicy: effectOf(type),
        updateStrategy: { maxUnavailable: 5, progressDeadlineSeconds: 60 },
      });
      const bad = revisionId(9, quality);
      scenario.set.apply({ revision: bad });

      expect((await scenario.reach(bad, 150)).size).toBe(1);
      expect(scenario.status).toMatchObject({ rollingState: 'rolloutFailed', currentRevision: V1 });
      expect(scenario.allServe(V1)).toBe(true);
    },
  );

  test('a fix reaches pods that are all down on their first revision', async () => {
    const scenario = await Scenario.start({ revision: INVALID, effectPolicy: effectOf(type) });
    expect(scenario.status.readyReplicas).toBe(0);
    scenario.set.apply({ revision: V2 });
    await scenario.until(() => scenario.allServe(V2));

    await expect(scenario.untilCurrent(V2, 30)).resolves.toBeUndefined();
  });
});

test('the rest wait for the whole soak, across a change of leader', async () => {
  const scenario = await Scenario.start({ updateStrategy: { canarySoakSeconds: 40, maxUnavailable: 4 } });
  scenario.set.apply({ revision: V2 });
  await scenario.untilReason('Soaking');
  const began = scenario.now;
  await scenario.run(20);
  scenario.controller.kill();
  await scenario.until(() => scenario.status.rollout.canary.passed);

  expect(scenario.on(V2)).toHaveLength(1);
  expect(Math.round((scenario.now - began) / 10_000)).toBe(4);
});

test('a canary that is deleted is replaced by another, which soaks afresh', async () => {
  const scenario = await Scenario.start({ updateStrategy: { canarySoakSeconds: 40 } });
  scenario.set.apply({ revision: V2 });
  await scenario.untilReason('Soaking');
  await scenario.run(30);
  scenario.cluster.remove(scenario.canary);

  expect((await scenario.reach(V2, 35)).size).toBe(1);
});

test('a pod that has just crashed does not fail the revision that it gets by crashing once more', async () => {
  const scenario = await Scenario.start({ replicas: { a: 1 } });
  const [pod] = scenario.pods;
  scenario.cluster.afflict(pod, 'oomKill');
  await scenario.run(8);
  scenario.set.apply({ revision: V2 });
  await scenario.until(() => configOf(pod).target.revision === V2);
  scenario.cluster.afflict(pod, 'oomKill');
  await scenario.untilCurrent(V2);

  expect(scenario.eventsOf()).not.toContain('RevisionFailed');
});

test('Pause leaves the failed pod as it is, and the others alone', async () => {
  const scenario = await Scenario.start({ updateStrategy: { failurePolicy: 'Pause' } });
  scenario.set.apply({ revision: INVALID });

  expect((await scenario.reach(INVALID)).size).toBe(1);
  expect(scenario.pods.filter((pod) => configOf(pod).target.revision === INVALID)).toHaveLength(1);
  expect(scenario.ready.message).toMatch(/pod a-\d did not take it: postHook.*The rollout is paused/);
});

test('a failed revision is tried again only when the retry annotation changes, and then once', async () => {
  const scenario = await Scenario.start();
  scenario.set.apply({ revision: INVALID });
  await scenario.until(() => scenario.status.rollingState === 'rolloutFailed');
  expect((await scenario.reach(INVALID)).size).toBe(0);

  scenario.set.annotate(RETRY_ANNOTATION, '1');
  expect((await scenario.reach(INVALID)).size).toBe(1);
  expect((await scenario.reach(INVALID)).size).toBe(0);
});

test('a broken hook is rolled back with the hook that last worked, and its correction is tried at once', async () => {
  const scenario = await Scenario.start();
  const broken = { type: 'PostHook', postHook: { httpGet: [{ port: 80, path: BROKEN_PATH }] } };
  scenario.set.apply({ revision: V2, effectPolicy: broken });
  await scenario.run(30);
  expect([scenario.status.rollingState, scenario.allServe(V1)]).toEqual(['rolloutFailed', true]);

  scenario.set.apply({ effectPolicy: HOOK });
  await scenario.untilReason('Complete');
  expect(scenario.allServe(V2)).toBe(true);
});

test('an abort takes a revision back despite a pause, and does not stand in the way of a retry', async () => {
  const scenario = await Scenario.start({ updateStrategy: { partition: 1 } });
  scenario.set.apply({ revision: V2 });
  await scenario.untilReason('AtPartition');
  scenario.set.apply({ updateStrategy: { paused: true } });
  scenario.set.annotate(ABORT_ANNOTATION, V2);
  await scenario.run(60);
  expect([scenario.ready.reason, scenario.allServe(V1)]).toEqual(['Aborted', true]);

  scenario.set.apply({ updateStrategy: {} });
  scenario.set.annotate(RETRY_ANNOTATION, '1');
  await scenario.untilReason('Complete');
  expect(scenario.allServe(V2)).toBe(true);
});

test('an abort that names another revision does nothing', async () => {
  const scenario = await Scenario.start();
  scenario.set.annotate(ABORT_ANNOTATION, INVALID);
  scenario.set.apply({ revision: V2 });
  await scenario.run(60);

  expect(scenario.status.currentRevision).toBe(V2);
});

test('pods that cannot run get their target, and hold up nothing', async () => {
  const scenario = await Scenario.start();
  scenario.cluster.afflict(scenario.pods[0], 'lostNode');
  scenario.cluster.outages.scheduler = Infinity;
  scenario.cluster.replicas.a++;
  await scenario.run(10);
  scenario.set.apply({ revision: V2 });
  await scenario.untilCurrent(V2);

  expect(scenario.status).toMatchObject({ replicas: 5, updatedReplicas: 3, unreachableReplicas: 2 });
  expect(scenario.pods.map((pod) => configOf(pod).target.revision)).toEqual(Array(5).fill(V2));
});

test('a canary whose node falls silent does not pass, though Kubernetes still shows it as Ready', async () => {
  const scenario = await Scenario.start();
  scenario.set.apply({ revision: V2 });
  await scenario.untilReason('Soaking');
  const first = scenario.canary;

  scenario.cluster.afflict(first, 'lostNode');
  await scenario.until(() => scenario.status.rollout.canary.state === 'Passed');

  expect(scenario.status.rollout.canary.uid).not.toBe(first.uid);
  await scenario.untilCurrent(V2);
});
