// The release's life, with workloads running. Their app keeps a journal of each start and reload.
import { cp, mkdtemp, readFile as readLocalFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pause, resources } from '@configmapset/kube';
import { execa } from 'execa';
import { afterAll, beforeAll, expect } from 'vitest';
import { parse, stringify } from 'yaml';
import { chartDir, release, repositoryRoot } from '../../cluster/index.ts';
import { AppRelease } from '../../support/app-release.ts';
import { renderChart } from '../../support/chart.ts';
import {
  busyboxPod,
  configMapSets,
  deployment,
  eventually,
  helm,
  httpGet,
  isReady,
  kubectl,
  test,
  TestNamespace,
} from '../../support/index.ts';
import { controllerPods, webhookAnswers } from '../../support/installation.ts';
import { journalingApp, journalOf, reloadHook, versionedSet } from '../../support/versioned-apps.ts';

const inRelease = `--namespace=${release.namespace}`;
const APP = 'web';
const setAt = (serial) => versionedSet(`good-${serial}`, reloadHook, APP);
const scale = (replicas) => kubectl([inRelease, 'scale', `deployment/${release.name}`, `--replicas=${replicas}`]);

let values;
async function install(chart, ...more) {
  await helm([inRelease, 'upgrade', '--install', release.name, chart, '--wait', '--values=-', ...more], {
    input: values,
  });
  await webhookAnswers();
}
beforeAll(async () => {
  values = await helm([inRelease, 'get', 'values', release.name, '--output=json']);
});
afterAll(() => install(chartDir, '--force-conflicts'));

async function runApp(ns) {
  await ns.applyAll(setAt(1), deployment(APP, journalingApp()));
  await ns.readySet(APP, 1);
  const [pod] = await ns.pods();
  return pod;
}

/** The generation would show a bundle that was blanked and put back. */
function caBundles(client) {
  return Promise.all(
    [resources.mutatingWebhookConfigurations, resources.validatingWebhookConfigurations].map(async (resource) => {
      const { metadata, webhooks } = await client.get(resource, { name: release.name });
      const bundles = webhooks.map(({ clientConfig }) => clientConfig.caBundle);
      expect(bundles).not.toContain(undefined);
      return { generation: metadata.generation, bundles };
    }),
  );
}

test('an upgrade updates the CRD, refuses no pod, keeps the CA bundle, and leaves workloads alone', async ({
  ns,
  client,
  onTestFinished,
}) => {
  const chart = await mkdtemp(join(tmpdir(), 'chart-'));
  onTestFinished(() => rm(chart, { recursive: true }));
  await cp(chartDir, chart, { recursive: true });
  const crd = parse(await readLocalFile(join(chart, 'files/crd.yaml'), 'utf8'));
  crd.spec.versions[0].additionalPrinterColumns.push({ name: 'Upgraded', type: 'string', jsonPath: '.kind' });
  await writeFile(join(chart, 'files/crd.yaml'), stringify(crd));
  const pod = await runApp(ns);
  const watcher = await ns.watchPods();
  const bundles = await caBundles(client);
  const old = (await controllerPods(client)).map(({ metadata }) => metadata.uid);

  const upgraded = new AbortController();
  const knock = async () => {
    const guest = busyboxPod('guest', { labels: { app: APP } });
    guest.metadata.namespace = ns.name;
    const answers = [];
    while (!upgraded.signal.aborted && answers.length < 5000) {
      const admission = client.create(resources.pods, guest, { dryRun: true });
      answers.push(await admission.then(({ spec }) => spec.initContainers?.[0].name, String));
      await pause(30);
    }
    return answers;
  };
  const knocking = Promise.all([knock(), knock()]);
  try {
    await install(chart, '--set-string=controller.podAnnotations.upgraded=yes');
    await eventually(async () => (await controllerPods(client)).every(({ metadata }) => !old.includes(metadata.uid)));
  } finally {
    upgraded.abort();
  }

  expect(new Set((await knocking).flat())).toEqual(new Set([`cms-${APP}`]));
  expect(await ns.kubectl(['get', 'cms'])).toContain('UPGRADED');
  expect(await caBundles(client)).toEqual(bundles);
  // Once status speaks of this edit, the new leader has had its say on the pod.
  await ns.patch(configMapSets, APP, { spec: { revisionHistoryLimit: 6 } });
  await ns.readySet(APP, 1);
  for (const { metadata } of watcher.history(pod.metadata.name)) {
    expect(metadata.annotations).toEqual(pod.metadata.annotations);
  }
  expect(await journalOf(pod)).toEqual(['start good-1']);
});

