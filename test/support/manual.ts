// Runs the commands of the manual as they are written.
import { chmod, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { kubeconfigFile, repositoryRoot } from '../cluster/index.ts';

export interface Step {
  commands: string;
  /** The lines of the text block that follows it, if one does. */
  prints: string[];
}

/** The shell blocks of a page, from one heading on. */
export async function stepsOf(page: string, heading: string): Promise<Step[]> {
  const text = await readFile(join(repositoryRoot, page), 'utf8');
  const blocks = [...text.slice(text.indexOf(heading)).matchAll(/^```(\w+)\n([^]*?)^```/gm)];
  return blocks.flatMap(([, language, commands = ''], index) => {
    const [, next, output = ''] = blocks[index + 1] ?? [];
    return language === 'sh' ? { commands, prints: next === 'text' ? output.trimEnd().split('\n') : [] } : [];
  });
}

/** A reader's shell, whose context has this namespace. Its functions last from one block to the next. */
export async function openShell(
  namespace: string,
  { plugin, env }: { plugin?: string; env?: Record<string, string> } = {},
): Promise<AsyncDisposable & { run(commands: string): Promise<{ exitCode?: number; all: string }> }> {
  const home = await mkdtemp(join(tmpdir(), 'manual-'));
  const KUBECONFIG = join(home, 'kubeconfig');
  const { stdout: config } = await execa`kubectl --kubeconfig=${kubeconfigFile} config view --flatten`;
  await Promise.all([writeFile(KUBECONFIG, config), writeFile(join(home, 'functions'), '')]);
  if (plugin) {
    await writeFile(join(home, 'kubectl-cms'), `#!/bin/sh\nexec '${process.execPath}' '${plugin}' "$@"\n`);
    await chmod(join(home, 'kubectl-cms'), 0o755);
  }
  const shell = execa({ cwd: home, env: { ...env, KUBECONFIG, PATH: `${home}:${process.env.PATH}` }, all: true });
  await shell`kubectl config set-context --current --namespace=${namespace}`;
  const prelude = "set -e; . ./functions; trap 'declare -f >functions' EXIT";
  return {
    run: (commands) => shell({ reject: false })('bash', ['-c', `${prelude}\n${commands}`]),
    [Symbol.asyncDispose]: () => rm(home, { recursive: true }),
  };
}
