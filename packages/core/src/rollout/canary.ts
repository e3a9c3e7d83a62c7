import type { Rollout } from '@configmapset/api';
import type { Container } from '@configmapset/kube';
import { isAgent } from '../agents.ts';
import { allContainers } from '../pod.ts';
import { isDisruptedByOthers, isWitness } from './health.ts';
import type { Member } from './member.ts';
import { rest, type Progress } from './progress.ts';
import type { Scene } from './scene.ts';
import { runSoak } from './soak.ts';

const MIN_SOAK_SECONDS = 2;

/** As long as the slowest of the pod's own probes needs to report a failure. */
export function derivedSoakSeconds({ pod, move }: Pick<Member, 'pod' | 'move'>): number {
  const secondsToFail = (probe: Container['livenessProbe']): number => {
    if (!probe) return 0;
    const { initialDelaySeconds = 0, periodSeconds = 10, failureThreshold = 3, timeoutSeconds = 1 } = probe;
    return (
      (move?.disrupts ? initialDelaySeconds : 0) +
      (Math.max(periodSeconds, timeoutSeconds) * failureThreshold + timeoutSeconds)
    );
  };
  const probes = allContainers(pod.spec)
    .filter((container) => !isAgent(container))
    .flatMap(({ readinessProbe, livenessProbe }) => [readinessProbe, livenessProbe]);
  return Math.max(MIN_SOAK_SECONDS, ...probes.map(secondsToFail));
}

/** Follows the first healthy pod through its soak. If it goes away, another takes its place and starts over. */
export function watchCanary(rollout: Rollout, members: readonly Member[], scene: Scene): Progress {
  if (rollout.canary.passed) return rest(rollout);
  const witnesses = members.filter((member) => isWitness(member, scene));
  const member = witnesses.find(({ uid }) => uid === rollout.canary.uid) ?? witnesses[0];
  const canary = { pod: member?.name, uid: member?.uid, passed: false };
  const isServingUpdate = member?.confirmed && member.ready && member.target?.revision === scene.update.id;
  if (!isServingUpdate || isDisruptedByOthers(member)) return rest({ ...rollout, canary });

  const { soak, passed, failure, questions, waits } = runSoak(
    member.uid === rollout.canary.uid ? rollout.canary.soak : undefined,
    scene.strategy.canarySoakSeconds ?? derivedSoakSeconds(member),
    `the canary ${member.name}`,
    members,
    scene,
  );
  return { rollout: { ...rollout, canary: { ...canary, soak, passed }, failure }, questions, waits };
}