test('a GitOps sync of the rendered webhooks neither blanks the CA bundle nor conflicts over it', async ({
  client,
}) => {
  const rendered = await renderChart(JSON.parse(values));
  const items = rendered.filter(({ kind }) => kind.endsWith('WebhookConfiguration'));
  const input = JSON.stringify({ apiVersion: 'v1', kind: 'List', items });
  const bundles = await caBundles(client);

  // The second client-side apply is the one that has an earlier one to compare with.
  for (const manner of [['--server-side', '--field-manager=gitops'], [], []]) {
    await kubectl(['apply', ...manner, '--filename=-'], { input });
    expect(await caBundles(client)).toEqual(bundles);
  }
});

test('with no replica, running pods stay Ready, and only pods that opt in are refused', async ({
  ns,
  client,
  onTestFinished,
}) => {
  const pod = await runApp(ns);
  const watcher = await ns.watchPods(`app=${APP}`);
  onTestFinished(async () => {
    await scale(2);
    await kubectl([inRelease, 'rollout', 'status', `deployment/${release.name}`]);
    await webhookAnswers();
  });

  await scale(0);
  await eventually(async () => expect(await controllerPods(client)).toEqual([]));

  await ns.apply(busyboxPod('bystander', { optIn: false }));
  await ns.readyPod('bystander');
  await expect(ns.apply(busyboxPod('guest', { labels: { app: APP } }))).rejects.toThrow('failed calling webhook');
  expect(watcher.peak((each) => !isReady(each))).toBe(0);
  expect(await httpGet(pod)).toBe('good-1');
});

test('an uninstall deletes no data, its way out works, and a new install takes the sets up', async ({
  ns,
  client,
  onTestFinished,
}) => {
  const adopted = await TestNamespace.create(client, 'uninstall');
  onTestFinished(() => adopted.close());
  const app = await AppRelease.install(adopted);
  const templates = await app.templates();
  await ns.apply(versionedSet('v1', {}, 'spare'));
  const pod = await runApp(ns);
  await ns.readySet('spare');
  const data = () =>
    ns.kubectl(['get', 'cms,configmaps,controllerrevisions', '--output=jsonpath={.items[*].metadata.uid}']);
  const before = await data();
  const notes = await helm([inRelease, 'get', 'notes', release.name]);
  const manual = await readLocalFile(join(repositoryRoot, 'docs/how-to/leave.md'), 'utf8');
  const [removeFinalizer] = /kubectl patch configmapset NAME.*/.exec(notes);
  const [removeLeftovers] = /kubectl delete secret.*/.exec(manual);
  expect(manual).toContain(removeFinalizer);

  await helm([inRelease, 'uninstall', release.name, '--wait']);
  await eventually(async () => expect(await controllerPods(client)).toEqual([]));
  expect(await data()).toBe(before);
  await adopted.kubectl(['scale', 'deployment/app', '--replicas=2']);
  await adopted.readyPods(2);
  expect(await app.answers()).toEqual(['f1 s1 v1', 'f1 s1 v1']);

  await ns.delete(configMapSets, 'spare');
  expect((await ns.get(configMapSets, 'spare')).metadata.finalizers).toHaveLength(1);
  await execa('sh', ['-c', `${removeFinalizer.replace('NAME', 'spare')} --namespace=${ns.name}`]);
  expect(await ns.kubectl(['get', 'cms', '--output=name'])).not.toContain('spare');
  await execa('sh', ['-c', removeLeftovers]);

  await install(chartDir);
  await ns.apply(setAt(2));
  await ns.readySet(APP, 1);
  expect(await journalOf(pod)).toEqual(['start good-1', 'reload good-2']);
  // The key that named the Secret's copy has gone with the leftovers, and that rolls nothing.
  await app.serves('f1 s1 v1', 2, (set) => set.status.availableReplicas === 2);
  expect(await app.templates()).toBe(templates);
});
