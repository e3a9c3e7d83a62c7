import { defaultSidecarName, initContainerName } from '@configmapset/api';
import type { ContainerStatus, Pod } from '@configmapset/kube';
import type { Container } from './container.ts';
import type { Incidents } from './incidents.ts';
import type { Mount } from './mount.ts';
import { wholeSeconds } from './time.ts';

/** The agent's probe must fail twice, a second apart. */
const AGENT_PROBE_MS = 1000;

/** What kubelet can see of a pod. */
interface Observed {
  mounts: readonly Mount[];
  app: Container;
  sidecar?: Container;
  incidents: Incidents;
  isInitialized: boolean;
  passesProbe(container: Container, now: number): boolean;
}

/** Writes a pod's status as kubelet does. */
export class StatusReporter {
  ready = false;
  hasBeenReady = false;
  showsAgentsReady = false;
  readonly #imageID: string;
  #readySince: string;
  #startTime?: string;
  #initializedSince?: string;
  #reported = -1;

  constructor(imageID: string, now: number) {
    this.#imageID = imageID;
    this.#readySince = wholeSeconds(now);
  }

  isBehind(pod: Observed, now: number): boolean {
    return digestOf(pod, now) !== this.#reported;
  }

  report(pod: Observed, now: number): Pod['status'] {
    this.#reported = digestOf(pod, now);
    this.#startTime ??= wholeSeconds(now);
    if (pod.isInitialized) this.#initializedSince ??= wholeSeconds(now);
    this.showsAgentsReady = pod.mounts.every((mount) => passesAgentProbe(mount, now));
    const containerStatuses = (pod.sidecar ? [pod.app, pod.sidecar] : [pod.app]).map((container) =>
      container.status(this.#imageID, pod.passesProbe(container, now), waitingReason(pod, container, now)),
    );
    return {
      phase: containerStatuses.every(({ containerID }) => containerID) ? 'Running' : 'Pending',
      podIP: '192.0.2.1',
      startTime: this.#startTime,
      conditions: this.#conditions(this.showsAgentsReady && containerStatuses.every(({ ready }) => ready), now),
      initContainerStatuses: pod.mounts.flatMap((mount) => this.#agentStatuses(mount, now)),
      containerStatuses,
    };
  }

  /** What the node controller does to the pods of a silent node. It leaves their containers' statuses alone. */
  markNotReady(status: Pod['status'], now: number): Pod['status'] {
    this.#reported = -1;
    return { ...status, conditions: this.#conditions(false, now) };
  }

  #conditions(ready: boolean, now: number): NonNullable<Pod['status']>['conditions'] {
    if (ready !== this.ready) this.#readySince = wholeSeconds(now);
    this.ready = ready;
    this.hasBeenReady ||= ready;
    const initialized = this.#initializedSince;
    return [
      { type: 'Ready', status: ready ? 'True' : 'False', lastTransitionTime: this.#readySince },
      {
        type: 'Initialized',
        status: initialized ? 'True' : 'False',
        lastTransitionTime: initialized ?? this.#startTime,
      },
    ];
  }

  #agentStatuses(mount: Mount, now: number): ContainerStatus[] {
    const name = defaultSidecarName(mount.set);
    const started = mount.agent.published !== undefined;
    const running = { running: { startedAt: this.#startTime } };
    const done = { terminated: { exitCode: 0, startedAt: this.#startTime, finishedAt: this.#initializedSince } };
    const state = started ? running : { waiting: { reason: 'PodInitializing' } };
    return [
      {
        name: initContainerName(name),
        image: '',
        imageID: '',
        restartCount: 0,
        ready: started,
        state: started ? done : running,
      },
      { name, image: '', imageID: '', restartCount: 0, ready: passesAgentProbe(mount, now), started, state },
    ];
  }
}

function passesAgentProbe({ agent, agentReadyAt }: Mount, now: number): boolean {
  return agent.isReady || now <= agentReadyAt + AGENT_PROBE_MS;
}

function waitingReason({ isInitialized, incidents, app }: Observed, container: Container, now: number): string {
  return isInitialized && incidents.has('imagePull', now, container !== app) ? 'ImagePullBackOff' : 'PodInitializing';
}

/** A number that changes whenever the status would. */
function digestOf(pod: Observed, now: number): number {
  const { app, sidecar } = pod;
  let digest = app.version * 2 + Number(pod.passesProbe(app, now));
  if (sidecar) digest = digest * 65_536 + sidecar.version * 2 + Number(pod.passesProbe(sidecar, now));
  for (const mount of pod.mounts)
    digest = digest * 4 + Number(mount.agent.published !== undefined) * 2 + Number(passesAgentProbe(mount, now));
  return digest * 2 + Number(app.instances === 0 && pod.incidents.has('imagePull', now));
}
