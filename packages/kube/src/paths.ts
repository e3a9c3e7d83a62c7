import type { ObjectRef } from './objects.ts';
import type { Resource } from './resources.ts';

export function groupPath({ apiVersion }: Resource): string {
  return apiVersion.includes('/') ? `/apis/${apiVersion}` : `/api/${apiVersion}`;
}

/** Without a namespace, the collection across all of them. */
export function collectionPath(resource: Resource, namespace?: string): string {
  const scope = resource.namespaced && namespace ? `/namespaces/${segment(resource, namespace)}` : '';
  return `${groupPath(resource)}${scope}/${resource.plural}`;
}

export function objectPath(resource: Resource, { namespace, name }: ObjectRef, subresource?: string): string {
  if (resource.namespaced && !namespace) throw new TypeError(`${resource.kind} "${name}" needs a namespace`);
  const path = `${collectionPath(resource, namespace)}/${segment(resource, name)}`;
  return subresource ? `${path}/${subresource}` : path;
}

/** An empty name would address the whole collection, and turn one deletion into many. */
function segment(resource: Resource, name: string): string {
  if (!name || name === '.' || name === '..') {
    throw new TypeError(`"${name}" cannot be the name or namespace of a ${resource.kind}`);
  }
  return encodeURIComponent(name);
}
