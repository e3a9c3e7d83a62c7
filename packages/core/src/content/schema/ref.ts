import { fieldOf } from '../value.ts';

export function pointerSteps(pointer: string): string[] {
  return pointer
    .split('/')
    .slice(1)
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
}

/** What a reference such as `#/$defs/name` points to. Any other kind of reference points to nothing. */
export function resolveRef(ref: string, root: unknown): unknown {
  if (ref !== '#' && !ref.startsWith('#/')) return undefined;
  try {
    return pointerSteps(decodeURIComponent(ref)).reduce(fieldOf, root);
  } catch {
    return undefined;
  }
}
