import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { ifPossible } from '../system-error.ts';

/** The kernel cuts a process's name off here. */
const MAX_NAME_LENGTH = 15;

/** USER_HZ, which is the same on every architecture that Node runs on. */
const TICKS_PER_SECOND = 100;

export interface Process {
  pid: number;
  parent: number;
  group: number;
  name: string;
  zombie: boolean;
  /** In seconds after boot. */
  started: number;
}

/** A file under /proc/<pid>, or nothing where the process has ended or is not ours to see. */
export function procFile(pid: number, file: string): string {
  return ifPossible(() => readFileSync(`/proc/${pid}/${file}`, 'utf8')) ?? '';
}

export function listProcesses(): Process[] {
  return readdirSync('/proc')
    .filter((entry) => /^\d+$/.test(entry))
    .flatMap((pid) => parseStat(procFile(Number(pid), 'stat')) ?? []);
}

export function parseStat(stat: string): Process | undefined {
  // The name may itself hold spaces and brackets.
  const [, pid, name, rest] = /^(\d+) \((.*)\) (.*)$/s.exec(stat) ?? [];
  if (name === undefined || rest === undefined) return undefined;
  const fields = rest.split(' ');
  return {
    pid: Number(pid),
    parent: Number(fields[1]),
    group: Number(fields[2]),
    name,
    zombie: fields[0] === 'Z',
    started: Number(fields[19]) / TICKS_PER_SECOND,
  };
}

export function ageInSeconds({ started }: Process): number {
  return Number.parseFloat(readFileSync('/proc/uptime', 'utf8')) - started;
}

/** By the kernel's name for it, or by its program's: some runtimes name their main thread. */
export function isNamed({ pid, name }: Process, wanted: string): boolean {
  if (name === wanted.slice(0, MAX_NAME_LENGTH)) return true;
  const [program = ''] = procFile(pid, 'cmdline').split('\0', 1);
  return program === wanted || basename(program) === wanted;
}

/** The living processes that match, and have no ancestor that does. Those of `self` and below it do not count. */
export function topmost(all: Process[], matches: (process: Process) => boolean, self: number): Process[] {
  const parents = new Map(all.map(({ pid, parent }) => [pid, parent]));
  const found = all.filter((candidate) => !candidate.zombie && candidate.pid !== self && matches(candidate));
  const covering = new Set([self, ...found.map(({ pid }) => pid)]);
  return found.filter(({ pid }) => covering.isDisjointFrom(ancestors(pid, parents)));
}

/** In a shared namespace PID 1 is the pod's sandbox, which is no container's ancestor. */
export function seesOnlyItsContainer(all: Process[], self: number): boolean {
  if (self === 1) return true;
  const parents = new Map(all.map(({ pid, parent }) => [pid, parent]));
  const above = ancestors(self, parents);
  return above.has(1) && all.every(({ pid }) => pid === self || above.has(pid) || ancestors(pid, parents).has(self));
}

function ancestors(pid: number, parents: Map<number, number>): Set<number> {
  const found = new Set<number>();
  // /proc is not read at one instant, so a reused id could close a circle.
  for (let next = parents.get(pid); next && !found.has(next); next = parents.get(next)) found.add(next);
  return found;
}
