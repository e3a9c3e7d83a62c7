export { type TriggerContext, type TriggerSettings, triggerSettingsSchema } from './context.ts';
export { createTriggerMetrics, type TriggerMetrics } from './metrics.ts';
export { runTriggers } from './run.ts';
