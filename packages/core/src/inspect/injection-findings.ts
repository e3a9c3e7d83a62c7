import { ENABLED_ANNOTATION, type ConfigMapSet } from '@configmapset/api';
import type { Pod } from '@configmapset/kube';
import { selectorToString } from '@configmapset/kube/selector';
import { agentsOf } from '../agents.ts';
import { selectsPod } from '../workloads/pod-owner.ts';
import { asksForInjection } from '../workloads/template.ts';
import { adoptionFindings } from './adoption-findings.ts';
import type { Finding } from './finding.ts';

const OPT_IN = `${ENABLED_ANNOTATION}: "true"`;
const RECREATE = 'Agents are added only when a pod is created: restart the workload with kubectl rollout restart';
const MAX_SETS_NAMED = 5;

/**
 * Which sets serve a pod, and why the others do not.
 * @param sets those of its namespace
 * @param autoError what is wrong with the value of its `auto` annotation, which may name a preset of the chart
 */
export function injectionFindings(pod: Pod, sets: readonly ConfigMapSet[], autoError?: string): Finding[] {
  const injected = agentsOf(pod.spec);
  const adopter = sets.find((set) => set.spec.workloadRef && selectsPod(set, pod.metadata));
  const selecting = sets.filter((set) => set.spec.selector && selectsPod(set, pod.metadata));
  const ofAdoption = adoptionFindings(pod, adopter, autoError);
  if (ofAdoption.length > 0 && injected.size === 0 && selecting.length === 0) return ofAdoption;
  const findings = Array.from(injected, ([name, { sidecar }]): Finding => {
    if (![adopter, ...selecting].some((set) => set?.metadata.name === name)) {
      const fate = sets.some(({ metadata }) => metadata.name === name) ? 'no longer selects it' : 'no longer exists';
      return {
        level: 'problem',
        message: `it has an agent for ConfigMapSet ${name}, which ${fate}, so it gets no updates`,
        advice: 'Restore the set or the labels, or replace the pod',
      };
    }
    if (sidecar) return { level: 'ok', message: `it has an agent for ConfigMapSet ${name}` };
    return {
      level: 'note',
      message: `it runs to completion, so it keeps the files that ConfigMapSet ${name} first gave it`,
    };
  });

  const missed = selecting.filter(({ metadata }) => !injected.has(metadata.name));
  const optIn = optInFinding(pod);
  if (optIn && (injected.size === 0 || missed.length > 0)) findings.push(optIn);
  else findings.push(...missed.map((set) => missedFinding(pod, set)));
  if (selecting.length === 0 && injected.size === 0)
    findings.push(
      unselectedFinding(
        pod,
        sets.filter(({ spec }) => spec.selector),
      ),
    );
  return [...ofAdoption, ...findings];
}

function optInFinding({ metadata: { annotations = {}, labels = {} } }: Pod): Finding | undefined {
  const value = annotations[ENABLED_ANNOTATION];
  if (asksForInjection(annotations)) return undefined;
  const advice = `Put ${OPT_IN} under spec.template.metadata.annotations of the workload, not under its own metadata`;
  if (value !== undefined) {
    return {
      level: 'problem',
      message: `its annotation is ${JSON.stringify(value)}, and only "true" or "optional" opts in`,
      advice,
    };
  }
  const message =
    ENABLED_ANNOTATION in labels ? 'it has the opt-in as a label, and it must be an annotation' : 'it has not opted in';
  return { level: 'problem', message, advice };
}

function missedFinding(pod: Pod, { metadata }: ConfigMapSet): Finding {
  const set = `ConfigMapSet ${metadata.name}`;
  if (metadata.deletionTimestamp)
    return { level: 'problem', message: `${set} is being deleted, and injects no more pods` };
  const isOlder = (pod.metadata.creationTimestamp ?? '') <= (metadata.creationTimestamp ?? '');
  const message = isOlder
    ? `it was created before ${set}`
    : `it has no agent for ${set}: it got its annotation or labels after it was created, or the webhook did not see it`;
  return { level: 'problem', message, advice: RECREATE };
}

function unselectedFinding({ metadata }: Pod, sets: readonly ConfigMapSet[]): Finding {
  if (sets.length === 0) {
    return {
      level: 'problem',
      message: `there is no ConfigMapSet in namespace ${metadata.namespace}`,
      advice: 'A set serves only the pods of its own namespace: create one there',
    };
  }
  const selectors = sets
    .slice(0, MAX_SETS_NAMED)
    .map((set) => `${set.metadata.name} selects ${selectorToString(set.spec.selector ?? {})}`);
  if (sets.length > MAX_SETS_NAMED) selectors.push(`and there are ${sets.length - MAX_SETS_NAMED} more`);
  return {
    level: 'problem',
    message: `no ConfigMapSet selects its labels (${selectorToString({ matchLabels: metadata.labels }) || 'none'})`,
    advice: `Give the pod template the labels of a set: ${selectors.join('; ')}`,
  };
}
