// An upgrade from the last release to the working tree, with rollouts of every effect under way.
import { ABORT_ANNOTATION } from '@configmapset/api';
import { resources } from '@configmapset/kube';
import pLimit from 'p-limit';
import { afterAll, expect } from 'vitest';
import { excludeFromAudit } from '../../cluster/audit.ts';
import { deploy } from '../../cluster/index.ts';
import { installLastRelease } from '../../cluster/last-release.ts';
import { startGatekeeper } from '../../support/gatekeeper.ts';
import { conditionOf, configMapSets, deployment, eventually, test } from '../../support/index.ts';
import { agentImage, controllerPods, webhookAnswers } from '../../support/installation.ts';
import { failedSet, reconciledSet, setSays, stateOf, targetOf } from '../../support/progress.ts';
import { journalingApp, journalOf, quickRestart, reloadHook, versionedSet } from '../../support/versioned-apps.ts';

/** `load` is the word in the app's journal for a version that it takes. The app does not notice a hot update. */
const effects = {
  HotUpdate: { effectPolicy: { type: 'HotUpdate' } },
  PostHook: { ...reloadHook, load: 'reload' },
  ReStart: { ...quickRestart, load: 'start' },
  Recreate: { effectPolicy: { type: 'Recreate' }, load: 'start' },
};

const canary = (canarySoakSeconds) => ({ updateStrategy: { canarySoakSeconds } });
const plan = (rolloutPlan) => ({ updateStrategy: { canarySoakSeconds: 1, rolloutPlan } });
const twoBatches = (soakSeconds) => plan({ rolloutBatches: [{ replicas: 1, soakSeconds }, {}] });
const hook = (name) => ({ lifecycle: { [name]: { labelsHandler: { balanced: 'true' } } } });

// Each scenario starts with its pods on v1. The last release runs `park`, which leads to a state that lasts, and the
// working tree runs `resume`. The set then `endsOn` a version, which `podsToGo` pods have taken since the upgrade.
const inCanarySoak = {
  replicas: 2,
  park: (app) => app.change('v2', canary(900), /^Soaking/),
  resume: (app) => app.change('v2', canary(1)),
  endsOn: 'v2',
  podsToGo: 1,
};
const scenarios = {
  'canary-hot': { effect: 'HotUpdate', ...inCanarySoak },
  'canary-hook': { effect: 'PostHook', ...inCanarySoak },
  'canary-restart': { effect: 'ReStart', ...inCanarySoak },
  'canary-recreate': { effect: 'Recreate', ...inCanarySoak },
  'batch-partition': {
    effect: 'HotUpdate',
    replicas: 2,
    park: (app) => app.change('v2', plan({ numBatches: 2, batchPartition: 0 }), /^AtBatchPartition/),
    resume: (app) => app.change('v2', plan({ numBatches: 2 })),
    endsOn: 'v2',
    podsToGo: 1,
  },
  'batch-soak': {
    effect: 'PostHook',
    replicas: 2,
    async park(app) {
      await app.change('v2', twoBatches(900));
      await app.inBatchSoak();
    },
    resume: (app) => app.change('v2', twoBatches(1)),
    endsOn: 'v2',
    podsToGo: 1,
  },
  'restart-draining': {
    effect: 'ReStart',
    replicas: 2,
    async park(app) {
      await app.change('v2', { ...canary(1), effectPolicy: { restart: { gracePeriodSeconds: 600 } } });
      await app.setWhere((set) => set.status.readyReplicas === 1 && reasonOf(set) === 'Draining');
    },
    resume: (app) => app.change('v2', canary(1)),
    endsOn: 'v2',
    podsToGo: 2,
  },
  'restart-stopping': {
    effect: 'ReStart',
    replicas: 1,
    park: (app) => app.holdInPreStop(() => app.change('v2', canary(1))),
    resume: (app) => app.releasePreStop(),
    endsOn: 'v2',
    podsToGo: 1,
  },
  'before-eviction': {
    effect: 'Recreate',
    replicas: 1,
    async park(app) {
      await app.label('true');
      await app.change('v2', { ...canary(1), ...hook('preDelete') }, /^LifecycleHook/);
    },
    resume: (app) => app.label(null),
    endsOn: 'v2',
    podsToGo: 1,
  },
  'rollback-restart': {
    effect: 'ReStart',
    replicas: 2,
    async park(app) {
      await app.change('v2', plan({ rolloutBatches: [{ soakSeconds: 900 }] }));
      await app.inBatchSoak();
      await app.holdInPreStop(() => app.abort('v2'));
    },
    resume: (app) => app.releasePreStop(),
    endsOn: 'v1',
    podsToGo: 2,
  },
  'rollback-hook': {
    effect: 'PostHook',
    replicas: 1,
    async park(app) {
      await app.change('v2', canary(900), /^Soaking/);
      await app.label('true');
      await app.change('v2', { ...canary(900), ...hook('inPlaceUpdate') }, /^Soaking/);
      await app.abort('v2');
      await app.inState('PreparingUpdate');
    },
    async resume(app) {
      await app.label(null);
      await app.inState('Updated');
      await app.label('true');
    },
    endsOn: 'v1',
    podsToGo: 1,
  },
  'at-rest': {
    effect: 'PostHook',
    replicas: 1,
    park: (app) => app.change('v2', { updateStrategy: undefined }, /^Complete/),
    endsOn: 'v2',
    podsToGo: 0,
  },
  'at-rest-failed': {
    effect: 'PostHook',
    replicas: 1,
    async park(app) {
      // The pod stays Ready, so that no late report of its rejection falls into the upgrade.
      const effectPolicy = { ...reloadHook.effectPolicy, readiness: 'Serving' };
      await app.change('rejected', { effectPolicy, updateStrategy: undefined });
      await app.rolledBack();
    },
    endsOn: 'v1',
    podsToGo: 0,
  },
};

