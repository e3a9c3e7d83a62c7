// All that a chaos run has seen and done. The referee judges this and nothing else, so a verdict can be replayed.
// Times are milliseconds since the run began.

/** What an app has loaded: the name of a version, a slash, and its Secret's value if it has one, as `good-3/s2`. */
export type Content = string;

/** One version of a pod's object. */
export interface PodState {
  at: number;
  uid: string;
  name: string;
  app: string;
  /** Pods with the same one share a `maxUnavailable`. */
  group: string;
  node?: string;
  ip?: string;
  live: boolean;
  ready: boolean;
  evicted: boolean;
  qos?: string;
  /** It is adopted, and yet reads the originals. */
  bypassed: boolean;
  agentHasToken: boolean;
  /** The controller's claims. */
  target?: { id: string; revision: string; hold?: boolean };
  confirmed: boolean;
}

/** A line that an app has written. */
export interface JournalEntry {
  at: number;
  uid: string;
  what: 'start' | 'reload' | 'reject' | 'stop';
  content: Content;
}

/** A question to one Ready pod about its files. An answer that repeats the pod's last is left out. */
export interface Answer {
  at: number;
  uid: string;
  /** Absent if the request failed. */
  files?: Record<string, { mode: string; md5: string }>;
}

/** A request through a Service that failed. */
export interface FailedRequest {
  at: number;
  app: string;
  /** Where kube-proxy sent it. Absent if the Service had no endpoint. */
  ip?: string;
  error: string;
}

/** A set's claims. */
export interface SetState {
  at: number;
  app: string;
  updateRevision?: string;
  currentRevision?: string;
  updatedReplicas: number;
  /** Its Ready condition, for whoever reads the trace. */
  verdict: string;
}

export interface Edit {
  at: number;
  app: string;
  content: Content;
  /** Until `liftedAt`, each group keeps this many pods from it, or gives it to only this many. */
  limit?: { partition: number } | { batch: number };
  liftedAt?: number;
}

/** What a fault does that may show in the pods. */
export type Harm =
  | { kind: 'node stopped' | 'node cut off' | 'kubelet' | 'drain'; node: string }
  | { kind: 'agent' | 'deletion'; uid: string }
  | { kind: 'scaling'; app: string }
  | { kind: 'copy'; version: string }
  /** The API server is down or slow, so Services lag behind their pods. */
  | { kind: 'api' }
  /** The API server may find no replica that answers. */
  | { kind: 'webhook' };

export type Disturbance = Harm & { from: number; to?: number };

export class Trace {
  readonly pods: PodState[] = [];
  readonly journal: JournalEntry[] = [];
  readonly answers: Answer[] = [];
  readonly failedRequests: FailedRequest[] = [];
  readonly sets: SetState[] = [];
  readonly edits: Edit[] = [];
  readonly disturbances: Disturbance[] = [];
  /** What each revision holds, by id. */
  readonly revisions: Record<string, Content> = {};
  /** When the pods had to be listed again. Nobody can tell in which order they had changed. */
  readonly gaps: number[] = [];
  /** How many went through each app's Service. */
  readonly requests: Record<string, number> = {};
  /** How many went to single pods. */
  questions = 0;
  endedAt = 0;
  readonly #startedAt = performance.now();

  now(): number {
    return Math.round(performance.now() - this.#startedAt);
  }

  /** Notes that `act` does this harm for as long as it runs. */
  async disturb<T>(harm: Harm, act: () => Promise<T>): Promise<T> {
    const disturbance: Disturbance = { ...harm, from: this.now() };
    this.disturbances.push(disturbance);
    try {
      return await act();
    } finally {
      disturbance.to = this.now();
    }
  }
}

/** A trace as it is stored. */
export type TraceData = Omit<Trace, 'now' | 'disturb'>;
