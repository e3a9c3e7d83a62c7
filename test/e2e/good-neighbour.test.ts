// Opting in changes nothing else, on workloads that were not made to fit.
import { resources } from '@configmapset/kube';
import { describe, expect } from 'vitest';
import { baseImages } from '../cluster/index.ts';
import { readShape } from '../cluster/shape.ts';
import { uidsOf } from '../support/in-place.ts';
import {
  configMapSet,
  deployment,
  eventually,
  exec,
  httpGet,
  podTemplate,
  readFile,
  restartCount,
  test,
} from '../support/index.ts';
import { PROGRAMS } from '../support/preset-programs.ts';
import { versionedSet } from '../support/versioned-apps.ts';

const updateStrategy = { canarySoakSeconds: 0 };
const current = (ns, version) =>
  ns.setWhere(
    'app',
    ({ status }) => status.currentCustomVersion === version && status.availableReplicas === status.replicas,
  );

describe.concurrent('opting in', () => {
  test.for([
    ['as root', undefined, 0],
    ['that must be PID 1', false, 1],
  ])('works for a signal to an nginx %s', async ([, shareProcessNamespace, restarts], { ns }) => {
    const { container, files, answer } = PROGRAMS.nginx;
    const set = (version) =>
      configMapSet('app', {
        customVersion: `v${version}`,
        data: files(version),
        containers: [{ name: 'app', mountPath: '/etc/nginx' }],
        effectPolicy: {
          type: 'PostHook',
          postHook: { signal: [{ process: 'nginx' }] },
          restart: { gracePeriodSeconds: 0 },
        },
        updateStrategy,
      });
    const command = ['sh', '-c', `${restarts ? 'test $$$$ = 1 && ' : ''}exec nginx -g "daemon off;"`];
    const spec = { shareProcessNamespace, containers: [{ ...container, command, volumeMounts: [] }] };
    await ns.applyAll(set(1), deployment('app', { spec }));
    await ns.readySet('app', 1);
    const [pod] = await ns.pods();

    await ns.apply(set(2));
    const { status } = await current(ns, 'v2');

    await eventually(async () => expect(await httpGet(pod)).toContain(answer(2)));
    const [after] = await ns.pods();
    expect([after.metadata.uid, restartCount(after, 'app'), after.status.qosClass]).toEqual([
      pod.metadata.uid,
      restarts,
      'BestEffort',
    ]);
    expect(status.fallback?.message ?? '').toMatch(restarts ? /shareProcessNamespace: false/ : /^$/);
  });

  test('replaces a pod in which only an init container reads the files', async ({ ns }) => {
    const volumeMounts = [{ name: 'rendered', mountPath: '/rendered' }];
    const render = {
      name: 'render',
      image: baseImages.busybox,
      command: ['cp', '/conf/index.html', '/rendered'],
      volumeMounts,
    };
    const set = (version) =>
      versionedSet(version, { containers: [{ name: 'render', mountPath: '/conf' }], effectPolicy: {} });
    const spec = { initContainers: [render], volumes: [{ name: 'rendered', emptyDir: {} }] };
    await ns.applyAll(set('v1'), deployment('app', { container: { volumeMounts }, spec }));
    await ns.readySet('app', 1);

    await ns.apply(set('v2'));
    const { status } = await current(ns, 'v2');

    expect(await ns.readFiles('/rendered/index.html')).toEqual(['v2']);
    expect(status.fallback).toMatchObject({
      type: 'Recreate',
      message: expect.stringContaining('init container render'),
    });
  });

  test("leaves no file for Prometheus's glob, and reaches an app that listens only on its pod's IP", async ({ ns }) => {
    const { container, securityContext } = PROGRAMS.prometheus;
    const set = (version) =>
      configMapSet('app', {
        customVersion: version,
        data: { 'prometheus.yml': `rule_files: [/conf/*.json]\nglobal: { external_labels: { config: ${version} } }\n` },
        containers: [{ name: 'app', mountPath: '/conf' }],
        effectPolicy: { type: 'PostHook', postHook: { httpGet: [{ port: 'web', path: '/-/reload', method: 'POST' }] } },
        updateStrategy,
      });
    const app = {
      ...container,
      args: [
        '--config.file=/conf/prometheus.yml',
        '--storage.tsdb.path=/data',
        '--web.enable-lifecycle',
        '--web.listen-address=$(IP):9090',
      ],
      env: [{ name: 'IP', valueFrom: { fieldRef: { fieldPath: 'status.podIP' } } }],
      resources: { limits: { cpu: '300m', memory: '200Mi' } },
      volumeMounts: [{ name: 'data', mountPath: '/data' }],
    };
    await ns.applyAll(
      set('v1'),
      deployment('app', { spec: { securityContext, containers: [app], volumes: [{ name: 'data', emptyDir: {} }] } }),
    );
    await ns.readySet('app', 1);

    await ns.apply(set('v2'));
    await current(ns, 'v2');

    const [pod] = await ns.pods();
    expect(await exec(pod, ['sh', '-c', 'wget -qO- http://$IP:9090/api/v1/status/config'], 'app')).toContain(
      'config: v2',
    );
    expect([restartCount(pod, 'app'), pod.status.qosClass]).toEqual([0, 'Guaranteed']);
  });

  test("lets a DaemonSet on the host's network surge", async ({ ns }) => {
    const daemonSet = (serial) => ({
      apiVersion: 'apps/v1',
      kind: 'DaemonSet',
      metadata: { name: 'app' },
      spec: {
        selector: { matchLabels: { app: 'app' } },
        updateStrategy: { rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } },
        template: podTemplate('app', { annotations: { serial }, spec: { hostNetwork: true } }),
      },
    });
    await ns.applyAll(versionedSet('v1'), daemonSet('1'));
    const before = await ns.readyPods(1);

    await ns.apply(daemonSet('2'));

    await eventually(async () => expect(uidsOf(await ns.readyPods(1))).not.toEqual(uidsOf(before)));
  });

  test('lets kubectl debug copy a pod, on the files of today', async ({ ns }) => {
    await ns.applyAll(versionedSet('v1'), deployment('app'));
    await ns.readySet('app', 1);
    await ns.apply(versionedSet('v2'));
    await current(ns, 'v2');
    const [{ metadata }] = await ns.pods();

    // kubectl has that flag since 1.31.
    const copies = [['bare'], ...(readShape().kubernetes < '1.31' ? [] : [['annotated', '--keep-annotations']])];
    for (const [name, ...flags] of copies) {
      await ns.kubectl([
        'debug',
        metadata.name,
        `--copy-to=${name}`,
        '--profile=general',
        `--image=${baseImages.busybox}`,
        ...flags,
        '--',
        'sleep',
        'inf',
      ]);
      await eventually(async () =>
        expect(await readFile(await ns.get(resources.pods, name), '/conf/index.html')).toBe('v2'),
      );
    }
  });
});
