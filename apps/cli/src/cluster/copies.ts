import { filesOf, isStoredCopy, type Copies, type Copy } from '@configmapset/core/adoption';
import { resources } from '@configmapset/kube';
import type { Files } from '@configmapset/protocol';
import type { Session } from '../session.ts';
import { compareFiles, type FileChange } from '../view/file-diff.ts';

/** Compares two revisions of an adopting set. It reads no Secret: a revision's digests tell which keys differ. */
export async function compareCopies(
  session: Session,
  namespace: string,
  from: Copies,
  to: Copies,
): Promise<FileChange[]> {
  const isSame = (one: Copy, other: Copy): boolean => one.kind === other.kind && one.name === other.name;
  const removed = new Set(from.filter((old) => !to.some((copy) => isSame(copy, old))));
  const pairs = to.map((after): [Copy | undefined, Copy | undefined] => {
    // A source that has changed only its name, as under Kustomize, is compared with what it was.
    const renamed = [...removed].find(({ kind, place }) => kind === after.kind && place === after.place);
    const before = from.find((old) => isSame(old, after)) ?? renamed;
    if (before) removed.delete(before);
    return [before, after];
  });

  const changes: FileChange[] = [];
  for (const [before, after] of [...pairs, ...Array.from(removed, (old) => [old, undefined] as const)]) {
    const { kind = '', name } = after ?? before ?? {};
    if (before?.copy === after?.copy) continue;
    const [old, fresh] = await Promise.all([
      filesOfCopy(session, namespace, before),
      filesOfCopy(session, namespace, after),
    ]);
    for (const { file: key, ...change } of compareFiles(old, fresh)) {
      const file = `${kind.toLowerCase()}/${name}/${key}`;
      changes.push(
        kind === 'Secret'
          ? { file, change: change.change, summary: "A Secret's value is not shown" }
          : { file, ...change },
      );
    }
  }
  return changes;
}

async function filesOfCopy({ client }: Session, namespace: string, copy: Copy | undefined): Promise<Files> {
  if (!copy || !isStoredCopy(copy) || copy.kind === 'Secret')
    return new Map(Array.from(copy?.digests ?? [], ([key, digest]) => [key, Buffer.from(digest)]));
  const object = await client.get(resources.configMaps, { namespace, name: copy.copy });
  if (!object) throw new Error(`ConfigMap ${copy.copy}, the copy of ${copy.name} in that revision, has been deleted`);
  return filesOf('ConfigMap', object);
}
