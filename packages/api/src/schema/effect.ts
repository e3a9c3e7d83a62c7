import {
  EFFECT_TYPES,
  HTTP_METHODS,
  MAX_FAILURE_THRESHOLD,
  MAX_TIMEOUT_SECONDS,
  READINESS_MODES,
  SIGNALS,
} from '@configmapset/protocol';
import { z } from 'zod';
import { count, intOrString, stringMap } from './common.ts';

/** What holds where `postHook` or `restart` is absent, too. */
export const EFFECT_DEFAULTS = {
  timeoutSeconds: 30,
  failureThreshold: 3,
  method: 'Auto',
  gracePeriodSeconds: 5,
} as const;

export const PREFLIGHT_TIMEOUT_SECONDS = 120;

export const FALLBACKS = ['Rollout', 'ReStart', 'Recreate'] as const;

const endpoint = {
  host: z.string().optional().describe("The host to call. The default is the pod's own loopback, and then its IP."),
  port: intOrString('A port number, or the name of a port of the pod.'),
};

const httpGet = z.strictObject({
  ...endpoint,
  path: z.string().optional().describe('The path and query. The default is /.'),
  scheme: z
    .enum(['HTTP', 'HTTPS'])
    .optional()
    .describe('The default is HTTP. As in a probe, no certificate is checked.'),
  method: z.enum(HTTP_METHODS).optional().describe('The default is GET.'),
  httpHeaders: z
    .array(
      z.strictObject({
        name: z.string().describe('The name of the header.'),
        value: z
          .string()
          .describe(
            "Its value. $(NAME) is taken from the agent's environment, less a line break at its end. $$(NAME) gives that text itself.",
          ),
      }),
    )
    .optional()
    .describe('Headers to send.'),
  body: z.string().optional().describe('The body to send.'),
});

const command = z.strictObject({
  command: z.array(z.string()).describe("The program and its arguments, run in the agent's container without a shell."),
});

const postHook = z.strictObject({
  httpGet: z.array(httpGet).optional().describe('HTTP requests. 2xx and 3xx succeed, and no redirect is followed.'),
  tcpSocket: z.array(z.strictObject(endpoint)).optional().describe('TCP connections, opened and closed.'),
  signal: z
    .array(
      z.strictObject({
        process: z
          .string()
          .describe(
            'The name that ps shows, or the file name of the program. In each container, the topmost process of that name gets the signal.',
          ),
        signal: z.enum(SIGNALS).default('SIGHUP').describe('The signal.'),
      }),
    )
    .optional()
    .describe('Signals. Pods created while there is one share their process namespace.'),
  exec: z.array(command).optional().describe('Commands.'),
  timeoutSeconds: count(1, MAX_TIMEOUT_SECONDS)
    .default(EFFECT_DEFAULTS.timeoutSeconds)
    .describe('The limit for one try, and for check and verify.'),
  failureThreshold: count(1, MAX_FAILURE_THRESHOLD)
    .default(EFFECT_DEFAULTS.failureThreshold)
    .describe('After this many rejections the app gets its previous files back, and the target has failed.'),
});

const verify = z.strictObject({
  httpGet: httpGet.optional().describe('A request that must succeed.'),
  exec: command.optional().describe('A command that must succeed.'),
  newWorkers: z.boolean().optional().describe('The signalled process must have started new children.'),
  workerSeconds: count(1, MAX_TIMEOUT_SECONDS)
    .optional()
    .describe('For newWorkers, where a worker reads the config itself: how long it must have lived.'),
  match: z
    .string()
    .optional()
    .describe(
      'A JavaScript regular expression, sought for up to 500 ms in the first MiB of the body or output. ^ and $ match at each line. $(CUSTOM_VERSION) and $(REVISION) stand for those of the update, as a whole version: v1 does not match v1.1 or config-v1.',
    ),
  changed: z.boolean().optional().describe('The match must differ from before the update, as a reload counter does.'),
});

const preflight = z.strictObject({
  enabled: z.boolean().optional().describe("false turns it off, a preset's too."),
  command: z
    .array(z.string())
    .optional()
    .describe(
      "Runs in place of the container's command, and must exit with 0. Without it or a preset's, the pod must turn Ready.",
    ),
  container: z
    .string()
    .optional()
    .describe("The container that runs the command. The default is the preset's, or the first."),
  timeoutSeconds: count(1, MAX_TIMEOUT_SECONDS)
    .optional()
    .describe(`How long a container may take, once it has started. The default is ${PREFLIGHT_TIMEOUT_SECONDS}.`),
  labels: stringMap(
    "Labels for the pod, which has none of the template's: for a NetworkPolicy or a webhook. While it runs, a disruption budget with those labels counts it.",
  ).optional(),
});

