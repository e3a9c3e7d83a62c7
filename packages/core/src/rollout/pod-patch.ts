import { STATE_LABEL } from '@configmapset/api';
import { encodeTarget } from '@configmapset/protocol';
import { lifecycleState } from './lifecycle.ts';
import type { Member } from './member.ts';
import { encodeRecord } from './record.ts';
import type { Scene } from './scene.ts';
import type { PodChange } from './turn.ts';

/** What a pod shows to people. None of it is ever believed. */
export interface Display {
  labels: Record<string, string>;
  annotations: Record<string, string>;
}

/** A strategic merge patch, which applies only to the version of the pod that was planned on. */
export interface PodPatch {
  metadata: Display & { resourceVersion?: string };
  spec?: Partial<Record<'containers' | 'initContainers', { name: string; image: string }[]>>;
}

/** The labels and annotations that do not yet say what is so, once `change` is made. */
export function displayOf(member: Member, change: PodChange | undefined, scene: Scene): Display | undefined {
  const { keys, pod, otherMoves } = member;
  const target = change?.target ?? member.target;
  if (!target) return undefined;
  const { confirmed, move } = change?.record ?? member;
  const known = [scene.update, scene.current].find(({ id }) => id === target.revision);
  const alias = known && (known.customVersion ?? '');
  const state = lifecycleState([move, ...otherMoves]);

  let display: Display | undefined;
  const show = (kind: keyof Display, key: string, value: string | undefined): void => {
    if (value === undefined || pod.metadata[kind]?.[key] === value) return;
    (display ??= { labels: {}, annotations: {} })[kind][key] = value;
  };
  show('labels', STATE_LABEL, state);
  show('annotations', keys.updateRevision, target.revision);
  show('annotations', keys.updateCustomVersion, alias);
  if (confirmed) {
    show('annotations', keys.currentRevision, target.revision);
    show('annotations', keys.currentCustomVersion, alias ?? target.customVersion ?? '');
  }
  return display;
}

export interface PodWrite {
  member: Member;
  change?: PodChange;
  display?: Display;
}

export function patchOf({ member, change, display }: PodWrite, set: string, key: Uint8Array): PodPatch {
  const { pod, keys, uid } = member;
  const annotations = { ...display?.annotations };
  const patch: PodPatch = {
    metadata: { resourceVersion: pod.metadata.resourceVersion, labels: display?.labels ?? {}, annotations },
  };
  if (!change) return patch;

  annotations[keys.target] = encodeTarget(change.target);
  annotations[keys.record] = encodeRecord(change.record, { key, set, podUID: uid });
  for (const [name, image] of Object.entries(change.images ?? {})) {
    const list = pod.spec?.containers.some((container) => container.name === name) ? 'containers' : 'initContainers';
    ((patch.spec ??= {})[list] ??= []).push({ name, image });
  }
  return patch;
}
