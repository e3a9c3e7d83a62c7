// Plays histories against a planner whose source is edited as it loads, and prints the first that the referee rejects.
import { registerHooks } from 'node:module';
import { Violation } from './referee/violation.ts';

interface Mutant {
  /** The end of a source file's path. */
  file: string;
  from: string;
  to: string;
  /** The seed to try first, before those from 1 to `seeds`. */
  seed: number;
  seeds: number;
}

const { file, from, to, seed: likelySeed, seeds } = JSON.parse(process.argv[2] ?? '') as Mutant;
let edits = 0;
registerHooks({
  load(url, context, nextLoad) {
    const loaded = nextLoad(url, context);
    if (!url.endsWith(`/${file}`)) return loaded;
    const parts = Buffer.from(loaded.source as string)
      .toString()
      .split(from);
    edits += parts.length - 1;
    return { ...loaded, source: parts.join(to) };
  },
});
const { playHistory } = await import('./histories/history.ts');
if (edits !== 1) throw new Error(`${file} has "${from}" ${edits} times, and must have it once`);

for (const seed of [likelySeed, ...Array.from({ length: seeds }, (_, index) => index + 1)]) {
  try {
    await playHistory(seed);
  } catch (error) {
    if (!(error instanceof Violation)) throw error;
    console.log(`seed ${seed}: ${error.message}`);
    break;
  }
}
