import { randomBytes } from 'node:crypto';
import { ENABLED_ANNOTATION, specSchema } from '@configmapset/api';
import { resources } from '@configmapset/kube';
import { describe, expect } from 'vitest';
import { dryRun } from '../support/admission.ts';
import { busyboxPod, configMapSet, configMapSets, test } from '../support/index.ts';

const set = (spec, name = 'app') =>
  configMapSet(name, {
    selector: { matchLabels: { app: 'app' } },
    data: { 'app.conf': 'v1' },
    containers: [{ name: 'main', mountPath: '/conf' }],
    ...spec,
  });

describe.concurrent('admission', () => {
  test("gives a set the schema's defaults, and keeps its selector from changing", async ({ ns }) => {
    const { spec } = await ns.apply(set());

    expect(spec).toEqual(specSchema.parse(set().spec));
    expect(spec).toMatchObject({
      effectPolicy: { type: 'ReStart', readiness: 'Converged' },
      updateStrategy: { partition: 0, maxUnavailable: 1, failurePolicy: 'Rollback' },
      revisionHistoryLimit: 5,
    });
    const { printed } = await dryRun(ns, set({ selector: { matchLabels: { app: 'other' } } }));
    expect(printed).toMatch(/spec\.selector: .*the selector cannot be changed: create another ConfigMapSet/);
  });

  test('refuses a set with all its faults, one to a line, each with its path', async ({ ns }) => {
    await ns.apply(set({}, 'rival'));
    await ns.readySet('rival');

    const { object, printed } = await dryRun(
      ns,
      set({
        data: { '.current_revision': 'x' },
        containers: [{ name: 'main', mountPath: '/conf/inner' }],
        effectPolicy: { type: 'PostHook' },
        updateStrategy: { maxUnavailable: 0, matchLabelKeys: ['app'] },
      }),
    );

    expect(object).toBeUndefined();
    expect(printed.split('\n').map((line) => line.split(': ')[0])).toEqual([
      'The ConfigMapSet "app" is invalid',
      '* spec.effectPolicy.postHook',
      '* spec.updateStrategy.maxUnavailable',
      '* spec.updateStrategy.matchLabelKeys[0]',
      '* spec.containers[0].mountPath',
      '* spec.data[.current_revision]',
    ]);
    expect(printed).toContain('overlaps /conf of ConfigMapSet rival, which selects the same pods');
  });

  test('refuses a revision that is too large, and warns of what may be a mistake', async ({ ns }) => {
    const large = await dryRun(ns, set({ binaryData: { noise: randomBytes(1010 * 1024).toString('base64') } }));
    expect(large.object).toBeUndefined();
    expect(large.printed).toMatch(/is invalid: spec.*compressed/);

    const { object, printed } = await dryRun(
      ns,
      set({
        data: { 'app.json': '{\n  "a": }' },
        dataFrom: [{ configMapRef: { name: 'later' } }],
        effectPolicy: { type: 'PostHook', postHook: { signal: [{ process: 'nginx' }] } },
      }),
    );
    expect(object).toBeDefined();
    expect(printed.split('\n')).toEqual([
      expect.stringMatching(/^Warning: spec\.effectPolicy\.postHook\.signal: .*Add verify/),
      expect.stringMatching(/^Warning: spec\.data\[app\.json\]: .*line 2, column 8/),
      expect.stringMatching(/^Warning: spec\.dataFrom\[0\].*later/),
    ]);
  });

  test('refuses a pod that no set selects, unless it calls the set optional', async ({ ns }) => {
    const [required, optional] = await Promise.all(
      ['true', 'optional'].map((optIn) =>
        dryRun(ns, busyboxPod('app', { annotations: { [ENABLED_ANNOTATION]: optIn } })),
      ),
    );

    const absence = `no ConfigMapSet in namespace ${ns.name} selects this pod`;
    expect(required.object).toBeUndefined();
    expect(required.printed).toContain(`${absence}. Create one whose selector matches`);
    expect(optional.printed).toBe(`Warning: ${absence}`);
    expect(optional.object.spec.initContainers).toBeUndefined();
  });

  test('refuses a pod that lacks a named container, or mounts something else at the path', async ({ ns }) => {
    await ns.apply(set());

    const misnamed = await dryRun(ns, busyboxPod('app', { container: { name: 'other' } }));
    expect(misnamed.object).toBeUndefined();
    expect(misnamed.printed).toContain('ConfigMapSet app: it names the container main, which the pod does not have');
    const crowded = busyboxPod('app', {
      container: { volumeMounts: [{ name: 'scratch', mountPath: '/conf/tmp' }] },
      spec: { volumes: [{ name: 'scratch', emptyDir: {} }] },
    });
    expect((await dryRun(ns, crowded)).printed).toContain('mounts volume scratch at /conf/tmp, which clashes');
  });

  test('leaves no trace of a dry run, be it of a change, a pod or a deletion', async ({ ns }) => {
    await ns.apply(set());
    await ns.readySet('app');
    const kinds = [configMapSets, resources.configMaps, resources.controllerRevisions, resources.pods];
    const everything = () => Promise.all(kinds.map((kind) => ns.list(kind)));
    const before = await everything();

    expect((await dryRun(ns, set({ data: { 'app.conf': 'v2' } }))).object.spec.data).toEqual({ 'app.conf': 'v2' });
    expect((await dryRun(ns, busyboxPod('app'))).object.spec.initContainers).toMatchObject([{ name: 'cms-app' }]);
    expect(await ns.kubectl(['delete', 'cms', 'app', '--dry-run=server'])).toContain('server dry run');

    expect(await everything()).toEqual(before);
  });
});
