import { atMost, duration, round, type Result, type Row } from './figures.ts';
import { simulatedRollout, type Measured } from './simulated-rollout.ts';

/** With its header and its file's name, this just fits the 1,000 KiB of a bundle. */
const LARGEST_BYTES = 998 * 1024;

/** One set of 500 pods and of 5,000, and one of the largest size. */
export async function manyPods(): Promise<Result> {
  const small = await simulatedRollout({ sets: 1, podsPerSet: 500 });
  const heavy = await simulatedRollout({ sets: 1, podsPerSet: 500, bytes: LARGEST_BYTES });
  const large = await simulatedRollout({ sets: 1, podsPerSet: 5000 });
  return {
    figures: { ...prefixed('pods500', small), ...prefixed('pods500Largest', heavy), ...prefixed('pods5000', large) },
    rows: [
      {
        what: '5,000 simulated pods in one set',
        ours: duration(large.ms),
        beside: `the floor, two patches a pod: ${duration(large.floorMs)}`,
        target: atMost(large.ms / large.floorMs, 2, '×'),
      },
      { what: 'their writes', ours: `${round(large.writesPerPod)} a pod`, target: atMost(large.writesPerPod, 2.1, '') },
      {
        what: "the controller's peak",
        ours: `${round(large.peakMiB)} MiB`,
        target: atMost(large.peakMiB, 250, ' MiB'),
      },
      ...growth('5,000 simulated pods', large, '500', small),
      {
        what: 'a set of the largest size, 500 simulated pods',
        ours: duration(heavy.ms),
        beside: `a small one: ${duration(small.ms)}`,
        target: atMost(heavy.ms / small.ms, 1.5, '×'),
      },
    ],
  };
}

/** 100 sets and 1,000, of two pods each and in one namespace, all changed at once. */
export async function manySets(): Promise<Result> {
  const small = await simulatedRollout({ sets: 100, podsPerSet: 2 });
  const large = await simulatedRollout({ sets: 1000, podsPerSet: 2 });
  return {
    figures: { ...prefixed('sets100', small), ...prefixed('sets1000', large) },
    rows: growth('1,000 sets of 2 simulated pods', large, '100', small),
  };
}

function growth(name: string, large: Measured, tenth: string, small: Measured): Row[] {
  return [
    {
      what: `${name}: time`,
      ours: duration(large.ms),
      beside: `${tenth}: ${duration(small.ms)}; the floor grows ${round(large.floorMs / small.floorMs)}×`,
      target: atMost(large.ms / small.ms, 10, '×'),
    },
    {
      what: `${name}: memory`,
      ours: `${round(large.peakMiB)} MiB`,
      beside: `${tenth}: ${round(small.peakMiB)} MiB`,
      target: atMost(large.peakMiB / small.peakMiB, 10, '×'),
    },
    {
      what: `${name}: writes when idle`,
      ours: String(large.idleWrites),
      beside: `${tenth}: ${small.idleWrites}`,
      target: { text: 'none', met: large.idleWrites + small.idleWrites === 0 },
    },
  ];
}

function prefixed(prefix: string, measured: Measured): Record<string, number> {
  return Object.fromEntries(Object.entries(measured).map(([key, value]) => [`${prefix}.${key}`, value as number]));
}
