// A new pod template and new config that arrive together.
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ENABLED_ANNOTATION, pinAnnotation } from '@configmapset/api';
import { resources } from '@configmapset/kube';
import { describe, expect } from 'vitest';
import { ADOPTED, AppRelease, hasStarted } from '../support/app-release.ts';
import {
  conditionOf,
  configMapSet,
  configMapSets,
  deployment,
  eventually,
  isReady,
  nginxConfig,
  readFile,
  restartCount,
  test,
} from '../support/index.ts';
import { verdictOf, versionOf } from '../support/progress.ts';

const LONG = { timeout: 420_000 };
const uids = (pods) => [...new Set(pods.map(({ metadata }) => metadata.uid))];
const isUndone = (set) => conditionOf(set, 'Stalled').reason === 'Undone';

describe.concurrent('a release', () => {
  test(
    'of a chart with a checksum is one rollout, on the new config, and a bad one fails in Helm',
    LONG,
    async ({ ns }) => {
      const app = await AppRelease.install(ns, { replicas: 3 });
      const watcher = await ns.watchPods();
      const originals = async () => {
        const lists = [resources.configMaps, resources.secrets].map((kind) =>
          ns.list(kind, 'app.kubernetes.io/managed-by=Helm'),
        );
        return (await Promise.all(lists)).flat();
      };

      await app.upgrade({ conf: 'f2', token: 's2' }, '--wait');
      expect(await app.answers()).toEqual(['f2 s2 v1', 'f2 s2 v1', 'f2 s2 v1']);
      await app.serves('f2 s2 v1', 3);
      expect(await app.templates()).toBe(2);
      expect(uids(watcher.snapshots.flat())).toHaveLength(6);
      const managers = (await originals()).map(({ metadata }) => metadata.managedFields.map(({ manager }) => manager));
      expect(managers).toEqual([['helm'], ['helm'], ['helm'], ['helm']]);

      const old = uids(await ns.pods());
      const upgrading = app.upgrade({ conf: 'crash' }, '--wait', '--timeout=20s');
      await expect(upgrading).rejects.toThrow(/UPGRADE FAILED/);
      expect(verdictOf(await app.failed())).toMatch(/stays stalled.*kubectl rollout undo deployment\/app/);
      expect(await app.answers()).toEqual(['f2 s2 v1', 'f2 s2 v1', 'f2 s2 v1']);
      expect(uids((await ns.pods()).filter(hasStarted)).filter((uid) => !old.includes(uid)).length).toBeLessThan(2);

      await ns.helm(['rollback', 'app', '2', '--wait']);
      await app.serves('f2 s2 v1', 3);
    },
  );

  test('of an image and a config that need each other goes out, and back, as one', LONG, async ({ ns }) => {
    const app = await AppRelease.install(ns, { checksum: false });
    const watcher = await ns.watchPods();

    await app.upgrade({ program: 'nginx', conf: nginxConfig('nginx') }, '--wait');
    await app.serves('nginx');
    await ns.helm(['rollback', 'app', '1', '--wait']);
    await app.serves('f1 s1 v1');
    await app.upgrade({}, '--wait');
    await app.serves('nginx');
    await ns.kubectl(['rollout', 'undo', 'deployment/app']);
    await app.serves('f1 s1 v1', 1, isUndone);

    const pods = watcher.snapshots.flat();
    expect(uids(pods)).toHaveLength(5);
    expect(pods.filter((pod) => hasStarted(pod) && restartCount(pod) > 0)).toEqual([]);
  });

  test("with Kustomize's hashed names gets the same canary", LONG, async ({ ns, onTestFinished }) => {
    const folder = await mkdtemp(join(tmpdir(), 'configmapset-kustomize-'));
    onTestFinished(() => rm(folder, { recursive: true }));
    const container = {
      command: ['sh', '-c', 'grep -q bad /conf/app.conf && exit 1; trap "exit 0" TERM; sleep inf & wait'],
      volumeMounts: [{ name: 'conf', mountPath: '/conf' }],
    };
    const spec = { volumes: [{ name: 'conf', configMap: { name: 'app' } }] };
    const workload = deployment('app', { replicas: 2, optIn: false, annotations: ADOPTED, container, spec });
    workload.spec.strategy = { type: 'Recreate' };
    await writeFile(join(folder, 'app.json'), JSON.stringify(workload));
    const apply = async (conf) => {
      const kustomization = {
        resources: ['app.json'],
        configMapGenerator: [{ name: 'app', literals: [`app.conf=${conf}`] }],
      };
      await writeFile(join(folder, 'kustomization.yaml'), JSON.stringify(kustomization));
      await ns.kubectl(['apply', `--kustomize=${folder}`]);
    };
    const have = (conf) =>
      eventually(async () => expect(await ns.readFiles('/conf/app.conf')).toEqual([conf, conf]), { intervalMs: 500 });
    await apply('one');
    await have('one');
    await ns.readySet('app', 2);
    await apply('two');
    await have('two');
    await ns.readySet('app', 2);

    await ns.patch(configMapSets, 'app', { spec: { updateStrategy: { canarySoakSeconds: 600 } } });
    const watcher = await ns.watchPods();
    await apply('bad');
    const { status } = await new AppRelease(ns).failed();
    await have('two');
    const exposed = watcher.snapshots
      .flat()
      .filter((pod) => Object.values(pod.metadata.annotations).includes(status.updateRevision));
    expect(uids(exposed.filter(hasStarted))).toHaveLength(1);
  });

  test.for(['ReStart', 'HotUpdate', 'Recreate'])(
    'of a set with %s starts the new template on the new files',
    LONG,
    async (type, { ns }) => {
      // Each version of the program runs only on its own files.
      const workload = (version, annotations) =>
        deployment('app', {
          replicas: 2,
          annotations,
          container: {
            command: ['sh', '-c', `grep -q ${version} /conf/app.conf || exit 1; trap "exit 0" TERM; sleep inf & wait`],
          },
        });
      const set = (version, conf = version) =>
        configMapSet('app', {
          customVersion: version,
          data: { 'app.conf': conf },
          containers: [{ name: 'main', mountPath: '/conf' }],
          effectPolicy: { type },
          updateStrategy: { canarySoakSeconds: conf === version ? 2 : 600 },
        });
      const have = (conf) =>
        eventually(async () => expect(await ns.readFiles('/conf/app.conf')).toEqual([conf, conf]), {
          intervalMs: 500,
          timeoutMs: 120_000,
        });
      await ns.applyAll(set('v1'), workload('v1'));
      await ns.readySet('app', 2);
      const watcher = await ns.watchPods();

      // In Helm's order.
      await ns.applyAll(workload('v2'), set('v2'));
      await have('v2');
      await ns.readySet('app', 2);
      const pods = watcher.snapshots.flat();
      expect(uids(pods)).toHaveLength(4);
      expect(pods.filter((pod) => !pod.spec.containers[0].command[2].includes(versionOf(pod)))).toEqual([]);
      if (type !== 'ReStart') return;

      const old = await ns.pods();
      await ns.applyAll(set('v3', 'typo'), workload('v3'));
      expect(verdictOf(await new AppRelease(ns).failed())).toMatch(/stays stalled/);
      // The canary has no probe, so it may be Ready for a moment, and cost one old pod. The last is guarded.
      await eventually(async () => {
        const survivors = (await ns.pods()).filter((pod) => uids(old).includes(pod.metadata.uid));
        expect(await Promise.all(survivors.map((pod) => readFile(pod, '/conf/app.conf')))).toContain('v2');
      });

      await ns.apply(workload('v1', { [pinAnnotation('app')]: 'v1', [ENABLED_ANNOTATION]: 'true' }));
      await have('v1');
      expect((await ns.readyPods(2)).filter(isReady).map((pod) => versionOf(pod))).toEqual(['v1', 'v1']);
    },
  );
});
