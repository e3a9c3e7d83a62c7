import { posix } from 'node:path';
import type { Container, PodSpec, Volume } from '@configmapset/kube';
import { allContainers } from '../pod.ts';
import { type SourceId, sourceId, type SourceKind } from './source.ts';

/** How a pod uses one ConfigMap or Secret. */
export interface Reference {
  /** The keys that reach a container, sorted. Undefined: all of them. */
  keys: string[] | undefined;
  /** Whether the pod cannot start without the object. */
  required: boolean;
  /** The keys without which it cannot start. */
  requiredKeys: string[];
}

interface Use {
  kind: SourceKind;
  name: string | undefined;
  optional: boolean | undefined;
  /** The keys that the spec names. */
  named: string[];
  keys: string[] | undefined;
}

interface Projection {
  name?: string | undefined;
  optional?: boolean | undefined;
  items?: { key: string; path: string }[] | undefined;
}

export function findReferences(spec: PodSpec | undefined): Map<SourceId, Reference> {
  const containers = allContainers(spec);
  const uses = [
    ...containers.flatMap(environmentUses),
    ...(spec?.volumes ?? []).flatMap((volume) => volumeUses(volume, containers)),
  ];
  const references = new Map<SourceId, Reference>();
  for (const { kind, name, optional, named, keys } of uses) {
    if (!name) continue;
    const id = sourceId(kind, name);
    const known = references.get(id) ?? { keys: [], required: false, requiredKeys: [] };
    references.set(id, {
      keys: known.keys && keys && union(known.keys, keys),
      required: known.required || !optional,
      requiredKeys: union(known.requiredKeys, optional ? [] : named),
    });
  }
  return references;
}

function environmentUses({ env = [], envFrom = [] }: Container): Use[] {
  const use = (kind: SourceKind, ref: { name?: string; optional?: boolean; key?: string } | undefined): Use[] => {
    const keys = ref?.key === undefined ? undefined : [ref.key];
    return ref ? [{ kind, name: ref.name, optional: ref.optional, named: keys ?? [], keys }] : [];
  };
  return [
    ...env.flatMap(({ valueFrom }) => use('ConfigMap', valueFrom?.configMapKeyRef)),
    ...env.flatMap(({ valueFrom }) => use('Secret', valueFrom?.secretKeyRef)),
    ...envFrom.flatMap(({ configMapRef }) => use('ConfigMap', configMapRef)),
    ...envFrom.flatMap(({ secretRef }) => use('Secret', secretRef)),
  ];
}

function volumeUses(volume: Volume, containers: Container[]): Use[] {
  const paths = mountedPaths(volume.name, containers);
  const use = (kind: SourceKind, projection: Projection | undefined): Use[] => {
    if (!projection) return [];
    const { name, optional, items = [] } = projection;
    const visible = items.filter(({ path }) => paths?.some((mounted) => isWithin(path, mounted)) ?? true);
    const keys = items.length > 0 ? visible.map(({ key }) => key) : paths;
    return [{ kind, name, optional, named: items.map(({ key }) => key), keys }];
  };
  const projected = volume.projected?.sources ?? [];
  return [
    ...use('ConfigMap', volume.configMap),
    ...use('Secret', volume.secret && { ...volume.secret, name: volume.secret.secretName }),
    ...projected.flatMap(({ configMap, secret }) => [...use('ConfigMap', configMap), ...use('Secret', secret)]),
  ];
}

/** Undefined: the whole volume, as also where nothing mounts it, since an injected container yet may. */
function mountedPaths(volume: string, containers: Container[]): string[] | undefined {
  const paths = containers
    .flatMap(({ volumeMounts = [] }) => volumeMounts)
    .filter(({ name }) => name === volume)
    .map(({ subPath = '' }) => posix.join(subPath, '.'));
  // `..data` is kubelet's link to all the files.
  return paths.length === 0 || paths.some((path) => path === '.' || path.startsWith('..')) ? undefined : paths;
}

function isWithin(path: string, folder: string): boolean {
  return `${posix.normalize(path)}/`.startsWith(`${folder}/`);
}

function union(some: string[], others: string[]): string[] {
  return [...new Set([...some, ...others])].sort();
}
