import {
  podKeys,
  specSchema,
  type ConditionReason,
  type ConfigMapSet,
  type ConfigMapSetSpecInput,
  type ConfigMapSetStatus,
  type Rollout,
} from '@configmapset/api';
import { planRollout } from '@configmapset/core/rollout';
import type { Pod } from '@configmapset/kube';
import { encodeTarget, ENV, type Effect } from '@configmapset/protocol';
import { createHash } from 'node:crypto';

export const NOW = Date.parse('2026-01-01T12:00:00Z');
export const OLD = '3f9a61c07be2d548';
export const NEW = 'b7e04d19a6c35f82';

export interface SetOptions {
  spec?: Partial<ConfigMapSetSpecInput>;
  status?: ConfigMapSetStatus;
  rollout?: Partial<Rollout>;
  annotations?: Record<string, string>;
}

/** The set team/web, on its way from OLD to NEW, as the controller would report it. */
export function setThatIs(
  state: 'Ready' | 'Reconciling' | 'Stalled' | 'Paused',
  reason: ConditionReason,
  message: string,
  options: SetOptions = {},
): ConfigMapSet {
  const { spec, status, rollout, annotations } = options;
  const isComplete = reason === 'Complete';
  const set = {
    metadata: {
      name: 'web',
      namespace: 'team',
      uid: 'uid',
      generation: 2,
      resourceVersion: '10',
      annotations,
      creationTimestamp: '2026-01-01T00:00:00Z',
    },
    spec: specSchema.parse({ selector: { matchLabels: { app: 'web' } }, effectPolicy: { type: 'PostHook' }, ...spec }),
  };
  const nothing = {
    history: [],
    pods: [],
    disruptionBudgets: [],
    refusals: new Map(),
    queryResults: new Map(),
    node: () => undefined,
  };
  const planned = planRollout({
    ...nothing,
    set,
    update: { id: NEW },
    live: false,
    canRecreateContainers: false,
    now: NOW,
  });
  return {
    ...set,
    status: {
      observedGeneration: 2,
      currentRevision: isComplete ? NEW : OLD,
      currentCustomVersion: isComplete ? 'v2' : 'v1',
      updateRevision: NEW,
      updateCustomVersion: 'v2',
      rollout: {
        attempt: planned.status.rollout?.attempt ?? '',
        stage: isComplete ? 'Complete' : 'Rolling',
        batch: 0,
        gatesPassed: 0,
        canary: { state: 'Passed', pod: podOf(0).metadata.name, passed: true },
        ...rollout,
      },
      conditions: ['Ready', 'Reconciling', 'Stalled'].map((type) => ({
        type,
        status: type === state ? 'True' : 'False',
        reason,
        message,
        lastTransitionTime: new Date(NOW).toISOString(),
      })),
      ...status,
    },
  };
}

export interface PodOptions {
  revision?: string;
  step?: string;
  error?: string;
  ready?: boolean;
  waiting?: string;
}

/** A pod of `web` with a record as the controller writes it, less the signature. */
function podOf(index: number, { revision = OLD, step = 'Done', error, ready = true, waiting }: PodOptions = {}): Pod {
  const keys = podKeys('web');
  const target = { id: 't', revision };
  const effect: Effect = { type: 'HotUpdate', readiness: 'Converged', timeoutSeconds: 30, failureThreshold: 3 };
  const record = {
    v: 1,
    target,
    error,
    move: { to: revision, step, stepAt: NOW, wasHealthy: true },
    confirmed: step === 'Done' ? { verified: true } : undefined,
  };
  const agent = (name: string, mode: string): NonNullable<Pod['spec']>['containers'][number] => ({
    name,
    env: [
      { name: ENV.set, value: 'web' },
      { name: ENV.mode, value: mode },
    ],
  });
  const suffix = createHash('sha256').update(String(index)).digest('hex').slice(0, 5);
  return {
    metadata: {
      name: `web-6c9f7d8b54-${suffix}`,
      namespace: 'team',
      resourceVersion: '1',
      creationTimestamp: new Date(NOW - 3 * 86_400_000).toISOString(),
      labels: { app: 'web', zone: 'abc'.charAt(index % 3) },
      annotations: { [keys.target]: encodeTarget({ ...target, effect }), [keys.record]: JSON.stringify(record) },
    },
    spec: {
      nodeName: `node-${index % 7}`,
      initContainers: [agent('cms-web-init', 'init'), agent('cms-web', 'sidecar')],
      containers: [{ name: 'app' }],
    },
    status: {
      phase: 'Running',
      conditions: [{ type: 'Ready', status: ready ? 'True' : 'False' }],
      containerStatuses: [
        {
          name: 'app',
          ready,
          restartCount: 0,
          image: '',
          imageID: '',
          state: waiting ? { waiting: { reason: waiting } } : {},
        },
      ],
    },
  };
}

/** So many pods of each kind. */
export function podsOf(...kinds: [count: number, options: PodOptions][]): Pod[] {
  return kinds
    .flatMap(([count, options]) => Array.from({ length: count }, () => options))
    .map((options, index) => podOf(index, options));
}
