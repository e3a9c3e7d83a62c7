import { isObjectName } from '@configmapset/api';
import { compilePattern, PatternError } from '../content/schema/pattern.ts';
import { SOURCE_KINDS, type SourceKind } from '../workloads/source-id.ts';

/** Which sources of one kind a workload's annotations ask for. */
export interface KindRules {
  names: string[];
  patterns: { test: (name: string) => boolean }[];
  /** Every one that the pod references. */
  auto: boolean;
  /** Those that the pod references and that carry Reloader's `match`. */
  search: boolean;
  excluded: string[];
}

export interface Rules extends Record<SourceKind, KindRules> {
  /** Whether Reloader's annotations count, those on sources too. */
  reloader: boolean;
  /** What could not be understood. The rest still holds. */
  problems: string[];
}

type Annotations = Record<string, string>;

const AUTO = 'trigger.k8s.io/auto';
const LISTS = {
  ConfigMap: ['trigger.k8s.io/triggering-configMaps', 'trigger.k8s.io/triggering-configmaps'],
  Secret: ['trigger.k8s.io/triggering-secrets'],
};
const RELOADER = 'reloader.stakater.com';
const MAX_PATTERNS = 64;
/** What Go's ParseBool, and so Reloader, takes for true. */
const TRUE = new Set(['1', 't', 'T', 'true', 'True', 'TRUE']);

/** Undefined where the workload has not opted in. */
export function readRules(own: Annotations, template: Annotations, reloader: boolean): Rules | undefined {
  const problems: string[] = [];
  const auto = own[AUTO]?.trim();
  if (auto !== undefined && auto !== 'enabled' && auto !== 'disabled') {
    problems.push(`${AUTO} must be "enabled" or "disabled", not ${JSON.stringify(auto)}`);
  }
  if (reloader) problems.push(...csiProblems({ ...template, ...own }));
  const read = (kind: SourceKind): KindRules => {
    const names = LISTS[kind].flatMap((key) => readNames(key, own[key], problems));
    const theirs = readReloaderRules(kind, reloader ? own : {}, reloader ? template : {}, problems);
    return { ...theirs, names: [...names, ...theirs.names], auto: auto === 'enabled' || theirs.auto };
  };
  const rules = { ConfigMap: read('ConfigMap'), Secret: read('Secret'), reloader, problems };
  const asks = ({ names, patterns, auto, search }: KindRules): boolean =>
    auto || search || names.length + patterns.length > 0;
  return problems.length > 0 || SOURCE_KINDS.some((kind) => asks(rules[kind])) ? rules : undefined;
}

/** Whoever moves from Reloader would otherwise lose these restarts without a word. */
function csiProblems(annotations: Annotations): string[] {
  const [auto, reload] = [`secretproviderclass.${RELOADER}/auto`, `secretproviderclass.${RELOADER}/reload`];
  const asked = [...(TRUE.has(annotations[auto] ?? '') ? [auto] : []), ...(annotations[reload] ? [reload] : [])];
  return asked.map(
    (key) => `${key} is not honoured: keep Reloader, or sync the SecretProviderClass to a Secret and trigger on that`,
  );
}

function readNames(key: string, list: string | undefined, problems: string[]): string[] {
  const entries = (list ?? '').split(/[\s,]+/).filter(Boolean);
  for (const entry of entries.filter((each) => !isObjectName(each))) {
    problems.push(`${key} lists ${JSON.stringify(entry)}, which is not the name of an object in this namespace`);
  }
  return entries.filter(isObjectName);
}

function readReloaderRules(kind: SourceKind, own: Annotations, template: Annotations, problems: string[]): KindRules {
  const prefix = kind.toLowerCase();
  const reload = `${prefix}.${RELOADER}/reload`;
  const autos = [`${RELOADER}/auto`, `${prefix}.${RELOADER}/auto`];
  const search = `${RELOADER}/search`;
  // Reloader turns to the pod template only where the workload has none of these.
  const annotations = [reload, search, ...autos].some((key) => key in own) ? own : template;
  const entries = splitAtCommas(annotations[reload]);
  // In a name only the dot means anything else to a regular expression.
  const expressions = entries.filter((entry) => !isObjectName(entry) || entry.includes('.'));
  if (expressions.length > MAX_PATTERNS) problems.push(`${reload} has more than ${MAX_PATTERNS} regular expressions`);
  return {
    names: entries.filter(isObjectName),
    patterns: expressions.slice(0, MAX_PATTERNS).flatMap((expression) => {
      try {
        return [compilePattern(`^(?:${expression})$`)];
      } catch (error) {
        if (!(error instanceof PatternError)) throw error;
        problems.push(`${reload} lists ${JSON.stringify(expression)}: ${error.message}`);
        return [];
      }
    }),
    auto: autos.some((key) => TRUE.has(annotations[key] ?? '')),
    search: annotations[search] === 'true',
    excluded: splitAtCommas(own[`${prefix}s.exclude.${RELOADER}/reload`]),
  };
}

function splitAtCommas(list = ''): string[] {
  return list.split(',').flatMap((entry) => entry.trim() || []);
}
