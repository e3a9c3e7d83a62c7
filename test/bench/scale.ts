import { atMost, duration, round, type Result, type Row } from './figures.ts';
import { simulatedRollout, type Measured } from './simulated-rollout.ts';

/** With its header and its file's name, this just fits the 1,000 KiB of a bundle. */
const LARGEST_BYTES = 998 * 1024;

/** One set of 5,000 pods, with a revision of the largest size. */
export async function manyPods(): Promise<Result> {
  return scaleResult(
    '5,000 pods in one set',
    await simulatedRollout({ sets: 1, podsPerSet: 5000, bytes: LARGEST_BYTES }),
  );
}

/** 1,000 sets of two pods each in one namespace, all changed at once. */
export async function manySets(): Promise<Result> {
  return scaleResult('1,000 sets of two pods', await simulatedRollout({ sets: 1000, podsPerSet: 2 }));
}

export function scaleResult(what: string, measured: Measured, more: Row[] = []): Result {
  const { ms, floorMs, writesPerSet, peakMiB, idleWrites } = measured;
  return {
    figures: { ...measured },
    rows: [
      {
        what: `${what}, simulated`,
        ours: `${duration(ms)}, ${round(writesPerSet)} writes a set`,
        beside: `its bare writes: ${duration(floorMs)}`,
        target: atMost(ms / floorMs, 1.2, '×'),
      },
      { what: "the controller's peak", ours: `${round(peakMiB)} MiB`, target: atMost(peakMiB, 250, ' MiB') },
      { what: 'its writes at rest', ours: String(idleWrites), target: { text: 'none', met: idleWrites === 0 } },
      ...more,
    ],
  };
}
