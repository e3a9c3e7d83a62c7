import { ABORT_ANNOTATION, RETRY_ANNOTATION } from '@configmapset/api';
import { Random } from '@configmapset/core/random';
import { describe, expect, test } from 'vitest';
import { behaviourOf, loseNode } from '../adoption/app.ts';
import { AdoptedWorld } from '../adoption/world.ts';

const SHAPES = {
  'a Deployment of 1': { kind: 'Deployment', replicas: 1 },
  'a Deployment of 8': { kind: 'Deployment', replicas: 8, rolling: { maxSurge: 2, maxUnavailable: 2 } },
  'a Deployment of 2 that gives up one': {
    kind: 'Deployment',
    replicas: 2,
    rolling: { maxSurge: 1, maxUnavailable: 1 },
  },
  'a Deployment that recreates': { kind: 'Deployment', replicas: 3, rolling: 'Recreate' },
  'a StatefulSet of 1': { kind: 'StatefulSet', replicas: 1 },
  'a StatefulSet of 4': { kind: 'StatefulSet', replicas: 4 },
  'a StatefulSet with no rollingUpdate': { kind: 'StatefulSet', replicas: 3, keepsOldOrdinals: true },
  'a DaemonSet of 5': { kind: 'DaemonSet', replicas: 5 },
};
const all = (world, runs) => Array(world.workload.shape.replicas).fill(runs);
const startedOn = (world, word) => [...world.started].filter(({ runs }) => runs.includes(word));
const annotate = (world, annotations) => Object.assign((world.set.metadata.annotations ??= {}), annotations);
const settled = (shape, strategy) => new AdoptedWorld(shape, strategy).settle();

describe.each(Object.entries(SHAPES))('%s', (_name, shape) => {
  const { kind, replicas, rolling } = shape;
  const fewest = rolling === 'Recreate' ? 0 : kind === 'Deployment' ? Math.max(1, replicas - 3) : replicas - 1;

  test.each([false, true])('takes a good edit in one rollout, and then rests (checksum: %s)', (checksum) => {
    const world = settled(shape).upgrade({ conf: 'f2', checksum }).run(200);
    expect(world.serving).toEqual(all(world, 'i1 f2 s1'));
    expect([world.workload.templates.size, startedOn(world, 'f2').length]).toEqual([2, replicas]);
    expect(world.verdict).toMatch(/^Complete/);
    expect(world.settle().run(1000).writes).toBe(0);
  });

  test.each(['crash', 'late', 'hang'].flatMap((conf) => [false, true].map((checksum) => ({ conf, checksum }))))(
    'lets $conf reach one pod, and takes the correction (checksum: $checksum)',
    (edit) => {
      const world = settled(shape).upgrade(edit).run(400);
      expect(world.set.status.rollingState).toBe('rolloutFailed');
      expect(startedOn(world, edit.conf)).toHaveLength(1);
      expect(world.fewestReady).toBeGreaterThanOrEqual(fewest);
      // A Deployment that its user has rolled stays stalled, so that their tool sees it.
      const isStalled = edit.checksum && kind === 'Deployment' && rolling !== 'Recreate';
      expect(world.verdict.includes('stays stalled')).toBe(isStalled);
      expect(world.serving).toEqual(isStalled ? world.serving.map(() => 'i1 f1 s1') : all(world, 'i1 f1 s1'));

      expect(world.upgrade({ ...edit, conf: 'f2' }).run(300).serving).toEqual(all(world, 'i1 f2 s1'));
    },
  );

  test('releases an image with its config, and an undo takes both back until a retry', () => {
    const world = settled(shape).upgrade({ image: 'strict', conf: 'strict' }).run(200);
    expect(world.serving).toEqual(all(world, 'strict strict s1'));
    world.workload.undo();
    expect(world.run(200).serving).toEqual(all(world, 'i1 f1 s1'));
    expect(world.verdict).toMatch(/^Undone/);
    expect([...world.started].filter(({ runs }) => behaviourOf(runs) !== 'good')).toEqual([]);
    annotate(world, { [RETRY_ANNOTATION]: '1' });
    expect(world.run(200).verdict).toMatch(/^ContainerRestarted/);
  });

  test.each([3, 60])('joins an image that comes %i s after the config that needs it', (seconds) => {
    const world = settled(shape).upgrade({ conf: 'strict' }).run(seconds).upgrade({ image: 'strict' }).run(300);
    expect(world.serving).toEqual(all(world, 'strict strict s1'));
  });

  test('joins a config that comes just after the image that needs it', () => {
    const world = settled(shape).upgrade({ image: 'strict' }).run(3).upgrade({ conf: 'strict' }).run(300);
    expect(world.serving).toEqual(all(world, 'strict strict s1'));
  });

  test('is mended by an edit when all its pods are down', () => {
    const world = settled(shape);
    for (const pod of world.workload.pods) pod.runs = 'crash';
    expect(world.run(60).serving).toEqual([]);
    expect(world.upgrade({ conf: 'f2' }).run(400).serving).toEqual(all(world, 'i1 f2 s1'));
  });

  test.each([0, 8, 100])('gets a Secret that is renewed %i s into a bad edit, unless they came as one', (seconds) => {
    const world = settled(shape).upgrade({ conf: 'hang' }).run(seconds).upgrade({ token: 's2' }).run(500);
    expect(world.serving).toEqual(all(world, seconds === 0 ? 'i1 f1 s1' : 'i1 f1 s2'));
    expect(world.set.status.laggingSecrets).toEqual(seconds === 0 ? ['token'] : undefined);
    expect(world.verdict).toMatch(/^ProgressDeadlineExceeded/);
  });

  test('scales with no replica, and has the pods that met a bad config replaced afterwards', () => {
    const world = settled(shape).upgrade({ conf: 'crash' }).settle();
    world.outage = 'NoReplica';
    world.workload.shape.replicas += 2;
    expect(startedOn(world.run(30), 'crash').length).toBeGreaterThan(0);
    world.outage = undefined;
    expect(world.run(200).serving).toEqual(all(world, 'i1 f1 s1'));
  });
});

