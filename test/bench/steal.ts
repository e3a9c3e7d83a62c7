import { readFile } from 'node:fs/promises';
import type { Result } from './figures.ts';

/** Adds `stealPercent`: the share of the machine's CPU time that a hypervisor withheld while the case ran. */
export async function withSteal(measure: () => Promise<Result>): Promise<Result> {
  const before = await cpuTicks();
  const { rows, figures } = await measure();
  const after = await cpuTicks();
  const stealPercent = (100 * (after.steal - before.steal)) / (after.all - before.all);
  return { rows, figures: { ...figures, stealPercent } };
}

async function cpuTicks(): Promise<{ steal: number; all: number }> {
  // "cpu", then user, nice, system, idle, iowait, irq, softirq and steal. The guests' time that follows is part of user.
  const ticks = (await readFile('/proc/stat', 'utf8')).split(/\s+/, 9).slice(1).map(Number);
  return { steal: ticks.at(-1) ?? 0, all: ticks.reduce((sum, each) => sum + each, 0) };
}
