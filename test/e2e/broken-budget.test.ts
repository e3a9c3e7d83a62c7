import { resources } from '@configmapset/kube';
import { expect } from 'vitest';
import { deployment, disruptionBudget, eventually, test } from '../support/index.ts';
import { servedVersions, versionedSet, watchingApp } from '../support/versioned-apps.ts';

const recreate = { effectPolicy: { type: 'Recreate' } };

// A budget does not protect a pod that is Pending, so this one must run.
test('a pod that runs unready is replaced for its fix, though its budget forbids an eviction', async ({
  ns,
  client,
}) => {
  const broken = versionedSet('v1', { ...recreate, data: { 'not-the-index': '' } });
  await ns.applyAll(broken, disruptionBudget('app', 1), deployment('app', watchingApp()));
  await eventually(async () => (await ns.pods())[0]?.status.phase === 'Running');
  const [{ metadata }] = await ns.pods();
  await eventually(async () => (await ns.get(resources.podDisruptionBudgets, 'app')).status?.expectedPods === 1);
  expect(await client.evict(metadata, { dryRun: true })).toMatchObject({ outcome: 'blocked' });

  await ns.apply(versionedSet('v2', recreate));

  await ns.readySet('app', 1);
  expect(await servedVersions(ns)).toEqual(['v2']);
  expect((await ns.pods())[0].metadata.uid).not.toBe(metadata.uid);
});
