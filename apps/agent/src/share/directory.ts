import { randomBytes } from 'node:crypto';
import {
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import {
  bundleFile,
  CURRENT_REVISION_MARKER,
  revisionOf,
  SUCCESS_MARKER_PREFIX,
  successMarker,
  type Files,
} from '@configmapset/protocol';
import { ifPossible } from '../system-error.ts';
import { readBundle, type Content, type Unreadable } from '../mount.ts';
import { decodeState, encodeState, type State } from './state.ts';

// No file of a revision has a name that starts with two dots.
const DATA = '..data';
const DATA_TMP = '..data_tmp';
const FILE_TMP = '..tmp';
const STATE = '..state.json';
const OUTPUT = '..last_output';

/** A revision's directory, `..<revision>.<random>`, or its kept bundle, `..<revision>.bundle`. */
const OF_A_REVISION = /^\.\.([0-9a-f]{16})\.\w+$/;

const MAX_OUTPUT_BYTES = 64 * 1024;

export interface Staged {
  revision: string;
  directory: string;
}

export interface Published extends Staged {
  at: number;
}

/**
 * The directory that the app reads, in kubelet's layout. Every method is synchronous, so a new target cannot cut into
 * one, and after a crash at any point of one {@link tidy} finishes or undoes it.
 *
 * Nothing is synced to disk. Only a power cut could tell, and after one the files are checked against their revision.
 */
export class SharedDirectory {
  readonly #root: string;
  #published?: Published;
  #state: State;

  /** Only reads, so that an agent can start, and say what is wrong, on a full disk. */
  constructor(root: string) {
    this.#root = root;
    const state = decodeState(this.#read(STATE) ?? '');
    const directory = ifPossible(() => readlinkSync(this.path(DATA))) ?? '';
    const revision = OF_A_REVISION.exec(directory)?.[1];
    if (revision && revision === ifPossible(() => revisionOf(this.files()))) {
      // A swap that a crash kept from the record is dated late, so that no container seems to have started after it.
      this.#published = { revision, directory, at: state?.swap?.directory === directory ? state.swap.at : Date.now() };
    }
    this.#state = state ?? this.#stateFromMarkers();
  }

  get published(): Published | undefined {
    return this.#published;
  }

  get state(): State {
    return this.#state;
  }

  path(name: string): string {
    return join(this.#root, name);
  }

  record(change: Partial<State>): void {
    const state = { ...this.#state, ...change };
    this.#write(STATE, encodeState(state));
    this.#state = state;
  }

  /** The files that `..data` leads to. */
  files(): Files {
    const path = this.path(DATA);
    return new Map(readdirSync(path).map((name) => [name, readFileSync(join(path, name))]));
  }

  /** Writes the files where the app does not look. */
  stage(revision: string, files: Files): Staged {
    const directory = `..${revision}.${randomBytes(4).toString('hex')}`;
    mkdirSync(this.path(directory), 0o755);
    for (const [name, content] of files) writeFileSync(join(this.path(directory), name), content, { mode: 0o644 });
    return { revision, directory };
  }

  remove(name: string): void {
    rmSync(this.path(name), { recursive: true, force: true });
  }

  /**
   * Keeps a revision for as long as it is published or is the last good one, whatever happens to the hub. Its directory
   * cannot serve for that: a watcher of one file learns of a swap from that file's removal.
   */
  keep({ bundle }: Content): void {
    this.#write(keptBundle(bundle.revision), bundle.bytes);
  }

  kept(revision: string): Content | Unreadable {
    return readBundle(this.path(keptBundle(revision)), revision);
  }

  swap(staged: Staged): void {
    symlinkSync(staged.directory, this.path(DATA_TMP));
    renameSync(this.path(DATA_TMP), this.path(DATA));
    this.#published = { ...staged, at: Date.now() };
    this.tidy();
  }

  /** Brings all else in line with `..data`. Writes nothing where all is in order. */
  tidy(): void {
    const published = this.#published;
    const entries = readdirSync(this.#root);
    if (published) this.#link(new Set(readdirSync(this.path(published.directory))), entries);

    const revisions = [published?.revision, this.#state.good].filter((revision) => revision !== undefined);
    const needed = [published?.directory, ...revisions.map(keptBundle)];
    for (const name of entries) {
      if (name === DATA_TMP || name === FILE_TMP) unlinkSync(this.path(name));
      else if (OF_A_REVISION.test(name) && !needed.includes(name)) this.remove(name);
    }

    if (!published) return;
    const { directory, at, revision } = published;
    this.#ensure(CURRENT_REVISION_MARKER, revision);
    if (this.#state.swap?.directory !== directory) this.record({ swap: { directory, at } });
  }

  markSuccess(revision: string, target: string): void {
    this.#ensure(successMarker(revision), target);
  }

  removeSuccessMarkers(): void {
    for (const name of readdirSync(this.#root)) if (name.startsWith(SUCCESS_MARKER_PREFIX)) this.remove(name);
  }

  /** A command's output may quote the files, so it stays beside them. Returns where, unless the disk is full. */
  saveOutput(output: Buffer): string | undefined {
    return ifPossible(() => {
      this.#write(OUTPUT, output.subarray(-MAX_OUTPUT_BYTES));
      return this.path(OUTPUT);
    });
  }

  #link(names: Set<string>, entries: string[]): void {
    const isLink = (name: string): boolean => ifPossible(() => readlinkSync(this.path(name))) === join(DATA, name);
    const linked = new Set(entries.filter((name) => !name.startsWith('..') && isLink(name)));
    const present = new Set(entries);
    for (const name of names.difference(linked)) {
      if (present.has(name)) this.remove(name);
      symlinkSync(join(DATA, name), this.path(name));
    }
    for (const name of linked.difference(names)) unlinkSync(this.path(name));
  }

  #stateFromMarkers(): State {
    const published = this.#published;
    const target = published && this.#read(successMarker(published.revision));
    if (!published || !target) return {};
    return {
      good: published.revision,
      told: published.directory,
      attempt: { step: 'Applied', target, initial: false, verified: false },
    };
  }

  #read(name: string): string | undefined {
    return ifPossible(() => readFileSync(this.path(name), 'utf8'));
  }

  #ensure(name: string, content: string): void {
    if (this.#read(name) !== content) this.#write(name, content);
  }

  #write(name: string, content: string | Buffer): void {
    writeFileSync(this.path(FILE_TMP), content, { mode: 0o644 });
    renameSync(this.path(FILE_TMP), this.path(name));
  }
}

function keptBundle(revision: string): string {
  return `..${bundleFile(revision)}`;
}
