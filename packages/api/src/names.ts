import { createHash } from 'node:crypto';

// Running pods and stored objects carry these names, so no derivation here may ever change.

const OURS = 'configmapset.kruise.io/';
const LABEL_LENGTH = 63;
const SUBDOMAIN_LENGTH = 253;
const SUBDOMAIN = /^[a-z0-9](?:[-a-z0-9]*[a-z0-9])?(?:\.[a-z0-9](?:[-a-z0-9]*[a-z0-9])?)*$/;

/** On a pod: `"true"`, or `"optional"` to be admitted where no set matches. */
export const ENABLED_ANNOTATION = 'apps.kruise.io/configmapset-enabled';
/** On a pod template: adopts the workload's ConfigMaps and Secrets. On its generated set: the value last followed. */
export const AUTO_ANNOTATION = `${OURS}auto`;
/** On a pod template: changed by the effect `Rollout`, so that Kubernetes replaces the pods. */
export const ROLLOUT_ANNOTATION = `${OURS}rollout`;
/** On a pod: the id of the template that it was made from. */
export const TEMPLATE_ANNOTATION = `${OURS}template`;
/** On a workload, before its first `Rollout`. `kubectl rollout undo` keeps it, and `kubectl replace` does not. */
export const ADOPTED_ANNOTATION = `${OURS}adopted-by`;
/** On a set that the controller has made for a workload: the `maxUnavailable` that it last inherited. */
export const GENERATED_ANNOTATION = `${OURS}generated`;
/**
 * On a copy of a ConfigMap or a Secret: the label is `"true"`, and the annotation holds the original's name. The label
 * is `hub` on an adopting set's hubs, and `overlay` on a pod's overlays.
 */
export const COPY_KEY = `${OURS}copy-of`;
/** On a revision: `"true"` if it lists copies, and holds no files. */
export const COPIES_ANNOTATION = `${OURS}copies`;
/** On a pod: changed to make kubelet project its volumes again. */
export const NUDGE_ANNOTATION = `${OURS}nudge`;
/** On a pod under admission: the containers that another injector may yet add. A pod that keeps it is refused. */
export const INCOMPLETE_ANNOTATION = `${OURS}incomplete`;
/** On a pod: its lifecycle state. */
export const STATE_LABEL = `${OURS}state`;

/** On a throwaway pod that tries a revision: `set`, or `try` where `kubectl cms try` has made it. */
export const PREFLIGHT_LABEL = `${OURS}preflight`;
/** On a ContainerRecreateRequest that the controller has filed: the UID of its pod. */
export const POD_UID_LABEL = `${OURS}pod-uid`;
/** On the object that keeps the last lines of a failed pod that has been replaced: `"true"`. */
export const LAST_LINES_LABEL = `${OURS}last-lines`;

/** On a set: any new value tries a failed revision again. */
export const RETRY_ANNOTATION = `${OURS}retry`;
/** On a set: fails the revision that it names. */
export const ABORT_ANNOTATION = `${OURS}abort`;
/** On a set: the revision that its first word names skips windows, soaks and gates. A value acts only once. */
export const PROMOTE_ANNOTATION = `${OURS}promote-now`;
/** On a set: `"true"` lets it be deleted while pods use it. */
export const ALLOW_DELETE_ANNOTATION = `${OURS}allow-delete`;
/** On a set, and copied to the revision that a change makes. */
export const CHANGE_CAUSE_ANNOTATION = 'kubernetes.io/change-cause';
export const FINALIZER = `${OURS}in-use`;

/** On hubs and revisions: the label holds {@link setLabelValue}, and the annotation the set's whole name. */
export const SET_KEY = `${OURS}set`;
/** On a revision: its aliases as a JSON list, the newest first. */
export const CUSTOM_VERSIONS_ANNOTATION = `${OURS}custom-versions`;
/** On a revision that did not become current, or did not stay so: `Failed from <revision>` or `Skipped from <revision>`. */
export const OUTCOME_ANNOTATION = `${OURS}outcome`;

/** The annotations that one set keeps on a pod. */
export interface PodKeys {
  target: string;
  record: string;
  updateRevision: string;
  currentRevision: string;
  updateCustomVersion: string;
  currentCustomVersion: string;
}

/** Whether a set or a ConfigMap may have this name. */
export function isObjectName(name: string): boolean {
  return name.length <= SUBDOMAIN_LENGTH && SUBDOMAIN.test(name);
}

