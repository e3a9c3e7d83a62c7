import { createContext, Script, type Context } from 'node:vm';
import type { Target } from '@configmapset/protocol';
import { HookError } from '../hooks/hook-error.ts';
import { substituteWholeVersions } from './whole-version.ts';

/** Half of a probe's default time-out. */
const MATCH_LIMIT_MS = 500;

let sandbox: { context: Context; script: Script } | undefined;

/** `^` and `$` match at each line, as a page of metrics needs. */
export function compileMatch(match: string, target: Pick<Target, 'revision' | 'customVersion'>): RegExp {
  const source = substituteWholeVersions(match, (name) => {
    const value = name === 'REVISION' ? target.revision : target.customVersion;
    // An empty text is found in any answer, and would prove nothing.
    if (!value) throw new HookError('final', 'match uses $(CUSTOM_VERSION), but this revision has no customVersion');
    return value;
  });
  try {
    return new RegExp(source, 'm');
  } catch {
    throw new HookError('final', 'match is not a valid regular expression');
  }
}

/** The first match. It runs as a script because only a script can be interrupted while it backtracks. */
export function findMatch(pattern: RegExp, text: string): string | undefined {
  sandbox ??= { context: createContext({}), script: new Script('pattern.exec(text)?.[0]') };
  const { context, script } = sandbox;
  Object.assign(context, { pattern, text });
  try {
    return script.runInContext(context, { timeout: MATCH_LIMIT_MS }) as string | undefined;
  } catch {
    throw new HookError('rejected', `match took more than ${MATCH_LIMIT_MS} ms; simplify the regular expression`);
  } finally {
    context.text = '';
  }
}
