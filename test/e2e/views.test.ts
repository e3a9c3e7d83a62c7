// Every shape in which a pod can mount a ConfigMap or a Secret, beside a twin whose volumes kubelet fills.
import { readFile as readNodeFile } from 'node:fs/promises';
import { resources } from '@configmapset/kube';
import { describe, expect } from 'vitest';
import { adoptedBy, edit, settle, uidsOf } from '../support/in-place.ts';
import {
  busyboxPod,
  configMap,
  deployment,
  eventually,
  exec,
  podTemplate,
  readFile,
  restartCount,
  secret,
  statefulSet,
  test,
} from '../support/index.ts';
import { usePlugin } from '../support/plugin.ts';

const { cli } = usePlugin();
const [idle] = podTemplate('any').spec.containers;
const at = (name, path, subPath) => ({ name, mountPath: `/m/${path}`, subPath });
const sources = (version) => [
  {
    ...configMap('conf', {
      'app.conf': `conf ${version}`,
      'run.sh': `echo ${version}`,
      empty: '',
      [`only-${version}`]: 'x',
    }),
    binaryData: { 'blob.bin': Buffer.from([0, 255, version]).toString('base64') },
  },
  secret('keys', { 'tls.key': `key ${version}`, token: 'the same' }),
];

/** @param secretMode of the files that come from the Secret */
function shapes(securityContext, secretMode) {
  const items = [
    { key: 'app.conf', path: 'renamed.conf' },
    { key: 'run.sh', path: 'bin/deep/run', mode: 0o555 },
    { key: 'blob.bin', path: 'bin/blob' },
    { key: 'only-2', path: 'late' },
  ];
  const projected = [
    { configMap: { name: 'conf' } },
    { secret: { name: 'keys', items: [{ key: 'tls.key', path: 'app.conf' }] } },
  ];
  const volumes = [
    { name: 'plain', configMap: { name: 'conf' } },
    { name: 'items', configMap: { name: 'conf', items, optional: true } },
    { name: 'scripts', configMap: { name: 'conf', defaultMode: 0o755 } },
    { name: 'secret', secret: { secretName: 'keys', defaultMode: secretMode } },
    { name: 'projected', projected: { sources: projected, defaultMode: 0o444 } },
    { name: 'absent', configMap: { name: 'absent', optional: true } },
    { name: 'scratch', emptyDir: {} },
  ];
  const main = [
    ...['plain', 'items', 'scripts', 'projected', 'absent', 'scratch'].map((name) => at(name, name)),
    at('secret', 'plain/nested/certs'),
    at('scripts', 'scratch/run.sh', 'run.sh'),
  ];
  const side = [at('plain', 'file.conf', 'app.conf'), at('items', 'folder', 'bin'), at('secret', 'key', 'tls.key')];
  const hardened = securityContext?.runAsNonRoot && {
    securityContext: { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: ['ALL'] } },
  };
  const containers = Object.entries({ main, side }).map(([name, volumeMounts]) => ({
    ...idle,
    name,
    volumeMounts,
    ...hardened,
  }));
  return { spec: { volumes, containers, securityContext } };
}

/** Names, modes, what the app may do, and contents. Less the sticky bit, which the top of every volume in memory has. */
async function listing(pod, owner) {
  const each = `printf '%s ' "$(stat -L -c '%n %F %a ${owner}' $f)"; for r in r x; do test -$r $f && printf $r; done; touch -c $f 2>/dev/null && printf w; test -f $f && od -An -c $f | tr -d ' \\n'; echo`;
  const script = `for f in $(find -L /m -mindepth 1 ! -path '*/..*' | sort); do ${each}; done`;
  const listings = await Promise.all(['main', 'side'].map((container) => exec(pod, ['sh', '-c', script], container)));
  return listings.map((text) =>
    text.replaceAll('directory 1777', 'directory 777').replaceAll('directory 3777', 'directory 2777'),
  );
}

const RESTRICTED = {
  runAsNonRoot: true,
  runAsUser: 1000,
  runAsGroup: 1000,
  fsGroup: 2000,
  seccompProfile: { type: 'RuntimeDefault' },
};