const reasonOf = (set) => conditionOf(set, 'Ready')?.reason;
const uidOf = ({ metadata }) => metadata.uid;
const agentImageOf = ({ spec }) => spec.initContainers.at(-1).image;

/** A scenario, with the means to steer its set and its Deployment. */
function appOf(ns, gates, name, scenario) {
  const { effect, replicas } = scenario;
  const { effectPolicy, load } = effects[effect];
  const pods = () => ns.pods(`app=${name}`);
  const setWhere = (check) => ns.setWhere(name, check);
  // preStop lasts for as long as the gate agrees, so it also ends with the test.
  const preStop = {
    exec: { command: ['sh', '-c', `while wget -q -O /dev/null ${gates.url(name)}; do sleep 1; done`] },
  };
  const options = { replicas, container: { lifecycle: { preStop } }, spec: { terminationGracePeriodSeconds: 600 } };
  return {
    ...scenario,
    name,
    pods,
    setWhere,
    loadsOf: (version, count) => (load ? Array(count).fill(`${load} ${version}`) : []),
    async create() {
      await ns.applyAll(versionedSet('v1', { effectPolicy }, name), deployment(name, journalingApp(options)));
      await ns.readySet(name, replicas);
    },
    async change(version, spec, verdict) {
      await ns.apply(versionedSet(version, { effectPolicy, ...spec }, name));
      if (verdict) await setSays(ns, verdict, name);
    },
    abort: (version) => ns.patch(configMapSets, name, { metadata: { annotations: { [ABORT_ANNOTATION]: version } } }),
    async label(balanced) {
      const [{ metadata }] = await pods();
      await ns.patch(resources.pods, metadata.name, { metadata: { labels: { balanced } } });
    },
    async holdInPreStop(causeRestart) {
      const calls = gates.calls.filter((call) => call.name === name).length;
      gates.answer(name, 200);
      await causeRestart();
      await gates.asked(name, calls + 1);
    },
    releasePreStop: () => gates.answer(name, 503),
    inState: (state) => eventually(async () => expect((await pods()).map(stateOf)).toEqual([state])),
    inBatchSoak: () => setWhere(({ status }) => status.rollout?.soak !== undefined),
    completed: () => ns.readySet(name, replicas),
    rolledBack: () => failedSet(ns, replicas, name),
  };
}

/** Where a rollout stands. A soak that began again would show in its start. */
function positionOf(set) {
  const { currentRevision, updateRevision, rollingState, updatedReplicas, rollout } = set.status;
  const soakingCanary = rollout?.canary?.soak && !rollout.canary.passed && !rollout.failure && rollout.canary;
  return {
    currentRevision,
    updateRevision,
    rollingState,
    updatedReplicas,
    reason: reasonOf(set),
    failure: rollout?.failure?.reason,
    canary: soakingCanary ? { pod: soakingCanary.pod, since: soakingCanary.soak.since } : undefined,
    batchSoakSince: rollout?.failure ? undefined : rollout?.soak?.since,
  };
}

