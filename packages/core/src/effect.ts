import { EFFECT_DEFAULTS, type ConfigMapSetSpec, type ConfigMapSetStatus, type EffectPolicy } from '@configmapset/api';
import type { PodSpec } from '@configmapset/kube';
import { ENV, type AgentStatus, type Effect, type Port } from '@configmapset/protocol';
import { withoutUndefined } from './json.ts';
import { allContainers, envValue } from './pod.ts';
import { programOf } from './presets/presets.ts';

/** The policy as a target carries it to one pod: with defaults, and with that pod's numbers for named ports. */
export function effectOf(given: EffectPolicy, pod?: PodSpec): Effect {
  const policy: EffectPolicy & Pick<Effect, 'orRestart'> = given.preset ? withPreset(given, pod) : given;
  const { readiness, check, verify, postHook, orRestart } = policy;
  // To a pod, both mean that the next revision comes with the next pod.
  const type = policy.type === 'Rollout' ? 'Recreate' : policy.type;
  const { timeoutSeconds, failureThreshold } = postHook ?? EFFECT_DEFAULTS;
  const { httpGet, tcpSocket, signal, exec } = postHook ?? {};
  const calls = postHook && { httpGet, tcpSocket, signal, exec };
  return forPod({ type, readiness, timeoutSeconds, failureThreshold, check, postHook: calls, verify, orRestart }, pod);
}

/** Whether a workload's own rollout brings every revision, so that its pods need no agent. */
export function onlyRollsOut({ effectPolicy }: Pick<ConfigMapSetSpec, 'effectPolicy'>): boolean {
  return effectPolicy.type === 'Rollout';
}

export function hasHooks(postHook: EffectPolicy['postHook']): boolean {
  const { httpGet = [], tcpSocket = [], signal = [], exec = [] } = postHook ?? {};
  return httpGet.length + tcpSocket.length + signal.length + exec.length > 0;
}

function withPreset(policy: EffectPolicy, pod: PodSpec | undefined): EffectPolicy & Pick<Effect, 'orRestart'> {
  const { reload } = programOf(pod, policy.preset) ?? {};
  const postHook = hasHooks(policy.postHook) ? policy.postHook : reload && { ...reload.postHook, ...policy.postHook };
  if (!postHook) return { ...policy, type: 'ReStart', verify: undefined };
  // New workers prove only a signal.
  const suits = !reload?.verify.newWorkers || Boolean(postHook.signal?.length);
  const verify = policy.verify ?? (suits ? reload?.verify : undefined);
  // A program that refuses a reload goes on serving what it had.
  return { ...policy, type: 'PostHook', postHook, verify, readiness: 'Serving', orRestart: verify && true };
}

/** The effect that last worked with the current revision, for one pod. */
export function provenEffectOf(status: ConfigMapSetStatus | undefined, pod: PodSpec | undefined): Effect | undefined {
  return status?.provenEffect && forPod(status.provenEffect as unknown as Effect, pod);
}

/** For a revision other than the one that `check` and `verify` were written for, which they might reject. */
export function withoutProof({ check: _check, verify, ...effect }: Effect, policy?: EffectPolicy): Effect {
  // A preset's is about the program, whatever its files.
  return policy?.preset && !policy.verify ? { ...effect, verify } : effect;
}

/** Why a signal may not reach the pod's app. Where it does not, the app is restarted. */
export function signalDoubtOf(pod: PodSpec | undefined): string | undefined {
  return pod?.initContainers?.map((container) => envValue(container, ENV.signalDoubt)).find(Boolean);
}

/** Whether the app has yet to get the files that its agent has published, which then takes a restart. */
export function needsRestartAfter({ orRestart, verify }: Effect, { verified, error }: AgentStatus): boolean {
  return orRestart === true && (verify ? !verified : error !== undefined);
}

function forPod(effect: Effect, pod: PodSpec | undefined): Effect {
  const { postHook, verify } = effect;
  const resolve = <Call extends { port: Port }>(call: Call): Call => ({ ...call, port: portNumber(call.port, pod) });
  const resolved: Effect = {
    ...effect,
    orRestart: effect.orRestart ?? (postHook?.signal?.length && signalDoubtOf(pod) ? true : undefined),
    postHook: postHook && {
      ...postHook,
      httpGet: postHook.httpGet?.map(resolve),
      tcpSocket: postHook.tcpSocket?.map(resolve),
    },
    verify: verify && { ...verify, httpGet: verify.httpGet && resolve(verify.httpGet) },
  };
  // Without its undefined fields, it equals what is read back from a pod.
  return withoutUndefined(resolved);
}

function portNumber(port: Port, pod: PodSpec | undefined): Port {
  if (typeof port === 'number') return port;
  const declared = allContainers(pod).flatMap((container) => container.ports ?? []);
  return declared.find(({ name }) => name === port)?.containerPort ?? port;
}
