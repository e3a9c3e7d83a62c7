import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { text as readStream } from 'node:stream/consumers';
import { isMap, isNode, isScalar, isSeq, LineCounter, parseAllDocuments, type Tags } from 'yaml';

/** The flags of the commands that read manifests. */
export interface FileOptions {
  filename: string[];
  recursive?: boolean;
  controlPlaneNamespace: string;
}

export interface Place {
  file: string;
  line: number;
  column: number;
}

export interface Diagnostic extends Place {
  severity: 'error' | 'warning';
  message: string;
}

export interface Manifest {
  object: { apiVersion?: unknown; kind?: unknown; metadata?: { name?: unknown; namespace?: unknown } } & Record<
    string,
    unknown
  >;
  /** Where a field path such as `spec.data[app.conf]` is written, or as much of it as is. */
  locate: (path: string) => Place;
}

export interface Input {
  manifests: Manifest[];
  syntaxErrors: Diagnostic[];
}

/** Reads files, the YAML and JSON files of directories, and `-` for standard input. */
export async function readManifests(
  { filename: paths, recursive = false }: FileOptions,
  stdin: Readable,
): Promise<Input> {
  const input: Input = { manifests: [], syntaxErrors: [] };
  for (const path of paths) {
    if (path === '-') parse('<stdin>', await readStream(stdin), input);
    else for (const file of await filesAt(path, recursive)) parse(file, await readFile(file, 'utf8'), input);
  }
  return input;
}

async function filesAt(path: string, recursive: boolean): Promise<string[]> {
  if (!(await stat(path)).isDirectory()) return [path];
  const entries = await readdir(path, { recursive, withFileTypes: true });
  return entries
    .filter((entry) => !entry.isDirectory() && /\.(?:ya?ml|json)$/.test(entry.name))
    .map(({ parentPath, name }) => join(parentPath, name))
    .sort();
}

/** kubectl reads YAML 1.1, where `on` is true, but leaves dates and base-60 numbers as strings. */
function kubectlTags(tags: Tags): Tags {
  return tags.filter((tag) => typeof tag === 'string' || !(tag.tag.endsWith(':timestamp') || tag.format === 'TIME'));
}

function parse(file: string, text: string, { manifests, syntaxErrors }: Input): void {
  const lineCounter = new LineCounter();
  const placeAt = (offset: number): Place => {
    const { line, col } = lineCounter.linePos(offset);
    return { file, line, column: col };
  };
  const add = (object: unknown, node: unknown): void => {
    if (typeof object !== 'object' || object === null) return;
    if ('items' in object && Array.isArray(object.items) && isMap(node)) {
      object.items.forEach((item: unknown, index) => add(item, node.getIn(['items', index], true)));
    } else manifests.push({ object: object as Manifest['object'], locate: (path) => placeAt(offsetOf(node, path)) });
  };

  const options = {
    version: '1.1',
    customTags: kubectlTags,
    lineCounter,
    prettyErrors: false,
    logLevel: 'error',
  } as const;
  for (const document of parseAllDocuments(text, options)) {
    const [error] = document.errors;
    try {
      if (error) throw error;
      add(document.toJS(), document.contents);
    } catch (thrown) {
      syntaxErrors.push({
        ...placeAt(error?.pos[0] ?? document.range[0]),
        severity: 'error',
        message: (thrown as Error).message,
      });
    }
  }
}

function offsetOf(root: unknown, path: string): number {
  const startOf = (node: unknown): number | undefined => (isNode(node) ? node.range?.[0] : undefined);
  let node = root;
  let offset = startOf(root) ?? 0;
  for (const [, bracketed, plain] of path.matchAll(/\[([^\]]*)\]|([^.[]+)/g)) {
    const key = bracketed ?? plain;
    const pair = isMap(node)
      ? node.items.find((item) => isScalar(item.key) && String(item.key.value) === key)
      : undefined;
    node = isSeq(node) ? node.items[Number(key)] : pair?.value;
    offset = startOf(pair?.key ?? node) ?? offset;
  }
  return offset;
}
