// Promises 3, 6 and 8: what a pod is given.
import { isDeepStrictEqual } from 'node:util';
import { expectedFiles, md5, versionIn } from '../app.ts';
import type { Answer } from '../trace.ts';
import { type Breach, covers, type History } from './history.ts';

export function* wholeFiles(history: History): Generator<Breach> {
  const versions = new Set(history.trace.edits.map(({ content }) => versionIn(content)));
  const revisions = new Set(Object.values(history.trace.revisions));
  for (const pod of history.managed) {
    const { name, app, bypassed, stints } = pod;
    for (const [index, { from, to, content }] of stints.entries()) {
      // Sources change one after the other. An app that watches two may see a mixture of revisions, and so may one that
      // kubelet starts just then, for the first time or after a crash. That one must not serve.
      const wasDown = index === 0 || stints[index - 1]?.content.startsWith('fatal');
      const serves = pod.spansWhere(({ ready }) => ready).some((span) => span.from < to && span.to > from);
      const isHeld = wasDown && pod.stateAt(from)?.target?.hold && !serves;
      const isWhole = app.watches || bypassed || isHeld ? versions.has(versionIn(content)) : revisions.has(content);
      if (!isWhole) yield { at: from, message: `the app of ${name} loaded "${content}"` };
    }
  }
  for (const { at, name, found, expected } of comparisons(history)) {
    if (!expected || !isDeepStrictEqual(only('md5', found), only('md5', expected)))
      yield { at, message: `the files of ${name} are no complete revision: ${Object.keys(found).join(', ')}` };
  }
}

export function* noCredentials(history: History): Generator<Breach> {
  for (const { name, states, life } of history.managed) {
    if (states.some(({ agentHasToken }) => agentHasToken))
      yield { at: life.from, message: `an agent of ${name} mounts a token` };
  }
}

export function* goodNeighbour(history: History): Generator<Breach> {
  for (const { name, app, states } of history.managed) {
    const wrong = states.find(({ qos = app.qos }) => qos !== app.qos);
    if (wrong) yield { at: wrong.at, message: `${name} is ${wrong.qos}, and its template ${app.qos}` };
  }
  for (const { at, name, found, expected = {} } of comparisons(history)) {
    for (const [path, { mode }] of Object.entries(found)) {
      const { mode: wanted = mode } = expected[path] ?? {};
      if (mode !== wanted) yield { at, message: `${path} of ${name} has mode ${mode}, and should have ${wanted}` };
    }
  }
}

type Files = NonNullable<Answer['files']>;

/** Each answer, beside what the version that it names should look like. */
function* comparisons(history: History): Generator<{ at: number; name: string; found: Files; expected?: Files }> {
  const { edits, answers } = history.trace;
  const versions = new Map(edits.map(({ content }) => [md5(versionIn(content)), versionIn(content)]));
  const pods = new Map(history.managed.map((pod) => [pod.uid, pod]));
  for (const { at, uid, files } of answers) {
    const pod = pods.get(uid);
    if (!pod || !files) continue;
    // An app that ends in the middle of its answer has said nothing.
    const answering = { from: at, to: at + 5000 };
    const hasEnded = pod.stints.some(({ to }) => covers(answering, to)) || pod.isFaulted(answering, /^node stopped/);
    const isCutShort = hasEnded && Object.keys(files).length === 0;
    const version = versions.get(files.version?.md5 ?? '');
    if (!isCutShort)
      yield { at, name: pod.name, found: files, expected: version ? expectedFiles(pod.app, version) : undefined };
  }
}

function only(field: 'md5' | 'mode', files: Files): Record<string, string> {
  return Object.fromEntries(Object.entries(files).map(([path, file]) => [path, file[field]]));
}
