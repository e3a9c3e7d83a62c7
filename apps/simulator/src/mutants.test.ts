import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { playHistory } from './histories/history.ts';

/** How many seeds are searched where a change of the model has made a mutant's own seed play another history. */
const SEEDS = 10_000;

// The rule, a seed that needs it, the file that has it, and the edit that takes it out.
// prettier-ignore
const MUTANTS = [
  ['the other pods wait for the canary', 3, 'pick/pick-pods.ts', 'if (isCanaryDone(canary))', 'if (true)'],
  ['pods that are down wait too', 26, 'pick/pick-pods.ts', 'canary.downPodsFollow === true && isDown', 'isDown'],
  ['a pod that has the update stays the only canary', 3736, 'pick/order.ts', 'exposed.length > 0', 'false'],
  ['new pods start on the current revision', 26, 'report/status.ts', ' && isCanaryDone(rollout.canary)', ''],
  ['the canary soaks', 3, 'progress/soak.ts', 'seconds * 1000', '0'],
  ['a revision waits for a first pod', 340, 'progress/canary.ts', ' && set.status?.currentRevisionUntried', ''],
  ['a deleted canary passes no time on', 7154, 'progress/departure.ts', 'findings: isScaledAway ?', 'findings: true ?'],
  ['a down canary proves nothing for Ready pods', 534, 'progress/canary.ts', 'const canary: Canary = hasProvenIt', 'const canary = true'],
  ['a soak ends only on a live list', 206, 'progress/canary.ts', 'if (!context.live)', 'if (false)'],
  ['every moved pod is evidence', 73, 'progress/evidence.ts', 'if (!first ||', 'if (true ||'],
  ['the last pod gets its window', 122, 'progress/stages.ts', 'if (last && context.now < last.until)', 'if (false)'],
  ['a current revision bakes', 2318, 'progress/bake.ts', 'crashing.length * 2 <= steady', 'true'],
  ['an exit makes a pod worse', 73, 'classify/outcome.ts', 'if (before && hasStartedExiting(', 'if (false && hasStartedExiting('],
  ['a pod must turn Ready in time', 57, 'classify/outcome.ts', 'if (fallen.length > 0) return', 'if (false) return'],
  ['a failed target fails the revision', 77, 'classify/outcome.ts', "if (state.kind === 'Failed') {", "if (state.kind === 'Failed') { return NO_WORSE;"],
  ['a pod is compared with itself', 17, 'classify/baseline.ts', 'if (update?.baseline?.containers) return update.baseline as FullBaseline;', "if (update) return uniformBaseline(Object.keys(update.restartCounts), 'ready');"],
  ['a pod that a bad revision left down keeps its baseline', 225, 'classify/classify.ts', 'isAffectedByUnprovenRevision(pod, context) || undefined', 'undefined'],
  ['a failed revision is taken back', 27, 'pick/pick-pods.ts', 'if (rollingBack) return needsCurrent ? current : undefined;', 'if (rollingBack) return undefined;'],
  ['the partition and the batches hold', 52, 'pick/pick-pods.ts', 'queue.places--;', ''],
  ['maxUnavailable holds', 6, 'pick/max-unavailable.ts', ', 0) < limit', ', 0) <= limit'],
  ['an evicted pod counts until it is replaced', 134, 'pick/max-unavailable.ts', 'group.pendingReplacements.length', '0'],
  ['a disruption budget holds', 63, 'pick/disruption-budget.ts', 'if (spent) {', 'if (false) {'],
  ["a set leaves another's canary alone", 101, 'pick/other-sets.ts', 'return busy &&', 'return undefined &&'],
  ['only the agent confirms a target', 7, 'update/transition.ts', "status?.phase !== 'Applied' ||", '!status ||'],
  ['a restart is waited for', 5, 'update/restart.ts', 'if (!isNew) awaited', 'if (false) awaited'],
  ['a failure is stored before its evidence is erased', 13, 'sets/reconciler.ts', 'let stored = plan.statusFirst ?', 'plan.statusFirst = false; let stored = false ?'],
  ['a write applies only to the pod that was planned on', 925, 'update/pod-patch.ts', 'resourceVersion: object.metadata.resourceVersion, ', ''],
];

test.each(MUTANTS)(
  'the referee objects without the rule that %s',
  { timeout: 300_000 },
  async (_, seed, file, from, to) => {
    const mutant = JSON.stringify({ file, from, to, seed, seeds: SEEDS });
    const { stdout } = await promisify(execFile)(process.execPath, [join(import.meta.dirname, 'mutant.ts'), mutant]);

    expect(stdout).toMatch(/^seed \d+: /);
    // With the rule in place, the same history passes.
    await expect(playHistory(Number(/\d+/.exec(stdout)[0]))).resolves.toBeUndefined();
  },
);
