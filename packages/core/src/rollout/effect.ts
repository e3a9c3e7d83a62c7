import { isDeepStrictEqual } from 'node:util';
import { EFFECT_DEFAULTS, type EffectPolicy } from '@configmapset/api';
import type { PodSpec } from '@configmapset/kube';
import type { Effect, Port } from '@configmapset/protocol';
import { allContainers } from '../pod.ts';
import type { Member } from './member.ts';

/** The policy as a target carries it to one pod: with defaults, and with that pod's numbers for named ports. */
export function effectOf(policy: EffectPolicy, pod?: PodSpec): Effect {
  const { type, readiness, check, verify, postHook } = policy;
  const { timeoutSeconds, failureThreshold } = postHook ?? EFFECT_DEFAULTS;
  const resolve = <Call extends { port: Port }>(call: Call): Call => ({ ...call, port: portNumber(call.port, pod) });
  const effect: Effect = {
    type,
    readiness,
    timeoutSeconds,
    failureThreshold,
    check,
    postHook: postHook && {
      httpGet: postHook.httpGet?.map(resolve),
      tcpSocket: postHook.tcpSocket?.map(resolve),
      signal: postHook.signal,
      exec: postHook.exec,
    },
    verify: verify && { ...verify, httpGet: verify.httpGet && resolve(verify.httpGet) },
  };
  // Without its undefined fields, it equals what is read back from a pod.
  return JSON.parse(JSON.stringify(effect)) as Effect;
}

function portNumber(port: Port, pod: PodSpec | undefined): Port {
  if (typeof port === 'number') return port;
  const declared = allContainers(pod).flatMap((container) => container.ports ?? []);
  return declared.find(({ name }) => name === port)?.containerPort ?? port;
}

/** For a revision other than the one that `check` and `verify` were written for, which they might reject. */
export function withoutProof({ check: _check, verify: _verify, ...effect }: Effect): Effect {
  return effect;
}

export function lastWorkingEffect({ target, record, confirmed }: Member): Effect | undefined {
  return confirmed ? target?.effect : (record?.fallback ?? target?.effect);
}

/** The effect that last worked on the pod, less any proof that came with the revision that is being taken back. */
export function rollbackEffect(member: Member): Effect | undefined {
  const effect = lastWorkingEffect(member);
  const before = member.record?.fallback;
  if (!effect || !before) return effect;
  return isDeepStrictEqual([effect.check, effect.verify], [before.check, before.verify])
    ? effect
    : withoutProof(effect);
}
