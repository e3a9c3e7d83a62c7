import { setTimeout as sleep } from 'node:timers/promises';
import { AUTO_ANNOTATION } from '@configmapset/api';
import { resources, type KubeClient } from '@configmapset/kube';
import { configMap, deployment, podTemplate, type PodOptions } from '../support/manifests.ts';
import type { TestNamespace } from '../support/namespace.ts';
import { configMapSet } from '../support/sets.ts';
import { atMost, duration, median, timed, type Result } from './figures.ts';
import { Observer } from './until.ts';

const SAMPLES = 15;

/** From the request that scales a Deployment up from 0 until its pod is Ready. Every image is on the node. */
export async function podStart(ns: TestNamespace, client: KubeClient): Promise<Result> {
  await using deployments = await Observer.of(client, resources.deployments, ns.name);
  const volumes = [{ name: 'conf', configMap: { name: 'conf' } }];
  const plain = {
    optIn: false,
    container: { volumeMounts: [{ name: 'conf', mountPath: '/conf' }] },
    spec: { volumes },
  };
  const idle = podTemplate('idle').spec?.containers.map((each) => ({ ...each, name: 'idle', restartPolicy: 'Always' }));
  // What kubelet does for our agent, with a program that takes no time to start.
  const likeOurs = idle?.map((each) => ({
    ...each,
    command: ['httpd', '-f', '-p', '8081'],
    readinessProbe: { tcpSocket: { port: 8081 }, periodSeconds: 1 },
    lifecycle: { postStart: { exec: { command: ['true'] } } },
  }));
  const kinds: Record<string, PodOptions> = {
    plain,
    adopted: { ...plain, annotations: { [AUTO_ANNOTATION]: 'rollout' } },
    sidecar: { ...plain, spec: { volumes, initContainers: idle } },
    hooked: { ...plain, spec: { volumes, initContainers: likeOurs } },
    injected: {},
  };
  await ns.applyAll(
    configMap('conf', { 'app.conf': '1' }),
    configMapSet('injected', { data: { 'app.conf': '1' }, containers: [{ name: 'main', mountPath: '/conf' }] }),
    ...Object.entries(kinds).map(([name, options]) => deployment(name, { ...options, replicas: 0 })),
  );
  async function start(name: string): Promise<number> {
    // kubelet notices containers once a second, and a sample must not fall in step with that.
    await sleep(Math.random() * 1000);
    const ms = await timed(async () => {
      const scaled = await ns.patch(resources.deployments, name, { spec: { replicas: 1 } });
      await deployments.until(scaled, ({ status }) => status?.readyReplicas === 1);
    });
    await ns.patch(resources.deployments, name, { spec: { replicas: 0 } });
    await ns.kubectl(['wait', '--for=delete', 'pods', `--selector=app=${name}`]);
    return ms;
  }

  const times = new Map(Object.keys(kinds).map((name): [string, number[]] => [name, []]));
  for (let round = 0; round <= SAMPLES; round++) for (const [name, samples] of times) samples.push(await start(name));
  // The first round warms the caches up.
  const ms = (name: string): number => median(times.get(name)?.slice(1) ?? []);
  return {
    figures: Object.fromEntries(times.keys().map((name) => [`${name}Ms`, ms(name)])),
    rows: [
      {
        what: `pod start with an agent: median of ${SAMPLES}`,
        ours: duration(ms('injected')),
        beside: `with an idle native sidecar: ${duration(ms('sidecar'))}; with a probe and an empty postStart hook too: ${duration(ms('hooked'))}`,
        target: atMost((ms('injected') - ms('sidecar')) / 1000, 0.4, ' s more'),
      },
      {
        what: 'pod start under auto: rollout',
        ours: duration(ms('adopted')),
        beside: `a plain pod: ${duration(ms('plain'))}`,
        target: atMost(ms('adopted') / ms('plain'), 1.1, '×'),
      },
    ],
  };
}
