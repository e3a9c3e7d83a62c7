import { expect, test } from 'vitest';
import { compareRights, controllerRights } from '../support/rights.ts';

test('the audit of rights names one that is not used, and a request that has none', async () => {
  const rights = await controllerRights();
  const readsAnySecret = ({ verb, resource, name }) => verb === 'list' && resource === 'secrets' && !name;
  const requests = rights.filter((right) => !readsAnySecret(right));

  expect(compareRights(rights, rights)).toEqual([]);
  expect(compareRights(rights, [...requests, { verb: 'delete', apiGroup: '', resource: 'nodes' }])).toEqual([
    'The controller may list secrets, and no test made it do so.',
    'The controller tried to delete nodes, which the chart does not allow.',
  ]);
});
