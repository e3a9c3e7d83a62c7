import { isUtf8 } from 'node:buffer';
import type { Files } from '@configmapset/protocol';
import { structuredPatch } from 'diff';
import type { Paint, Style } from '../terminal/terminal.ts';
import { line, visible } from '../terminal/text.ts';

/** Comparing two large, unrelated files takes quadratic time. */
const MAX_EDITS = 5000;
const STYLES: Record<string, Style> = { '+': 'green', '-': 'red', '@': 'cyan', '\\': 'dim' };

export interface FileChange {
  file: string;
  change: 'added' | 'removed' | 'modified';
  /** The lines of a unified diff. Absent where there is `summary` instead. */
  hunks?: string[];
  summary?: string;
}

export interface Comparison {
  name: string;
  from: string;
  to: string;
  files: FileChange[];
}

export function compareFiles(from: Files, to: Files): FileChange[] {
  return [...new Set([...from.keys(), ...to.keys()])].sort().flatMap((file): FileChange[] => {
    const [before, after] = [Buffer.from(from.get(file) ?? []), Buffer.from(to.get(file) ?? [])];
    const change = !from.has(file) ? 'added' : to.has(file) ? 'modified' : 'removed';
    if (change === 'modified' && before.equals(after)) return [];
    const sizes = `${before.length} bytes before, ${after.length} after`;
    if ([before, after].some((bytes) => !isUtf8(bytes) || bytes.includes(0)))
      return [{ file, change, summary: `Binary file: ${sizes}` }];

    const patch = structuredPatch(file, file, before.toString(), after.toString(), '', '', {
      context: 3,
      maxEditLength: MAX_EDITS,
    });
    if (!patch) return [{ file, change, summary: `More than ${MAX_EDITS} lines differ: ${sizes}` }];
    const range = (start: number, count: number): string => `${count === 0 ? start - 1 : start},${count}`;
    const hunks = patch.hunks.flatMap((hunk) => [
      `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`,
      ...hunk.lines,
    ]);
    return [{ file, change, hunks }];
  });
}

export function diffView({ name, from, to, files }: Comparison, paint: Paint): string[] {
  return files.flatMap(({ file, change, hunks = [], summary }) => [
    paint('bold', `--- ${change === 'added' ? '/dev/null' : line(`${name}/${file}`)}\t${line(from)}`),
    paint('bold', `+++ ${change === 'removed' ? '/dev/null' : line(`${name}/${file}`)}\t${line(to)}`),
    ...(summary ? [summary] : []),
    ...hunks.map((text) => {
      const style = STYLES[text.charAt(0)];
      return style ? paint(style, visible(text)) : visible(text);
    }),
  ]);
}