const shape = SHAPES['a Deployment of 1'];

test('correcting the Secret of a failed release tries all of it again', () => {
  const world = settled(shape).upgrade({ image: 'strict', conf: 'strict', token: 'crash', checksum: true }).run(100);
  expect(world.serving).toEqual(['i1 f1 s1']);
  expect(world.upgrade({ token: 's2', checksum: true }).run(100).serving).toEqual(['strict strict s2']);
});

test('a pin holds config back and lets a Secret through, and takes back only the Secret that came with the config', () => {
  const world = settled(shape);
  const first = world.set.status.currentRevision;
  world.upgrade({ token: 's2' }).settle().upgrade({ conf: 'f2', token: 's3' }).settle();
  world.set.spec.targetRevisionName = first;
  expect(world.run(100).serving).toEqual(['i1 f1 s2']);
  expect(world.upgrade({ conf: 'f3' }).run(100).upgrade({ token: 's4' }).run(100).serving).toEqual(['i1 f1 s4']);
  delete world.set.spec.targetRevisionName;
  expect(world.run(100).serving).toEqual(['i1 f3 s4']);
});

test('a sole pod that has bypassed admission is replaced without a gap', () => {
  const world = settled(shape);
  world.outage = 'NoReplica';
  world.workload.remove(world.workload.pods[0]);
  world.settle().outage = undefined;
  expect(world.run(1).set.status.conditions).toContainEqual(expect.objectContaining({ reason: 'PodsOnOriginals' }));
  expect(world.run(60).set.status.conditions).toContainEqual(expect.objectContaining({ reason: 'AllAdopted' }));
  expect(world.fewestReady).toBe(1);
});

test('a pod that has bypassed admission stays until the webhook answers, and is then replaced at once', () => {
  const world = settled(SHAPES['a StatefulSet of 4']);
  world.outage = 'NoWebhook';
  world.workload.remove(world.workload.pods[0]);
  expect(world.run(100).started.size).toBe(4);
  expect(world.verdict).toContain('has yet to reach the webhook');
  world.outage = undefined;
  expect(world.run(60).verdict).toMatch(/^Complete/);
});

test('a pod that has bypassed admission in a release gets no second canary beside the first', () => {
  const world = settled(
    { kind: 'Deployment', replicas: 2, rolling: { maxSurge: 2, maxUnavailable: 0 } },
    { canarySoakSeconds: 60 },
  );
  world.upgrade({ conf: 'f2' }).run(15).outage = 'NoWebhook';
  world.workload.remove(world.workload.pods.find(({ runs }) => !runs));
  world.run(10).outage = undefined;
  world.run(30);
  // The canary, and the pod on the originals.
  expect(startedOn(world, 'f2')).toHaveLength(2);
  expect(world.run(300).set.status.conditions).toContainEqual(expect.objectContaining({ reason: 'AllAdopted' }));
  expect(world.verdict).toMatch(/^Complete/);
});

describe('a pod whose replacement bypasses admission too', () => {
  function bypass(world, times) {
    world.bypasses = times;
    world.workload.remove(world.workload.pods.at(-1));
    return world;
  }

  test('is soon replaced again, and holds no edit up', () => {
    const world = bypass(settled(SHAPES['a StatefulSet of 4']), 2).run(10).upgrade({ conf: 'f2' }).run(120);
    expect(world.verdict).toMatch(/^Complete/);
    expect(world.set.status.workloads[0].repeats).toBeUndefined();
  });

  test('is replaced ever less often, and the set says why', () => {
    const world = bypass(settled(SHAPES['a StatefulSet of 4']), 1000).run(3600);
    expect(1000 - world.bypasses).toBeLessThanOrEqual(12);
    expect(world.verdict).toContain('came back without the right revision');
  });
});

test('a pod that cannot start for want of a copy is replaced', () => {
  const world = settled(SHAPES['a DaemonSet of 5'], { paused: true }).upgrade({ conf: 'f2' }).run(10);
  world.lost.add(world.set.status.currentRevision);
  world.outage = 'NoLeader';
  world.workload.remove(world.workload.pods[0]);
  expect(world.run(10).serving).toHaveLength(4);
  world.outage = undefined;
  expect(world.run(60).serving).toHaveLength(5);
});

