import { afterEach, expect, test, vi } from 'vitest';

const MUTANTS = [
  {
    flaw: 'has no budget check',
    module: '../rollout/budget.ts',
    mutate: () => ({ budgetLedger: () => ({ allows: () => true, charge() {} }) }),
    caught: /^bounded blast: .* the budget is/,
  },
  {
    flaw: 'ignores the partition',
    module: '../rollout/partition.ts',
    mutate: (real) => ({ ...real, quotaOf: real.batchTotal }),
    caught: /^bounded blast: \d+ pods have the update/,
  },
  {
    flaw: 'confirms a pod without restarting it',
    module: '../rollout/restart.ts',
    mutate: (real) => ({ ...real, restart: () => ({ kind: 'done' }) }),
    caught: /^true status/,
  },
  {
    flaw: 'lets pods that are down wait for the budget',
    module: '../rollout/budget.ts',
    mutate: (real) => ({
      budgetLedger(group, scene) {
        const ledger = real.budgetLedger(group, scene);
        return { ...ledger, allows: (member, disrupts) => ledger.allows({ ...member, ready: true }, disrupts) };
      },
    }),
    caught: /^always fixable/,
  },
];

afterEach(() => {
  for (const { module } of MUTANTS) vi.doUnmock(module);
  vi.resetModules();
});

test.each(MUTANTS)('the simulation catches a planner that $flaw', { timeout: 60_000 }, async (mutant) => {
  vi.doMock(mutant.module, async (importOriginal) => mutant.mutate(await importOriginal()));
  const { playHistory } = await import('./history.ts');

  expect(() => {
    for (let seed = 1; seed <= 100; seed++) playHistory(seed);
  }).toThrow(mutant.caught);
});
