import type { ConfigMapRef, Profile } from '@configmapset/api';
import type { ContentInput } from './content.ts';
import { readDocuments, readExactDocuments } from './documents.ts';
import type { GivenFiles } from './files.ts';
import { clip, type Findings } from './findings.ts';
import { ParseError } from './parse-error.ts';
import { readSource, sourceKey } from './sources.ts';
import { describeFlaw, isFields, sizeFlaw, unkeptValues, type Fields, type Flaw } from './value.ts';

const KINDS = ['schema', 'defaults', 'enforced'] as const;
type Kind = (typeof KINDS)[number];

/** The schema, the defaults or the enforced values of one profile. */
export interface Part {
  kind: Kind;
  values: Fields;
  /** The profile's field path. */
  profile: string;
  addError: (message: string) => void;
  warn: (message: string) => void;
}

export interface FileProfiles {
  parts: Part[];
  /** False where defaults or enforced values could not be read, so that the file's final values are unknown. */
  complete: boolean;
}

type GivenPart = Omit<Part, 'values'> & { values: unknown };

/** By the name of the file that they apply to. */
export function gatherProfiles(input: ContentInput, given: GivenFiles, findings: Findings): Map<string, FileProfiles> {
  const byFile = new Map<string, FileProfiles>();
  for (const [i, profile] of (input.spec.profiles ?? []).entries()) {
    const path = `spec.profiles[${i}]`;
    const file = given.files.get(profile.file);
    const name = JSON.stringify(clip(profile.file, 253));
    if (!file && given.complete) {
      findings.addError(`${path}.file`, `no file is named ${name}: correct the name, or add the file`);
    } else if (!file) {
      findings.warn(`${path}.file`, `no file is named ${name} while a ConfigMap in dataFrom is absent`);
    }

    const parts = partsOf(profile, path, input, findings);
    const entry = byFile.get(profile.file) ?? { parts: [], complete: true };
    byFile.set(profile.file, entry);
    entry.complete &&= parts !== undefined;
    for (const part of parts ?? []) {
      const errors = partErrors(part);
      if (part.kind !== 'schema' && !file?.values && (file ? file.bytes : !given.complete)) {
        errors.push(`needs ${name} under structuredData, as other files are delivered byte for byte`);
      }
      errors.forEach((error) => part.addError(error));
      if (errors.length === 0) entry.parts.push(part as Part);
      else if (part.kind !== 'schema' && file?.values) entry.complete = false;
    }
  }
  return byFile;
}

function partsOf(profile: Profile, path: string, input: ContentInput, findings: Findings): GivenPart[] | undefined {
  const inline = KINDS.filter((kind) => profile[kind] !== undefined).map((kind): GivenPart => ({
    kind,
    values: profile[kind],
    profile: path,
    addError: (message) => findings.addError(`${path}.${kind}`, message),
    warn: (message) => findings.warn(`${path}.${kind}`, message),
  }));
  if (profile.configMapRef && inline.length > 0) {
    findings.addError(path, 'give either configMapRef or schema, defaults and enforced; a file may have two profiles');
    return undefined;
  }
  if (profile.configMapRef) return referredParts(profile.configMapRef, path, input, findings);
  if (inline.every(({ values }) => isFields(values) && Object.keys(values).length === 0)) {
    // An empty schema still demands that the file parses.
    if (!profile.schema) findings.addError(path, 'does nothing: give it schema, defaults, enforced or configMapRef');
  }
  return inline;
}

function referredParts(
  ref: ConfigMapRef,
  profile: string,
  input: ContentInput,
  findings: Findings,
): GivenPart[] | undefined {
  const path = `${profile}.configMapRef`;
  const source = readSource(ref, path, input, findings);
  if (!source) return undefined;

  const configMap = `ConfigMap ${sourceKey(ref, input)}`;
  const texts = new Map([
    ...Object.entries(source.data ?? {}).map(([key, text]) => [key, Buffer.from(text)] as const),
    ...Object.entries(source.binaryData ?? {}).map(([key, text]) => [key, Buffer.from(text, 'base64')] as const),
  ]);
  const parts = KINDS.flatMap((kind): GivenPart[] => {
    const bytes = texts.get(kind);
    if (!bytes) return [];
    texts.delete(kind);
    const addError = (message: string): void => findings.addError(path, `key ${kind} of ${configMap}: ${message}`);
    const warn = (message: string): void => findings.warn(path, `key ${kind} of ${configMap}: ${message}`);
    const documents = kind === 'schema' ? readDocuments(kind, bytes) : readExactDocuments(bytes);
    const values = documents instanceof ParseError || documents.length > 1 ? documents : (documents[0] ?? {});
    return [{ kind, values, profile, addError, warn }];
  });
  if (parts.length === 0) {
    findings.addError(path, `${configMap} has none of the keys schema, defaults and enforced`);
    return undefined;
  }
  for (const key of [...texts.keys()].sort()) {
    findings.warn(path, `key ${key} of ${configMap} has no effect: only schema, defaults and enforced do`);
  }
  return parts;
}

function partErrors({ kind, values }: GivenPart): string[] {
  if (values instanceof ParseError) return [values.message];
  if (!isFields(values)) return ['must be one object'];
  const flaws: (Flaw | undefined)[] = kind === 'schema' ? [sizeFlaw(values)] : unkeptValues(values);
  return flaws.flatMap((flaw) => (flaw ? describeFlaw(flaw) : []));
}
