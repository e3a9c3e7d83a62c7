import { Command, CommanderError } from 'commander';
import { complete } from './completion.ts';
import { EXIT, type ExitCode } from './exit.ts';
import { defineCommands } from './program.ts';
import { Session, type Connect } from './session.ts';
import { Terminal, type Streams } from './terminal/terminal.ts';

const FILE_ERRORS: Record<string, string> = {
  ENOENT: 'does not exist',
  EACCES: 'may not be read',
  EISDIR: 'is a directory',
};

/** What people who know kubectl, Helm or Argo Rollouts type. No likeness of spelling leads from these to ours. */
const SUGGESTIONS: [RegExp, string][] = [
  [
    /^(rollback|revert)$/,
    'kubectl cms undo goes back to an earlier revision, and kubectl cms abort takes back one that is rolling out',
  ],
  [/^(cancel|stop)$/, 'kubectl cms abort takes a rollout back, and kubectl cms pause holds it'],
  [/^rollout$/, 'Leave that word out, as in kubectl cms status'],
  [/^(describe|show|watch|wait|logs)$/, 'kubectl cms status shows a set, and follows it with --watch'],
  [/^(validate|check|test)$/, 'kubectl cms lint checks manifests, and kubectl cms try runs a config'],
  [/^(apply|edit|delete)$/, 'kubectl itself does that, and knows a set as cms/NAME'],
];

/** One invocation. It never throws: whatever goes wrong is one line on standard error. */
export async function run(args: readonly string[], streams: Streams, connect: Connect): Promise<ExitCode> {
  const terminal = new Terminal(streams);
  let exitCode: ExitCode = EXIT.ok;
  const program = new Command().exitOverride().configureOutput({
    writeOut: (text) => streams.stdout.write(text),
    writeErr: (text) => streams.stderr.write(text),
    outputError: (text) => terminal.printStderr(withSuggestion(text)),
  });
  defineCommands(program, async (work) => {
    exitCode = await work(new Session(terminal, program.opts(), connect));
  });

  try {
    if (args[0] === '__complete') await complete(program, args.slice(1), terminal, connect);
    else await program.parseAsync(args.length > 0 ? splitShortFlags(args) : ['--help'], { from: 'user' });
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.ok : EXIT.error;
    terminal.printStderr(`error: ${explain(error)}`);
    return EXIT.error;
  }
}

function withSuggestion(text: string): string {
  const [complaint, word = ''] = /^error: unknown command '(.*)'/.exec(text) ?? [];
  const suggestion = SUGGESTIONS.find(([pattern]) => pattern.test(word))?.[1];
  return suggestion ? `${complaint}. ${suggestion}` : text;
}

/** kubectl takes `-n=team` for `-n team`. What follows `--` is the user's own command. */
function splitShortFlags(args: readonly string[]): string[] {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  return args.flatMap((arg, index) => (index < end && /^-[a-zA-Z]=/.test(arg) ? [arg.slice(0, 2), arg.slice(3)] : arg));
}

function explain(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const { code = '', path } = error as NodeJS.ErrnoException;
  if (path && FILE_ERRORS[code]) return `${path} ${FILE_ERRORS[code]}`;
  return error.message.replace(/^(?:Cannot|The) /, (word) => word.toLowerCase());
}
