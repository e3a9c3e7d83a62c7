import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { ApiError, LeaderElection, pause } from './index.ts';

let lease;
let version;
const elapse = (ms) => vi.advanceTimersByTimeAsync(ms);

beforeEach(() => {
  vi.useFakeTimers();
  [lease, version] = [undefined, 0];
});
afterEach(() => {
  vi.restoreAllMocks();
  vi.useRealTimers();
});

/** A candidate on a Lease in memory, so that minutes of the default timing pass in an instant. */
function candidate(identity, lead = async () => {}) {
  const self = { leaderships: [], reachable: true };
  const reach = async () => {
    if (!self.reachable) throw new ApiError('reach', { reason: 'TimedOut' });
  };
  const write = async (_resource, { metadata, spec }) => {
    await reach();
    if (metadata.resourceVersion !== lease?.metadata.resourceVersion) throw new ApiError('write', { code: 409 });
    return (lease = { metadata: { ...metadata, resourceVersion: String(++version) }, spec });
  };
  const client = { get: () => reach().then(() => lease), create: write, replace: write };
  const options = {
    namespace: 'system',
    name: 'leader',
    identity,
    lead: (leadership) => (self.leaderships.push(leadership), lead(leadership)),
  };
  return Object.assign(self, { election: new LeaderElection(client, options).start() });
}

const leaders = (...all) => all.map(({ election }) => election.isLeader());

test('of two that start together one leads, without a break, for as long as it renews', async () => {
  const [a, b] = [candidate('a'), candidate('b')];
  await elapse(120_000);
  expect(leaders(a, b)).toEqual([true, false]);
  expect([a.leaderships.length, b.leaderships.length]).toEqual([1, 0]);
});

test('a leader that is cut off stands down before another starts, and can win again', async () => {
  const [a, b] = [candidate('a'), candidate('b')];
  await elapse(100);
  a.reachable = false;
  await elapse(10_000);
  expect([...leaders(a, b), a.leaderships[0].aborted]).toEqual([false, false, true]);
  await elapse(7000);
  a.reachable = true;
  await elapse(5000);
  expect(leaders(a, b)).toEqual([false, true]);
  await b.election.stop();
  await elapse(1000);
  expect([a.election.isLeader(), a.leaderships[1].aborted, lease.spec.leaseTransitions]).toEqual([true, false, 2]);
});

test('a process that wakes past its deadline knows before any timer runs, and its leadership is over', async () => {
  const a = candidate('a');
  await elapse(100);
  const clock = performance.now.bind(performance);
  vi.spyOn(performance, 'now').mockImplementation(() => clock() + 11_000);
  expect(a.election.isLeader()).toBe(false);
  await elapse(4000);
  expect(a.leaderships.map(({ aborted }) => aborted)).toEqual([true, false]);
});

test("the holder's wall clock does not matter", async () => {
  const spec = { holderIdentity: 'dead', leaseDurationSeconds: 30, renewTime: '1999-01-01T00:00:00.000000Z' };
  lease = { metadata: { resourceVersion: '0' }, spec };
  const a = candidate('a');
  await elapse(29_000);
  expect(a.leaderships).toHaveLength(0);
  await elapse(2000);
  expect(a.leaderships).toHaveLength(1);
});

test("the Lease is released only once the leader's work has returned", async () => {
  const a = candidate('a', (leadership) => pause(60_000, leadership).then(() => pause(3000)));
  const b = candidate('b');
  await elapse(100);
  const stopped = a.election.stop();
  await elapse(2900);
  expect(leaders(a, b)).toEqual([false, false]);
  await elapse(1100);
  await stopped;
  expect(leaders(a, b)).toEqual([false, true]);
});

test('a leader whose work fails makes way', async () => {
  const [a, b] = [candidate('a', () => Promise.reject(new Error('broken'))), candidate('b')];
  await elapse(5000);
  expect(leaders(a, b)).toEqual([false, true]);
});

test('deleting the Lease makes no second leader', async () => {
  const [a, b] = [candidate('a'), candidate('b')];
  await elapse(2500);
  lease = undefined;
  await elapse(30_000);
  expect([a.leaderships.length, b.leaderships.length, lease.spec.holderIdentity]).toEqual([1, 0, 'a']);
});

test('a renew deadline that would outlast the Lease is refused', () => {
  const options = { name: 'leader', identity: 'a', leaseSeconds: 5, renewDeadlineMs: 5000 };
  expect(() => new LeaderElection({}, options)).toThrow('longer than its renew deadline');
});
