import { resources } from '@configmapset/kube';
import { expect } from 'vitest';
import { isCanarySoaking, isRolledBack, podsThatSaw, whileContained } from '../../support/containment.ts';
import { deployment, eventually, exec, isReady, test } from '../../support/index.ts';
import { scaleController } from '../../support/installation.ts';
import { openShell, stepsOf } from '../../support/manual.ts';
import { reconciledSet, verdictOf } from '../../support/progress.ts';
import { journalingApp, reloadHook, servedVersions, versionedSet } from '../../support/versioned-apps.ts';

const set = (version, canarySoakSeconds) =>
  versionedSet(version, { ...reloadHook, updateStrategy: { canarySoakSeconds } });

test('a canary that goes unready and recovers between two leaders fails its revision', async ({
  ns,
  client,
  onTestFinished,
}) => {
  await ns.applyAll(set('v1', 600), deployment('app', journalingApp({ replicas: 2 })));
  await ns.readySet('app', 2);
  const watcher = await ns.watchPods();
  await ns.apply(set('v2', 600));
  const { pod: name } = (await ns.setWhere('app', isCanarySoaking)).status.rollout.canary;
  const canary = () => ns.get(resources.pods, name);

  // With no replica, the gap between the leaders lasts for as long as kubelet takes to report both turns.
  onTestFinished(() => scaleController(client, 2));
  await scaleController(client, 0);
  await exec(await canary(), ['mv', '/www/index.html', '/www/hidden']);
  await eventually(async () => !isReady(await canary()));
  await exec(await canary(), ['mv', '/www/hidden', '/www/index.html']);
  await ns.readyPod(name);
  await scaleController(client, 2);
  await reconciledSet(ns);
  // A leader that has missed the flap now lets the canary pass.
  await ns.apply(set('v2', 1));

  const failed = await whileContained(ns, watcher, 'v2', isRolledBack);
  expect(failed.status.rollout.failure.reason).toBe('PodUnready');
  expect(verdictOf(failed)).toContain(name);
  expect(podsThatSaw(watcher, 'v2')).toEqual([name]);
  expect(await servedVersions(ns)).toEqual(['v1', 'v1']);
});

test('the runbook puts a drained pod back into service while no replica runs', async ({
  ns,
  client,
  onTestFinished,
}) => {
  const restarting = (version) => versionedSet(version, { effectPolicy: { restart: { gracePeriodSeconds: 600 } } });
  await ns.applyAll(restarting('v1'), deployment('app', journalingApp()));
  await ns.readySet('app', 1);
  await ns.apply(restarting('v2'));
  await eventually(async () => !(await ns.pods()).some(isReady));
  onTestFinished(() => scaleController(client, 2));
  await scaleController(client, 0);

  const [{ metadata }] = await ns.pods();
  const { commands } = (await stepsOf('docs/runbook.md', '## The control plane is down')).at(1);
  await using shell = await openShell(ns.name);
  expect(await shell.run(commands.replaceAll('POD', metadata.name).replaceAll('SET', 'app'))).toMatchObject({
    exitCode: 0,
  });

  await ns.readyPod(metadata.name);
  expect(await servedVersions(ns)).toEqual(['v1']);
});
