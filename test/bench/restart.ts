import { EFFECT_DEFAULTS } from '@configmapset/api';
import { resources, type KubeClient, type Pod, type Service } from '@configmapset/kube';
import { service } from '../support/manifests.ts';
import type { TestNamespace } from '../support/namespace.ts';
import { atMost, duration, round, type Result } from './figures.ts';
import { projectAnnotation, respellImage } from './kubelet.ts';
import { Observer } from './until.ts';
import { describeRun, InjectedFleet, measureRun, NO_SURGE, PlainFleet, PODS, type Run } from './workloads.ts';

const RESTART = { type: 'ReStart' };
const NO_CANARY = { canarySoakSeconds: 0 };
const SLEEPING = { container: { lifecycle: { preStop: { sleep: { seconds: EFFECT_DEFAULTS.gracePeriodSeconds } } } } };

/** ReStart of pods behind a Service, beside the rolling restarts that also lose no request. */
export async function drainedRestart(ns: TestNamespace, client: KubeClient): Promise<Result> {
  const [front, plain] = await Promise.all([ns.apply(service('web')), ns.apply(service('plain'))]);
  const deployment = await rollingRestart(PlainFleet.start(ns, client, 'Deployment', NO_SURGE, SLEEPING), plain);
  const parallel = { serviceName: 'plain', podManagementPolicy: 'Parallel' };
  const statefulSet = await rollingRestart(PlainFleet.start(ns, client, 'StatefulSet', parallel, SLEEPING), plain);
  const fleet = new InjectedFleet(ns, client);
  await fleet.start(RESTART);
  const ours = await fleet.change(front, RESTART, NO_CANARY);

  const against = ({ ms }: Run): { text: string; met: boolean } => ({
    text: `faster, and no request fails: ${round(ours.ms / ms)}×`,
    met: ours.ms < ms && ours.failed === 0,
  });
  return {
    figures: { reStartMs: ours.ms, deploymentMs: deployment.ms, statefulSetMs: statefulSet.ms },
    rows: [
      {
        what: `${PODS} pods, ReStart behind a Service`,
        ours: describeRun(ours),
        beside: `a StatefulSet with a preStop sleep: ${describeRun(statefulSet)}`,
        target: against(statefulSet),
      },
      {
        what: 'the same',
        ours: duration(ours.ms),
        beside: `a Deployment with that sleep, whose new pod starts while the old one sleeps: ${describeRun(deployment)}`,
        target: against(deployment),
      },
    ],
  };
}

/** ReStart of pods that no Service selects, beside bare writes. */
export async function undrainedRestart(ns: TestNamespace, client: KubeClient): Promise<Result> {
  let [imageMs, bothMs] = [0, 0];
  {
    await using _plain = await PlainFleet.start(ns, client, 'Deployment', {});
    await using observer = await Observer.of(client, resources.pods, ns.name);
    const inARow = async (write: (pod: Pod) => Promise<void>): Promise<number> => {
      const pods = await ns.readyPods(PODS);
      const { ms } = await measureRun(ns, undefined, async () => {
        for (const pod of pods) await write(pod);
      });
      return ms;
    };
    imageMs = await inARow((pod) => respellImage(client, observer, pod));
    bothMs = await inARow(async (pod) => {
      await projectAnnotation(client, pod);
      await respellImage(client, observer, pod);
    });
  }
  const fleet = new InjectedFleet(ns, client);
  await fleet.start(RESTART);
  const { ms } = await fleet.change(undefined, RESTART, NO_CANARY);
  return {
    figures: { reStartMs: ms, imageMs, bothMs },
    rows: [
      {
        what: `${PODS} pods, ReStart with no Service`,
        ours: duration(ms),
        beside: `bare image patches in a row: ${duration(imageMs)}; with a file first: ${duration(bothMs)}`,
        target: atMost(ms / imageMs, 1.5, '×'),
      },
    ],
  };
}

async function rollingRestart(starting: Promise<PlainFleet>, front: Service): Promise<Run> {
  await using fleet = await starting;
  return await fleet.restart(front);
}
