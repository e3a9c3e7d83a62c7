import { createPatch, type Operation } from 'rfc6902';

/** The JSON patch from one object to another. */
export function patchBetween(before: unknown, after: unknown): Operation[] {
  // The library's own diff of lists is quadratic, so one pod with long ones would hold up the admission of all.
  return createPatch(before, after, (from: unknown, to: unknown, pointer) =>
    Array.isArray(from) && Array.isArray(to) ? patchList(from, to, pointer.toString()) : undefined,
  );
}

/** Pairs the entries by name, in one pass. That is right for any two lists, and minimal where no entry has moved. */
function patchList(before: unknown[], after: unknown[], path: string): Operation[] {
  const known = new Set(before.map(keyOf));
  const patch: Operation[] = [];
  let next = 0;
  after.forEach((entry, index) => {
    const at = `${path}/${index}`;
    const key = keyOf(entry);
    for (; known.has(key) && next < before.length; next++) {
      if (keyOf(before[next]) === key) break;
      patch.push({ op: 'remove', path: at });
    }
    if (!known.has(key) || next === before.length) patch.push({ op: 'add', path: at, value: entry });
    else patch.push(...patchBetween(before[next++], entry).map((change) => ({ ...change, path: at + change.path })));
  });
  for (; next < before.length; next++) patch.push({ op: 'remove', path: `${path}/${after.length}` });
  return patch;
}

function keyOf(entry: unknown): unknown {
  const { mountPath, name } = (entry ?? {}) as { mountPath?: unknown; name?: unknown };
  return mountPath ?? name ?? JSON.stringify(entry);
}
