import { expect, test } from 'vitest';
import { mockCluster, offline } from '../testing/cli.ts';
import { setThatIs } from '../testing/fixtures.ts';

test('what follows -- is not taken apart as a short flag is', async () => {
  expect((await offline('status -- -t=false')).stderr).toContain('This test has no cluster');
});

test.each([
  ['team', true],
  ['another', false],
])('a manifest of the set in the namespace %s takes the place of the live one: %s', async (namespace, isTaken) => {
  const { cms } = await mockCluster({ set: setThatIs('Ready', 'Complete', '') });
  const metadata = { name: 'web', namespace };
  const stdin = JSON.stringify({
    apiVersion: 'apps.kruise.io/v1alpha1',
    kind: 'ConfigMapSet',
    metadata,
    spec: { typo: 1 },
  });

  expect((await cms('try web -f -', { stdin })).stderr.includes('typo')).toBe(isTaken);
});
