import {
  ABORT_ANNOTATION,
  ADOPTED_ANNOTATION,
  ALLOW_DELETE_ANNOTATION,
  AUTO_ANNOTATION,
  CHANGE_CAUSE_ANNOTATION,
  COPY_KEY,
  ENABLED_ANNOTATION,
  pinAnnotation,
  podKeys,
  PROMOTE_ANNOTATION,
  RETRY_ANNOTATION,
  ROLLOUT_ANNOTATION,
  STATE_LABEL,
} from '@configmapset/api';
import { RECORD_ANNOTATION, STAMP_ANNOTATION } from '@configmapset/core/triggers';
import { code, table } from './fields.ts';

type Entry = [keys: string | string[], on: string, meaning: string];

const TEMPLATE = 'a pod template';
const RELOADER = 'reloader.stakater.com';
const keys = podKeys('SET');

const YOURS: Entry[] = [
  [
    AUTO_ANNOTATION,
    TEMPLATE,
    'Adopts the workload: `rollout`, `restart`, `watch` or a [preset](presets.md). `"true"` is `rollout`, and `"false"` does nothing.',
  ],
  [
    pinAnnotation('SET'),
    TEMPLATE,
    'Pins its pods to a revision id or a `customVersion`. No rollout or rollback moves them, and they are refused if it is not stored.',
  ],
  [
    ENABLED_ANNOTATION,
    TEMPLATE,
    '`"true"` asks for the files of every set that selects the pod. With `"optional"` it is admitted where none does.',
  ],
  [RETRY_ANNOTATION, 'a set', 'Any new value tries a failed revision again.'],
  [ABORT_ANNOTATION, 'a set', 'Fails the update that it names by id or `customVersion`. A value acts once.'],
  [
    PROMOTE_ANNOTATION,
    'a set',
    'The revision that its first word names skips windows, soaks and gates. A value acts once.',
  ],
  [ALLOW_DELETE_ANNOTATION, 'a set', '`"true"` lets it be deleted while pods use it.'],
  [CHANGE_CAUSE_ANNOTATION, 'a set', 'Is copied to the revision that a change makes.'],
];

const TRIGGERS: Entry[] = [
  ['trigger.k8s.io/auto', 'a workload', '`enabled` follows the keys that the pod consumes, and `disabled` does not.'],
  [
    ['trigger.k8s.io/triggering-configMaps', 'trigger.k8s.io/triggering-secrets'],
    'a workload',
    'Names, with commas or spaces between. Every key counts, whether or not the pod uses it. `-configmaps` works too.',
  ],
  [
    [`${RELOADER}/auto`, `configmap.${RELOADER}/auto`, `secret.${RELOADER}/auto`],
    'a workload',
    '`"true"` follows what the pod references: all, or one kind.',
  ],
  [
    [`configmap.${RELOADER}/reload`, `secret.${RELOADER}/reload`],
    'a workload',
    'Names, or up to 64 RE2 expressions for whole names, with commas between. `auto: "false"` does not turn them off.',
  ],
  [`${RELOADER}/search`, 'a workload', '`"true"` follows the sources that the pod references and that have `match`.'],
  [
    [`configmaps.exclude.${RELOADER}/reload`, `secrets.exclude.${RELOADER}/reload`],
    'a workload',
    'Names that never trigger it, whatever any other annotation says.',
  ],
  [`${RELOADER}/match`, 'a source', '`"true"`: see `search`.'],
  [`${RELOADER}/ignore`, 'a source', '`"true"`: it triggers no workload.'],
];

const OURS: Entry[] = [
  [ROLLOUT_ANNOTATION, TEMPLATE, 'Changed so that Kubernetes replaces the pods.'],
  [ADOPTED_ANNOTATION, 'a workload', 'Tells `kubectl rollout undo`, which keeps it, from `kubectl replace`.'],
  [STAMP_ANNOTATION, TEMPLATE, 'The time of the last restart by a trigger.'],
  [RECORD_ANNOTATION, 'a workload', 'A hash of each source of its triggers.'],
  [[keys.updateRevision, keys.updateCustomVersion], 'a pod', 'What it should have. For people and scripts.'],
  [[keys.currentRevision, keys.currentCustomVersion], 'a pod', 'What it has confirmed.'],
  [[keys.target, keys.record], 'a pod', "The agent's instructions, and the controller's signed record of the pod."],
  [STATE_LABEL, 'a pod, as a label', '`Normal`, `PreparingUpdate`, `Updating`, `Updated` or `PreparingDelete`.'],
  [COPY_KEY, 'a copy', 'Names the original. It is a label too.'],
];

function tableOf(entries: readonly Entry[]): string {
  return table(
    ['Key', 'On', 'Meaning'],
    entries.map(([names, ...rest]) => [[names].flat().map(code).join(', '), ...rest]),
  );
}

export function annotationsReference(): string {
  return `# Annotations

\`SET\` stands for the name of a set.

## Yours to set

${tableOf(YOURS)}

## Triggers

A [trigger](../how-to/from-reloader.md) restarts a workload when a ConfigMap or a Secret of its namespace changes. These keys add up. Reloader's count only with the chart's \`triggers.reloaderAnnotations\`, and are read from the pod template where the workload has none.

${tableOf(TRIGGERS)}

## Written by the controller

${tableOf(OURS)}
`;
}
