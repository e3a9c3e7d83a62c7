import { type Plan, restartEvent, type TriggerState, type Workload, type Write } from '@configmapset/core/triggers';
import type { Resource } from '@configmapset/kube';
import { StandingEvents } from '../standing-events.ts';
import type { TriggerContext } from './context.ts';

/** The Events, metrics and log lines of one workload. */
export class Reporter {
  readonly #context: TriggerContext;
  readonly #resource: Resource;
  readonly #events = new StandingEvents();
  #state: TriggerState | undefined;

  constructor(context: TriggerContext, resource: Resource) {
    this.#context = context;
    this.#resource = resource;
  }

  /** Returns the time at which to report again, if any. */
  planned(workload: Workload, { state, notes, absorbed }: Plan, now: number): number | undefined {
    this.#enter(state);
    if (absorbed) this.#context.metrics.absorbed.inc({ kind: this.#resource.kind });
    for (const event of this.#events.due(notes, now)) this.#context.events.record(this.#resource, workload, event);
    return this.#events.repeatAt;
  }

  restarted(workload: Workload, { causes }: Write): void {
    const { events, metrics, log } = this.#context;
    const { kind } = this.#resource;
    const { namespace, name } = workload.metadata;
    events.record(this.#resource, workload, restartEvent(workload, causes));
    metrics.restarts.inc({ kind });
    log.info({ kind, namespace, name, sources: causes.map(({ id }) => id) }, 'Changed a pod template for its sources');
  }

  close(): void {
    this.#enter(undefined);
  }

  #enter(state: TriggerState | undefined): void {
    const { workloads } = this.#context.metrics;
    if (this.#state) workloads.dec({ state: this.#state });
    if (state) workloads.inc({ state });
    this.#state = state;
  }
}