describe.concurrent('a view', () => {
  test.for([
    ['as root, with private files', undefined, 0o400, '%u %g'],
    ['with an fsGroup and private files', { fsGroup: 2000 }, 0o400, '%u %g'],
    ['under the restricted level', RESTRICTED, 0o444, '%g'],
  ])(
    'shows what kubelet would, before and after an update, %s',
    async ([, securityContext, secretMode, owner], { ns }) => {
      if (securityContext === RESTRICTED)
        await ns.kubectl(['label', 'namespace', ns.name, 'pod-security.kubernetes.io/enforce=restricted']);
      const options = shapes(securityContext, secretMode);
      const twinListing = async (name) => {
        await ns.apply(busyboxPod(name, { ...options, optIn: false }));
        return listing(await ns.readyPod(name), owner);
      };
      await ns.applyAll(...sources(1), deployment('app', { ...options, ...adoptedBy('watch') }));
      const [[pod], first] = await Promise.all([settle(ns, 1), twinListing('first')]);
      expect(await listing(pod, owner)).toEqual(first);

      const { status } = await edit(ns, ...sources(2), configMap('absent', { come: 'late' }));

      const second = await twinListing('second');
      expect(second.join()).toContain('key2');
      expect(await listing(pod, owner)).toEqual(second);
      const [after] = await ns.pods('app=app');
      expect([after.metadata.uid, restartCount(after), status.fallback]).toEqual([pod.metadata.uid, 0, undefined]);
      await expect(exec(pod, ['touch', '/m/plain/new'])).rejects.toThrow('Read-only');
      const mounts = await readNodeFile('/proc/mounts', 'utf8');
      for (const { name } of pod.spec.volumes.filter((volume) => volume.emptyDir && volume.name !== 'scratch'))
        expect(mounts).toContain(`${pod.metadata.uid}/volumes/kubernetes.io~empty-dir/${name} tmpfs`);
    },
  );

  test('restarts only the container that reads what has changed, and none for a key that nobody reads', async ({
    ns,
  }) => {
    const data = { one: '1', two: '1', unread: '1' };
    const containers = ['one', 'two'].map((name) => ({ ...idle, name, volumeMounts: [at('conf', 'file', name)] }));
    const spec = { containers, volumes: [{ name: 'conf', configMap: { name: 'conf' } }] };
    await ns.applyAll(configMap('conf', data), deployment('app', { spec, ...adoptedBy('restart') }));
    const [before] = await settle(ns, 1, { effectPolicy: { restart: { gracePeriodSeconds: 0 } } });

    await edit(ns, configMap('conf', { ...data, unread: '2' }));
    await edit(ns, configMap('conf', { ...data, two: '2' }));

    const [pod] = await ns.pods();
    expect([pod.metadata.uid, restartCount(pod, 'one'), restartCount(pod, 'two')]).toEqual([before.metadata.uid, 0, 1]);
    expect(await readFile(pod, '/m/file', 'two')).toBe('2');
  });

  test.for([
    ['Deployment', 'Rollout'],
    ['StatefulSet', 'Recreate'],
  ])(
    'gives way to the fallback of a %s for what an init container reads, good or bad',
    { timeout: 300_000 },
    async ([kind, type], { ns }) => {
      const workload = kind === 'Deployment' ? deployment : statefulSet;
      const render = {
        ...idle,
        name: 'render',
        command: ['grep', '-qv', 'bad', '/m/init'],
        volumeMounts: [at('conf', 'init', 'init')],
      };
      const options = {
        replicas: 2,
        container: { volumeMounts: [at('conf', 'conf')] },
        spec: { initContainers: [render], volumes: [{ name: 'conf', configMap: { name: 'conf' } }] },
      };
      await ns.applyAll(
        configMap('conf', { init: '1', live: '1' }),
        workload('app', { ...options, ...adoptedBy('watch') }),
      );
      const first = await settle(ns, 2, { updateStrategy: { canarySoakSeconds: 1 } });

      const { status } = await edit(ns, configMap('conf', { init: '2', live: '1' }));

      const message = 'ConfigMap conf is read by the init container render';
      expect(status.fallback).toMatchObject({ type, message });
      expect((await cli(ns)('status app')).stdout).toContain(`takes ${type}, because`);
      const second = await ns.readyPods(2);
      expect(uidsOf(second).filter((uid) => uidsOf(first).includes(uid))).toEqual([]);
      expect(await ns.readFiles('/m/conf/init')).toEqual(['2', '2']);

      const inPlace = await edit(ns, configMap('conf', { init: '2', live: '2' }));
      expect([inPlace.status.fallback, uidsOf(await ns.pods())]).toEqual([undefined, uidsOf(second)]);

      const failed = await edit(ns, configMap('conf', { init: 'bad', live: '3' }));
      expect(failed.status.rollingState).toBe('rolloutFailed');
      const kept = uidsOf(await ns.readyPods(2)).filter((uid) => uidsOf(second).includes(uid));
      expect(kept).toHaveLength(type === 'Rollout' ? 2 : 1);
      expect(await ns.readFiles('/m/conf/live')).toEqual(['2', '2']);
    },
  );

  test('gives a replacement the right copies when the edit is taken back during an eviction', async ({ ns }) => {
    const options = {
      container: { volumeMounts: [at('conf', 'conf')] },
      spec: { volumes: [{ name: 'conf', configMap: { name: 'conf' } }] },
    };
    await ns.applyAll(configMap('conf', { file: '1' }), statefulSet('app', { ...options, ...adoptedBy('watch') }));
    const [first] = await settle(ns, 1, { effectPolicy: { type: 'HotUpdate', fallback: 'Recreate' } });
    await ns.patch(resources.pods, 'app-0', { metadata: { finalizers: ['test.example/hold'] } });
    // The agent cannot store a key of this name.
    await ns.apply(configMap('conf', { file: '2', '.current_revision': '' }));
    await eventually(async () =>
      expect((await ns.get(resources.pods, 'app-0')).metadata.deletionTimestamp).toBeDefined(),
    );

    await ns.apply(configMap('conf', { file: '3' }));
    await ns.setWhere('app', ({ status }) => status.updateRevision !== status.rollout.successors?.[0].revision);
    await ns.patch(resources.pods, 'app-0', { metadata: { finalizers: null } });

    await ns.readySet('app', 1);
    expect(uidsOf(await ns.pods())).not.toEqual(uidsOf([first]));
    expect(await ns.readFiles('/m/conf/file')).toEqual(['3']);
  });

  test('never shows a reader an empty or missing subPath file in 100 updates', { timeout: 420_000 }, async ({ ns }) => {
    // Lengths rise and fall. The loop uses only built-ins, and rests so as to leave the other tests their CPU.
    // `read` makes system calls for each byte, so it takes only the first few.
    const content = (serial) => configMap('conf', { file: `${serial} ${'x'.repeat((serial * 997) % 3000)}\n` });
    const loop =
      'while :; do for i in $(seq 200); do l=; read -r -n 4 l < /m/file; test -n "$l" || echo empty >> /tmp/seen; done; echo ${l%% *} >> /tmp/seen; usleep 20000; done';
    const options = {
      container: { command: ['sh', '-c', loop], volumeMounts: [at('conf', 'file', 'file')] },
      spec: { volumes: [{ name: 'conf', configMap: { name: 'conf' } }] },
    };
    await ns.applyAll(content(0), deployment('app', { ...options, ...adoptedBy('watch') }));
    const [pod] = await settle(ns, 1);

    for (let serial = 1; serial <= 100; serial++) await edit(ns, content(serial));

    const seen = new Set((await readFile(pod, '/tmp/seen')).trim().split('\n'));
    expect(seen).not.toContain('empty');
    expect(seen.size).toBeGreaterThan(50);
    expect(await readFile(pod, '/m/file')).toBe(content(100).data.file);
    expect((await ns.list(resources.configMaps, 'configmapset.kruise.io/copy-of=hub')).length).toBe(1);
  });
});
