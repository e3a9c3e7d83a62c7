import { AUTO_ANNOTATION, STRATEGY_DEFAULTS } from '@configmapset/api';
import { resources, type KubeClient, type Pod } from '@configmapset/kube';
import { configMap, nginxConfig, service } from '../support/manifests.ts';
import type { TestNamespace } from '../support/namespace.ts';
import { configMapSets } from '../support/sets.ts';
import { atLeast, atMost, duration, median, repeat, type Result } from './figures.ts';
import { projectAnnotation } from './kubelet.ts';
import { observeSets, rolledOut } from './until.ts';
import { describeRun, InjectedFleet, measureRun, NO_SURGE, PlainFleet, PODS, type Run } from './workloads.ts';

const RUNS = 11;
const FEW_RUNS = 3;
const HOOK = { type: 'PostHook', postHook: { signal: [{ process: 'nginx' }] } };
/** The canary, and then the last pod, are each watched for as long as nginx's probe needs to fail: 2 × 3 s + 3 s. */
const PROBE_WAITS_MS = 2 * 9000;

/** One reload through a fleet of nginx pods, one pod at a time, under steady requests. */
export async function fleet(ns: TestNamespace, client: KubeClient): Promise<Result> {
  let restart: Run;
  let floors: Run[];
  let confirmedFloors: Run[];
  {
    const front = await ns.apply(service('plain'));
    await using plain = await PlainFleet.start(ns, client, 'Deployment', NO_SURGE);
    const pods = await ns.pods();
    const inARow = (write: (pod: Pod) => Promise<unknown>): Promise<Run[]> =>
      repeat(FEW_RUNS, () =>
        measureRun(ns, front, async () => {
          for (const pod of pods) await write(pod);
        }),
      );
    floors = await inARow((pod) => projectAnnotation(client, pod));
    confirmedFloors = await inARow(async (pod) => {
      await projectAnnotation(client, pod);
      await client.patch(resources.pods, pod.metadata, {
        metadata: { annotations: { confirmed: String(Date.now()) } },
      });
    });
    restart = await plain.restart(front);
  }
  const front = await ns.apply(service('web'));
  const ours = new InjectedFleet(ns, client);
  await ours.start(HOOK);
  const runs = await repeat(RUNS, () => ours.change(front, HOOK, { canarySoakSeconds: 0 }));
  const canaries = await repeat(FEW_RUNS, () => ours.change(front, HOOK, {}));

  const [typical, withCanary, floor] = [medianMs(runs), medianMs(canaries), medianMs(floors)];
  const sum = (field: 'sent' | 'failed'): number => [...runs, ...canaries].reduce((all, run) => all + run[field], 0);
  return {
    figures: { postHookMedianMs: typical, withCanaryMs: withCanary, floorMs: floor, rolloutRestartMs: restart.ms },
    rows: [
      {
        what: `${PODS} pods, PostHook, no canary: median of ${RUNS}`,
        ours: duration(typical),
        beside: `kubectl rollout restart: ${describeRun(restart)}`,
        target: atLeast(restart.ms / typical, 10, '× faster'),
      },
      {
        what: 'the same',
        ours: `the worst: ${duration(Math.max(...runs.map(({ ms }) => ms)))}`,
        beside: `${PODS} bare patches in a row: ${duration(floor)}; each with a write that confirms it: ${duration(medianMs(confirmedFloors))}`,
        target: atMost(typical / floor, 1.15, '×'),
      },
      {
        what: `with the default canary: median of ${FEW_RUNS}`,
        ours: duration(withCanary),
        beside: `no canary, and the waits that the probe calls for: ${duration(typical + PROBE_WAITS_MS)}`,
        target: atMost((withCanary - typical - PROBE_WAITS_MS) / 1000, 1, ' s more'),
      },
      {
        what: 'the requests of all these',
        ours: `${sum('failed')} of ${sum('sent')} failed`,
        target: { text: 'none fails', met: sum('failed') === 0 },
      },
    ],
  };
}

/** An edit of an adopted Deployment's ConfigMap, beside a restart of the same Deployment before its adoption. */
export async function adoptedRollout(ns: TestNamespace, client: KubeClient): Promise<Result> {
  await using sets = await observeSets(client, ns.name);
  await using plain = await PlainFleet.start(ns, client, 'Deployment', {});
  const restarts = await repeat(FEW_RUNS, () => plain.restart(undefined));

  const annotations = { [AUTO_ANNOTATION]: 'rollout' };
  await ns.patch(resources.deployments, 'plain', { spec: { template: { metadata: { annotations } } } });
  await ns.readySet('plain', PODS);
  await ns.patch(configMapSets, 'plain', { spec: { updateStrategy: { canarySoakSeconds: 0 } } });
  const releaseWindowMs = STRATEGY_DEFAULTS.releaseWindowSeconds * 1000;
  const edits = await repeat(FEW_RUNS, async (index) => {
    const before = await ns.readySet('plain', PODS);
    return measureRun(ns, undefined, async () => {
      await ns.apply(configMap('plain', { 'nginx.conf': nginxConfig(String(index)) }));
      await sets.until(before, ({ status }) => status?.currentRevision !== before.status?.currentRevision);
      await rolledOut(sets, before, PODS);
    });
  });

  const [editMs, restartMs] = [medianMs(edits), medianMs(restarts)];
  return {
    figures: { editMs, restartMs },
    rows: [
      {
        what: `${PODS} pods, auto: rollout, no canary: median of ${FEW_RUNS}`,
        ours: duration(editMs),
        beside: `kubectl rollout restart: ${duration(restartMs)}; the release window: ${duration(releaseWindowMs)}`,
        target: atMost((editMs - releaseWindowMs) / restartMs, 1.15, '×'),
      },
    ],
  };
}

function medianMs(runs: readonly Run[]): number {
  return median(runs.map(({ ms }) => ms));
}
