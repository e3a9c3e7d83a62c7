import type { Cause, WorkloadPatch } from '@configmapset/core/rollout';
import { describeWorkload, refOf } from '@configmapset/core/workloads';
import { isApiError, WORKLOAD_RESOURCES } from '@configmapset/kube';
import { isPolicyRefusal } from '../refusal.ts';
import type { Ports } from './ports.ts';

const FIELD_MANAGER = 'configmapset-rollout';
const RETRY_MS = 10_000;

/** Carries out a plan's patches of workloads. Each reply goes into the cache, so that the next plan starts from it. */
export class WorkloadWriter {
  readonly #ports: Ports;
  #refusal: { problem: Cause; retryAt: number } | undefined;

  constructor(ports: Ports) {
    this.#ports = ports;
  }

  /** A refusal that time will not mend, such as a policy's. */
  get problem(): Cause | undefined {
    return this.#refusal?.problem;
  }

  async apply(patches: readonly WorkloadPatch[]): Promise<void> {
    const { clock, requeue } = this.#ports;
    const refused = this.#refusal;
    const waitMs = (refused?.retryAt ?? 0) - clock.monotonic();
    if (patches.length > 0 && waitMs > 0) return requeue.after(waitMs);
    this.#refusal = undefined;
    for (const patch of patches) await this.#write(patch);
    if (refused || this.#refusal) requeue.now();
  }

  async #write({ workload, patch }: WorkloadPatch): Promise<void> {
    const { client, workloads, clock, requeue } = this.#ports;
    const { kind, metadata } = workload;
    try {
      workloads.record(
        kind,
        await client.patch(WORKLOAD_RESOURCES[kind], metadata, patch, { fieldManager: FIELD_MANAGER }),
      );
    } catch (error) {
      if (isApiError(error, 409)) {
        await workloads.read(metadata.namespace ?? '', refOf(workload));
        return requeue.now();
      }
      if (!isPolicyRefusal(error)) throw error;
      const message = `${describeWorkload(workload)} cannot be annotated: ${error.message}`;
      this.#refusal = { problem: { reason: 'PodWriteRefused', message }, retryAt: clock.monotonic() + RETRY_MS };
    }
  }
}
