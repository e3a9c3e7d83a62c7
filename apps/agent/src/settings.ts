import { decodeDelivery, ENV, FormatError, type AgentMode, type Delivery } from '@configmapset/protocol';
import { requireChoice, requireDirectory, requireInteger } from './setting-values.ts';
import { UsageError } from './usage-error.ts';

const MODES: readonly AgentMode[] = ['init', 'job', 'sidecar', 'single'];

export interface Settings {
  mode: AgentMode;
  set?: string;
  podUID: string;
  /** A job serves nothing. */
  port?: number;
  configPath: string;
  sharePath: string;
  statePath?: string;
  /** In an adopted pod. */
  delivery?: Delivery;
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

  const mode = requireChoice(ENV.mode, env[ENV.mode] || 'sidecar', MODES);
  return {
    mode,
    set: env[ENV.set],
    configPath: directory(ENV.configPath),
    sharePath: directory(ENV.sharePath),
    statePath: env[ENV.statePath] ? directory(ENV.statePath) : undefined,
    delivery: readDelivery(env[ENV.delivery]),
    podUID: required(ENV.podUID),
    port: mode === 'job' ? undefined : requireInteger(ENV.port, required(ENV.port), 1, 65535),
  };
}

function readDelivery(json: string | undefined): Delivery | undefined {
  try {
    return json ? decodeDelivery(json) : undefined;
  } catch (error) {
    throw error instanceof FormatError ? new UsageError(`${ENV.delivery}: ${error.message}`) : error;
  }
}
