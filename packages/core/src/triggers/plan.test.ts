import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_SETTLE_MS, QUIET_MS } from './memory.ts';
import { RECORD_ANNOTATION } from './names.ts';
import { Simulation } from './testing/simulation.ts';

const AUTO = { 'trigger.k8s.io/auto': 'enabled' };
const NAMED = 'trigger.k8s.io/triggering-configMaps';
const [A, B, S] = ['ConfigMap/a', 'ConfigMap/b', 'Secret/s'];
const spec = {
  containers: [{ env: [{ valueFrom: { configMapKeyRef: { name: 'a', key: 'k' } } }] }],
  volumes: [{ configMap: { name: 'b', optional: true } }, { secret: { secretName: 's' } }],
};
const running = (annotations = AUTO) =>
  new Simulation(annotations, spec).put(A, { k: '0' }).put(S, { k: 'AAAA' }).wait().start().wait();
const lastMessage = ({ notes }) => notes.at(-1)?.message;
const removeRecord = ({ metadata }) => delete metadata.annotations[RECORD_ANNOTATION];

test('each real change makes exactly one rollout, whatever else happens around it', async () => {
  const noises = {
    none: () => {},
    leader: (web) => web.start(),
    unusedKey: (web, value) => web.put(A, { k: value, other: 'x' }),
    annotatedSource: (web, value) => web.put(A, { k: value }, { note: 'x' }),
    annotatedWorkload: (web) => web.edit(({ metadata }) => (metadata.annotations.note = metadata.resourceVersion)),
    recreated: (web, value) => web.put(A).wait(20_000).put(A, { k: value }),
    newKey: (web) => Object.assign(web, { key: Buffer.concat([web.key, Buffer.of(1)]) }).start(),
  };
  const round = fc.record({
    value: fc.constantFrom('0', '1', '2'),
    upgrade: fc.constantFrom('never', 'before', 'after'),
    down: fc.boolean(),
    noise: fc.constantFrom(...Object.keys(noises)),
  });
  await fc.assert(
    fc.property(fc.array(round, { maxLength: 8 }), (rounds) => {
      const web = running();
      let inPods = '0';
      let expected = 0;
      for (const { value, upgrade, down, noise } of rounds) {
        if (down) web.stop();
        if (upgrade === 'before') web.upgrade().wait(1000);
        web.put(A, { k: value }).wait(1000);
        if (upgrade === 'after') web.upgrade();
        if (down) web.wait().start();
        noises[noise](web, value);
        if (value !== inPods && upgrade !== 'after') expected++;
        inPods = value;
        expect(web.wait().restarts).toBe(expected);
      }
    }),
    { seed: 7, numRuns: 150 },
  );
});

test('changes that land together make one rollout, whose Event names them all', () => {
  const web = running().put(A, { k: '1' }).wait(4000).put(B, {}).wait(4000).put(S, { k: 'BBBB' });
  expect(web.wait(QUIET_MS - 1).restarts).toBe(0);
  expect(web.wait().restarts).toBe(1);
  expect(lastMessage(web)).toBe('Restarting because ConfigMap a changed, ConfigMap b appeared, Secret s changed.');
  expect(lastMessage(web.put(B).wait())).toBe('Restarting because ConfigMap b was deleted.');
});

test('a change that is undone at once restarts nothing, and one that keeps changing is not put off for ever', () => {
  const web = running().put(A, { k: '1' }).wait(1000).put(A, { k: '0' }).wait();
  expect(web.restarts).toBe(0);
  for (let ms = 0; ms < MAX_SETTLE_MS; ms += 1000) web.put(A, { k: `at ${ms}` }).wait(1000);
  expect(web.restarts).toBe(1);
});

test('a missing required source or key holds every restart back, and a repair in two steps makes one', () => {
  const web = running().put(S).put(A, { other: '1' }).put(B, {}).wait();
  expect(web.restarts).toBe(0);
  expect(lastMessage(web)).toContain('ConfigMap a has no key k; Secret s does not exist');
  web.put(S, { k: 'BBBB' }).wait(1000).put(A, { k: '1' }).wait(1000).put(B, { k: '1' });
  expect(web.wait().restarts).toBe(1);
});

test('a required source that is no trigger holds a restart back too', () => {
  const web = running({ [NAMED]: 'a' });
  expect(web.put(S).put(A, { k: '1' }).wait().restarts).toBe(0);
  expect(web.put(S, {}).wait().restarts).toBe(1);
});

test('pods that were waiting for a source are not restarted when it comes', () => {
  expect(new Simulation(AUTO, spec).start().wait().put(A, { k: '1' }).put(S, {}).wait().restarts).toBe(0);
  expect(running().put(A).wait().upgrade().wait().put(A, { k: '1' }).wait().restarts).toBe(0);
});

