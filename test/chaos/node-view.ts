// The pods' volumes, read from the node's side. That needs neither the API server nor kubelet nor the agent.
import { existsSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { volumeNames } from '@configmapset/api';
import type { Files } from '@configmapset/protocol';
import { APP, JOURNAL_VOLUME } from './app.ts';

const PODS = '/var/lib/kubelet/pods';

export interface Volumes {
  /** What `..data` leads to, if to anything. */
  files: Files | undefined;
  /** The app's lines, as they were after the files had been read. */
  journal: string[];
  /** The app ran from before that reading until after it. */
  appRan: boolean;
}

export function readVolumes(): Map<string, Volumes> {
  const uids = readdirSync(PODS).filter((uid) => existsSync(emptyDir(uid, JOURNAL_VOLUME)));
  return new Map(
    uids.map((uid) => {
      const before = readJournal(uid);
      const files = readFiles(emptyDir(uid, volumeNames(APP).files));
      const journal = readJournal(uid);
      return [uid, { files, journal, appRan: isRunning(before) && isRunning(journal) }];
    }),
  );
}

export function isRunning(journal: readonly string[]): boolean {
  return (journal.at(-1) ?? 'stop') !== 'stop';
}

function emptyDir(uid: string, volume: string): string {
  return join(PODS, uid, 'volumes/kubernetes.io~empty-dir', volume);
}

function readJournal(uid: string): string[] {
  const text = ifPresent(() => readFileSync(join(emptyDir(uid, JOURNAL_VOLUME), 'log'), 'utf8'));
  return text?.split('\n').slice(0, -1) ?? [];
}

/** A swap removes the old directory, so a reading counts only if the link has stood still through it. */
function readFiles(share: string): Files | undefined {
  const link = (): string | undefined => ifPresent(() => readlinkSync(join(share, '..data')));
  for (let directory = link(); directory; directory = link()) {
    const path = join(share, directory);
    const files = ifPresent(() => new Map(readdirSync(path).map((name) => [name, readFileSync(join(path, name))])));
    if (link() === directory) return files;
  }
  return undefined;
}

function ifPresent<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}
