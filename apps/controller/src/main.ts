import { KubeClient } from '@configmapset/kube';
import { Command, InvalidArgumentError, Option } from 'commander';
import { pino } from 'pino';
import { runController, type Listening } from './controller.ts';
import { createMetrics } from './metrics.ts';
import { parseSettings, type Settings } from './settings.ts';

interface Flags extends Listening {
  settings: Settings;
  kubeconfig?: string;
  logLevel: string;
}

function settings(json: string): Settings {
  try {
    return parseSettings(json);
  } catch (error) {
    throw new InvalidArgumentError((error as Error).message);
  }
}

function wholeNumber(text: string): number {
  if (!/^\d{1,5}$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

const flags = new Command('configmapset-controller')
  .description('Rolls ConfigMapSets out, restarts triggered workloads, and serves the admission webhooks.')
  .addOption(
    new Option('--settings <json>', 'what the chart decides; at least {"namespace": "...", "agent": {"image": "..."}}')
      .env('CMS_SETTINGS')
      .argParser(settings)
      .makeOptionMandatory(),
  )
  .option('--kubeconfig <file>', "default: the pod's service account")
  .option('--address <ip>', 'where both ports listen; default: every address')
  .option('--webhook-port <port>', 'HTTPS, for the API server', wholeNumber, 9443)
  .option('--metrics-port <port>', 'HTTP, for /metrics, /healthz and /readyz', wholeNumber, 8080)
  .option('--drain-seconds <seconds>', 'how long the webhook goes on answering after SIGTERM', wholeNumber, 0)
  .addOption(new Option('--log-level <level>').choices(['debug', 'info', 'warn', 'error']).default('info'))
  .parse()
  .opts<Flags>();

const log = pino({
  level: flags.logLevel,
  base: undefined,
  timestamp: pino.stdTimeFunctions.isoTime,
  formatters: { level: (level) => ({ level }) },
});
// A small Buffer is cut from a shared slab, and each bundle that a set holds on to would keep its whole slab alive.
Buffer.poolSize = 0;

const stopping = new AbortController();
for (const signal of ['SIGTERM', 'SIGINT']) process.once(signal, () => stopping.abort());

try {
  const metrics = createMetrics();
  const client = KubeClient.load({
    kubeconfig: flags.kubeconfig,
    userAgent: 'configmapset-controller',
    onRequest: ({ verb, resource, code }) => metrics.apiRequests.inc({ verb, resource, code }),
    onWarning: (warning) => log.debug({ warning }, 'The API server warns'),
  });
  await runController({ client, settings: flags.settings, metrics, log }, flags, stopping.signal);
  process.exit(0);
} catch (err) {
  log.fatal({ err }, 'The controller cannot run');
  process.exit(1);
}
