import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { ENV, type AgentMode } from '@configmapset/protocol';
import { ifReadable } from './error-code.ts';
import { UsageError } from './usage-error.ts';

const MODES: readonly AgentMode[] = ['init', 'job', 'sidecar'];

export interface Settings {
  mode: AgentMode;
  set?: string;
  podUID: string;
  /** A job serves nothing. */
  port?: number;
  configPath: string;
  sharePath: string;
}

/** @throws {UsageError} */
export function readSettings(env: NodeJS.ProcessEnv): Settings {
  const required = (name: string): string => {
    const value = env[name];
    if (value) return value;
    throw new UsageError(
      `${name} is not set. Injection sets it; to run without a ConfigMapSet, give --volume-dir (see --help).`,
    );
  };
  const directory = (name: string): string => requireDirectory(name, required(name));

  const mode = MODES.find((known) => known === (env[ENV.mode] || 'sidecar'));
  if (!mode) throw new UsageError(`${ENV.mode} is "${env[ENV.mode]}", and must be one of ${MODES.join(', ')}.`);
  return {
    mode,
    set: env[ENV.set],
    configPath: directory(ENV.configPath),
    sharePath: directory(ENV.sharePath),
    podUID: required(ENV.podUID),
    port: mode === 'job' ? undefined : requireInteger(ENV.port, required(ENV.port), 1, 65535),
  };
}

export function requireDirectory(setting: string, path: string): string {
  if (ifReadable(() => statSync(path))?.isDirectory()) return resolve(path);
  throw new UsageError(`${setting} is "${path}", which is not a directory. Mount the volume there.`);
}

export function requireInteger(setting: string, text: string, min: number, max: number): number {
  if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
  throw new UsageError(`${setting} is "${text}", and must be an integer from ${min} to ${max}.`);
}
