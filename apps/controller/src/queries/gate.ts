import { isAllowedUrl } from '@configmapset/core/admission';
import type { Context } from '../context.ts';
import { call } from '../http.ts';
import type { Poll, QueryOf } from './poll.ts';

export async function askGate(
  { gate, body }: QueryOf<'gate'>,
  { report, signal }: Poll,
  { settings, metrics }: Pick<Context, 'settings' | 'metrics'>,
): Promise<void> {
  // Admission has checked this, but the chart's list may have changed since.
  if (!isAllowedUrl(gate.url, settings.allowedWebhookHosts)) {
    throw new Error("its host is not in the chart's rollout.allowedWebhookHosts");
  }
  const { method, timeoutSeconds, expectedStatus } = gate;
  const content = method === 'GET' ? {} : { contentType: 'application/json', body: JSON.stringify(body) };
  let outcome = 'failed';
  try {
    const { status } = await call(gate.url, {
      method,
      ...content,
      timeoutMs: timeoutSeconds * 1000,
      maxBytes: 0,
      signal,
    });
    const agrees = expectedStatus?.length ? expectedStatus.includes(status) : status >= 200 && status < 300;
    outcome = agrees ? 'answered' : 'refused';
    if (!agrees) throw new Error(`HTTP status ${status}`);
    report({ kind: 'agreed' });
  } finally {
    if (!signal.aborted) metrics.calls.inc({ kind: 'gate', outcome });
  }
}
