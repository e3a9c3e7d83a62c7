// Each of these waits for its repair. A revision is kept twice, and nothing can bring back one that has lost both
// copies while no leader ran.
import { COPY_KEY, hubNames, revisionName, SET_KEY } from '@configmapset/api';
import { resources } from '@configmapset/kube';
import { bundleFile, decodeBundle } from '@configmapset/protocol';
import type { TestNamespace } from '../../support/namespace.ts';
import { fleet } from '../fleet.ts';
import { copiesOf, stateOf } from '../pod-state.ts';
import { MISSED, pick, retryUntilDone, type FaultContext, type InjectFault } from './context.ts';

const { configMaps, controllerRevisions } = resources;
/** Those whose sets have files of their own. */
const apps = fleet.filter(({ mode }) => mode === 'set').map(({ name }) => name);

/** Removes every bundle, or replaces each by garbage, or by its neighbour. */
export const editHub = repaired(async (ns, app, roll) => {
  const bundles = Object.entries((await ns.get(configMaps, hubOf(app))).binaryData ?? {});
  const edited = bundles.map(([file, base64], index) => {
    const neighbour = bundles[index + 1]?.[1] ?? base64.slice(0, 400);
    return [file, pick([null, btoa('garbage'), neighbour], roll)];
  });
  return ns.patch(configMaps, hubOf(app), { binaryData: Object.fromEntries(edited) });
});

export const deleteHub = repaired((ns, app) => ns.delete(configMaps, hubOf(app)));

/** Its data cannot be changed, so it loses the label by which it is found, and its owner. */
export const editRevision = repaired(async (ns, app, roll) => {
  const metadata = { labels: { [SET_KEY]: null }, ownerReferences: null };
  return ns.patch(controllerRevisions, revisionName(app, pick(await revisionsInUse(ns, app), roll)), { metadata });
});

export const deleteRevision = repaired(async (ns, app, roll) =>
  ns.delete(controllerRevisions, revisionName(app, pick(await revisionsInUse(ns, app), roll))),
);

/** One that a pod names. It is gone for good if its original has moved on and no leader remembers it. */
export function deleteCopy({ ns, trace }: FaultContext, roll: number): Promise<unknown> {
  return retryUntilDone(async () => {
    const inUse = new Set((await ns.pods('app')).flatMap(copiesOf));
    const copies = (await ns.list(configMaps, COPY_KEY)).filter(({ metadata }) => inUse.has(metadata.name));
    const { metadata, binaryData } = pick(copies, roll);
    // The observer notes its return.
    trace.disturbances.push({ kind: 'copy', version: atob(binaryData?.version ?? ''), from: trace.now() });
    return ns.delete(configMaps, metadata.name);
  });
}

/** Such a hub exists only while a pod needs a copy that it did not start with. */
export function deleteCopyHub({ ns }: FaultContext, roll: number): Promise<unknown> {
  return retryUntilDone(async () => {
    const hubs = await Promise.all(
      [configMaps, resources.secrets].map(async (resource) =>
        (await ns.list(resource, `${COPY_KEY}=hub`)).map(({ metadata }) => ({ resource, name: metadata.name })),
      ),
    );
    if (hubs.flat().length === 0) return MISSED;
    const { resource, name } = pick(hubs.flat(), roll);
    return ns.delete(resource, name);
  });
}

/** Throws unless each revision that a pod has is intact, both in the hub and in history. */
export async function checkStorage(ns: TestNamespace, of: readonly string[] = apps): Promise<void> {
  const history = await ns.list(controllerRevisions, SET_KEY);
  for (const app of of) {
    const { binaryData = {} } = await ns.get(configMaps, hubOf(app));
    for (const revision of await revisionsInUse(ns, app)) {
      const stored = history.find(({ metadata }) => metadata.name === revisionName(app, revision));
      const copies = {
        hub: binaryData[bundleFile(revision)],
        history: (stored?.data as { bundle?: string } | undefined)?.bundle,
      };
      for (const [place, base64] of Object.entries(copies)) {
        if (!base64) throw new Error(`Revision ${revision} of ${app} is lost from ${place}.`);
        decodeBundle({ revision, bytes: Buffer.from(base64, 'base64') });
      }
    }
  }
}

function repaired(damage: (ns: TestNamespace, app: string, roll: number) => Promise<unknown>): InjectFault {
  return async ({ ns }, roll) => {
    const app = pick(apps, roll);
    await retryUntilDone(() => damage(ns, app, roll >> 4));
    await retryUntilDone(() => checkStorage(ns, [app]));
  };
}

function hubOf(app: string): string {
  return hubNames(app)[0] ?? '';
}

async function revisionsInUse(ns: TestNamespace, app: string): Promise<string[]> {
  const pods = await ns.pods(`app=${app}`);
  return [...new Set(pods.flatMap((pod) => stateOf(pod).target?.revision ?? []))].toSorted();
}
