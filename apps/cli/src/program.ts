import { EFFECT_TYPES } from '@configmapset/protocol';
import { Command, InvalidArgumentError, Option } from 'commander';
import manifest from '../package.json' with { type: 'json' };
import type { CreateOptions } from './commands/create.ts';
import { doctor } from './commands/doctor.ts';
import { history } from './commands/history.ts';
import { list } from './commands/list.ts';
import { presets } from './commands/presets.ts';
import { status } from './commands/status.ts';
import { abort, promote, retry, setPaused, undo, unpin } from './commands/steer.ts';
import type { TryOptions } from './commands/try.ts';
import type { ExitCode } from './exit.ts';
import { COMMAND_HELP, GENERAL_HELP } from './help.ts';
import type { FileOptions } from './manifests/read.ts';
import type { Session } from './session.ts';
import { parseDuration } from './terminal/duration.ts';

/** Runs a command's work in a session, and keeps its exit code. */
export type Perform = (work: (session: Session) => Promise<ExitCode>) => Promise<void>;

/** The commands that render content are loaded on demand: their validators would slow the start of all others. */
export function defineCommands(program: Command, perform: Perform): void {
  program
    .name('kubectl cms')
    .description('Watch and steer the rollouts of ConfigMapSets.')
    .option('-n, --namespace <name>', "the namespace (default: the context's)")
    .option('--context <name>', 'the kubeconfig context to use')
    .option('--kubeconfig <file>', 'the kubeconfig to use')
    .option('--request-timeout <duration>', 'the limit for one request (default: 30s)', duration)
    .addOption(new Option('-o, --output <format>', 'print data instead of text').choices(['json', 'yaml']))
    .version(manifest.version, '--version', 'print the version')
    .configureHelp({ showGlobalOptions: true })
    .addHelpText('after', GENERAL_HELP);

  const command = (usage: string, summary: string, examples: Record<string, string>): Command => {
    const shown = Object.entries(examples).map(([line, purpose]) => `  # ${purpose}\n  kubectl cms ${line}`);
    const created = program.command(usage).summary(summary).description(`${summary}.`);
    const parts = [`Examples:\n${shown.join('\n\n')}`, COMMAND_HELP[created.name()]];
    return created.addHelpText('after', `\n${parts.filter(Boolean).join('\n\n')}`);
  };

  program.commandsGroup('Look:');
  command('status <name>', 'Show a rollout, and what it is waiting for', {
    'status web --watch': 'Follow a rollout',
    'status deploy/web': "By the workload's name, which every command takes",
    'status web --watch --timeout 10m': 'In a pipeline: exit 0 on success, 1 on failure, 3 at the time-out',
  })
    .option('-w, --watch', 'follow it until it succeeds or fails')
    .addOption(
      new Option('--timeout <duration>', 'watch, but give up after this long')
        .argParser(duration)
        .implies({ watch: true }),
    )
    .option('--all', 'list every pod, however many there are')
    .action((name: string, options) => perform((session) => status(session, name, options)));
  command('list', 'List ConfigMapSets', { 'list -A': 'In all namespaces' })
    .aliases(['ls', 'get'])
    .option('-A, --all-namespaces', 'in all namespaces')
    .option('-l, --selector <selector>', 'only sets with these labels')
    .action((options) => perform((session) => list(session, options)));
  command('history <name>', 'List the stored revisions', {
    'history web': 'With versions, pods and change causes',
  }).action((name: string) => perform((session) => history(session, name)));
  withFiles(
    command('diff [name] [from] [to]', 'Compare the files of revisions or manifests', {
      'diff web': 'What the latest rollout changes',
      'diff web v1 v2': 'Two revisions, by version, number or id',
      'diff -f web.yaml': 'What applying a manifest would change',
    }),
    false,
  ).action((name: string | undefined, from: string | undefined, to: string | undefined, options: FileOptions) =>
    perform(async (session) => (await import('./commands/diff.ts')).diff(session, [name, from, to], options)),
  );
  command('doctor [name]', 'Find out why a pod has no agent, or a rollout is stuck', {
    doctor: 'The control plane, and every set of the namespace',
    'doctor web': 'One set',
    'doctor pod/web-6c9f7-x2x4z': 'One pod',
  }).action((subject: string | undefined) => perform((session) => doctor(session, subject)));
  command('presets', 'List the programs that configmapset.kruise.io/auto knows', {
    presets: "The built-in ones, and the chart's",
    'presets -o yaml': 'With their hooks and proofs',
  }).action(() => perform(presets));

  program.commandsGroup('Steer:');
  command('pause <name>', 'Start no further pod', { 'pause web': 'Pods that are under way finish' }).action(
    (name: string) => perform((session) => setPaused(session, name, true)),
  );
  command('resume <name>', 'Go on after a pause', { 'resume web': 'Go on' }).action((name: string) =>
    perform((session) => setPaused(session, name, false)),
  );
  command('promote <name>', 'Let a held rollout take its next step', {
    'promote web': 'Lift the pause, or else open the next batch, or else lift the partition',
    'promote web --full': 'Lift them all; soaks, gates and metrics still apply',
    'promote web --now': 'In an incident: no window, soak or gate for this revision',
  })
    .option('--now', 'skip windows, soaks, gates and a preflight that cannot run, for this revision')
    .option('--full', 'lift the pause, the batchPartition and the partition')
    .action((name: string, options) => perform((session) => promote(session, name, options)));
  command('abort <name>', 'Fail the revision that is rolling out', {
    'abort web': 'Take the updated pods back',
  }).action((name: string) => perform((session) => abort(session, name)));
  command('retry <name>', 'Try a failed revision again', { 'retry web': 'From the canary on' }).action((name: string) =>
    perform((session) => retry(session, name)),
  );
  command('undo <name>', 'Roll to an earlier revision, and pin the set to it', {
    'undo web': 'The revision before',
    'undo web --to-revision v1': 'A version, a number or an id from history',
  })
    .option('--to-revision <revision>', 'the revision (default: the one before)')
    .option('--dry-run', 'have the server check it, and change nothing')
    .action((name: string, options) => perform((session) => undo(session, name, options)));
  command('unpin <name>', "Follow the spec's content again after an undo", {
    'unpin web': 'Once the content is corrected',
  }).action((name: string) => perform((session) => unpin(session, name)));

  program.commandsGroup('Write:');
  command('create <name>', 'Create a ConfigMapSet from files or ConfigMaps', {
    'create web --from-file nginx.conf --mount nginx:/etc/nginx --signal nginx':
      'For the pods labelled app=web, reloaded by SIGHUP',
    'create web --from-configmap web --mount app:/etc/app --dry-run': 'Print a manifest that follows a ConfigMap',
  })
    .option('--from-file <[name=]path>', 'a file, or the files of a directory; repeatable', repeated)
    .option('--from-literal <name=text>', 'a file with this text; repeatable', repeated)
    .option('--from-configmap <name>', 'a ConfigMap to follow; repeatable', repeated)
    .option('-l, --selector <labels>', "the pods' labels (default: app=NAME)")
    .option('--mount <container:path>', 'where a container finds the files; repeatable', repeated)
    .addOption(new Option('--effect <type>', 'how files take effect').choices(EFFECT_TYPES))
    .option('--signal <process[:signal]>', "reload by a signal (default: that of the program's preset, or SIGHUP)")
    .option('--post <port/path>', 'reload by an HTTP POST')
    .option(
      '--verify <proof>',
      "new-workers, none, or a PORT/PATH whose answer changes (default: the program's preset's)",
    )
    .option('--verify-match <regex>', 'the part of that answer that must change')
    .option('--custom-version <version>', 'an alias of this content')
    .addOption(new Option('--dry-run [where]', 'create nothing').choices(['none', 'client', 'server']).preset('client'))
    .action((name: string, options: CreateOptions) =>
      perform(async (session) => (await import('./commands/create.ts')).create(session, name, options)),
    );
  withFiles(
    command('try <name> [command...]', 'Try a config in a throwaway pod, and change nothing', {
      'try deploy/web --from-file nginx.conf': 'A local file, in place of the key of that name',
      'try deploy/web -f rendered.yaml': 'The ConfigMaps, Secrets, workload and set of a manifest',
      'try web --from-file conf/ -- app --check': 'With a check of your own',
    }),
    false,
  )
    .option('--from-file <[name=]path>', 'a file, or the files of a directory; repeatable', repeated)
    .option('--into <kind/name>', 'the ConfigMap or Secret that those files go into (default: the one that has them)')
    .option('--timeout <duration>', 'give up after this long (default: 5m)', duration)
    .action((name: string, check: string[], options: TryOptions) =>
      perform(async (session) => (await import('./commands/try.ts')).tryConfig(session, name, check, options)),
    );
  withFiles(
    command('lint', "Check manifests by the webhook's rules, offline", {
      'lint -R -f deploy/': 'Every manifest under a directory',
      'lint --strict -f - < rendered.yaml': 'Standard input; warnings fail too',
    }),
    true,
  )
    .option('--strict', 'fail on warnings too')
    .action((options: FileOptions) =>
      perform(async (session) => (await import('./commands/lint.ts')).lint(session, options)),
    );
  program.commandsGroup('Other:').helpCommand('help [command]', 'Show the flags and examples of a command');
}

function withFiles(command: Command, mandatory: boolean): Command {
  return command
    .addOption(
      new Option('-f, --filename <path>', 'a manifest, a directory, or - for standard input; repeatable')
        .argParser(repeated)
        .makeOptionMandatory(mandatory),
    )
    .option('-R, --recursive', 'read subdirectories too')
    .option('--control-plane-namespace <name>', 'where shared profiles live', 'configmapset-system');
}

function repeated(value: string, earlier: string[] | undefined): string[] {
  return [...(earlier ?? []), value];
}

function duration(text: string): number {
  const ms = parseDuration(text);
  if (ms === undefined) throw new InvalidArgumentError('Give a duration such as 90s, 5m or 1h30m.');
  return ms;
}
