import { INCOMPLETE_ANNOTATION } from '@configmapset/api';
import { expect, test } from 'vitest';
import { admit, podOf, setOf } from './fixtures.ts';

const fromLabel = (key, mountPath) => ({
  nameFrom: { fieldRef: { fieldPath: `metadata.labels['${key}']` } },
  mountPath,
});
const source = { configMap: { name: 'config' } };
const takeOver = (mount, volume = source) =>
  admit(
    podOf({
      containers: [{ name: 'main', volumeMounts: [{ name: 'own', mountPath: '/conf', ...mount }] }],
      volumes: [{ name: 'own', ...volume }],
    }),
    [setOf({ dataFrom: [{ configMapRef: { name: 'config' } }] })],
  );

test('a pod may lack some of the labels that name containers, but not all', () => {
  const set = setOf({ containers: [fromLabel('first', '/a'), fromLabel('second', '/b')] });

  const some = admit(podOf({}, { labels: { first: 'main' } }), [set]);
  expect(some.pod.spec.containers[0].volumeMounts).toMatchObject([{ mountPath: '/a' }]);
  expect(some.warnings).toEqual([expect.stringContaining("the pod has no metadata.labels['second']")]);
  expect(some.pod.metadata.annotations[INCOMPLETE_ANNOTATION]).toBeUndefined();
  expect(admit(podOf(), [set]).pod.metadata.annotations[INCOMPLETE_ANNOTATION]).toContain("metadata.labels['first']");
});

test('a named container that another injector adds later gets its mount then', () => {
  const { pod } = admit(podOf({ containers: [{ name: 'other' }] }));
  expect(pod.metadata.annotations[INCOMPLETE_ANNOTATION]).toContain('names the container main');
  pod.spec.containers.push({ name: 'main' });

  const { metadata, spec } = admit(pod).pod;
  expect(metadata.annotations[INCOMPLETE_ANNOTATION]).toBeUndefined();
  expect(spec.containers[1].volumeMounts).toMatchObject([{ mountPath: '/conf' }]);
});

test.for([
  ['/conf', '/conf/inner'],
  ['/conf/inner', '/conf'],
])('mounts at %s and %s that meet only in the pod are refused, of one set or of two', ([one, other]) => {
  const mounts = [{ name: 'main', mountPath: one }, fromLabel('reader', other)];
  const pod = podOf({}, { labels: { reader: 'main' } });
  const apart = mounts.map((mount, index) => setOf({ containers: [mount] }, `set${index}`));
  for (const sets of [[setOf({ containers: mounts })], apart])
    expect(admit(pod, sets).refusals).toEqual([expect.stringContaining('/conf/inner')]);
});

test.for([source, { projected: { sources: [source] } }])('a mount of a dataFrom source is taken over: %j', (volume) => {
  const { pod, refusals } = takeOver({ mountPath: '/conf/' }, volume);
  expect(refusals).toEqual([]);
  expect(pod.spec.containers[0].volumeMounts).toEqual([{ name: 'cms-web-files', mountPath: '/conf/', readOnly: true }]);
});

test.for([
  ['with subPath', { mountPath: '/conf/a', subPath: 'a' }, source],
  ['items that rename keys', {}, { configMap: { name: 'config', items: [{ key: 'a', path: 'b' }] } }],
  ['clashes', {}, { configMap: { name: 'another' } }],
  ['clashes', {}, { projected: { sources: [source, { secret: { name: 'tls' } }] } }],
  ['clashes', { mountPath: '/conf/inner' }, source],
])('a mount that cannot be taken over is refused: %s', ([why, mount, volume]) => {
  expect(takeOver(mount, volume).refusals).toEqual([expect.stringContaining(why)]);
});

test('a mount above or beside the path stays, and executable files get a warning', () => {
  for (const mountPath of ['/', '/config']) {
    const { pod, refusals } = takeOver({ mountPath }, { emptyDir: {} });
    expect([refusals, pod.spec.containers[0].volumeMounts.length]).toEqual([[], 2]);
  }
  expect(takeOver({}, { configMap: { name: 'config', defaultMode: 0o755 } }).warnings).toEqual([
    expect.stringContaining('not executable'),
  ]);
});
