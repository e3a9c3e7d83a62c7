// Bad revisions that a canary's soak does not show, and what counts as proof of a reload.
import { describe, expect } from 'vitest';
import { isCanarySoaking, isRolledBack, patientProbe, podsThatSaw, whileContained } from '../support/containment.ts';
import { startGatekeeper } from '../support/gatekeeper.ts';
import { busyboxPod, conditionOf, deployment, eventually, exec, isReady, test } from '../support/index.ts';
import { verdictOf, versionOf } from '../support/progress.ts';
import { journalingApp, journalOf, reloadHook, servedVersions, versionedSet } from '../support/versioned-apps.ts';

/** A crash shows as an exit or as lost readiness, whichever kubelet reports first. */
const CRASH = /^(ContainerRestarted|PodUnready)$/;

const byDefault = (version, spec) =>
  versionedSet(version, { effectPolicy: undefined, updateStrategy: undefined, ...spec });
const affect = (pod) => exec(pod, ['touch', '/journal/affected']);

/** Starts a Deployment on the version `good`, and watches its pods from then on. */
async function runApp(ns, options, spec) {
  await ns.applyAll(byDefault('good', spec), deployment('app', journalingApp(options)));
  await ns.readySet('app', options.replicas);
  return ns.watchPods();
}

/** Waits until the version has failed and every pod serves `good` again. Gives the reason of the failure. */
async function takenBack(ns, version, replicas) {
  const { status } = await ns.setWhere('app', isRolledBack);
  expect(status).toMatchObject({ currentCustomVersion: 'good', updateCustomVersion: version });
  await ns.readyPods(replicas);
  await eventually(async () => expect(await servedVersions(ns)).toEqual(Array(replicas).fill('good')));
  return status.rollout.failure.reason;
}

describe.concurrent('a config is taken back', { timeout: 240_000 }, () => {
  test('if the app exits 12 s after each start, just past the soak', async ({ ns }) => {
    await runApp(ns, { replicas: 2 });

    await ns.apply(byDefault('short-lived'));

    expect(await takenBack(ns, 'short-lived', 2)).toMatch(CRASH);
  });

  test('if the app begins to crash only after the config has become current', async ({ ns }) => {
    await runApp(ns, { replicas: 1 });
    await ns.apply(byDefault('doomed'));
    expect((await ns.readySet('app', 1)).status.currentCustomVersion).toBe('doomed');

    await Promise.all((await ns.pods()).map(affect));

    expect(await takenBack(ns, 'doomed', 1)).toBe('ContainerRestarted');
  });

  test('if the app runs but never turns Ready, with no deadline set', async ({ ns }) => {
    const watcher = await runApp(ns, { replicas: 2 });

    await ns.apply(byDefault('mute'));

    const set = await whileContained(ns, watcher, 'mute', isRolledBack);
    expect(await takenBack(ns, 'mute', 2)).toBe('ProgressDeadlineExceeded');
    const victims = podsThatSaw(watcher, 'mute');
    expect(victims).toHaveLength(1);
    expect(verdictOf(set)).toContain(victims[0]);
  });

  test('if it is bad only on the pods after the canary, and never becomes current', async ({ ns }) => {
    await runApp(ns, { replicas: 3, container: { readinessProbe: patientProbe } }, reloadHook);
    await ns.apply(byDefault('picky', { ...reloadHook, updateStrategy: { canarySoakSeconds: 600 } }));
    const { canary } = (await ns.setWhere('app', isCanarySoaking)).status.rollout;
    const others = (await ns.pods()).filter(({ metadata }) => metadata.name !== canary.pod);
    await Promise.all(others.map(affect));

    await ns.apply(byDefault('picky', reloadHook));

    const set = await ns.setWhere('app', (each) => isRolledBack(each) || each.status.currentCustomVersion === 'picky');
    expect(set.status.currentCustomVersion).toBe('good');
    expect(verdictOf(set)).toMatch(new RegExp(others.map(({ metadata }) => metadata.name).join('|')));
    expect(await takenBack(ns, 'picky', 3)).toMatch(/^(PodUnready|ProgressDeadlineExceeded)$/);
  });
});

describe.concurrent('the only pod is put back after a second bad edit', { timeout: 240_000 }, () => {
  test('that comes before the first has failed', async ({ ns }) => {
    await runApp(ns, { replicas: 1 });
    await ns.apply(byDefault('mute'));
    await eventually(async () => expect(await journalOf((await ns.pods())[0])).toContain('start mute'));

    await ns.apply(byDefault('fatal'));

    expect(await takenBack(ns, 'fatal', 1)).toMatch(CRASH);
  });

  test('that finds it down from the first, which has failed', async ({ ns }) => {
    await runApp(ns, { replicas: 1, container: { readinessProbe: patientProbe } });
    await ns.apply(byDefault('fatal-1', { updateStrategy: { failurePolicy: 'Pause' } }));
    await ns.setWhere('app', ({ status }) => status.rollout?.failure !== undefined);
    expect((await ns.pods()).map((pod) => [versionOf(pod), isReady(pod)])).toEqual([['fatal-1', false]]);

    await ns.apply(byDefault('fatal-2'));

    expect(await takenBack(ns, 'fatal-2', 1)).toMatch(CRASH);
  });
});

// Under a hot update the app reloads nothing, so it goes on serving the version that it started on.
describe.concurrent('an app that has not reloaded is not verified', () => {
  const verified = (version, verify) =>
    versionedSet(version, { effectPolicy: { type: 'HotUpdate', postHook: { timeoutSeconds: 10 }, verify } });
  const hasEnded = (set) => isRolledBack(set) || conditionOf(set, 'Ready').status === 'True';

  test('by serving v1.1 when v1 is to be matched', async ({ ns }) => {
    const verify = { httpGet: { port: 'http', path: '/' }, match: '$(CUSTOM_VERSION)' };
    await ns.applyAll(verified('v1.1', verify), busyboxPod('app', journalingApp()));
    await ns.readySet('app', 1);

    await ns.apply(verified('v1', verify));

    const set = await ns.setWhere('app', hasEnded);
    expect(await servedVersions(ns)).toEqual(['v1.1']);
    expect(verdictOf(set)).toMatch(/^TargetFailed: /);
    expect(set.status).toMatchObject({ currentCustomVersion: 'v1.1', updatedReplicas: 0 });
  });

  test('by a change from a baseline that timed out', async ({ ns, onTestFinished }) => {
    const gates = await startGatekeeper(onTestFinished);
    const httpGet = gates.httpGet('status');
    const verify = { httpGet, changed: true };
    await ns.applyAll(verified('v1', verify), busyboxPod('app', journalingApp()));
    await ns.readySet('app', 1);

    // The request for the baseline hangs. Every later one gets the same answer.
    gates.answer('status', 'never');
    await ns.apply(verified('v2', verify));
    await gates.asked('status');
    gates.answer('status', 200);

    const set = await ns.setWhere('app', hasEnded);
    expect(set.status.verifiedReplicas ?? 0).toBe(0);
    expect(verdictOf(set)).not.toContain('reload verified');
  });
});
