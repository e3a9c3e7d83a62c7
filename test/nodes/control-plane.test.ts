// The control plane is no single point of failure for adopted workloads, and nothing waits on itself.
import { AUTO_ANNOTATION, isConditionTrue } from '@configmapset/api';
import { resources } from '@configmapset/kube';
import { expect } from 'vitest';
import { copiesOf } from '../chaos/pod-state.ts';
import { killComponent, startControlPlane } from '../cluster/components.ts';
import { clusterNodes } from '../cluster/machines.ts';
import { startNode, stopNode } from '../cluster/nodes.ts';
import { configMap, configMapSets, deployment, eventually, exec, isReady, service, test } from '../support/index.ts';
import { controllerPods, webhookAnswers } from '../support/installation.ts';
import { adopted, servedVersions, versionedSet, watchingApp } from '../support/versioned-apps.ts';

const LONG = { timeoutMs: 180_000 };
const config = (name, version) => configMap(name, { 'index.html': version });

test('after a power cut the whole cluster comes back by itself, with its DNS adopted', async ({
  ns,
  client,
  onTestFinished,
}) => {
  const dns = { namespace: 'kube-system', name: 'coredns' };
  const dnsIsAdopted = async () => {
    const { status } = await client.get(configMapSets, dns);
    const { items } = await client.list(resources.pods, { namespace: dns.namespace });
    expect(items.map((pod) => isReady(pod) && copiesOf(pod).length)).toEqual([1, 1]);
    expect(isConditionTrue(status, 'Ready')).toBe(true);
  };
  const adoptDns = (value) =>
    client.patch(resources.deployments, dns, {
      spec: { template: { metadata: { annotations: { [AUTO_ANNOTATION]: value } } } },
    });
  const powerOn = async () => {
    await startControlPlane();
    await Promise.all(clusterNodes().map(({ name }) => startNode(name)));
  };
  onTestFinished(() => powerOn().then(() => adoptDns(null)));
  await adoptDns('rollout');
  const versions = (version) => [
    versionedSet(version, {}, 'own'),
    config('rolled', version),
    config('viewed', version),
  ];
  const apps = ['own', 'rolled', 'viewed'];
  const allServe = (version) =>
    eventually(async () => expect(await servedVersions(ns)).toEqual(Array(6).fill(version)), LONG);
  await ns.applyAll(
    ...versions('v1'),
    deployment('own', watchingApp({ replicas: 2 })),
    deployment('rolled', adopted('rolled', 'rollout', watchingApp({ replicas: 2 }))),
    deployment('viewed', adopted('viewed', 'watch', watchingApp({ replicas: 2 }))),
    service('own'),
  );
  await Promise.all(apps.map((name) => ns.readySet(name, 2)));
  const updateStrategy = { canarySoakSeconds: 0, releaseWindowSeconds: 1 };
  for (const name of ['rolled', 'viewed']) await ns.patch(configMapSets, name, { spec: { updateStrategy } });
  // So a pod that was updated in place has files that it did not start with, in memory.
  await ns.applyAll(...versions('v2'));
  await Promise.all([allServe('v2'), eventually(dnsIsAdopted, LONG)]);
  await Promise.all(apps.map((name) => ns.readySet(name, 2)));

  await Promise.all(clusterNodes().map(({ name }) => stopNode(name)));
  await Promise.all(['kube-controller-manager', 'kube-scheduler'].map(killComponent));
  // As after a long outage, these have to be created anew. The others start again where they are.
  const gone = [
    ...(await controllerPods(client)),
    ...(await client.list(resources.pods, { namespace: dns.namespace })).items,
    ...(await Promise.all(apps.map(async (name) => (await ns.pods(`app=${name}`))[0]))),
  ];
  for (const { metadata } of gone) await client.delete(resources.pods, metadata, { gracePeriodSeconds: 0 });
  await Promise.all(['kube-apiserver', 'etcd'].map(killComponent));
  await powerOn();

  await Promise.all([allServe('v2'), eventually(dnsIsAdopted, LONG), eventually(webhookAnswers, LONG)]);
  await eventually(async () => {
    const pods = await ns.pods('app in (rolled, viewed)');
    expect(pods.map((pod) => isReady(pod) && copiesOf(pod).length)).toEqual([1, 1, 1, 1]);
    expect(await exec(pods[0], ['wget', '-qO-', 'http://own'])).toBe('v2');
  }, LONG);
  await ns.applyAll(...versions('v3'));
  await allServe('v3');
});