/** All that would change if the pod were told to reload, restarted, taken out of service or evicted. */
function footprintOf(pod) {
  const { metadata, spec, status } = pod;
  return {
    name: metadata.name,
    deleted: metadata.deletionTimestamp,
    target: targetOf(pod, metadata.labels.app),
    state: stateOf(pod),
    images: spec.containers.map(({ image }) => image),
    restarts: [...status.initContainerStatuses, ...status.containerStatuses].map(({ restartCount }) => restartCount),
  };
}

/** Gives a function that tells what each app has loaded since the call before, in pods old or new. */
function journalReader() {
  const linesRead = new Map();
  return async (app) => {
    const loads = [];
    for (const pod of await app.pods()) {
      const journal = await journalOf(pod);
      loads.push(...journal.slice(linesRead.get(uidOf(pod))));
      linesRead.set(uidOf(pod), journal.length);
    }
    return loads;
  };
}

/** Runs an installation, and waits until no replica from before it is left to lead or to answer. */
async function replaceController(client, install) {
  const before = (await controllerPods(client)).map(uidOf);
  await install();
  await eventually(async () => (await controllerPods(client)).every((pod) => !before.includes(uidOf(pod))));
  await webhookAnswers();
}

afterAll(async () => {
  await deploy();
  await webhookAnswers();
}, 300_000);

test(
  'an upgrade from the last release disturbs no pod, and its rollouts, agents and revisions carry on',
  { timeout: 600_000 },
  async ({ ns, client, onTestFinished }) => {
    const gates = await startGatekeeper(onTestFinished);
    const apps = Object.entries(scenarios).map(([name, scenario]) => appOf(ns, gates, name, scenario));
    /** Acts on all the apps side by side, and gives the results by name. */
    const each = async (act) =>
      Object.fromEntries(await Promise.all(apps.map(async (app) => [app.name, await act(app)])));
    const newLoads = journalReader();
    const outcomes = () =>
      each(async (app) => ({
        current: (await ns.get(configMapSets, app.name)).status.currentCustomVersion,
        files: await ns.readFiles('/conf/index.html', `app=${app.name}`),
        loads: await newLoads(app),
      }));
    const outcome = (app, version, podsMoved) => ({
      current: version,
      files: Array(app.replicas).fill(version),
      loads: app.loadsOf(version, podsMoved),
    });

    await replaceController(client, installLastRelease);
    excludeFromAudit((await controllerPods(client)).map(uidOf));
    const oldAgent = await agentImage(client);
    // A few at a time, or the pods' starts would starve each other's probes.
    await pLimit(4).map(apps, (app) => app.create());
    await each((app) => app.park(app));
    const positions = () => each(async (app) => positionOf(await reconciledSet(ns, app.name)));
    const parked = await positions();
    await each(newLoads);
    const oldPods = await ns.pods();
    const watcher = await ns.watchPods();

    await replaceController(client, deploy);

    expect(await agentImage(client)).not.toBe(oldAgent);
    expect(await positions()).toEqual(parked);
    expect(await each(newLoads)).toEqual(await each(() => []));
    expect((await ns.pods()).map(uidOf)).toEqual(oldPods.map(uidOf));
    for (const pod of oldPods) {
      for (const later of watcher.history(pod.metadata.name)) expect(footprintOf(later)).toEqual(footprintOf(pod));
    }

    // Each rollout and rollback goes on to its end, and no pod takes a version twice.
    await each(async (app) => {
      await app.resume?.(app);
      await (app.endsOn === 'v1' ? app.rolledBack() : app.completed());
    });
    expect(await outcomes()).toEqual(await each((app) => outcome(app, app.endsOn, app.podsToGo)));

    // The old agents take a revision that the new controller has stored, and then one that the old one stored.
    for (const [version, spec] of [
      ['v3', {}],
      ['v1', { targetRevisionName: 'v1' }],
    ]) {
      await each(async (app) => {
        await app.change('v3', spec);
        await app.completed();
      });
      expect(await outcomes()).toEqual(await each((app) => outcome(app, version, app.replicas)));
    }
    const newAgent = await agentImage(client);
    expect(await each(async (app) => (await app.pods()).map(agentImageOf))).toEqual(
      await each(({ effect, replicas }) => Array(replicas).fill(effect === 'Recreate' ? newAgent : oldAgent)),
    );
  },
);
