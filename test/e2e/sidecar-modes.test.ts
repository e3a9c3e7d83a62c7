import { describe, expect } from 'vitest';
import { dryRun } from '../support/admission.ts';
import { busyboxPod, configMap, configMapSet, exec, readFile, test } from '../support/index.ts';
import { startInjector } from '../support/injector.ts';
import { agentImage } from '../support/installation.ts';

const set = (text, reloadSidecarConfig) =>
  configMapSet('app', {
    data: { 'app.conf': text },
    containers: [{ name: 'main', mountPath: '/conf' }],
    reloadSidecarConfig,
    // The hook runs in the agent's container, and passes only where that has kept its own environment.
    effectPolicy: { type: 'PostHook', postHook: { exec: [{ command: ['sh', '-c', 'test $TEAM = platform'] }] } },
    updateStrategy: { canarySoakSeconds: 0 },
  });
const theirAgent = async (client) => ({
  name: 'reloader',
  image: await agentImage(client),
  env: [{ name: 'TEAM', value: 'platform' }],
});

async function expectRollout(ns, sidecar) {
  await ns.readySet('app', 1);
  await ns.apply(set('v2', sidecar));
  await ns.readySet('app', 1);
  const pod = await ns.readyPod('app');
  expect(await readFile(pod, '/conf/app.conf')).toBe('v2');
  expect(await exec(pod, ['ls', '-A', '/var/run/secrets/kubernetes.io/serviceaccount'], 'reloader')).toBe('');
}

describe.concurrent('the sidecar', () => {
  test('of type custom comes from a ConfigMap, and a bad reference is refused at the set', async ({ ns, client }) => {
    const custom = (configMapRef) => ({ type: 'custom', config: { configMapRef } });
    const refusalOf = async (ref) => (await dryRun(ns, set('v1', custom(ref)))).printed;
    const describeAgent = (text) => ns.apply(configMap('agent', { 'reload-sidecar': text }));
    const ref = { name: 'agent' };
    expect(await refusalOf(ref)).toContain(`configMapRef: ConfigMap ${ns.name}/agent does not exist`);
    expect(await refusalOf({ ...ref, namespace: 'default' })).toContain("must be the set's own or the control plane's");
    await describeAgent('env: none');
    expect(await refusalOf(ref)).toContain('has no valid container under reload-sidecar: env');

    await describeAgent(JSON.stringify({ ...(await theirAgent(client)), workingDir: '/app' }));
    const [, pod] = await ns.applyAll(set('v1', custom(ref)), busyboxPod('app'));

    expect(pod.spec.initContainers).toMatchObject([
      { name: 'reloader-init' },
      { name: 'reloader', restartPolicy: 'Always', workingDir: '/app' },
    ]);
    await expectRollout(ns, custom(ref));
  });

  test.for([
    { runs: 'before', into: 'initContainers', own: { restartPolicy: 'Always' } },
    { runs: 'after', into: 'containers', own: {} },
  ])(
    'of type sidecarset is added to $into by a webhook that runs $runs ours',
    async ({ runs, into, own }, { ns, client, onTestFinished }) => {
      const container = { ...(await theirAgent(client)), ...own };
      onTestFinished(await startInjector(client, ns, { runs, into, container }));
      const sidecar = { type: 'sidecarset', config: { sidecarSetRef: { name: 'agents', containerName: 'reloader' } } };
      const labels = { sidecar: 'yes' };
      await ns.apply(set('v1', sidecar));

      const missed = await dryRun(ns, busyboxPod('app'));
      expect(missed.object).toBeUndefined();
      expect(missed.printed).toContain('agents has not added the container reloader for it');
      const job = await dryRun(ns, busyboxPod('app', { labels, spec: { restartPolicy: 'Never' } }));
      expect(job.object.spec).toMatchObject({
        initContainers: [{ name: 'cms-app-init' }],
        containers: [{ name: 'main' }],
      });

      await ns.apply(busyboxPod('app', { labels }));
      await expectRollout(ns, sidecar);
    },
  );
});