test('a crash that outlasts the soak is taken back by the bake', () => {
  const world = settled(SHAPES['a StatefulSet of 4']).upgrade({ conf: 'f2' }).run(100);
  expect(world.verdict).toMatch(/^Complete/);
  for (const pod of world.workload.pods) Object.assign(pod, { runs: 'late', startedAt: world.now });
  // In slices, so that the clock does not jump over the second exit.
  for (let slice = 0; slice < 6; slice++) world.run(5);
  expect(world.run(200).serving).toEqual(all(world, 'i1 f1 s1'));
});

test('a pause keeps a Rollout from beginning, and an abort takes one back', () => {
  const world = settled(shape, { paused: true, canarySoakSeconds: 600 }).upgrade({ conf: 'f2' }).run(100);
  expect([world.verdict.split(':')[0], world.workload.templates.size]).toEqual(['Paused', 1]);
  world.set.spec.updateStrategy.paused = false;
  expect(startedOn(world.run(30), 'f2')).toHaveLength(1);
  annotate(world, { [ABORT_ANNOTATION]: world.set.status.updateRevision });
  expect(world.run(30).workload.pods.map(({ runs }) => runs)).toEqual(['i1 f1 s1']);
  expect(world.fewestReady).toBe(1);
});

test('the window of 5 s counts from the edit, which is planned on a second later', () => {
  const world = settled(shape).upgrade({ conf: 'f2' });
  expect([world.run(4).workload.templates.size, world.run(1).workload.templates.size]).toEqual([1, 2]);
});

test('releaseWindowSeconds: 0 keeps a template and a revision apart', () => {
  const world = settled(shape, { releaseWindowSeconds: 0 }).upgrade({ conf: 'f2', checksum: true }).run(100);
  expect([world.serving, world.workload.templates.size]).toEqual([['i1 f2 s1'], 3]);
});

test('after any history, a good release reaches every pod, and then nothing is written', { timeout: 300_000 }, () => {
  for (let seed = 1; seed <= 80; seed++) {
    const random = new Random(seed);
    const world = settled(random.pick(Object.values(SHAPES)));
    const { workload } = world;
    const checksum = random.chance(0.5);
    const value = (step) => `${random.pick(['good', 'good', 'crash', 'late', 'hang'])}-${step}`;
    const actions = [
      (step) => world.upgrade({ conf: value(step), checksum }),
      (step) => world.upgrade({ token: value(step) }),
      (step) => world.upgrade({ image: `i${step}`, conf: value(step), checksum }),
      (step) => world.upgrade({ image: `i${step}` }),
      (step) => annotate(world, { [RETRY_ANNOTATION]: String(step) }),
      () => annotate(world, { [ABORT_ANNOTATION]: world.set.status.updateRevision }),
      () => workload.undo(),
      () => workload.remove(random.pick([...workload.pods, undefined])),
      () => void (world.outage = random.pick(['NoLeader', 'NoReplica'])),
    ];
    for (let step = 2; step < 10; step++) {
      random.pick(actions)(step);
      world.run(random.pick([0, 1, 4, 12, 40, 150]));
      if (random.chance(0.5)) world.outage = undefined;
    }
    world.outage = undefined;
    world.upgrade({ image: 'last', conf: 'last', token: 'last', checksum }).run(1500);
    expect({ seed, serving: world.serving, verdict: world.verdict.split(':')[0] }).toEqual({
      seed,
      serving: all(world, 'last last last'),
      verdict: 'Complete',
    });
    expect({ seed, writes: world.settle().run(5).writes }).toEqual({ seed, writes: 0 });
  }
});

describe('a node that is lost in a rollout', () => {
  /** The node goes with the newest pod on the update, once that many have started. */
  function loseOne(shape, started, checksum = false, noticedAfterMs = 1000) {
    const world = settled(shape).upgrade({ conf: 'f2', checksum });
    for (let second = 0; second < 100 && startedOn(world, 'f2').length < started; second++) world.run(1);
    loseNode(startedOn(world, 'f2').at(-1), world.now);
    world.nodeLostAt = world.now + noticedAfterMs;
    return world.run(200);
  }

  test.each([
    ['the canary', 1, false],
    ["the canary of a user's release", 1, true],
    ['a later pod', 2, false],
  ])('does not hold a Deployment up by taking %s', (_, started, checksum) => {
    const world = loseOne({ kind: 'Deployment', replicas: 3 }, started, checksum);
    expect(world.serving).toEqual(all(world, 'i1 f2 s1'));
    expect(world.verdict).toMatch(/^Complete/);
  });

  test('keeps a pod that was put there afterwards, since its replacement would be too', () => {
    const world = loseOne({ kind: 'Deployment', replicas: 3 }, 1, false, -60_000);
    expect(world.workload.pods.filter(({ isLost }) => isLost)).toHaveLength(1);
  });

  test.each(['StatefulSet', 'DaemonSet'])('is named where a %s waits for it', (kind) => {
    expect(loseOne({ kind, replicas: 3 }, 2).verdict).toMatch(/may wait for the lost node lost$/);
  });
});
