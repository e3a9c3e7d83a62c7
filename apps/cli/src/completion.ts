// kubectl completes a plugin's arguments by running kubectl_complete-cms, which prints candidates and then a directive.
import { resources, type Resource } from '@configmapset/kube';
import { configMapSets } from '@configmapset/api';
import type { Command, Option } from 'commander';
import { readHistory } from './cluster/history.ts';
import { Session, type Connect } from './session.ts';
import type { Terminal } from './terminal/terminal.ts';
import { line } from './terminal/text.ts';

const FILES = ':0';
const NO_FILES = ':4';
const TIMEOUT_MS = 3000;

/** @param words the arguments so far; the last is the one being typed, and may be empty */
export async function complete(
  program: Command,
  words: readonly string[],
  terminal: Terminal,
  connect: Connect,
): Promise<void> {
  const typed = words.at(-1) ?? '';
  let command = program;
  let awaiting: Option | undefined;
  const operands: string[] = [];
  const values: Record<string, string> = {};
  const optionsOf = (): Option[] => [...new Set([...command.options, ...program.options])];
  const find = (flag: string): Option | undefined =>
    optionsOf().find(({ short, long }) => flag === short || flag === long);
  for (const word of words.slice(0, -1)) {
    const [flag = '', value] = word.split(/=(.*)/s);
    const option = awaiting ?? find(flag);
    const given = awaiting ? word : value;
    awaiting = option?.required && given === undefined ? option : undefined;
    if (option && given !== undefined) values[option.attributeName()] = given;
    if (option) continue;
    const subcommand = command.commands.find((each) => [each.name(), ...each.aliases()].includes(word));
    if (subcommand) command = subcommand;
    else operands.push(word);
  }

  // Shells want only the value of `--flag=value` back.
  const [, flag, value] = /^(--[^=]+)=(.*)$/s.exec(typed) ?? [];
  if (flag) awaiting = find(flag);
  if (awaiting && /<(?:file|path|\[name=\]path)>/.test(awaiting.flags)) return terminal.print([FILES]);

  const { namespace, context, kubeconfig } = values;
  const session = new Session(terminal, { namespace, context, kubeconfig, requestTimeout: TIMEOUT_MS }, connect);
  const candidates = async (): Promise<string[][]> => {
    if (awaiting) return valuesOf(awaiting, operands, session);
    if (typed.startsWith('-')) return optionsOf().map(({ long = '', description }) => [long, description]);
    if (command === program) return program.commands.map((each) => [each.name(), each.summary()]);
    return operandsOf(command, operands, typed, session);
  };
  // A cluster that does not answer must not put an error into the user's prompt.
  const found = (await candidates().catch(() => [])).filter(([candidate]) => candidate?.startsWith(value ?? typed));
  terminal.print([...found.map((parts) => parts.map(line).join('\t')), NO_FILES]);
}

async function valuesOf(option: Option, [set]: readonly string[], session: Session): Promise<string[][]> {
  if (option.long === '--namespace') return names(session, resources.namespaces);
  if (option.long === '--from-configmap') return names(session, resources.configMaps);
  if (option.long === '--to-revision' && set) return revisions(session, set);
  return option.argChoices?.map((choice) => [choice]) ?? [];
}

async function operandsOf(
  command: Command,
  [set, ...rest]: readonly string[],
  typed: string,
  session: Session,
): Promise<string[][]> {
  if (set) return command.name() === 'diff' && rest.length < 2 ? revisions(session, set) : [];
  if (command.registeredArguments.length === 0 || command.name() === 'create') return [];
  if (command.name() === 'doctor' && typed.startsWith('pod/')) return names(session, resources.pods, 'pod/');
  return names(session, configMapSets);
}

async function names(session: Session, resource: Resource, prefix = ''): Promise<string[][]> {
  const namespace = resource.namespaced ? session.namespace : undefined;
  const { items } = await session.client.list(resource, { namespace, metadataOnly: true });
  return items.map(({ metadata }) => [prefix + metadata.name]);
}

async function revisions(session: Session, name: string): Promise<string[][]> {
  const history = await readHistory(session, await session.getSet(name));
  return history.flatMap(({ id, customVersions }) => [[id], ...customVersions.map((alias) => [alias, id])]);
}
