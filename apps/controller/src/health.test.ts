import { Registry } from '@prometheus-io/client';
import { expect, test } from 'vitest';
import { Health } from './health.ts';

test('a stuck watch fails both probes and shows in the metrics, until it is heard from', async () => {
  const registry = new Registry();
  const health = new Health(registry);
  const pods = { hasSynced: true, silenceMs: 120_000, size: 3 };
  health.watch('pods', pods);

  expect(health.livenessFailures()).toEqual(['the watch on pods has been silent for 120 s']);
  expect(health.readinessFailures()).toEqual(health.livenessFailures());
  expect(await registry.metrics()).toContain('configmapset_watch_silence_seconds{cache="pods"} 120');
  pods.silenceMs = 30_000;
  expect(health.readinessFailures()).toEqual([]);
});

test('a replica that is still filling its caches is unready, and is not restarted for it', () => {
  const health = new Health(new Registry());
  const pods = { hasSynced: false, silenceMs: 600_000, size: 0 };
  health.watch('pods', pods);
  health.require('the caches are not filled yet', () => pods.hasSynced);

  expect(health.readinessFailures()).toEqual(['the caches are not filled yet']);
  expect(health.livenessFailures()).toEqual([]);
});
