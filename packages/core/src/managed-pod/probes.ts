import type { Container } from '@configmapset/kube';

type Probe = NonNullable<Container['readinessProbe']>;

/** Without probes, kubelet still needs a moment to report that a container has exited. */
const MIN_WINDOW_SECONDS = 2;

/** `max(period, timeout) × failureThreshold + timeout`: 31 s with Kubernetes' defaults. */
function secondsToFail({ periodSeconds = 10, failureThreshold = 3, timeoutSeconds = 1 }: Probe): number {
  return Math.max(periodSeconds, timeoutSeconds) * failureThreshold + timeoutSeconds;
}

/**
 * The failure window: how long the slowest readiness or liveness probe needs to report a failure.
 * @param afterStart the containers have just started, so each probe's initial delay is added
 */
export function failureWindowSeconds(containers: readonly Container[], afterStart = false): number {
  const probes = containers.flatMap(({ readinessProbe, livenessProbe }) => [readinessProbe, livenessProbe]);
  const windows = probes.map((probe) =>
    probe ? secondsToFail(probe) + (afterStart ? (probe.initialDelaySeconds ?? 0) : 0) : 0,
  );
  return Math.max(MIN_WINDOW_SECONDS, ...windows);
}

/** How long its own probes allow a container to take over its start. */
export function startAllowanceSeconds(container: Container): number {
  const { startupProbe } = container;
  const startup = startupProbe ? (startupProbe.initialDelaySeconds ?? 0) + secondsToFail(startupProbe) : 0;
  return startup + failureWindowSeconds([container], true);
}
