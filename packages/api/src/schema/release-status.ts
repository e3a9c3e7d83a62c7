// What status remembers of the workloads that own a set's pods.
import { z } from 'zod';
import { FAILURE_REASONS } from '../reasons.ts';
import { WORKLOAD_KINDS } from './adoption.ts';
import { text, time } from './common.ts';

const template = z.object({
  id: z.string().describe('A hash of the template.'),
  base: z.string().describe('The same, without the annotation configmapset.kruise.io/rollout.'),
  spec: z.string().describe("A hash of the template's spec, without the names of its ConfigMaps and Secrets."),
  stamp: text('The value of that annotation.'),
  revision: z.string().describe('The revision that its pods get, or last got.'),
  pinned: z.boolean().optional().describe('The template names that revision itself.'),
  released: text('The revision that came with it, if one did.'),
  unproven: z.boolean().optional().describe('It was replaced before its revision had become current.'),
});

const release = z.object({
  revision: z.string().describe('The revision that goes out with the newest template.'),
  by: z.enum(['User', 'Controller']).describe('Who began it, and so who takes it back.'),
  from: z.string().describe('The id of the template before.'),
  fromSpec: z.string().describe('The spec hash of that template.'),
  fromStamp: text('The annotation configmapset.kruise.io/rollout of that template.'),
  retriedAt: time('Pods from before this time ran the revision in an attempt that failed.').optional(),
  unblocked: z
    .array(z.string())
    .optional()
    .describe("A StatefulSet's pods that were down and have been deleted. They come back as pods of the release."),
  startsOnUpdate: z.boolean().optional().describe('New pods of the newest template start on the revision.'),
  gates: z
    .array(z.enum(['Scheduling', 'Readiness']))
    .optional()
    .describe('The gates that those pods get.'),
});

export const workloadStatus = z.object({
  kind: z.enum(WORKLOAD_KINDS).describe("The workload's kind."),
  name: z.string().describe('Its name.'),
  uid: z.string().describe('Its UID.'),
  templates: z.array(template).describe('Its kept templates, the newest first.'),
  changedAt: time('When somebody else last changed the template.').optional(),
  attempt: z.string().describe('The present attempt.'),
  attemptAt: time('When that began.'),
  failedAt: time('When it failed.').optional(),
  release: release.optional().describe('A template and a revision that roll out as one.'),
  pendingStamp: text('The value that the controller is about to give that annotation; empty to remove it.'),
  health: z.enum(['crashing', 'unready', 'ready']).optional().describe('The best health of its pods before a release.'),
  replacedAt: time('When the controller last replaced a pod that may come back just as it was.').optional(),
  repeats: z.int().optional().describe('How often in a row such a pod has come back, and been replaced again.'),
});

export const holdStatus = z.object({
  reason: z.enum(['Pinned', 'Undone', ...FAILURE_REASONS]).describe('The cause, as one word.'),
  message: z.string().describe('The cause, for people.'),
  content: z.string().describe('The revision that the content makes.'),
  revision: z.string().describe('The revision that the pods are held on, before any newer Secrets.'),
  retry: z.string().describe('The retry annotation when the hold began.'),
});

export type WorkloadStatus = z.infer<typeof workloadStatus>;
export type TemplateStatus = z.infer<typeof template>;
export type ReleaseStatus = z.infer<typeof release>;
export type Hold = z.infer<typeof holdStatus>;
