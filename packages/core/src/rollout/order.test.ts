import { expect, test } from 'vitest';
import { inOrder } from './order.ts';

const scene = {
  now: 100,
  current: { id: 'current' },
  history: ['current', 'older', 'newer', 'update'],
  strategy: { minReadySeconds: 0 },
  node: () => ({ status: { conditions: [{ type: 'Ready', status: 'True' }] } }),
};
const member = (name, revision, fields = {}) => ({
  name,
  uid: name,
  createdAt: 10,
  pod: { spec: { nodeName: 'node' } },
  target: { revision },
  confirmed: { at: 0 },
  ready: true,
  ...fields,
});

test('pods on their way go first, then those that are down, then by the age of their revision, then their own', () => {
  const expected = [
    member('evicting', 'current', { move: { step: 'Evicting' } }),
    member('draining', 'current', { move: { step: 'Draining' } }),
    member('down', 'current', { ready: false }),
    member('unscheduled', 'current', { ready: false, pod: {} }),
    member('on a pruned revision', 'pruned'),
    member('on an older revision', 'older'),
    member('on a newer revision', 'newer'),
    member('old', 'current', { createdAt: 1 }),
    member('a', 'current'),
    member('b', 'current'),
  ];

  expect(inOrder(expected.toReversed(), new Map(), scene)).toEqual(expected);
});
