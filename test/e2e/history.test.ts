import { resources } from '@configmapset/kube';
import { describe, expect } from 'vitest';
import { dryRun } from '../support/admission.ts';
import { busyboxPod, conditionOf, configMap, configMapSet, eventually, readFile, test } from '../support/index.ts';

const { configMaps, controllerRevisions } = resources;
const set = (version, more) =>
  configMapSet('app', {
    customVersion: version,
    data: { 'app.conf': version },
    containers: [{ name: 'main', mountPath: '/conf' }],
    effectPolicy: { type: 'HotUpdate' },
    updateStrategy: { canarySoakSeconds: 0 },
    ...more,
  });
const revisions = async (ns) => (await ns.list(controllerRevisions)).toSorted((a, b) => a.revision - b.revision);
const aliases = async (ns) =>
  (await revisions(ns)).flatMap(({ metadata }) =>
    JSON.parse(metadata.annotations['configmapset.kruise.io/custom-versions']),
  );

describe.concurrent('history', () => {
  test('reuses the revision of old content, and prunes the oldest that no pod uses', async ({ ns }) => {
    const roll = async (version, more) => {
      await ns.apply(set(version, { revisionHistoryLimit: 2, ...more }));
      return (await ns.readySet('app', 1)).status;
    };
    await ns.applyAll(set('v1'), busyboxPod('app'));
    const first = await roll('v1');
    const [stored] = await revisions(ns);
    await roll('v2');

    expect((await roll('v1')).currentRevision).toBe(first.currentRevision);
    expect(await aliases(ns)).toEqual(['v2', 'v1']);
    expect((await revisions(ns))[1].metadata.uid).toBe(stored.metadata.uid);
    const reuse = await dryRun(ns, set('v2', { data: { 'app.conf': 'other' } }));
    expect(reuse.printed).toMatch(/spec\.customVersion: "v2" already names revision [0-9a-f]{16}/);

    await roll('v3');
    await eventually(async () => expect(await aliases(ns)).toEqual(['v1', 'v3']));

    const heldBack = { revisionHistoryLimit: 1, updateStrategy: { partition: 1 } };
    expect((await dryRun(ns, set('v4', heldBack))).printed).toContain(
      'Warning: spec.revisionHistoryLimit: 2 revisions are in use',
    );
    await roll('v4', heldBack);
    // v3 is still baking, and v1 would return if it failed.
    expect(await aliases(ns)).toEqual(['v1', 'v3', 'v4']);
    await roll('v4', { ...heldBack, updateStrategy: { partition: 1, bakeSeconds: 0 } });
    await eventually(async () => expect(await aliases(ns)).toEqual(['v3', 'v4']));
    expect(await readFile(await ns.readyPod('app'), '/conf/app.conf')).toBe('v3');
  });

  test('repairs a hub that was edited or deleted, and a revision that was deleted', async ({ ns }) => {
    await ns.apply(set('v1'));
    await ns.readySet('app');
    const { binaryData } = await ns.get(configMaps, 'app-hub');
    const isRepaired = () =>
      eventually(async () => {
        const hub = await ns.get(configMaps, 'app-hub');
        expect([hub.binaryData, hub.data]).toEqual([binaryData, undefined]);
        expect(await aliases(ns)).toEqual(['v1']);
      });

    const [bundle] = Object.keys(binaryData);
    await ns.patch(configMaps, 'app-hub', { binaryData: { [bundle]: 'AAAA' }, data: { stray: 'x' }, immutable: true });
    await isRepaired();
    await ns.kubectl([
      'delete',
      '--wait=false',
      'configmap/app-hub',
      `controllerrevision/${(await revisions(ns))[0].metadata.name}`,
    ]);
    await isRepaired();
  });

  test("never adopts a stranger's ConfigMap that has the hub's name", async ({ ns }) => {
    const [foreign] = await ns.applyAll(configMap('app-hub', { mine: 'precious' }), set('v1'));

    const stalled = await ns.setWhere('app', (each) => conditionOf(each, 'Stalled').status === 'True');
    expect(conditionOf(stalled, 'Stalled').reason).toBe('HubConflict');
    expect((await dryRun(ns, busyboxPod('app'))).printed).toContain(
      "has no revision to start the pod on: ConfigMap app-hub is not this set's",
    );
    expect(await ns.get(configMaps, 'app-hub')).toEqual(foreign);

    await ns.delete(configMaps, 'app-hub');
    await ns.readySet('app');
  });
});
