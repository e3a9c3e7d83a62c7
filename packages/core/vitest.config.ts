import { defineConfig } from 'vitest/config';

// A property test takes as long as the machine makes it, and CI shares its cores with a cluster.
export default defineConfig({ test: { testTimeout: 60_000 } });
