import { expect, test } from 'vitest';
import { freePort, HAS_PROC, startApp } from './fixtures.ts';

test.runIf(HAS_PROC)('a port that is taken on any one address is not free, as an agent listens on all', async () => {
  const { port } = await startApp(undefined, { host: '127.0.0.2', port: (await freePort()) + 1 });

  expect(await freePort()).not.toBe(port);
});
