import { isObjectName, type ConfigMapRef, type ConfigMapSet } from '@configmapset/api';
import type { ContentInput, Source } from './content.ts';
import type { Findings } from './findings.ts';

type Scope = Pick<ContentInput, 'namespace' | 'controlPlaneNamespace'>;

/** Each ConfigMap that the content refers to and may read, once. */
export function sourcesOf(set: ConfigMapSet, controlPlaneNamespace: string): { namespace: string; name: string }[] {
  const scope = { namespace: set.metadata.namespace, controlPlaneNamespace };
  const refs: ConfigMapRef[] = [...(set.spec.dataFrom ?? []), ...(set.spec.profiles ?? [])].flatMap(
    ({ configMapRef }) => configMapRef ?? [],
  );
  const sources = refs
    .filter((ref) => !refError(ref, scope))
    .map((ref) => [sourceKey(ref, scope), { namespace: namespaceOf(ref, scope), name: ref.name }] as const);
  return [...new Map(sources).values()];
}

export function sourceKey(ref: ConfigMapRef, scope: Scope): string {
  return `${namespaceOf(ref, scope)}/${ref.name}`;
}

/** Where there is no ConfigMap to return, `findings` says why, unless it is optional and absent. */
export function readSource(
  ref: ConfigMapRef & { optional?: boolean | undefined },
  path: string,
  input: ContentInput,
  findings: Findings,
): Source | undefined {
  const error = refError(ref, input);
  if (error) {
    findings.addError(`${path}.${error.field}`, error.message);
    return undefined;
  }
  const key = sourceKey(ref, input);
  const source = input.sources.get(key);
  if (!source && !ref.optional) findings.miss(path, `ConfigMap ${key} does not exist: create it, or correct the name`);
  return source;
}

function namespaceOf(ref: ConfigMapRef, scope: Scope): string {
  return ref.namespace || scope.namespace;
}

function refError(ref: ConfigMapRef, scope: Scope): { field: string; message: string } | undefined {
  if (!isObjectName(ref.name)) {
    return { field: 'name', message: "must be a ConfigMap's name: up to 253 lower-case letters, digits, '-' or '.'" };
  }
  if ([scope.namespace, scope.controlPlaneNamespace].includes(namespaceOf(ref, scope))) return undefined;
  return {
    field: 'namespace',
    message: `must be the set's own (${scope.namespace}) or the control plane's (${scope.controlPlaneNamespace})`,
  };
}
