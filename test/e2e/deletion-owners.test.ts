import { resources } from '@configmapset/kube';
import { describe, expect } from 'vitest';
import { configMapSets, eventually, podTemplate, test } from '../support/index.ts';
import { versionedSet } from '../support/versioned-apps.ts';

// The pods wait at a gate, which saves the test the time of their start.
const template = (more) => podTemplate('app', { spec: { schedulingGates: [{ name: 'test/never' }], ...more } });
const selecting = { selector: { matchLabels: { app: 'app' } }, template: template() };
const jobTemplate = { spec: { template: template({ restartPolicy: 'Never' }) } };
const owners = [
  { ...resources.deployments, spec: selecting },
  { ...resources.statefulSets, spec: selecting },
  { ...resources.daemonSets, spec: selecting },
  { ...resources.cronJobs, spec: { schedule: '@yearly', suspend: true, jobTemplate } },
];

describe.concurrent('deleting a set', () => {
  test.for(owners)('is refused until the $kind of its pod is deleted', async (owner, { ns }) => {
    const { apiVersion, kind, spec } = owner;
    // The finalizer stands in for a slow garbage collector, so that the pod outlasts the owner's deletion.
    const metadata = { name: 'app', finalizers: ['test/linger'] };
    await ns.applyAll(versionedSet('v1'), { apiVersion, kind, metadata, spec });
    try {
      if (kind === 'CronJob') await ns.kubectl(['create', 'job', 'app', '--from=cronjob/app']);
      await eventually(async () => expect(await ns.pods()).toHaveLength(1));
      await expect(ns.delete(configMapSets, 'app')).rejects.toThrow('ConfigMapSet app is in use by pod app-');

      await ns.delete(owner, 'app');

      expect(await ns.delete(configMapSets, 'app')).toBe(true);
      expect(await ns.pods()).toHaveLength(1);
    } finally {
      await ns.patch(owner, 'app', { metadata: { finalizers: null } });
    }
  });
});
