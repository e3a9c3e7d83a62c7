import { basename } from 'node:path';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

const disruptive = 'e2e/disruptive/**/*.test.ts';
const onRealPods = { testTimeout: 180_000, hookTimeout: 120_000, setupFiles: ['support/require-cluster.ts'] };

/** With no durations in its cache vitest goes by size, and these would be left to run alone at the end. */
const slowForTheirSize = ['presets.test.ts', 'variables.test.ts', 'recreate.test.ts'];

class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number => Number(slowForTheirSize.includes(basename(moduleId)));
    return (await super.sort(files)).toSorted((a, b) => rank(b) - rank(a));
  }
}

export default defineConfig({
  test: {
    sequence: { sequencer: SlowFirst },
    projects: [
      {
        test: {
          name: 'integration',
          include: ['integration/**/*.test.ts'],
          testTimeout: 60_000,
          hookTimeout: 120_000,
          maxWorkers: 2,
          sequence: { groupOrder: 0 },
        },
      },
      {
        // These mostly wait, so more files run at once than there are cores.
        test: {
          ...onRealPods,
          name: 'e2e',
          include: ['e2e/**/*.test.ts'],
          exclude: [disruptive],
          maxWorkers: 3,
          maxConcurrency: 3,
          sequence: { groupOrder: 1 },
        },
      },
      {
        // These break or change the whole cluster, so each has it to itself, after the others.
        test: { ...onRealPods, name: 'disruptive', include: [disruptive], maxWorkers: 1, sequence: { groupOrder: 2 } },
      },
      {
        // These have a cluster of three nodes, and break it.
        test: {
          ...onRealPods,
          name: 'nodes',
          include: ['nodes/**/*.test.ts'],
          testTimeout: 600_000,
          maxWorkers: 1,
          sequence: { groupOrder: 3 },
        },
      },
    ],
  },
});
