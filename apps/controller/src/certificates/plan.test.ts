import { expect, test } from 'vitest';
import { issue } from './issue.ts';
import { readBundle, writeBundle } from './pem.ts';
import { planCertificates } from './plan.ts';

const DAY = 86_400_000;
const now = Date.UTC(2030, 0, 1);
const policy = { hosts: ['webhook.system.svc', '::1'], lifetimeMs: 90 * DAY, settleMs: 5000, overlapMs: 60_000 };
const issuedAgo = (days) => issue(policy.hosts, now - days * DAY, policy.lifetimeMs);
const [fresh, old, expired, early] = await Promise.all([0, 61, 91, -1].map(issuedAgo));

const bundleOf = (...identities) => writeBundle(identities.map(({ ca }) => ca));
const everywhere = (...identities) => [bundleOf(...identities), bundleOf(...identities)];
const plan = (observation, overrides = {}) =>
  planCertificates({ quietMs: 0, now, ...observation }, { ...policy, ...overrides });
const noWrites = { issue: undefined, bundle: undefined };

test('a first start issues, then sets the bundles, then serves', () => {
  const bundles = [undefined, undefined];
  expect(plan({ bundles })).toMatchObject({ issue: { hosts: policy.hosts }, bundle: undefined, trusted: false });
  expect(plan({ stored: fresh, bundles })).toMatchObject({
    issue: undefined,
    bundle: bundleOf(fresh),
    serve: undefined,
  });
  expect(plan({ stored: fresh, bundles: everywhere(fresh) })).toMatchObject({
    ...noWrites,
    serve: fresh,
    trusted: true,
  });
});

test('at rest nothing is written until two thirds of the lifetime have passed', () => {
  const rest = { stored: fresh, served: fresh, bundles: everywhere(fresh), quietMs: DAY };
  const { recheckMs, ...writes } = plan(rest);
  expect(writes).toMatchObject(noWrites);
  expect(Math.round(recheckMs / DAY)).toBe(60);
  expect(plan({ ...rest, now: now + recheckMs - 1 })).toMatchObject(noWrites);
  expect(plan({ ...rest, now: now + recheckMs })).toMatchObject({ issue: { hosts: policy.hosts }, serve: fresh });
});

test('a new certificate is served only when every webhook has trusted it for a while', () => {
  const renewing = { stored: fresh, served: old };
  const halfway = [bundleOf(fresh, old), bundleOf(old)];
  expect(plan({ ...renewing, bundles: halfway, quietMs: DAY })).toMatchObject({ bundle: halfway[0], serve: old });
  const bundles = everywhere(fresh, old);
  expect(plan({ ...renewing, bundles, quietMs: 4000 })).toMatchObject({ ...noWrites, serve: old, recheckMs: 1000 });
  expect(plan({ ...renewing, bundles, quietMs: 5000 })).toMatchObject({ ...noWrites, serve: fresh, trusted: true });
});

test('the old CA is dropped only after the overlap, by a replica that has switched', () => {
  const state = { stored: fresh, served: fresh, bundles: everywhere(fresh, old) };
  expect(plan({ ...state, quietMs: 59_000 })).toMatchObject(noWrites);
  expect(plan({ ...state, quietMs: 60_000, served: old })).toMatchObject(noWrites);
  expect(plan({ ...state, quietMs: 60_000 }).bundle).toBe(bundleOf(fresh));
});

test('a replica goes on serving when its Secret is lost, and mends a blank bundle from memory', () => {
  const { issue, bundle, serve, trusted } = plan({ served: old, bundles: [bundleOf(old), ''] });
  expect([issue.hosts, bundle, serve, trusted]).toEqual([policy.hosts, bundleOf(old), old, false]);
});

test('a new replica keeps the CAs that others may serve, and drops expired ones and garbage', () => {
  const { bundle } = plan({ stored: fresh, bundles: [bundleOf(old, expired), btoa('garbage')] });
  expect(readBundle(bundle)).toEqual([fresh.ca, old.ca]);
});

test.each([
  ['has expired', expired, everywhere(fresh, expired)],
  ['is no longer trusted', old, everywhere(fresh)],
])('a served certificate that %s is replaced without a wait', (_case, served, bundles) => {
  expect(plan({ stored: fresh, served, bundles })).toMatchObject({ ...noWrites, serve: fresh });
});

test.each([
  ['has expired', expired],
  ['is not valid yet', early],
])('a stored certificate that %s is replaced and never served', (_case, stored) => {
  expect(plan({ stored, bundles: everywhere(stored) })).toMatchObject({
    issue: { hosts: policy.hosts },
    serve: undefined,
  });
});

test('replicas that want different names settle on a certificate with all of them', async () => {
  const theirs = { hosts: ['10.0.0.1'] };
  const { hosts } = plan({ stored: fresh, bundles: [] }, theirs).issue;
  const stored = await issue(hosts, now, policy.lifetimeMs);
  expect(plan({ stored, bundles: [] }, theirs)).toMatchObject(noWrites);
  expect(plan({ stored, bundles: [] })).toMatchObject(noWrites);
});
