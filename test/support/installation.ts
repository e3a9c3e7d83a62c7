import { type KubeClient, type Pod, resources } from '@configmapset/kube';
import { eventually, release } from '../cluster/index.ts';
import { isReady } from './pods.ts';
import { kubectl } from './programs.ts';
import { httpGet } from './requests.ts';
import { versionedSet } from './versioned-apps.ts';

export const METRICS_PORT = 8080;

/** Whatever their state, terminating ones included. */
export async function controllerPods(client: KubeClient): Promise<Pod[]> {
  const labelSelector = `app.kubernetes.io/instance=${release.name}`;
  return (await client.list(resources.pods, { namespace: release.namespace, labelSelector })).items;
}

/** The leader's identity, which is its pod's name, `_` and a suffix. Empty while nobody leads. */
export async function leaseHolder(client: KubeClient): Promise<string> {
  return (await client.get(resources.leases, release))?.spec?.holderIdentity ?? '';
}

/** Waits until admission works, since the webhook's Service lags behind its pods. */
export async function webhookAnswers(): Promise<void> {
  const args = [`--namespace=${release.namespace}`, 'create', '--dry-run=server', '--filename=-'];
  await eventually(() => kubectl(args, { input: JSON.stringify(versionedSet('v1')) }));
}

/** Waits until the controller has exactly that many replicas, and they answer. */
export async function scaleController(client: KubeClient, replicas: number): Promise<void> {
  await kubectl([`--namespace=${release.namespace}`, 'scale', `deployment/${release.name}`, `--replicas=${replicas}`]);
  await eventually(async () => {
    const pods = await controllerPods(client);
    return pods.length === replicas && pods.every(isReady);
  });
  if (replicas > 0) await webhookAnswers();
}

/** The image that the installed chart injects. */
export async function agentImage(client: KubeClient): Promise<string> {
  const controller = await client.get(resources.deployments, release);
  const settings = controller?.spec?.template.spec?.containers[0]?.env?.find(({ name }) => name === 'CMS_SETTINGS');
  if (!settings?.value) throw new Error(`The chart is not installed in ${release.namespace}.`);
  return (JSON.parse(settings.value) as { agent: { image: string } }).agent.image;
}

/** The sum, over the controller's replicas, of the samples whose line starts with `series`. */
export async function controllerMetric(client: KubeClient, series: string): Promise<number> {
  const ready = (await controllerPods(client)).filter(isReady);
  const pages = await Promise.all(ready.map((pod) => httpGet(pod, { port: METRICS_PORT, path: '/metrics' })));
  return pages
    .flatMap((page) => page.split('\n'))
    .filter((line) => line.startsWith(series))
    .reduce((sum, line) => sum + Number(line.slice(line.lastIndexOf(' '))), 0);
}
