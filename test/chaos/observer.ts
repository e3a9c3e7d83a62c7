import { closeSync, mkdirSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { COPY_KEY } from '@configmapset/api';
import { copiesIn, filesOf, type SourceObject } from '@configmapset/core/adoption';
import { type KubeClient, type KubeObject, pause, type Pod, type Resource, resources } from '@configmapset/kube';
import { isReady } from '../support/pods.ts';
import { verdictOf } from '../support/progress.ts';
import { httpGet } from '../support/requests.ts';
import { configMapSets } from '../support/sets.ts';
import { FILES_PATH, JOURNAL_DIR, parseFiles } from './app.ts';
import { follow, type Follower } from './follow.ts';
import { stateOf } from './pod-state.ts';
import type { Answer, JournalEntry, PodState, Trace } from './trace.ts';

const JOURNAL_MS = 50;
const QUESTION_MS = 200;

/** Writes into a trace what goes on in one namespace. */
export class Observer {
  readonly #client: KubeClient;
  readonly #trace: Trace;
  readonly #stopping = new AbortController();
  readonly #scope: { namespace: string; signal: AbortSignal };
  readonly #journal: number;
  readonly #running: Promise<unknown>;
  readonly #pods = new Map<string, { pod: Pod; state: Omit<PodState, 'at'>; files?: Answer['files'] }>();
  /** The one value of each copy that tells it from the others, by kind and name. */
  readonly #copies = new Map<string, string>();
  /** The copies of each revision whose content is not yet known. */
  readonly #unresolved = new Map<string, string[]>();

  /** @param onFailure hears of a part that has ended early, since all that it misses would pass for good */
  constructor(client: KubeClient, namespace: string, trace: Trace, onFailure: (error: unknown) => void) {
    this.#client = client;
    this.#trace = trace;
    this.#scope = { namespace, signal: this.#stopping.signal };
    mkdirSync(JOURNAL_DIR, { recursive: true });
    this.#journal = openSync(join(JOURNAL_DIR, namespace), 'a+');
    const parts = [
      this.#followPods(),
      this.#followSets(),
      this.#followRevisions(),
      this.#followCopies(resources.configMaps, 'ConfigMap', 'version'),
      this.#followCopies(resources.secrets, 'Secret', 'token'),
      this.#repeat(JOURNAL_MS, () => this.#readJournal()),
      this.#repeat(QUESTION_MS, (turn) => void this.#askForFiles(turn)),
    ];
    this.#running = Promise.all(parts.map((part) => part.catch(onFailure)));
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await this.#running;
    closeSync(this.#journal);
    this.#trace.endedAt = this.#trace.now();
  }

  #followPods(): Promise<void> {
    const onChange = (pod: Pod, isGone = false): void => {
      this.#readJournal();
      const state = { ...stateOf(pod), ...(isGone && { live: false, ready: false }) };
      const known = this.#pods.get(state.uid);
      if (!isDeepStrictEqual(known?.state, state)) this.#trace.pods.push({ ...state, at: this.#trace.now() });
      if (isGone) this.#pods.delete(state.uid);
      else this.#pods.set(state.uid, { ...known, pod, state });
    };
    const onList = (pods: Pod[]): void => {
      const listed = new Set(pods.map(({ metadata }) => metadata.uid));
      for (const [uid, { pod }] of this.#pods) if (!listed.has(uid)) onChange(pod, true);
      for (const pod of pods) onChange(pod);
      this.#trace.gaps.push(this.#trace.now());
    };
    return follow(this.#client, resources.pods, { ...this.#scope, labelSelector: 'app' }, { onList, onChange });
  }

  #followSets(): Promise<void> {
    return this.#each(configMapSets, (set) => {
      this.#readJournal();
      const { updateRevision, currentRevision, updatedReplicas = 0 } = set.status ?? {};
      const claims = { updateRevision, currentRevision, updatedReplicas, verdict: verdictOf(set) };
      this.#trace.sets.push({ at: this.#trace.now(), app: set.metadata.name, ...claims });
    });
  }

  #followRevisions(): Promise<void> {
    return this.#each(resources.controllerRevisions, (revision) => {
      const copies = copiesIn(revision)?.map(({ kind, copy }) => `${kind}/${copy}`);
      if (copies) this.#unresolved.set(revision.metadata.name.slice(-16), copies.toSorted());
      this.#resolveRevisions();
    });
  }

  #followCopies(resource: Resource<SourceObject>, kind: 'ConfigMap' | 'Secret', key: string): Promise<void> {
    return this.#each(resource, (object, isGone) => {
      if (isGone || object.metadata.labels?.[COPY_KEY] !== 'true') return;
      const value = String(filesOf(kind, object).get(key));
      this.#copies.set(`${kind}/${object.metadata.name}`, value);
      for (const loss of this.#trace.disturbances)
        if (loss.kind === 'copy' && loss.version === value) loss.to ??= this.#trace.now();
      this.#resolveRevisions();
    });
  }

  #resolveRevisions(): void {
    for (const [id, copies] of this.#unresolved) {
      if (!copies.every((copy) => this.#copies.has(copy))) continue;
      const [version, token = ''] = copies.map((copy) => this.#copies.get(copy));
      this.#trace.revisions[id] = `${version}/${token}`;
      this.#unresolved.delete(id);
    }
  }

  #each<T extends KubeObject>(resource: Resource<T>, onChange: Follower<T>['onChange']): Promise<void> {
    const onList = (objects: T[]): void => objects.forEach((object) => onChange(object, false));
    return follow(this.#client, resource, this.#scope, { onList, onChange });
  }

  /** It is called before each claim is noted, so what an app did before a claim is in the trace before it. */
  #readJournal(): void {
    // A read of a descriptor goes on from the last, and the apps append whole lines.
    for (const line of readFileSync(this.#journal, 'utf8').split('\n').filter(Boolean)) {
      const [uid = '', what, content = ''] = line.split(' ');
      this.#trace.journal.push({ at: this.#trace.now(), uid, what: what as JournalEntry['what'], content });
    }
  }

  async #repeat(intervalMs: number, step: (turn: number) => void): Promise<void> {
    const { signal } = this.#stopping;
    for (let turn = 0; !signal.aborted; turn++) {
      step(turn);
      await pause(intervalMs, signal);
    }
  }

  async #askForFiles(turn: number): Promise<void> {
    const ready = [...this.#pods.values()].filter(({ pod }) => isReady(pod));
    const asked = ready[turn % ready.length];
    if (!asked) return;
    const at = this.#trace.now();
    this.#trace.questions++;
    const files = await httpGet(asked.pod, { path: FILES_PATH }).then(parseFiles, () => undefined);
    if (!files || !isDeepStrictEqual(files, asked.files)) this.#trace.answers.push({ at, uid: asked.state.uid, files });
    asked.files = files;
  }
}
