import { flag, integer, list, object, oneOf, optional, text, where, type Shape } from './shape.ts';

export const EFFECT_TYPES = ['ReStart', 'PostHook', 'HotUpdate', 'Recreate'] as const;
export const READINESS_MODES = ['Converged', 'Serving'] as const;
export const HTTP_METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD'] as const;
export const SIGNALS = ['SIGHUP', 'SIGUSR1', 'SIGUSR2', 'SIGINT', 'SIGTERM', 'SIGQUIT', 'SIGWINCH'] as const;

/** The API's schema has the same limits, so that an agent can read the target of every spec that is admitted. */
export const MAX_TIMEOUT_SECONDS = 3600;
export const MAX_FAILURE_THRESHOLD = 100;

export type EffectType = (typeof EFFECT_TYPES)[number];

/** The controller resolves names against the pod. A name that is left is one that the pod does not declare. */
export type Port = number | string;

export interface HttpCall {
  host?: string;
  port: Port;
  path?: string;
  scheme?: 'HTTP' | 'HTTPS';
  method?: (typeof HTTP_METHODS)[number];
  /** `$(NAME)` in a value is taken from the agent's environment. */
  httpHeaders?: { name: string; value: string }[];
  body?: string;
}

export interface TcpCall {
  host?: string;
  port: Port;
}

export interface SignalCall {
  process: string;
  signal: (typeof SIGNALS)[number];
}

export interface Command {
  command: string[];
}

export interface PostHook {
  httpGet?: HttpCall[];
  tcpSocket?: TcpCall[];
  signal?: SignalCall[];
  exec?: Command[];
}

export interface Verify {
  httpGet?: HttpCall;
  exec?: Command;
  newWorkers?: boolean;
  /** How long a new worker must have lived. */
  workerSeconds?: number;
  /** A regular expression on the body or the output. `$(CUSTOM_VERSION)` and `$(REVISION)` match literally. */
  match?: string;
  changed?: boolean;
}

/** How a target takes effect. The agent publishes and runs what is here; restarts are the controller's part. */
export interface Effect {
  type: EffectType;
  readiness: (typeof READINESS_MODES)[number];
  /** For the check, for one try of the hooks, and for the verification. */
  timeoutSeconds: number;
  failureThreshold: number;
  check?: Command;
  postHook?: PostHook;
  verify?: Verify;
  /** Where the hooks cannot be sent or `verify` cannot be had, the target is applied unverified and with an error, and a restart follows. */
  orRestart?: boolean;
}

const port = where(
  'a port number or name',
  (value): value is Port =>
    typeof value === 'string' || (typeof value === 'number' && Number.isInteger(value) && value > 0 && value < 65536),
);

const httpCall = object<HttpCall>({
  host: optional(text),
  port,
  path: optional(text),
  scheme: optional(oneOf(['HTTP', 'HTTPS'])),
  method: optional(oneOf(HTTP_METHODS)),
  httpHeaders: optional(list(object({ name: text, value: text }))),
  body: optional(text),
});

const command = object<Command>({ command: list(text, 1) });

export const effectShape: Shape<Effect> = object<Effect>({
  type: oneOf(EFFECT_TYPES),
  readiness: oneOf(READINESS_MODES),
  timeoutSeconds: integer(1, MAX_TIMEOUT_SECONDS),
  failureThreshold: integer(1, MAX_FAILURE_THRESHOLD),
  check: optional(command),
  postHook: optional(
    object<PostHook>({
      httpGet: optional(list(httpCall)),
      tcpSocket: optional(list(object<TcpCall>({ host: optional(text), port }))),
      signal: optional(list(object<SignalCall>({ process: text, signal: oneOf(SIGNALS) }))),
      exec: optional(list(command)),
    }),
  ),
  verify: optional(
    object<Verify>({
      httpGet: optional(httpCall),
      exec: optional(command),
      newWorkers: optional(flag),
      workerSeconds: optional(integer(1, MAX_TIMEOUT_SECONDS)),
      match: optional(text),
      changed: optional(flag),
    }),
  ),
  orRestart: optional(flag),
});
