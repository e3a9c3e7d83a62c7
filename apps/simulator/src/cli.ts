import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { inspect, parseArgs } from 'node:util';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { playHistory } from './histories/history.ts';
import { Violation } from './referee/violation.ts';

const USAGE = `Usage: npm run simulate -- [--seeds COUNT] [--from SEED] [--jobs THREADS]
       npm run simulate -- --replay SEED    print every step of one history`;
const SHOWN_FAILURES = 200;
const PROGRESS_EVERY = 5000;
/** Histories make much short-lived garbage, which a large young generation collects far less often. */
const YOUNG_GENERATION_MB = 192;

/** Every `stride`th seed from `from`, up to but not including `end`. */
interface Share {
  from: number;
  end: number;
  stride: number;
}

interface Outcome {
  seed: number;
  failure?: string;
}

function readOptions(): { seeds: number; from: number; jobs: number; trace: boolean } {
  const option = { type: 'string' } as const;
  try {
    const { values } = parseArgs({ options: { seeds: option, from: option, jobs: option, replay: option } });
    for (const [name, value] of Object.entries(values))
      if (!/^[1-9]\d{0,8}$/.test(value)) throw new Error(`--${name} must be a positive whole number, not "${value}"`);
    const { seeds = 1000, from = 1, jobs = availableParallelism(), replay } = values;
    if (replay) return { seeds: 1, from: Number(replay), jobs: 1, trace: true };
    return { seeds: Number(seeds), from: Number(from), jobs: Math.min(Number(jobs), Number(seeds)), trace: false };
  } catch (error) {
    console.error(`${(error as Error).message}\n${USAGE}`);
    process.exit(2);
  }
}

async function play({ from, end, stride }: Share, report: (outcome: Outcome) => void, trace = false): Promise<void> {
  for (let seed = from; seed < end; seed += stride) {
    try {
      await playHistory(seed, trace ? console.log : undefined);
      report({ seed });
    } catch (error) {
      report({ seed, failure: error instanceof Violation ? error.message : inspect(error) });
    }
  }
}

async function main(): Promise<void> {
  const { seeds, from, jobs, trace } = readOptions();
  const began = performance.now();
  let played = 0;
  let failures = 0;
  function report({ seed, failure }: Outcome): void {
    if (failure !== undefined && ++failures <= SHOWN_FAILURES) console.log(`seed ${seed}: ${failure}`);
    if (++played % PROGRESS_EVERY === 0 || played === seeds)
      console.log(`${played} histories, ${failures} failed, in ${((performance.now() - began) / 1000).toFixed(1)} s`);
  }
  const shareOf = (job: number): Share => ({ from: from + job, end: from + seeds, stride: jobs });
  const inThread = (job: number): Promise<unknown> => {
    const resourceLimits = { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB };
    const worker = new Worker(import.meta.filename, { workerData: shareOf(job), resourceLimits });
    return once(worker.on('message', report), 'exit');
  };

  if (jobs === 1) await play(shareOf(0), report, trace);
  else await Promise.all(Array.from({ length: jobs }, (_, job) => inThread(job)));
  if (failures > 0 && !trace) console.log('To see one step by step: npm run simulate -- --replay SEED');
  process.exitCode = failures > 0 ? 1 : 0;
}

if (isMainThread) await main();
else await play(workerData as Share, (outcome) => parentPort?.postMessage(outcome));
