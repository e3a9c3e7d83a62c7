import { ApiError, isApiError, type Status } from './api-error.ts';
import { ListSplitter } from './list-splitter.ts';
import type { KubeObject } from './objects.ts';
import { collectionPath } from './paths.ts';
import type { Resource } from './resources.ts';
import { type Selector, selectorToString } from './selector.ts';
import { type BodyReader, type Call, type CallOptions, describe, parseJson, type Transport } from './transport.ts';

export interface CollectionOptions extends CallOptions {
  /** Absent: all namespaces. */
  namespace?: string | undefined;
  labelSelector?: Selector | string | undefined;
  fieldSelector?: string | undefined;
  /** The server sends nothing of an object but its metadata. */
  metadataOnly?: boolean | undefined;
}

export interface ListOptions<T, Item = T> extends CollectionOptions {
  pageSize?: number | undefined;
  /** Runs as each object arrives, so that only its results are held. Undefined leaves the object out. */
  trim?: ((object: T) => Item | undefined) | undefined;
}

/** A consistent snapshot: every item is as it was at `resourceVersion`. */
export interface List<Item> {
  items: Item[];
  resourceVersion: string;
}

export interface WatchEvent<T> {
  /** A bookmark's object has only `metadata.resourceVersion`. */
  type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK';
  object: T;
}

export interface WatchOptions<T> extends CollectionOptions {
  resourceVersion: string;
  /** When the server is to end the watch. */
  timeoutSeconds: number;
  onEvent: (event: WatchEvent<T>) => void;
}

interface Page<Item> extends List<Item> {
  next: string | undefined;
}

export const METADATA_KIND = 'PartialObjectMetadata';
export const ACCEPT_METADATA = `application/json;as=${METADATA_KIND};g=meta.k8s.io;v=v1`;
const ACCEPT_METADATA_LIST = `application/json;as=${METADATA_KIND}List;g=meta.k8s.io;v=v1`;
const PAGE_SIZE = 500;
const MAX_LIST_ATTEMPTS = 3;

export async function list<T extends KubeObject, Item>(
  transport: Transport,
  resource: Resource<T>,
  options: ListOptions<T, Item>,
): Promise<List<Item>> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await listPages(transport, resource, options);
    } catch (error) {
      // The snapshot was compacted away between two pages. Going on from there would mix two states.
      if (!isApiError(error, 410) || attempt === MAX_LIST_ATTEMPTS) throw error;
    }
  }
}

async function listPages<T extends KubeObject, Item>(
  transport: Transport,
  resource: Resource<T>,
  options: ListOptions<T, Item>,
): Promise<List<Item>> {
  const call = collectionCall('list', resource, options);
  const items: Item[] = [];
  let next: string | undefined;
  for (;;) {
    const query = { ...call.query, limit: options.pageSize ?? PAGE_SIZE, continue: next };
    const page = await transport.read({ ...call, query }, () => pageReader(call, resource, options));
    for (const item of page.items) items.push(item);
    next = page.next;
    if (!next) return { items, resourceVersion: page.resourceVersion };
  }
}

function pageReader<T extends KubeObject, Item>(
  call: Call,
  resource: Resource<T>,
  { trim }: ListOptions<T, Item>,
): BodyReader<Page<Item>> {
  const items: Item[] = [];
  const splitter = new ListSplitter((json) => {
    const object = parseJson<T>(call, json);
    // Lists of built-in types leave these out; watches and gets do not.
    object.apiVersion ??= resource.apiVersion;
    object.kind ??= resource.kind;
    const item = trim ? trim(object) : (object as unknown as Item);
    if (item !== undefined) items.push(item);
  });
  return {
    write: (text) => splitter.write(text),
    end: () => {
      const envelope = parseJson<{ metadata?: { resourceVersion?: string; continue?: string } } | null>(
        call,
        splitter.envelope,
      );
      // Taking any other JSON for an empty list would tell the caller that everything is gone.
      if (!envelope?.metadata?.resourceVersion) {
        throw new ApiError(describe(call), { reason: 'BadReply', message: 'the reply is not a list' });
      }
      return { items, resourceVersion: envelope.metadata.resourceVersion, next: envelope.metadata.continue };
    },
  };
}

export async function watch<T extends KubeObject>(
  transport: Transport,
  resource: Resource<T>,
  options: WatchOptions<T>,
): Promise<void> {
  const { resourceVersion, timeoutSeconds, onEvent } = options;
  const call = collectionCall('watch', resource, options);
  call.query = { ...call.query, watch: true, allowWatchBookmarks: true, resourceVersion, timeoutSeconds };
  let unfinished = '';
  // A live server ends the watch on time, so a longer silence means that the connection is lost.
  await transport.watch(call, timeoutSeconds * 1250, (text) => {
    const lines = text.split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? '';
    for (const line of lines.filter(Boolean)) {
      const event = parseJson<WatchEvent<T> | { type: 'ERROR'; object: Status }>(call, line);
      if (event.type === 'ERROR') throw new ApiError(describe(call), event.object);
      onEvent(event);
    }
  });
  if (unfinished) throw new ApiError(describe(call), { reason: 'BadReply', message: 'the last event is cut short' });
}

function collectionCall(verb: 'list' | 'watch', resource: Resource, options: CollectionOptions): Call {
  const { namespace, labelSelector = '', fieldSelector, metadataOnly, signal, timeoutMs, urgent, onWarning } = options;
  return {
    verb,
    resource: resource.plural,
    subject: namespace && `in ${namespace}`,
    path: collectionPath(resource, namespace),
    query: {
      labelSelector: typeof labelSelector === 'string' ? labelSelector : selectorToString(labelSelector),
      fieldSelector,
    },
    accept: metadataOnly ? { list: ACCEPT_METADATA_LIST, watch: ACCEPT_METADATA }[verb] : undefined,
    signal,
    timeoutMs,
    urgent,
    onWarning,
  };
}
