import { type KubeClient, resources } from '@configmapset/kube';
import { release } from '../cluster/index.ts';
import { isReady } from './pods.ts';
import { httpGet } from './requests.ts';

const METRICS_PORT = 8080;

/** The image that the installed chart injects. */
export async function agentImage(client: KubeClient): Promise<string> {
  const controller = await client.get(resources.deployments, release);
  const settings = controller?.spec?.template.spec?.containers[0]?.env?.find(({ name }) => name === 'CMS_SETTINGS');
  if (!settings?.value) throw new Error(`The chart is not installed in ${release.namespace}.`);
  return (JSON.parse(settings.value) as { agent: { image: string } }).agent.image;
}

/** The sum, over the controller's replicas, of the samples whose line starts with `series`. */
export async function controllerMetric(client: KubeClient, series: string): Promise<number> {
  const { items } = await client.list(resources.pods, { namespace: release.namespace });
  const pages = await Promise.all(
    items.filter(isReady).map((pod) => httpGet(pod, { port: METRICS_PORT, path: '/metrics' })),
  );
  return pages
    .flatMap((page) => page.split('\n'))
    .filter((line) => line.startsWith(series))
    .reduce((sum, line) => sum + Number(line.slice(line.lastIndexOf(' '))), 0);
}
