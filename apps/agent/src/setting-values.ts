// Checks of one environment variable or flag. Each throws a UsageError that names it.
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { ifPossible } from './system-error.ts';
import { UsageError } from './usage-error.ts';

export function requireDirectory(setting: string, path: string): string {
  if (ifPossible(() => statSync(path))?.isDirectory()) return resolve(path);
  throw new UsageError(`${setting} is "${path}", which is not a directory. Mount the volume there.`);
}

export function requireInteger(setting: string, text: string, min: number, max: number): number {
  if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
  throw new UsageError(`${setting} is "${text}", and must be an integer from ${min} to ${max}.`);
}

export function requireChoice<T extends string>(setting: string, text: string, choices: readonly T[]): T {
  const choice = choices.find((known) => known === text);
  if (choice) return choice;
  throw new UsageError(`${setting} is "${text}", and must be one of ${choices.join(', ')}.`);
}
