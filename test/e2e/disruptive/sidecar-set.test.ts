// OpenKruise is not installed. The test serves a CRD of its name, which changes admission in the whole cluster.
import { expect } from 'vitest';
import { eventually, kubectl, test } from '../../support/index.ts';
import { versionedSet } from '../../support/versioned-apps.ts';

const definition = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: sidecarsets.apps.kruise.io}
spec:
  group: apps.kruise.io
  scope: Cluster
  names: {kind: SidecarSet, plural: sidecarsets}
  versions:
  - {name: v1alpha1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
`;
const sidecarSet = { apiVersion: 'apps.kruise.io/v1alpha1', kind: 'SidecarSet', metadata: { name: 'agents' } };
const setNaming = (name) =>
  versionedSet('v1', {
    reloadSidecarConfig: { type: 'sidecarset', config: { sidecarSetRef: { name, containerName: 'reloader' } } },
  });

test('where OpenKruise is installed, a set must name a SidecarSet that exists', async ({ ns, onTestFinished }) => {
  await ns.applyAll(definition);
  onTestFinished(() => kubectl(['delete', 'crd', 'sidecarsets.apps.kruise.io']));
  await eventually(() => ns.apply(sidecarSet));

  await expect(ns.apply(setNaming('missing'))).rejects.toThrow(/sidecarSetRef.*missing/);
  await expect(ns.apply(setNaming('agents'))).resolves.toMatchObject({ metadata: { name: 'app' } });
});
