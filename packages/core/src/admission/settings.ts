import { presetSchema } from '@configmapset/api';
import { z } from 'zod';

const quantities = z.record(z.string(), z.union([z.string(), z.number()]).transform(String)).optional();

/** What the chart decides for every set. */
export const settingsSchema = z.object({
  /** The control plane's own. */
  namespace: z.string(),
  agent: z.object({
    image: z.string(),
    imagePullPolicy: z.string().optional(),
    imagePullSecrets: z.array(z.object({ name: z.string() })).default([]),
    resources: z.object({ requests: quantities, limits: quantities }).default({}),
    /** False keeps it from running as root unless a set asks for that. */
    allowRoot: z.boolean().optional(),
    /** False where the image has mode `single`, so that most pods need no init container. */
    initContainer: z.boolean().optional(),
    /** The default for sidecar type `custom`: a ConfigMap in the control plane's namespace. */
    configMapName: z.string().optional(),
    /** The default for sidecar type `sidecarset`. */
    sidecarSetRef: z.object({ name: z.string(), containerName: z.string() }).optional(),
  }),
  /** Beside the built-in ones. */
  presets: z.record(z.string(), presetSchema).optional(),
  allowedWebhookHosts: z.array(z.string()).default([]),
  prometheusUrl: z.url({ protocol: /^https?$/ }).optional(),
});

export type Settings = z.infer<typeof settingsSchema>;
