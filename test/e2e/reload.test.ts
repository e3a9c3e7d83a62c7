import { resources } from '@configmapset/kube';
import { describe, expect } from 'vitest';
import { example } from '../support/examples.ts';
import { conditionOf, eventually, httpGet, isReady, readFile, restartCount, test } from '../support/index.ts';
import { failedSet } from '../support/progress.ts';

const recipes = [
  {
    app: 'nginx',
    replicas: 2,
    file: '/etc/nginx/nginx.conf',
    edit: (text) => text.replace('hello', 'welcome'),
    spoil: (text) => text.replace('listen 8080', 'lisen 8080'),
    served: { path: '/', text: 'welcome' },
    cause: 'verify.newWorkers: nginx has started no new workers',
  },
  {
    app: 'prometheus',
    replicas: 1,
    file: '/etc/prometheus/prometheus.yml',
    edit: (text) => text.replace('30s', '45s'),
    spoil: (text) => text.replace('scrape_configs', 'scrape_confgis'),
    served: { path: '/api/v1/status/config', text: 'scrape_interval: 45s' },
    cause: 'postHook.httpGet[0] (POST /-/reload on port 9090): HTTP status 500',
  },
];

describe.concurrent('the example', () => {
  test.for(recipes)(
    'for $app verifies a good change, and a broken one fails and leaves the last good files',
    async ({ app, replicas, file, edit, spoil, served, cause }, { ns }) => {
      await ns.kubectl(['label', 'namespace', ns.name, 'pod-security.kubernetes.io/enforce=restricted']);
      const manifests = await example(app);
      await ns.applyAll(manifests);
      await ns.readySet(app, replicas);

      await ns.applyAll(edit(manifests));
      const good = await ns.readySet(app, replicas);
      expect(good.status.verifiedReplicas).toBe(replicas);
      expect(conditionOf(good, 'Ready').message).toContain('(reload verified)');
      const watcher = await ns.watchPods();

      await ns.applyAll(spoil(edit(manifests)));
      const failed = await failedSet(ns, replicas, app);
      expect(failed.status.currentRevision).toBe(good.status.currentRevision);
      expect(conditionOf(failed, 'Stalled')).toMatchObject({
        status: 'True',
        reason: 'TargetFailed',
        message: expect.stringContaining(cause),
      });
      await eventually(async () =>
        expect((await ns.list(resources.events)).filter(({ reason }) => reason === 'TargetFailed')).toMatchObject([
          { type: 'Warning', involvedObject: { kind: 'Pod' }, message: expect.stringContaining(cause) },
        ]),
      );
      expect(watcher.peak((pod) => !isReady(pod))).toBeLessThan(replicas);
      for (const pod of await ns.pods()) {
        expect([await readFile(pod, file)]).toEqual(Object.values(good.spec.data));
        expect(await httpGet(pod, served)).toContain(served.text);
        expect(restartCount(pod, app)).toBe(0);
      }
    },
  );
});
