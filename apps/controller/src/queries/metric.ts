import { z } from 'zod';
import type { Context } from '../context.ts';
import { call, type Reply } from '../http.ts';
import type { Poll, QueryOf } from './poll.ts';

const TIMEOUT_MS = 10_000;
const MAX_BYTES = 4 * 1024 * 1024;

// `Number` would read an empty value as 0, which is in most ranges.
const sample = z
  .tuple([z.number(), z.string()])
  .transform(([, text]) => Number.parseFloat(text.replace('Inf', 'Infinity')));
const answer = z.discriminatedUnion('status', [
  z.object({ status: z.literal('error'), error: z.string() }),
  z.object({
    status: z.literal('success'),
    data: z.discriminatedUnion('resultType', [
      z.object({ resultType: z.literal('scalar'), result: sample }),
      z.object({ resultType: z.literal('vector'), result: z.array(z.object({ value: sample })) }),
    ]),
  }),
]);

export async function askPrometheus(
  { query }: QueryOf<'metric'>,
  { report, signal }: Poll,
  { settings, metrics }: Pick<Context, 'settings' | 'metrics'>,
): Promise<void> {
  if (!settings.prometheusUrl) throw new Error("the chart's prometheus.url is not set");
  let outcome = 'failed';
  try {
    // A query that lists thousands of pods would not fit a URL.
    const reply = await call(`${settings.prometheusUrl.replace(/\/$/, '')}/api/v1/query`, {
      method: 'POST',
      contentType: 'application/x-www-form-urlencoded',
      body: new URLSearchParams({ query }).toString(),
      timeoutMs: TIMEOUT_MS,
      maxBytes: MAX_BYTES,
      signal,
    });
    report({ kind: 'samples', values: samplesOf(reply) });
    outcome = 'answered';
  } finally {
    if (!signal.aborted) metrics.calls.inc({ kind: 'prometheus', outcome });
  }
}

function samplesOf({ status, body }: Reply): number[] {
  let json: unknown;
  try {
    json = JSON.parse(body);
  } catch {
    throw new Error(`Prometheus answers with HTTP status ${status} and no JSON`);
  }
  const { data: parsed } = answer.safeParse(json);
  if (!parsed && status !== 200) throw new Error(`Prometheus answers with HTTP status ${status}`);
  if (!parsed) throw new Error('the query must give an instant vector or a scalar');
  if (parsed.status === 'error') throw new Error(`Prometheus says: ${parsed.error}`);
  const { data } = parsed;
  return data.resultType === 'scalar' ? [data.result] : data.result.map(({ value }) => value);
}