export function podKeys(set: string): PodKeys {
  const kruise = (field: string): string => `apps.kruise.io/${fit('configmapset.', set, `.${field}`, LABEL_LENGTH)}`;
  return {
    target: OURS + fit('target.', set, '', LABEL_LENGTH),
    record: OURS + fit('record.', set, '', LABEL_LENGTH),
    updateRevision: kruise('updateRevision'),
    currentRevision: kruise('currentRevision'),
    updateCustomVersion: kruise('updateCustomVersion'),
    currentCustomVersion: kruise('currentCustomVersion'),
  };
}

const PIN_PREFIX = 'revision.';
const GATE_PREFIX = 'canary.';

/** On a pod template: the revision or `customVersion` that its pods get from this set. */
export function pinAnnotation(set: string): string {
  return OURS + fit(PIN_PREFIX, set, '', LABEL_LENGTH);
}

export function isPinAnnotation(key: string): boolean {
  return key.startsWith(OURS + PIN_PREFIX);
}

/** The name of the scheduling gate, and of the readiness gate, with which a set holds a release at its canary. */
export function canaryGate(set: string): string {
  return OURS + fit(GATE_PREFIX, set, '', LABEL_LENGTH);
}

export function isCanaryGate(name: string): boolean {
  return name.startsWith(OURS + GATE_PREFIX);
}

/** The names that a workload's generated set may have, the preferred one first. */
export function generatedSetNames({ kind, name }: { kind: string; name: string }): string[] {
  return [name, fit('', name, `-${kind.toLowerCase()}`, SUBDOMAIN_LENGTH)];
}

/** @param digest 12 hex digits */
export function copyName(original: string, digest: string): string {
  return fit('', original, `-cms-${digest}`, SUBDOMAIN_LENGTH);
}

export function isCopyName(name: string): boolean {
  return /-cms-[0-9a-f]{12}$/.test(name);
}

/** It is the pod's host name too. */
export function preflightPodName(set: string, id: string): string {
  return dnsLabel('', set, `-preflight-${id}`);
}

export function lastLinesName(set: string): string {
  return fit('', set, '-cms-last-lines', SUBDOMAIN_LENGTH);
}

export function setLabelValue(set: string): string {
  return fit('', set, '', LABEL_LENGTH);
}

/** The hub, then its two overflows. */
export function hubNames(set: string): string[] {
  return ['-hub', '-hub-1', '-hub-2'].map((suffix) => fit('', set, suffix, SUBDOMAIN_LENGTH));
}

/** An adopting set's, each as a ConfigMap and as a Secret. Its workload's chart may well have a `<name>-hub`. */
export function copyHubNames(set: string): string[] {
  return ['-cms-hub', '-cms-hub-1', '-cms-hub-2'].map((suffix) => fit('', set, suffix, SUBDOMAIN_LENGTH));
}

export function isCopyHubName(name: string): boolean {
  return /-cms-hub(-[12])?$/.test(name);
}

/** @param nonce makes it one pod's own */
export function overlayName(original: string, nonce: string): string {
  return fit('', original, `-cms-env-${shortHash(nonce, 12)}`, SUBDOMAIN_LENGTH);
}

/** The volume through which a set's agent reads a copy or an overlay. */
export function sourceVolumeName(set: string, source: number): string {
  return dnsLabel('cms-', set, `-source-${source}`);
}

/** The name of a ControllerRevision. It always ends in the revision's id. */
export function revisionName(set: string, revision: string): string {
  return fit('', set, `-${revision}`, SUBDOMAIN_LENGTH);
}

export function defaultSidecarName(set: string): string {
  return dnsLabel('cms-', set, '');
}

export function initContainerName(sidecar: string): string {
  return dnsLabel('', sidecar, '-init');
}

export function volumeNames(set: string): { revisions: string; files: string; state: string; noToken: string } {
  return {
    revisions: dnsLabel('cms-', set, '-revisions'),
    files: dnsLabel('cms-', set, '-files'),
    state: dnsLabel('cms-', set, '-state'),
    noToken: 'cms-no-token',
  };
}

export function shortHash(text: string, digits = 8): string {
  return createHash('sha256').update(text).digest('hex').slice(0, digits);
}

function fit(prefix: string, name: string, suffix: string, limit: number): string {
  const whole = prefix + name + suffix;
  return whole.length <= limit ? whole : hashed(prefix, name, suffix, limit);
}

/** A set's name may have dots, which a container's or a volume's may not. */
function dnsLabel(prefix: string, name: string, suffix: string): string {
  if (!name.includes('.')) return fit(prefix, name, suffix, LABEL_LENGTH);
  return hashed(prefix, name, suffix, LABEL_LENGTH).replaceAll('.', '-');
}

function hashed(prefix: string, name: string, suffix: string, limit: number): string {
  const tail = `-${shortHash(name)}${suffix}`;
  return prefix + name.slice(0, limit - prefix.length - tail.length).replace(/[-.]+$/, '') + tail;
}
