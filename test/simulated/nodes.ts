import { randomUUID } from 'node:crypto';
import { podKeys } from '@configmapset/api';
import { agentsOf, envValue } from '@configmapset/core/rollout';
import {
  Informer,
  resources,
  type Container,
  type ContainerStatus,
  type KubeClient,
  type Pod,
} from '@configmapset/kube';
import { ENV } from '@configmapset/protocol';
import pLimit from 'p-limit';
import { busyboxPod } from '../support/manifests.ts';
import { SimulatedAgent } from './agent.ts';

const PODS_PER_NODE = 100;

let addresses = 0;

/** Tests run at once, within a file and in each of vitest's workers, so each worker counts through its own range. */
function nextAddress(): string {
  const index = addresses++;
  return `127.${process.env.VITEST_POOL_ID ?? 1}.${Math.floor(index / 250) % 256}.${(index % 250) + 1}`;
}

/**
 * Stands in for the scheduler and the kubelets. Each pod gets an address on loopback with a simulated agent behind it,
 * which learns its target from a watch, as it would from kubelet.
 */
export class SimulatedNodes implements AsyncDisposable {
  readonly #client: KubeClient;
  readonly #pods: Informer<Pod>;
  /** By the pod's UID. */
  readonly #agents = new Map<string, { agent: SimulatedAgent; targetKey: string }>();
  readonly #id = randomUUID().slice(0, 8);
  #nodes = 0;
  #count = 0;

  constructor(client: KubeClient) {
    this.#client = client;
    this.#pods = new Informer<Pod>(client, resources.pods, {
      trim: ({ metadata: { name, namespace, uid, annotations } }) => ({
        metadata: { name, namespace, uid, annotations },
      }),
    }).start();
    this.#pods.onChange((_before, after) => after && this.#project(after));
  }

  get agents(): SimulatedAgent[] {
    return Array.from(this.#agents.values(), ({ agent }) => agent);
  }

  /** Creates opted-in pods, one for each entry of `apps`, and reports them Ready. Each must match one set. */
  async run(namespace: string, apps: readonly string[]): Promise<void> {
    while (this.#nodes * PODS_PER_NODE < this.#count + apps.length) await this.#addNode(this.#nodeName(this.#nodes++));
    await pLimit(16).map(apps, (app) => this.#runPod(namespace, app, this.#count++));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#pods.stop();
    for (const agent of this.agents) agent.close();
  }

  #nodeName(index: number): string {
    return `node-${this.#id}-${index}`;
  }

  async #addNode(name: string): Promise<void> {
    await this.#client.create(resources.nodes, {
      metadata: { name },
      status: { conditions: [{ type: 'Ready', status: 'True' }] },
    });
  }

  async #runPod(namespace: string, app: string, index: number): Promise<void> {
    const nodeName = this.#nodeName(Math.floor(index / PODS_PER_NODE));
    const draft = busyboxPod(`${app}-${index}`, { labels: { app }, spec: { nodeName } });
    const pod = await this.#client.create(resources.pods, { ...draft, metadata: { ...draft.metadata, namespace } });
    const [set, agents] = [...agentsOf(pod.spec)][0] ?? [];
    if (!set || !agents) throw new Error(`Pod ${pod.metadata.name} was not injected.`);

    const podIP = nextAddress();
    const agent = new SimulatedAgent(pod.metadata.uid ?? '');
    await agent.listen(podIP, Number(envValue(agents.init, ENV.port)));
    this.#agents.set(pod.metadata.uid ?? '', { agent, targetKey: podKeys(set).target });
    this.#project(pod);
    const patch = { status: runningStatus(pod, podIP) };
    await this.#client.patch(resources.pods, pod.metadata, patch, {
      subresource: 'status',
      fieldManager: 'kubelet',
      metadataOnly: true,
    });
  }

  #project({ metadata: { uid = '', annotations = {} } }: Pod): void {
    const { agent, targetKey = '' } = this.#agents.get(uid) ?? {};
    agent?.see(annotations[targetKey] ?? '');
  }
}

/** As large as what a kubelet reports. */
export function runningStatus({ spec, metadata }: Pod, podIP: string): Pod['status'] {
  const now = new Date().toISOString();
  const statusOf = (
    { name, image = '', restartPolicy, volumeMounts }: Container,
    isInit: boolean,
  ): ContainerStatus => ({
    name,
    image,
    imageID: `${image}@sha256:${'0'.repeat(64)}`,
    containerID: `containerd://${metadata.uid}-${name}`,
    ready: true,
    restartCount: 0,
    volumeMounts: volumeMounts?.map((mount) => ({ name: mount.name, mountPath: mount.mountPath })),
    state:
      isInit && !restartPolicy
        ? { terminated: { exitCode: 0, startedAt: now, finishedAt: now } }
        : { running: { startedAt: now } },
  });
  const conditions = ['PodReadyToStartContainers', 'Initialized', 'Ready', 'ContainersReady', 'PodScheduled'];
  return {
    phase: 'Running',
    podIP,
    podIPs: [{ ip: podIP }],
    startTime: now,
    conditions: conditions.map((type) => ({ type, status: 'True', lastTransitionTime: now })),
    initContainerStatuses: spec?.initContainers?.map((container) => statusOf(container, true)),
    containerStatuses: spec?.containers.map((container) => statusOf(container, false)),
  };
}
