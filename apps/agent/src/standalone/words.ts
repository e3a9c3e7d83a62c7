import { UsageError } from '../usage-error.ts';

/** Splits the value of `--exec` at spaces outside quotes. Nothing is expanded. */
export function splitWords(line: string): string[] {
  const word = /(?:'[^']*'|"[^"]*"|[^\s'"])+/g;
  if (line.replace(word, '').trim() !== '') throw new UsageError('--exec has a quote that is not closed.');
  const words = line.match(word) ?? [];
  if (words.length === 0) throw new UsageError('--exec needs a command.');
  const operator = words.find((candidate) => /^(&&?|\|\|?|;|\d?>>?|<)$/.test(candidate));
  if (operator) {
    throw new UsageError(`--exec runs no shell, so "${operator}" would be an argument. Write --exec "sh -c '...'".`);
  }
  return words.map((quoted) => quoted.replace(/'([^']*)'|"([^"]*)"/g, '$1$2'));
}
