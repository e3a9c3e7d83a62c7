// A trace, arranged by pod.
import { isGood } from '../app.ts';
import { type App, findApp } from '../fleet.ts';
import type { Content, Disturbance, JournalEntry, PodState, TraceData } from '../trace.ts';

/** How far a lapse may lie from its cause, as seen through probes, kubelet and an API server that restarts. */
export const LAG_MS = 15_000;
/** A node that is back has yet to start its pods, or to report on them. */
const NODE_LAG_MS = 45_000;

export interface Span {
  from: number;
  to: number;
}

/** The time from one load to the next, or to the app's end. */
export interface Stint extends Span {
  content: Content;
}

export function covers({ from, to }: Span, at: number, slackMs = 0): boolean {
  return from - slackMs <= at && at < to + slackMs;
}

export class PodHistory {
  readonly uid: string;
  readonly name: string;
  readonly app: App;
  readonly group: string;
  readonly node: string | undefined;
  readonly bypassed: boolean;
  readonly states: readonly PodState[];
  readonly journal: readonly JournalEntry[];
  /** From its creation to the start of its deletion. */
  readonly life: Span;
  readonly stints: Stint[] = [];
  /** The faults on it or on its node, each until its effects have worn off. */
  readonly faults: (Span & Pick<Disturbance, 'kind'>)[];

  constructor(states: readonly [PodState, ...PodState[]], journal: readonly JournalEntry[], trace: TraceData) {
    const [first] = states;
    ({ uid: this.uid, name: this.name, group: this.group, bypassed: this.bypassed } = first);
    this.app = findApp(first.app);
    this.node = states.at(-1)?.node;
    this.states = states;
    this.journal = journal;
    this.life = { from: first.at, to: states.find(({ live }) => !live)?.at ?? Infinity };

    const own = trace.disturbances.filter(
      (each) => ('uid' in each && each.uid === this.uid) || ('node' in each && each.node === this.node),
    );
    this.faults = own.map(({ kind, from, to = Infinity }) => {
      const lagMs = kind.startsWith('node') ? NODE_LAG_MS : kind === 'drain' ? 0 : LAG_MS;
      return { kind, from, to: to + lagMs };
    });
    const powerCuts = own.filter(({ kind }) => kind === 'node stopped').map(({ from }) => from);
    const steps = journal.filter(({ what }) => what !== 'reject');
    for (const [index, { at, what, content }] of steps.entries()) {
      if (what === 'stop') continue;
      const to = Math.min(steps[index + 1]?.at ?? Infinity, ...powerCuts.filter((cut) => cut > at));
      this.stints.push({ content, from: at, to });
    }
  }

  stateAt(at: number): PodState | undefined {
    return this.states.findLast((state) => state.at <= at);
  }

  runsAt(at: number): Content | undefined {
    return this.stints.find((stint) => covers(stint, at))?.content;
  }

  /** The last that it had loaded by then, though it may have exited since. */
  hadAt(at: number): Content | undefined {
    return this.stints.findLast(({ from }) => from <= at)?.content;
  }

  spansWhere(holds: (state: PodState) => boolean): Span[] {
    const spans: Span[] = [];
    for (const state of this.states) {
      const open = spans.at(-1)?.to === Infinity ? spans.at(-1) : undefined;
      if (holds(state) && !open) spans.push({ from: state.at, to: Infinity });
      else if (!holds(state) && open) open.to = state.at;
    }
    return spans;
  }

  /** From each meeting with a bad version until it has loaded a good one. */
  badSpans(): Span[] {
    const loads = this.journal.filter(({ what }) => what !== 'stop');
    return loads
      .filter(({ content }) => !isGood(content))
      .map(({ at }) => ({ from: at, to: loads.find((each) => each.at > at && isGood(each.content))?.at ?? Infinity }));
  }

  isFaulted({ from, to }: Span, kinds = /./): boolean {
    return this.faults.some((fault) => kinds.test(fault.kind) && fault.from <= to && from < fault.to);
  }
}

export class History {
  readonly trace: TraceData;
  readonly pods: PodHistory[];
  readonly #byApp: Map<string, PodHistory[]>;

  constructor(trace: TraceData) {
    this.trace = trace;
    const journals = Map.groupBy(trace.journal, ({ uid }) => uid);
    this.pods = [...Map.groupBy(trace.pods, ({ uid }) => uid)].map(
      ([uid, states]) => new PodHistory(states as [PodState], journals.get(uid) ?? [], trace),
    );
    this.#byApp = Map.groupBy(this.pods, ({ app }) => app.name);
  }

  /** All but the twin's. */
  get managed(): PodHistory[] {
    return this.pods.filter(({ app }) => app.mode !== 'plain');
  }

  podsOf(app: string): PodHistory[] {
    return this.#byApp.get(app) ?? [];
  }

  contentOf(revision: string | undefined): Content | undefined {
    return this.trace.revisions[revision ?? ''];
  }

  /** Whether such a fault was at work at that time, or had been within `lagMs`. */
  isDisturbed(at: number, matches: (disturbance: Disturbance) => boolean, lagMs = LAG_MS): boolean {
    return this.trace.disturbances.some(
      (each) => each.from <= at && at < (each.to ?? Infinity) + lagMs && matches(each),
    );
  }
}

export interface Breach {
  at: number;
  message: string;
}

export type Rule = (history: History) => Iterable<Breach>;

export function instant(at: number): Span {
  return { from: at, to: at };
}
