import { parseArgs } from 'node:util';
import { playHistory } from './history.ts';
import { Violation } from './referee.ts';

const USAGE = `Usage: npm run simulate -- [--seeds COUNT] [--from SEED]
       npm run simulate -- --replay SEED    print every step of one history`;
const SHOWN_FAILURES = 20;
const PROGRESS_EVERY = 5000;

function readOptions(): { seeds: number; from: number; trace: boolean } {
  const option = { type: 'string' } as const;
  try {
    const { values } = parseArgs({ options: { seeds: option, from: option, replay: option } });
    for (const [name, value] of Object.entries(values))
      if (!/^[1-9]\d{0,8}$/.test(value)) throw new Error(`--${name} must be a positive whole number, not "${value}"`);
    const { seeds = 1000, from = 1, replay } = values;
    return { seeds: replay ? 1 : Number(seeds), from: Number(replay ?? from), trace: replay !== undefined };
  } catch (error) {
    console.error(`${(error as Error).message}\n${USAGE}`);
    process.exit(2);
  }
}

const { seeds, from, trace } = readOptions();
const began = performance.now();
let failures = 0;
for (let played = 1; played <= seeds; played++) {
  const seed = from + played - 1;
  try {
    playHistory(seed, trace ? console.log : undefined);
  } catch (error) {
    if (++failures <= SHOWN_FAILURES) console.log(`seed ${seed}:`, error instanceof Violation ? error.message : error);
  }
  if (played % PROGRESS_EVERY === 0 || played === seeds)
    console.log(`${played} histories, ${failures} failed, in ${((performance.now() - began) / 1000).toFixed(1)} s`);
}
if (failures > 0 && !trace) console.log('To see one step by step: npm run simulate -- --replay SEED');
process.exitCode = failures > 0 ? 1 : 0;
