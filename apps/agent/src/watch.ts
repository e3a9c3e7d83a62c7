import { watch } from 'chokidar';

const BACKSTOP_MS = 5000;

/** Calls `look` whenever the directories may have changed. Events are only hints: `look` must compare state. */
export function watchDirectories(directories: string[], look: () => void): void {
  // The other events are throttled, and do not report kubelet's swap of `..data` reliably.
  watch(directories, { followSymlinks: false, depth: 0, atomic: false, ignoreInitial: true })
    .on('raw', () => look())
    .on('ready', () => look())
    // A node can run out of inotify instances. The timer then carries on alone.
    .on('error', () => look());
  setInterval(look, BACKSTOP_MS);
}
