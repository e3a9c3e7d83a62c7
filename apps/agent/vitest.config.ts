import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: { globalSetup: 'src/testing/build.ts', testTimeout: 60_000 },
});
