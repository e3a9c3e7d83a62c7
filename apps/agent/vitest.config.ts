import { defineConfig } from 'vitest/config';

export default defineConfig({
  // The tests mostly wait for processes, so two workers pay even on two cores.
  test: { globalSetup: 'src/testing/build.ts', testTimeout: 60_000, maxWorkers: 2 },
});
