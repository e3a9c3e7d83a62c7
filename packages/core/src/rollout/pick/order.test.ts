import { expect, test } from 'vitest';
import { inUpdateOrder } from './order.ts';

const context = { current: { id: 'current' }, history: ['current', 'older', 'newer', 'update'] };
const pod = (name, revision, fields = {}) => ({
  name,
  uid: name,
  createdAt: 10,
  target: { revision },
  state: { kind: 'Confirmed' },
  health: 'ready',
  availability: 'available',
  ...fields,
});
const preparing = (step) => ({ update: { step }, state: { kind: 'Preparing' }, availability: 'down' });

test('pods on their way go first, then those that are down, then by the age of their revision and their own', () => {
  const expected = [
    pod('evicting', 'current', preparing('Evicting')),
    pod('draining', 'current', preparing('Draining')),
    pod('down', 'current', { health: 'unready', availability: 'down' }),
    pod('on a pruned revision', 'pruned'),
    pod('on an older revision', 'older'),
    pod('on a newer revision', 'newer'),
    pod('old', 'current', { createdAt: 1 }),
    pod('a', 'current'),
    pod('b', 'current'),
    pod('unscheduled', 'pruned', { health: 'unreachable', availability: 'down' }),
  ];

  expect(inUpdateOrder(expected.toReversed(), new Map(), context)).toEqual(expected);
});
