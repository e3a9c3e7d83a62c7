import { podKeys } from '@configmapset/api';
import { resources } from '@configmapset/kube';
import { expect } from 'vitest';
import { containerPid, release } from '../../cluster/index.ts';
import { startGatekeeper } from '../../support/gatekeeper.ts';
import { busyboxPod, configMapSets, eventually, exec, httpGet, restartCount, test } from '../../support/index.ts';
import { leaseHolder } from '../../support/installation.ts';
import { isHeld, setSays, stateOf } from '../../support/progress.ts';
import { startOnlyApp, versionedSet, watchingApp } from '../../support/versioned-apps.ts';

const labelled = { lifecycle: { inPlaceUpdate: { labelsHandler: { balanced: 'true' } } } };
const restart = (gracePeriodSeconds, more) => ({ effectPolicy: { restart: { gracePeriodSeconds }, ...more } });
const strategy = (more) => ({ updateStrategy: { canarySoakSeconds: 0, ...more } });
const moveOf = ({ metadata }) => JSON.parse(metadata.annotations[podKeys(metadata.name).record] ?? '{}').move;

// One kill serves every case, since each costs the 15 s of a lease. Each set has one pod, of the same name.
test('a leader that is killed at each step of a restart, and during each wait, is followed without a slip', async ({
  ns,
  client,
  onTestFinished,
}) => {
  const gates = await startGatekeeper(onTestFinished);
  const gate = (name) => ({ type: 'initialize-rollout', name, url: gates.url(name) });
  const steps = {
    preparing: { ...restart(1), ...labelled },
    draining: restart(1),
    drained: restart(600),
    publishing: restart(1, { check: gates.check('publish') }),
    restarting: restart(1),
    returning: { ...restart(1), ...labelled },
  };
  const waits = {
    canary: strategy({ canarySoakSeconds: 600 }),
    batch: strategy({ rolloutPlan: { rolloutBatches: [{ soakSeconds: 600 }] } }),
    gate: strategy({ rolloutPlan: { rolloutWebhooks: [gate('passed'), gate('pending')] } }),
  };
  const names = Object.keys({ ...steps, ...waits });
  const podOf = (name) => ns.get(resources.pods, name);
  const label = (name, balanced) => ns.patch(resources.pods, name, { metadata: { labels: { balanced } } });
  const change = (name, spec = steps[name] ?? waits[name]) => ns.apply(versionedSet('v2', spec, name));
  const slowStop = { preStop: { exec: { command: ['sh', '-c', 'until [ -e /journal/go ]; do sleep 0.3; done'] } } };
  const apps = {
    preparing: startOnlyApp({ labels: { balanced: 'true' } }),
    restarting: startOnlyApp({ container: { lifecycle: slowStop }, spec: { terminationGracePeriodSeconds: 90 } }),
  };
  gates.answer('passed', 200);
  await Promise.all(
    names.map(async (name) => {
      const app = apps[name] ?? (name in steps ? startOnlyApp() : watchingApp());
      await ns.applyAll(versionedSet('v1', {}, name), busyboxPod(name, app));
      await ns.readySet(name, 1);
    }),
  );
  const leader = await leaseHolder(client);
  const leaderPod = await client.get(resources.pods, { ...release, name: leader.split('_')[0] });
  const leaderPid = await containerPid(leaderPod, leaderPod.spec.containers[0].name);

  const stepOf = async (name) => moveOf(await podOf(name))?.step.toLowerCase();
  const parked = (name) => eventually(async () => expect(await stepOf(name)).toBe(name));
  const early = Object.keys(steps).filter((name) => name !== 'draining');
  await Promise.all([...early, ...Object.keys(waits)].map((name) => change(name)));
  await Promise.all(early.map(parked));
  await Promise.all([setSays(ns, /^Soaking/, 'canary'), setSays(ns, /^Soaking/, 'batch'), gates.asked('pending')]);
  await gates.asked('publish');
  // A frozen agent leaves its pod Ready until two probes have timed out.
  const agentPid = await containerPid(await podOf('draining'), 'cms-draining');
  process.kill(agentPid, 'SIGSTOP');
  try {
    await change('draining');
    await parked('draining');
    process.kill(leaderPid, 'SIGKILL');
  } finally {
    process.kill(agentPid, 'SIGCONT');
  }
  expect(await Promise.all(Object.keys(steps).map(stepOf))).toEqual(Object.keys(steps));
  const memory = async () => ({
    drained: moveOf(await podOf('drained')),
    waits: await Promise.all(
      Object.keys(waits).map(async (name) => (await ns.get(configMapSets, name)).status.rollout),
    ),
  });
  const remembered = await memory();

  // All this happens while nobody leads.
  gates.answer('publish', 200);
  await exec(await podOf('restarting'), ['touch', '/journal/go']);
  await Promise.all([label('preparing', null), label('returning', 'true')]);
  const waiting = ['drained', ...Object.keys(waits)];
  for (const name of waiting) await ns.patch(configMapSets, name, { spec: { revisionHistoryLimit: 6 } });

  await Promise.all(waiting.map((name) => setSays(ns, /^(Draining|Soaking|AwaitingGate)/, name)));
  expect(await leaseHolder(client)).not.toBe(leader);
  expect(await memory()).toEqual(remembered);

  gates.answer('pending', 200);
  await change('drained', restart(1));
  await change('canary', strategy({ canarySoakSeconds: 1 }));
  await change('batch', strategy({ rolloutPlan: { rolloutBatches: [{ soakSeconds: 1 }] } }));
  await setSays(ns, /return of its label/, 'preparing');
  await label('preparing', 'true');
  for (const name of names) {
    await ns.readySet(name, 1);
    const pod = await ns.readyPod(name);
    expect({ name, serves: await httpGet(pod), restarts: restartCount(pod) }).toEqual({
      name,
      serves: 'v2',
      restarts: name in steps ? 1 : 0,
    });
    expect([isHeld(pod, name), stateOf(pod)]).toEqual([false, 'Normal']);
  }
  expect(gates.calls.filter(({ name }) => name === 'passed')).toHaveLength(1);
});
