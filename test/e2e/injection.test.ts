import { podKeys } from '@configmapset/api';
import { resources } from '@configmapset/kube';
import { describe, expect } from 'vitest';
import { baseImages } from '../cluster/index.ts';
import {
  busyboxPod,
  conditionOf,
  configMapSet,
  eventually,
  exec,
  podTemplate,
  readBytes,
  readFile,
  test,
} from '../support/index.ts';
import { agentImage } from '../support/installation.ts';

const TOKEN = '/var/run/secrets/kubernetes.io/serviceaccount';
const hotSet = (name, spec) =>
  configMapSet(name, {
    selector: { matchLabels: { app: 'app' } },
    containers: [{ name: 'main', mountPath: '/conf' }],
    effectPolicy: { type: 'HotUpdate' },
    updateStrategy: { canarySoakSeconds: 0 },
    ...spec,
  });

describe.concurrent('injection', () => {
  test('delivers files byte for byte and takes a removed one away, for a set with the longest name', async ({ ns }) => {
    const name = `${'long-name.'.repeat(25)}end`;
    const binary = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
    const data = { empty: '', 'crlf.ini': 'a=1\r\nb=2\r\n', 'utf8.txt': '\uFEFF配置 конфиг 🎛', '.hidden': 'x' };
    const binaryData = { 'all.bin': binary.toString('base64') };
    await ns.applyAll(hotSet(name, { data: { ...data, doomed: 'x' }, binaryData }), busyboxPod('app'));
    await ns.readySet(name, 1);
    const pod = await ns.readyPod('app');
    const files = ['all.bin', ...Object.keys(data)];
    const everything = () =>
      exec(pod, ['sh', '-c', `cd /conf && for f in ${files.join(' ')}; do base64 -w0 <$f; done`]);
    const asGiven = [binary, ...Object.values(data)].map((bytes) => Buffer.from(bytes).toString('base64'));
    expect((await everything()).replaceAll('\n', '')).toBe(asGiven.join(''));
    expect(await readFile(pod, '/conf/doomed')).toBe('x');

    await ns.apply(hotSet(name, { data, binaryData }));
    await ns.readySet(name, 1);

    expect(name).toHaveLength(253);
    expect(await exec(pod, ['ls', '/conf'])).toBe('all.bin\ncrlf.ini\nempty\nutf8.txt\n');
    expect(await readBytes(pod, '/conf/all.bin')).toEqual(binary);
    expect((await everything()).replaceAll('\n', '')).toBe(asGiven.join(''));
    await expect(exec(pod, ['touch', '/conf/new'])).rejects.toThrow('Read-only file system');
  });

  test('keeps the app from starting while its one agent lacks the files, and starts it when they come', async ({
    ns,
  }) => {
    const set = (paused) => hotSet('app', { data: { 'app.conf': '1' }, updateStrategy: { paused } });
    const gated = busyboxPod('app', { spec: { schedulingGates: [{ name: 'example.com/test' }] } });
    const [, { metadata }] = await ns.applyAll(set(true), gated);
    const { target } = podKeys('app');
    const unknown = JSON.stringify({ ...JSON.parse(metadata.annotations[target]), revision: '0'.repeat(16) });
    const patch = { metadata: { annotations: { [target]: unknown } }, spec: { schedulingGates: null } };
    await ns.patch(resources.pods, 'app', patch);

    const stuck = await eventually(async () => {
      const { status } = await ns.get(resources.pods, 'app');
      expect(status.initContainerStatuses).toMatchObject([{ name: 'cms-app', lastState: { terminated: {} } }]);
      return status;
    });
    expect(stuck.containerStatuses[0].state).toEqual({ waiting: { reason: 'PodInitializing' } });

    await ns.apply(set(false));
    expect(await readFile(await ns.readyPod('app'), '/conf/app.conf')).toBe('1');
  });

  test('lets two sets serve one restricted pod under a quota, and gives their agents no token', async ({ ns }) => {
    await ns.kubectl(['label', 'namespace', ns.name, 'pod-security.kubernetes.io/enforce=restricted']);
    await ns.kubectl(['create', 'quota', 'all', '--hard=cpu=1,memory=1Gi,limits.cpu=2,limits.memory=1Gi']);
    await eventually(async () => expect(await ns.kubectl(['get', 'quota', '-ojson'])).toContain('"used"'));
    const confined = {
      resources: { requests: { cpu: '1m', memory: '4Mi' }, limits: { cpu: '500m', memory: '32Mi' } },
      securityContext: {
        runAsNonRoot: true,
        runAsUser: 1000,
        allowPrivilegeEscalation: false,
        capabilities: { drop: ['ALL'] },
        seccompProfile: { type: 'RuntimeDefault' },
      },
    };
    const first = hotSet('first', {
      data: { file: 'first' },
      containers: ['setup', 'main'].map((name) => ({ name, mountPath: '/first' })),
    });
    const second = (file) =>
      hotSet('second', {
        data: { file },
        containers: [{ nameFrom: { fieldRef: { fieldPath: "metadata.annotations['reader']" } }, mountPath: '/second' }],
      });
    const setup = { name: 'setup', image: baseImages.busybox, command: ['cat', '/first/file'], ...confined };
    await ns.applyAll(
      first,
      second('v1'),
      busyboxPod('app', { annotations: { reader: 'main' }, container: confined, spec: { initContainers: [setup] } }),
    );
    await ns.readySet('second', 1);
    const pod = await ns.readyPod('app');
    expect(await ns.kubectl(['logs', 'app', '--container=setup'])).toBe('first');

    await ns.apply(second('v2'));
    await ns.readySet('second', 1);

    expect(await exec(pod, ['cat', '/first/file', '/second/file'])).toBe('firstv2');
    const { target } = podKeys('first');
    expect((await ns.readyPod('app')).metadata.annotations[target]).toBe(pod.metadata.annotations[target]);
    expect(await exec(pod, ['ls', TOKEN])).toContain('token');
    for (const agent of ['cms-first', 'cms-second']) expect(await exec(pod, ['ls', '-A', TOKEN], agent)).toBe('');
  });

  test("gives a Job's pod its files and no sidecar, and counts only a pod that was never injected", async ({ ns }) => {
    await ns.applyAll(busyboxPod('early', { optIn: false, labels: { app: 'app' } }));
    await ns.applyAll(hotSet('app', { data: { 'job.conf': 'for the job' } }), {
      apiVersion: 'batch/v1',
      kind: 'Job',
      metadata: { name: 'job' },
      spec: {
        backoffLimit: 0,
        template: podTemplate('app', {
          container: { command: ['cat', '/conf/job.conf'] },
          spec: { restartPolicy: 'Never' },
        }),
      },
    });

    await eventually(async () => expect((await ns.get(resources.jobs, 'job')).status.succeeded).toBe(1));
    expect(await ns.kubectl(['logs', 'job/job', '--container=main'])).toBe('for the job');
    const [pod] = await ns.pods('job-name=job');
    expect(pod.spec.initContainers.map(({ name }) => name)).toEqual(['cms-app-init']);
    const set = await ns.setWhere('app', (each) => conditionOf(each, 'Ready')?.reason === 'UninjectedPods');
    expect(set.status).toMatchObject({ replicas: 1, uninjectedReplicas: 1, updatedReplicas: 0 });
    expect(conditionOf(set, 'Injected')).toMatchObject({
      status: 'False',
      message: expect.stringMatching(/no agent in pod early\. Put the annotation .*configmapset-enabled/),
    });
  });

  test("serves a manifest that has only the fields of OpenKruise's proposal", async ({ ns, client }) => {
    const manifest = async (version) => `
apiVersion: apps.kruise.io/v1alpha1
kind: ConfigMapSet
metadata: {name: shop}
spec:
  customVersion: ${version}
  selector: {matchLabels: {app: shop}}
  data:
    settings.yaml: "release: ${version}"
  containers:
  - {name: main, mountPath: /data/one}
  - nameFrom: {fieldRef: {apiVersion: v1, fieldPath: "metadata.labels['cName']"}}
    mountPath: /data/two
  reloadSidecarConfig:
    type: k8s
    config: {name: reload-sidecar, image: "${await agentImage(client)}", restartPolicy: Always}
  effectPolicy:
    type: PostHook
    postHook:
      httpGet: [{port: 8081, path: /settings.yaml}]
      tcpSocket: [{port: 8081}]
  revisionHistoryLimit: 3
  updateStrategy: {partition: 0%, maxUnavailable: 1, matchLabelKeys: [group]}
`;
    const container = { command: ['httpd', '-f', '-vv', '-p', '8081', '-h', '/data/two'] };
    await ns.applyAll(await manifest('v1'), busyboxPod('shop', { labels: { cName: 'main', group: 'a' }, container }));
    await ns.readySet('shop', 1);

    await ns.applyAll(await manifest('v2'));
    await ns.readySet('shop', 1);

    const pod = await ns.readyPod('shop');
    expect(pod.metadata.annotations['apps.kruise.io/configmapset.shop.currentCustomVersion']).toBe('v2');
    expect(pod.spec.initContainers[1]).toMatchObject({ name: 'reload-sidecar', restartPolicy: 'Always' });
    expect(await readFile(pod, '/data/one/settings.yaml')).toBe('release: v2');
    expect(await ns.kubectl(['logs', 'shop', '--container=main'])).toContain('url:/settings.yaml');
  });
});