test.each([
  ['restarts when it is resumed', (web) => web, 1],
  ['needs no restart when resuming rolls it anyway', (web) => web.upgrade(), 0],
])('a paused Deployment %s', (_name, whilePaused, restarts) => {
  const web = whilePaused(running().edit(({ spec }) => (spec.paused = true)));
  expect(web.wait().put(A, { k: '1' }).wait().restarts).toBe(0);
  expect(web.notes.at(-1).reason).toBe('TriggerPaused');
  expect(web.edit(({ spec }) => (spec.paused = false)).wait().restarts).toBe(restarts);
});

test('a rollout that nobody saw does not excuse a source that lost a key, since that write has no date', () => {
  const web = running({ [NAMED]: 'a' })
    .put(A, { k: '0', other: '1' })
    .wait();
  expect(web.stop().put(A, { k: '0' }).wait().upgrade().start().wait().restarts).toBe(2);
});

test('changing which sources and keys count restarts nothing, and loses no change that is under way', () => {
  const web = running().put(A, { k: '0', other: '1' });
  const name = ({ metadata }) => (metadata.annotations[NAMED] = 'a');
  expect(web.edit(name).wait().restarts).toBe(0);
  web.put(A, { k: '0', other: '2' }).edit(({ metadata }) => delete metadata.annotations[NAMED]);
  expect(web.wait().restarts).toBe(1);
});

test('opting out removes the record, so that opting in again is first sight', () => {
  const web = running().edit(({ metadata }) => (metadata.annotations['trigger.k8s.io/auto'] = 'disabled'));
  expect(web.object.metadata.annotations).not.toHaveProperty([RECORD_ANNOTATION]);
  web.put(A, { k: '1' }).edit(({ metadata }) => Object.assign(metadata.annotations, AUTO));
  expect(web.wait().restarts).toBe(0);
});

test('a tool that keeps removing the record causes few writes and no restart, and hides no change', () => {
  const web = running();
  for (let second = 0; second < 600; second++) web.edit(removeRecord).wait(1000);
  expect(web.writes).toBeLessThan(10);
  expect(web.restarts).toBe(0);
  expect(web.put(A, { k: '1' }).edit(removeRecord).wait(QUIET_MS).restarts).toBe(1);
  web.edit(removeRecord).edit(({ spec }) => delete spec.template.metadata);
  expect(web.wait(3_600_000).restarts).toBe(1);
  expect(web.object.metadata.annotations).toHaveProperty([RECORD_ANNOTATION]);
});

test('an old record that a rollback brings back restarts nothing', () => {
  const web = running();
  const old = structuredClone(web.object);
  web.put(A, { k: '1' }).wait();
  web.edit((object) =>
    Object.assign(
      object,
      { spec: old.spec },
      { metadata: { ...object.metadata, annotations: old.metadata.annotations } },
    ),
  );
  expect(web.wait().restarts).toBe(1);
});

test('a new key restarts nothing, and Secrets are followed again under it', () => {
  const web = Object.assign(running(), { key: Buffer.from('another') });
  expect(web.start().wait().restarts).toBe(0);
  expect(web.put(S, { k: 'BBBB' }).wait().restarts).toBe(1);
});

test('without the right to read Secrets, an Event says so and ConfigMaps still trigger', () => {
  const web = Object.assign(running(), { secrets: false }).start();
  expect(lastMessage(web)).toContain('triggers.secrets to true to follow Secret s');
  expect(web.put(S, { k: 'BBBB' }).wait().restarts).toBe(0);
  expect(web.put(A, { k: '1' }).wait().restarts).toBe(1);
});

test("a pattern's match counts when it changes or is made again, and not when it comes or goes", () => {
  const web = running({ 'configmap.reloader.stakater.com/reload': 'app-.*' });
  expect(web.put('ConfigMap/app-1', { k: '1' }).wait().restarts).toBe(0);
  expect(web.put('ConfigMap/app-1').wait(1000).put('ConfigMap/app-1', { k: '2' }).wait().restarts).toBe(1);
  expect(web.put('ConfigMap/app-1').wait().restarts).toBe(1);
  expect(web.object.metadata.annotations[RECORD_ANNOTATION]).not.toContain('app-1');
});

test('marking a source with match or ignore restarts nothing, and decides whether its next change does', () => {
  const web = running({ 'reloader.stakater.com/search': 'true' });
  const match = { 'reloader.stakater.com/match': 'true' };
  expect(web.put(A, { k: '1' }).wait().put(A, { k: '1' }, match).wait().restarts).toBe(0);
  expect(web.put(A, { k: '2' }, match).wait().restarts).toBe(1);
  expect(web.put(A, { k: '3' }, { ...match, 'reloader.stakater.com/ignore': 'true' }).wait().restarts).toBe(1);
});

test('a name that nothing has, and more sources than the record can hold, each get an Event', () => {
  expect(lastMessage(running({ [NAMED]: 'a, tpyo' }))).toContain('not in this namespace: ConfigMap tpyo');
  const web = running({ [NAMED]: Array.from({ length: 257 }, (_, index) => `c${index}`).join() });
  expect(lastMessage(web)).toContain('select 257 sources, and the limit is 256');
  expect(web.writes).toBe(0);
});
