import { execa } from 'execa';
import { isInsideCluster } from '../cluster/enter.ts';

export interface ProgramOptions {
  input?: string;
  /** Needed outside the throwaway cluster: the `env` of an API server. */
  env?: Record<string, string>;
}

/** Gives what kubectl printed. A failure throws, with its error output in the message. */
export async function kubectl(args: readonly string[], options: ProgramOptions = {}): Promise<string> {
  return (await output('kubectl', args, options)).toString().trimEnd();
}

export async function helm(args: readonly string[], options: ProgramOptions = {}): Promise<string> {
  return (await output('helm', args, options)).toString().trimEnd();
}

/** A program's standard output, byte for byte. */
export async function output(program: string, args: readonly string[], options: ProgramOptions = {}): Promise<Buffer> {
  if (!isInsideCluster() && !options.env?.KUBECONFIG) {
    throw new Error(`${program} would use the user's own kubeconfig. Pass the env that startApiServer gives.`);
  }
  const { stdout } = await execa(program, args, {
    env: options.env,
    input: options.input ?? '',
    encoding: 'buffer',
    stripFinalNewline: false,
    timeout: 150_000,
  });
  return Buffer.from(stdout);
}
