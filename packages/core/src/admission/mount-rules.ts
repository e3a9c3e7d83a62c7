import type { Mount } from '@configmapset/api';
import type { Review } from './review.ts';
import { cleanPath, dnsLabelError, labelKeyError, pathsClash } from './syntax.ts';

export function parseFieldPath(fieldPath: string): { map: 'labels' | 'annotations'; key: string } | undefined {
  const [, map, key] = /^metadata\.(labels|annotations)\['([^']+)'\]$/.exec(fieldPath) ?? [];
  return key && (map === 'labels' || map === 'annotations') ? { map, key } : undefined;
}

/** Whether two mounts are certain to meet in one container. */
export function mountsClash(a: Mount, b: Mount): boolean {
  const containerOf = ({ name, nameFrom }: Mount): string | undefined => name ?? nameFrom?.fieldRef.fieldPath;
  return containerOf(a) === containerOf(b) && pathsClash(a.mountPath, b.mountPath);
}

export function reviewMounts(mounts: readonly Mount[], review: Review): void {
  mounts.forEach((mount, index) => {
    const { name, nameFrom, mountPath } = mount;
    const path = `spec.containers[${index}]`;
    review.addError(path, (name === undefined) === (nameFrom === undefined) && 'must have either name or nameFrom');
    review.addError(`${path}.name`, name !== undefined && dnsLabelError(name));
    if (nameFrom) {
      const field = parseFieldPath(nameFrom.fieldRef.fieldPath);
      review.addError(
        `${path}.nameFrom.fieldRef.fieldPath`,
        field ? labelKeyError(field.key) : "must be metadata.labels['KEY'] or metadata.annotations['KEY']",
      );
    }
    const earlier = mounts.slice(0, index).findIndex((other) => mountsClash(other, mount));
    const clash = earlier >= 0 && `overlaps spec.containers[${earlier}].mountPath in the same container`;
    review.addError(`${path}.mountPath`, mountPathError(mountPath) ?? clash);
  });
}

function mountPathError(path: string): string | undefined {
  if (!path.startsWith('/')) return 'must be an absolute path';
  if (path.includes(':') || path.split('/').includes('..')) return "must not contain ':' or '..'";
  return cleanPath(path) === '/' ? "must not be /, which would hide the container's image" : undefined;
}
