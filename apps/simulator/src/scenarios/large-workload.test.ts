import { expect, test } from 'vitest';
import { configOf, HOOK, RESTART, Scenario, V2 } from './scenario.ts';

// The cost grows with the square of the size, and a restart has four times the steps.
test.each([
  { effectPolicy: RESTART, size: 250 },
  { effectPolicy: HOOK, size: 500 },
])(
  'with $effectPolicy.type, a good config reaches $size pods, though 2% flap or crash all along and one more is OOM-killed halfway',
  { timeout: 600_000 },
  async ({ effectPolicy, size }) => {
    const scenario = await Scenario.start({ replicas: { a: size }, effectPolicy });
    const { cluster } = scenario;
    const unwell = scenario.pods.filter((_, index) => index % 50 === 0);
    for (const [index, pod] of unwell.entries()) {
      if (index % 2 === 0) cluster.afflict(pod, 'crashLoop');
      else cluster.afflict(pod, 'flapping', Infinity, { downMs: index * 3000, upMs: 60_000 - index * 4000 });
    }
    await scenario.run(120);
    const isOver = () => scenario.status.rollout.failure || scenario.status.currentRevision === V2;

    scenario.set.apply({ revision: V2 });
    await scenario.until(
      () => isOver() || (scenario.status.updateRevision === V2 && scenario.status.updatedReplicas >= size / 2),
      10_000,
    );
    const healthy = scenario.on(V2).filter((pod) => !unwell.includes(pod) && pod.serves(scenario.now));
    const newest = healthy.reduce((a, b) =>
      configOf(a).agent.status('').publishedAt > configOf(b).agent.status('').publishedAt ? a : b,
    );
    cluster.afflict(newest, 'oomKill');
    await scenario.until(isOver, 10_000);
    await scenario.run(400);

    expect([scenario.status.rollout.failure, scenario.status.currentRevision]).toEqual([undefined, V2]);
    expect(scenario.pods.filter((pod) => configOf(pod).target.revision !== V2)).toEqual([]);
  },
);
