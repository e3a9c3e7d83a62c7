// The workloads of a chaos run. Between them they have every effect, every kind of workload and both kinds of set.
import type { Edit } from './trace.ts';

/**
 * The app refuses to reload a `rejected` version, stops answering on a `sickly` one, and exits on a `fatal` or an
 * `invalid` one. A preflight refuses the last.
 */
export type Quality = 'good' | 'rejected' | 'sickly' | 'fatal' | 'invalid';

export interface Change extends Pick<Edit, 'limit'> {
  quality: Quality;
  /** For a set of its own files. */
  effect?: 'HotUpdate' | 'PostHook' | 'ReStart' | 'Recreate';
  /** What changes of an adopted workload. Default: its ConfigMap. */
  touches?: 'secret' | 'both';
  /** The pod template changes too, as under a chart with a checksum. */
  isJoint?: boolean;
}

export interface App {
  /** Of the set, the workload and the Service. */
  name: string;
  kind: 'Deployment' | 'StatefulSet' | 'DaemonSet';
  /** Of each group. */
  replicas: number;
  /** A Deployment for each. */
  zones?: string[];
  /** `set`: one written by hand, with its own files. `plain`: no ConfigMapSet. Else the value of the annotation. */
  mode: 'set' | 'plain' | 'rollout' | 'restart' | 'watch';
  maxUnavailable: number;
  qos: 'BestEffort' | 'Burstable' | 'Guaranteed';
  /** It loads its files whenever they change. */
  watches?: boolean;
  secret?: 'volume' | 'variable';
  /** Its volume has `items`, with a subfolder and modes. */
  items?: boolean;
  preflight?: boolean;
  /** It ends at once when told to, so only a drain can keep a restart from losing requests. */
  lacksPreStop?: boolean;
  /** A run shuffles these, again and again. The first is good, and is also a run's first and last. */
  changes: [Change, ...Change[]];
}

const good = { quality: 'good' } as const;

export const fleet: readonly App[] = [
  {
    name: 'hooked',
    kind: 'Deployment',
    replicas: 5,
    mode: 'set',
    maxUnavailable: 2,
    qos: 'Burstable',
    lacksPreStop: true,
    changes: [
      { ...good, effect: 'PostHook' },
      { ...good, effect: 'PostHook', limit: { partition: 2 } },
      { ...good, effect: 'ReStart' },
      { ...good, effect: 'ReStart', limit: { partition: 3 } },
      { quality: 'rejected', effect: 'PostHook' },
      { quality: 'sickly', effect: 'PostHook' },
      { quality: 'fatal', effect: 'ReStart' },
    ],
  },
  {
    name: 'zoned',
    kind: 'Deployment',
    replicas: 2,
    zones: ['a', 'b'],
    mode: 'set',
    maxUnavailable: 1,
    qos: 'Burstable',
    watches: true,
    changes: [
      { ...good, effect: 'HotUpdate' },
      { ...good, effect: 'HotUpdate', limit: { batch: 1 } },
      { quality: 'sickly', effect: 'HotUpdate' },
    ],
  },
  {
    name: 'recreated',
    kind: 'Deployment',
    replicas: 3,
    mode: 'set',
    maxUnavailable: 1,
    qos: 'Burstable',
    changes: [
      { ...good, effect: 'Recreate' },
      { ...good, effect: 'Recreate', limit: { partition: 1 } },
      { quality: 'fatal', effect: 'Recreate' },
    ],
  },
  {
    name: 'rolled',
    kind: 'Deployment',
    replicas: 3,
    mode: 'rollout',
    maxUnavailable: 1,
    qos: 'Guaranteed',
    secret: 'volume',
    preflight: true,
    changes: [
      good,
      { ...good, isJoint: true, touches: 'both' },
      { ...good, touches: 'secret' },
      { quality: 'invalid' },
      { quality: 'sickly', isJoint: true },
      { quality: 'fatal' },
    ],
  },
  {
    name: 'solo',
    kind: 'Deployment',
    replicas: 1,
    mode: 'rollout',
    maxUnavailable: 1,
    qos: 'BestEffort',
    changes: [good, { ...good, isJoint: true }, { quality: 'fatal' }],
  },
  {
    name: 'stateful',
    kind: 'StatefulSet',
    replicas: 3,
    mode: 'restart',
    maxUnavailable: 1,
    qos: 'Guaranteed',
    secret: 'variable',
    items: true,
    changes: [
      good,
      { ...good, touches: 'secret' },
      { ...good, isJoint: true },
      { quality: 'fatal' },
      { quality: 'fatal', isJoint: true },
    ],
  },
  {
    name: 'daemon',
    kind: 'DaemonSet',
    replicas: 3,
    mode: 'watch',
    maxUnavailable: 1,
    qos: 'BestEffort',
    watches: true,
    secret: 'volume',
    preflight: true,
    changes: [
      good,
      { ...good, touches: 'both' },
      { ...good, touches: 'secret' },
      { ...good, isJoint: true },
      { quality: 'invalid' },
      { quality: 'sickly' },
    ],
  },
  {
    name: 'twin',
    kind: 'Deployment',
    replicas: 3,
    mode: 'plain',
    maxUnavailable: 1,
    qos: 'Burstable',
    changes: [{ ...good, isJoint: true }],
  },
];

export function findApp(name: string): App {
  const app = fleet.find((each) => each.name === name);
  if (!app) throw new Error(`The fleet has no app ${name}.`);
  return app;
}

export function isAdopted({ mode }: App): boolean {
  return mode !== 'set' && mode !== 'plain';
}

export function workloadNames({ name, zones }: App): string[] {
  return zones?.map((zone) => `${name}-${zone}`) ?? [name];
}

export function podCount(app: App): number {
  return app.replicas * workloadNames(app).length;
}
