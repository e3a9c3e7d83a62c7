// The part of a deployment that runs inside the cluster. Its arguments are further values for the chart.
import { installChart } from './chart.ts';
import { buildImages } from './images/product-images.ts';
import { kubeconfigFile, nodeIp, registry } from './layout.ts';
import { exitWith, step } from './progress.ts';

/** Every optional feature is on, and gates and Prometheus are servers that a test runs on the node. */
const settings = [
  // Each image has a tag of its own here, so the chart cannot tell that they belong together.
  'agent.initContainer=false',
  'secrets.enabled=true',
  'triggers.secrets=true',
  'presets.edge-proxy.programs[0]=nginx',
  'presets.edge-proxy.reload.postHook.signal[0].process=nginx',
  'presets.edge-proxy.reload.verify.newWorkers=true',
  'triggers.reloaderAnnotations=true',
  `rollout.allowedWebhookHosts={${nodeIp}}`,
  `prometheus.url=http://${nodeIp}:9090`,
  ...process.argv.slice(2),
];

try {
  const images = await step('Building the images', () => buildImages(registry));
  await step('Installing the chart', () => installChart({ kubeconfig: kubeconfigFile, images, settings }));
} catch (error) {
  exitWith(error);
}
