import type { ObjectRef } from './objects.ts';

/** Names an object among those of its kind, as in a map or a work queue. */
export function keyOf({ namespace, name }: ObjectRef): string {
  return `${namespace}/${name}`;
}
