import { posix } from 'node:path';

/** The agent's environment, as injection sets it. */
export const ENV = {
  /** An {@link AgentMode}; `sidecar` when absent. */
  mode: 'CMS_MODE',
  /** The name of the ConfigMapSet. */
  set: 'CMS_SET',
  podUID: 'CMS_POD_UID',
  podIP: 'CMS_POD_IP',
  port: 'CMS_PORT',
  /** The mounted revision directory: the target and the bundles. */
  configPath: 'CMS_CONFIG_PATH',
  /** The directory that the app reads. */
  sharePath: 'CMS_SHARE_PATH',
  /** Where the agent keeps its own files, out of the app's sight. The shared directory when absent. */
  statePath: 'CMS_STATE_PATH',
  /** Why a signal may not reach the app, where admission has seen a reason. Only the controller reads it. */
  signalDoubt: 'CMS_SIGNAL_DOUBT',
  /** The revision that the pod was admitted with. A pod's spec cannot change, so neither can this. */
  firstRevision: 'CMS_FIRST_REVISION',
  /** In an adopted pod, its `Delivery`. */
  delivery: 'CMS_DELIVERY',
  /** The preset, as admission has fitted it to the pod. Only the controller reads it. */
  program: 'CMS_PROGRAM',
} as const;

/**
 * - `init` publishes the first files and exits. Until it can, it waits for a better target.
 * - `job` does the same in a pod that no target will ever reach, so it fails where `init` would wait.
 * - `sidecar` follows the target for the life of the pod.
 * - `single` is `init` and then `sidecar`, in one container. Its postStart hook keeps the app from starting until the
 *   files are there. kubelet projects nothing new while a hook runs, so it exits where `init` would wait.
 */
export type AgentMode = 'init' | 'job' | 'sidecar' | 'single';

/** The one argument with which the agent's program is the postStart hook of mode `single`. */
export const AWAIT_FILES_ARGUMENT = 'await-files';

/** In the mounted revision directory. It is empty while the pod has no target. */
export const TARGET_FILE = 'target.json';

/** A bundle's key in a hub, and so its name in the mounted revision directory. */
export function bundleFile(revision: string): string {
  return `${revision}.bundle`;
}

/** Beside the shared directory: where the copy or the overlay of a delivery's source is mounted. */
export function sourcePath(sharePath: string, source: number): string {
  return posix.join(sharePath, '../sources', String(source));
}

/** Beside the shared directory: where a view is mounted. */
export function viewPath(sharePath: string, volume: string): string {
  return posix.join(sharePath, '../views', volume);
}

/** In the shared directory; holds the id of the published revision. */
export const CURRENT_REVISION_MARKER = '.current_revision';

export const SUCCESS_MARKER_PREFIX = '.post_hook_success_';

/** In the shared directory; holds the id of the target that succeeded. */
export function successMarker(revision: string): string {
  return SUCCESS_MARKER_PREFIX + revision;
}
