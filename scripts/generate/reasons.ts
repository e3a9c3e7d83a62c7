import {
  ADOPTION_REASONS,
  FAILURE_REASONS,
  INJECTION_REASONS,
  NOT_ADOPTED_REASON,
  READY_REASONS,
  ROLLOUT_EVENT_REASONS,
  STALL_REASONS,
  TRIGGER_EVENT_REASONS,
  WAIT_REASONS,
  type EventReason,
  type TriggerEventReason,
} from '@configmapset/api';
import { code, table } from './fields.ts';

type Reason = EventReason | TriggerEventReason | typeof NOT_ADOPTED_REASON;

const MEANINGS: Record<Reason, string> = {
  Complete: 'Every pod has the revision.',
  AtPartition: 'The `partition` holds the rest back.',
  AtBatchPartition: 'The `batchPartition` holds the rest back.',
  AwaitingPods: 'The set has no pods. The first to come is the canary.',

  Paused: '`updateStrategy.paused` keeps pods from the update.',
  OutsideWindow: 'No window is open. `status.nextWindow` has the next opening.',

  Progressing: 'A pod is being updated.',
  AwaitingAgent: "A pod's agent has yet to confirm the update.",
  Draining: 'A pod is being taken out of service, or is in its grace period.',
  Restarting: "A pod's containers are being restarted. It is an Event of the pod too.",
  Evicting: 'A pod is being replaced. It is an Event of the pod too.',
  AwaitingSuccessor: 'An evicted pod has yet to be replaced.',
  LifecycleHook: 'A pod waits for the removal or the return of a label or a finalizer.',
  PodUnavailable: 'A pod is starting, or is not Ready.',
  AwaitingCanary: 'No pod can be the canary yet, or one that was down has yet to run the update.',
  Soaking: 'The canary, a batch or the last pod is being watched.',
  AwaitingMetric: 'A `canaryMetric` has yet to be in range.',
  AwaitingGate: 'A gate has yet to agree.',
  AwaitingOtherSet: 'Another set is updating the pod.',
  DisruptionBudget: 'A PodDisruptionBudget keeps a pod in service.',
  SourceChanged: 'An edit of a ConfigMap or a Secret has yet to be read.',
  AwaitingWorkload: 'A release is about to begin, or Kubernetes is replacing the pods.',
  AwaitingPreflight: 'The preflight runs, or cannot run yet.',

  TargetFailed: "A pod's `check`, hook or `verify` has failed. It is an Event of the pod too.",
  PodUnready: 'An updated pod has turned unready.',
  ContainerRestarted: 'A container of an updated pod has exited unasked.',
  ProgressDeadlineExceeded:
    'A pod was not Ready in time, or a pod, a gate or a metric has held the rollout up too long.',
  MetricOutOfRange: 'A `canaryMetric` was out of its range.',
  Aborted: 'Somebody has aborted it.',
  PreflightFailed: 'The preflight pod has exited with an error, or run out of time.',

  CannotRestart: 'The chosen `restart.method` is impossible on a pod.',
  PodHasNoOwner: 'A pod would have to be evicted, and nothing would replace it.',
  PodWriteRefused: "An admission policy refuses the controller's write to a pod or its workload.",
  InvalidContent: 'A source breaks a schema or a limit.',
  SourceMissing: 'A required ConfigMap, Secret or key does not exist.',
  UnknownRevision: '`targetRevisionName` or a pin names no stored revision.',
  RevisionLost: 'A revision that pods need has been deleted, and cannot be made again.',
  StorageRefused: 'A quota or a policy refuses an object in which a revision is stored.',
  HubConflict: 'Another ConfigMap has a name through which the set delivers its files.',
  WorkloadMissing: '`workloadRef` names no workload that has opted in, or another set adopts it.',
  Undone: '`kubectl rollout undo` has taken back a revision whose content is still in place.',

  AllInjected: 'Every matching pod has its agent.',
  UninjectedPods: 'A matching pod has no agent. While none has, the set is `Reconciling` with this reason.',
  OutdatedMounts: 'A pod lacks a mount of the present `containers`.',

  AllAdopted: 'Every pod reads copies.',
  NothingAdopted: 'The template references nothing to adopt.',
  SecretsNotAdopted: "The chart gives no right to read the workload's Secrets.",
  PodsOnOriginals: 'A pod was created while no replica of the controller answered.',
  SecretsCurrent: 'The current revision has the newest version of each Secret.',
  SecretsLagging: 'A Secret is newer than in the current revision.',

  RolloutStarted: 'A revision has begun to roll out.',
  CanaryPassed: 'The other pods may follow.',
  BatchStarted: 'The next batch has begun.',
  RolloutComplete: 'The revision has become current.',
  RevisionFailed: 'A warning, with the pod and the cause.',
  RolledBack: 'The pods are back on the current revision.',
  RestartByEviction: 'A warning on a pod: it cannot be restarted in place, and is replaced.',
  Fallback: "The revision takes more than the set's effect, and why.",
  PreflightSkipped: 'The revision goes on without its preflight, and why.',

  NotAdopted: 'The annotation has an unknown value, is on the workload and not on its template, or is on another kind.',
  TriggeredRestart: 'Which sources have caused this rollout.',
  TriggerOnDelete: 'Which changes wait for the pods to be deleted.',
  TriggerAbsorbed: "Which changes the workload's own rollout has covered.",
  TriggerPaused: 'Which changes wait for the Deployment to be resumed.',
  TriggerInvalid: 'Which values are wrong; the others still hold. With more than 256 sources, nothing restarts.',
  TriggerSourceMissing: 'Which required source or key holds restarts back.',
  TriggerSourceUnknown: 'Which named sources do not exist.',
  TriggerSecretsDisabled: 'Which Secrets are not followed, for lack of `triggers.secrets`.',
};

const SECTIONS: [title: string, introduction: string, reasons: readonly Reason[]][] = [
  ['Ready', 'The spec is met.', READY_REASONS],
  ['Held', 'None of the three conditions is true.', ['Paused', 'OutsideWindow']],
  [
    'Reconciling',
    'The rollout waits. A wait for a successor, a preflight, a disruption budget or the workload turns into `Stalled` when it has lasted too long, and the revision has not failed by that.',
    WAIT_REASONS,
  ],
  ['Stalled: the revision has failed', '`status.rollout.failure` has the same reason.', FAILURE_REASONS],
  ['Stalled: somebody has to act', 'No revision has failed.', STALL_REASONS],
  ['Injected', 'A condition of a set with a selector.', INJECTION_REASONS],
  ['Adopted and SecretsCurrent', 'Conditions of a set with `workloadRef`.', ADOPTION_REASONS],
  ['Events of a rollout', "A stall is a warning Event too, with the condition's reason.", ROLLOUT_EVENT_REASONS],
  [
    'Events of a workload',
    "An adopted workload also gets its set's warnings. A trigger's warning is repeated every 30 minutes while it holds.",
    [NOT_ADOPTED_REASON, ...TRIGGER_EVENT_REASONS],
  ],
];

export function reasonsReference(): string {
  const sections = SECTIONS.map(([title, introduction, reasons]) => {
    const rows = reasons.map((reason) => [code(reason), MEANINGS[reason]]);
    return `## ${title}\n\n${introduction}\n\n${table(['Reason', 'Meaning'], rows)}`;
  });
  return `# Reasons

A set's conditions \`Ready\`, \`Reconciling\` and \`Stalled\` follow kstatus. \`Ready\` always carries the reason, and a message that names the pod and the cause. The [runbook](../runbook.md) says what to do.

${sections.join('\n\n')}
`;
}
