import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { RECORD_ANNOTATION } from './names.ts';
import { decodeRecord, makeEntry } from './record.ts';
import { digestSource } from './source.ts';
import { Simulation } from './testing/simulation.ts';

const owner = { uid: 'uid-1', key: Buffer.from('key') };
const hashOf = (kind, content, by = owner) =>
  makeEntry(by, `${kind}/a`, digestSource(kind, { metadata: {}, ...content }), undefined).hash;

test('the record and the stamp are written as the golden file has them', async () => {
  const web = new Simulation(
    { 'trigger.k8s.io/auto': 'enabled', 'trigger.k8s.io/triggering-configMaps': 'whole, absent' },
    {
      containers: [{ name: 'main', env: [{ name: 'K', valueFrom: { configMapKeyRef: { name: 'part', key: 'k' } } }] }],
      volumes: [{ name: 'tls', secret: { secretName: 'tls' } }],
    },
  );
  web.put('ConfigMap/whole', { b: 'é\n', a: '', 10: 'x', 9: 'y' }).put('ConfigMap/part', { k: '1', other: '2' });
  web.put('Secret/tls', { 'tls.key': 'AAAA' }).start().put('Secret/tls', { 'tls.key': '/wD+' }).wait();
  const { metadata, spec } = web.object;
  const written = Object.entries({ ...metadata.annotations, ...spec.template.metadata.annotations })
    .filter(([key]) => key.startsWith('configmapset.'))
    .map(([key, value]) => `${key}: ${value}\n`);
  await expect(written.join('')).toMatchFileSnapshot('golden/record-v1.txt');
  expect(decodeRecord(metadata.annotations[RECORD_ANNOTATION], 'uid-1').sources).toHaveProperty(['Secret/tls']);
});

test('two sources have one hash exactly when they have the same keys and bytes', async () => {
  const text = fc.string({ unit: fc.constantFrom('a', '"', ',', '\0'), maxLength: 2 });
  const data = fc.dictionary(fc.constantFrom('a', 'aa', 'b', '__proto__'), text, { maxKeys: 2 });
  const canonical = (values) => JSON.stringify(Object.entries(values).sort(([x], [y]) => x.localeCompare(y)));
  await fc.assert(
    fc.property(data, data, (one, other) => {
      const same = hashOf('ConfigMap', { data: one }) === hashOf('ConfigMap', { data: other });
      expect(same).toBe(canonical(one) === canonical(other));
    }),
    { seed: 7, numRuns: 500 },
  );
});

test('binaryData counts by its bytes', () => {
  expect(hashOf('ConfigMap', { binaryData: { k: '/w==' } })).not.toBe(
    hashOf('ConfigMap', { binaryData: { k: '/g==' } }),
  );
  expect(hashOf('ConfigMap', { binaryData: { k: btoa('text') } })).toBe(hashOf('ConfigMap', { data: { k: 'text' } }));
});

test("a Secret's hash depends on the key and on the workload, and a ConfigMap's not on the key", () => {
  const content = { data: { k: 'AAAA' } };
  const rekeyed = { ...owner, key: Buffer.from('another') };
  const owners = [owner, rekeyed, { ...owner, uid: 'uid-2' }];
  expect(new Set(owners.map((each) => hashOf('Secret', content, each))).size).toBe(3);
  expect(hashOf('ConfigMap', content, rekeyed)).toBe(hashOf('ConfigMap', content));
});

test.each([
  ['garbled', () => '{"v":1,'],
  ['of another shape', (text) => JSON.stringify({ ...JSON.parse(text), sources: [7] })],
  ['of another version', (text) => text.replace('"v":1', '"v":2')],
  ['of another workload', (text) => text.replace('uid-1', 'uid-2')],
])('a record that is %s is replaced, and restarts nothing', (_name, spoil) => {
  const web = new Simulation({ 'trigger.k8s.io/triggering-configMaps': 'a' }).put('ConfigMap/a', { k: '0' }).start();
  const { annotations } = web.stop().wait().put('ConfigMap/a', { k: '1' }).object.metadata;
  annotations[RECORD_ANNOTATION] = spoil(annotations[RECORD_ANNOTATION]);
  expect(web.start().wait()).toMatchObject({ restarts: 0, writes: 2 });
});