const effectPolicy = z.strictObject({
  type: z
    .enum([...EFFECT_TYPES, 'Rollout'])
    .default('ReStart')
    .describe(
      'ReStart drains the pod and restarts the named containers. PostHook tells the app. HotUpdate leaves it to the app to watch its files. Recreate evicts the pod. Rollout has the workload replace its pods, and needs workloadRef.',
    ),
  preset: z
    .string()
    .max(63)
    .optional()
    .describe(
      'With workloadRef, a known program, such as nginx. It is reloaded where that can be proved, and else restarted. A postHook or verify beside it wins. kubectl cms presets lists them.',
    ),
  fallback: z
    .enum(FALLBACKS)
    .optional()
    .describe(
      'With workloadRef, for a change that type cannot deliver. The default is Rollout for a Deployment without a partition, batches or priorities, and else ReStart, which gives way to Recreate where it is not enough.',
    ),
  preflight: preflight.optional().describe('A throwaway pod tries each revision before any serving pod gets it.'),
  postHook: postHook
    .optional()
    .describe('For PostHook. The lists run in the order httpGet, tcpSocket, signal, exec; all must succeed.'),
  check: command
    .optional()
    .describe(
      "Runs on the staged files, in $CMS_STAGED_PATH, which in an adopted pod has a folder for each volume. If it fails, they are never published. The agent's image has a shell but not your app; a preflight has that.",
    ),
  verify: verify
    .optional()
    .describe('For PostHook and HotUpdate: proof that the app took the files, polled up to timeoutSeconds.'),
  readiness: z
    .enum(READINESS_MODES)
    .default('Converged')
    .describe(
      'After a failed target, Converged takes the pod out of service, and Serving leaves it on the last good revision.',
    ),
  restart: z
    .strictObject({
      method: z
        .enum(['Auto', 'Image', 'ContainerRecreateRequest'])
        .default(EFFECT_DEFAULTS.method)
        .describe('For ReStart. Auto takes Image where it can, else ContainerRecreateRequest, else it evicts the pod.'),
      gracePeriodSeconds: count(0, 3600)
        .optional()
        .describe(
          `How long a drained pod is left alone once it is not Ready. The default is ${EFFECT_DEFAULTS.gracePeriodSeconds}, less the container's lifecycle.preStop.sleep. A restart of a pod that no Service selects does not wait.`,
        ),
    })
    .optional()
    .describe('How pods are drained and restarted.'),
});

const lifecycleHook = z.strictObject({
  markPodNotReady: z.boolean().optional().describe('Take the pod out of service first.'),
  labelsHandler: stringMap('The pod waits while it has any of these labels.').optional(),
  finalizersHandler: z.array(z.string()).optional().describe('The pod waits while it has any of these finalizers.'),
});

/** A preset's calls go to the program's own port. */
const presetCall = httpGet.partial({ port: true });

export const presetSchema = z.strictObject({
  description: z.string().default('').describe('How it takes a change, for kubectl cms presets.'),
  programs: z
    .array(z.string())
    .min(1)
    .describe(
      "The names of the program's image, command or container. They find the container, and the program in its command line.",
    ),
  port: z
    .strictObject({
      default: count(1, 65535).describe('The port that it listens on unless told otherwise.'),
      names: z.array(z.string()).optional().describe("The names by which a container's ports may give it."),
      flag: z.string().optional().describe('A flag whose value ends in it, such as --listen.'),
    })
    .optional()
    .describe('The port of each call that gives none.'),
  reload: z
    .strictObject({
      postHook: postHook
        .extend({ httpGet: z.array(presetCall).optional().describe('HTTP requests.') })
        .describe('As in effectPolicy.'),
      verify: verify
        .extend({
          httpGet: presetCall.optional().describe('A request that must succeed.'),
        })
        .describe('As in effectPolicy.'),
    })
    .optional()
    .describe('How to reload it, and what proves that. Without this it is restarted.'),
  preflight: z
    .strictObject({
      command: z.array(z.string()).min(1).describe("The program's own check of its config."),
      flags: z
        .array(z.string())
        .optional()
        .describe("Flags that are copied from the container's command line, with their values."),
      defaults: z.array(z.string()).optional().describe('The arguments to add where it has none of those flags.'),
      valuesOnly: z.boolean().optional().describe("Copy the flags' values without the flags."),
    })
    .optional()
    .describe('The preflight of sets with this preset.'),
  restartFor: z.array(z.string()).optional().describe('Globs of the paths that it reads only at its start.'),
});

export const effectFields = {
  effectPolicy: effectPolicy
    .prefault({})
    .describe('How new files take effect. A change reaches each pod with its next revision.'),
  lifecycle: z
    .strictObject({
      inPlaceUpdate: lifecycleHook
        .optional()
        .describe('Around an update in place. Afterwards the pod waits until all handlers are back.'),
      preDelete: lifecycleHook.optional().describe('Before the controller evicts a pod.'),
    })
    .optional()
    .describe("Lets another party prepare each pod. The pod's state is in the label configmapset.kruise.io/state."),
};

export type EffectPolicy = z.infer<typeof effectPolicy>;
export type LifecycleHook = z.infer<typeof lifecycleHook>;
export type Preset = z.output<typeof presetSchema>;
export type PresetInput = z.input<typeof presetSchema>;
export type Preflight = z.infer<typeof preflight>;
