import { matchesSelector } from '@configmapset/kube';
import { ENV } from '@configmapset/protocol';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Membership } from './membership.ts';
import { SetIndex } from './set-index.ts';

/** What is used of an informer. `put` without an object deletes. */
function cache() {
  const objects = new Map();
  const handlers = [];
  return {
    get: (namespace, name) => objects.get(`${namespace}/${name}`),
    list: (namespace) => [...objects.values()].filter(({ metadata }) => metadata.namespace === namespace),
    onChange: (handler) => handlers.push(handler),
    put({ namespace, name }, after) {
      const before = this.get(namespace, name);
      if (after) objects.set(`${namespace}/${name}`, after);
      else objects.delete(`${namespace}/${name}`);
      if (before || after) for (const handler of handlers) handler(before, after);
    },
  };
}

const NAMESPACES = ['shop', 'search'];
const setName = fc.constantFrom('a', 'b', 'c');
const [key, value] = [fc.constantFrom('app', 'tier'), fc.constantFrom('x', 'y')];
const labels = fc.dictionary(key, value);
const expression = fc.record({ key, operator: fc.constantFrom('In', 'NotIn'), values: fc.tuple(value) });
const selector = fc.record({ matchLabels: labels, matchExpressions: fc.array(expression, { maxLength: 1 }) });
const change = (kind, name, state) =>
  fc.record({ kind: fc.constant(kind), namespace: fc.constantFrom(...NAMESPACES), name, state: fc.option(state) });
const changes = fc.array(
  fc.oneof(
    change('sets', setName, selector),
    change('pods', fc.constantFrom('p', 'q'), fc.record({ labels, injected: fc.option(setName) })),
  ),
  { size: 'medium' },
);

/** A selector and an injection are fixed for the life of an object, so each is part of its UID. */
function objectOf({ kind, namespace, name, state }) {
  if (kind === 'sets') return { metadata: { namespace, name, uid: JSON.stringify(state) }, spec: { selector: state } };
  const env = [
    { name: ENV.set, value: state.injected },
    { name: ENV.mode, value: 'job' },
  ];
  return {
    metadata: { namespace, name, uid: `${state.injected}`, labels: state.labels },
    spec: { containers: [], initContainers: state.injected ? [{ name: 'agent', env }] : undefined },
  };
}

const selects = (set, pod) => matchesSelector(set.spec.selector, pod.metadata.labels);
const has = (set, pod) => pod && (selects(set, pod) || pod.metadata.uid === set.metadata.name);
const namesOf = (objects) => objects.map(({ metadata }) => metadata.name).sort();

test('after any changes, the indexes say what trying every set on every pod would', async () => {
  await fc.assert(
    fc.property(changes, (history) => {
      const caches = { sets: cache(), pods: cache() };
      const index = new SetIndex(caches.sets);
      const membership = new Membership(caches, index, { value: Buffer.alloc(32) });
      const changed = [];
      membership.onChange((set) => changed.push(set.split('/')[1]));

      for (const step of history) {
        const { kind, namespace, name, state } = step;
        const before = caches.pods.get(namespace, name);
        caches[kind].put(step, state ? objectOf(step) : undefined);
        const [sets, pods] = [caches.sets.list(namespace), caches.pods.list(namespace)];
        const concerned = sets.filter((set) => has(set, before) || has(set, caches.pods.get(namespace, name)));

        expect(new Set(changed.splice(0))).toEqual(new Set(namesOf(concerned)));
        for (const set of sets) {
          const found = membership.podsOf(set).map(({ object }) => object);
          expect(new Set(found)).toEqual(new Set(pods.filter((pod) => has(set, pod))));
        }
        for (const pod of pods) {
          const found = index.selecting(namespace, pod.metadata.labels).map(({ metadata }) => metadata.name);
          expect(found).toEqual(namesOf(sets.filter((set) => selects(set, pod))));
        }
      }
    }),
    { seed: 1, numRuns: 100 },
  );
});
