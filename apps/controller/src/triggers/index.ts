export { triggerSettingsSchema } from './context.ts';
export { createTriggerMetrics } from './metrics.ts';
export { runTriggers } from './run.ts';
