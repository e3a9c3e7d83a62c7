// Each of these waits for its repair. A revision is kept twice, and nothing can bring back one that has lost both
// copies while no leader ran.
import { hubNames, revisionName, SET_KEY } from '@configmapset/api';
import { resources } from '@configmapset/kube';
import { bundleFile, decodeBundle } from '@configmapset/protocol';
import type { TestNamespace } from '../../support/namespace.ts';
import { APP } from '../app.ts';
import { stateOf } from '../pod-history.ts';
import { retryUntilDone, pick, type InjectFault } from './context.ts';

const { configMaps, controllerRevisions } = resources;
const [HUB = ''] = hubNames(APP);

/** Removes every bundle, or replaces each by garbage, or by its neighbour. */
export const editHub = repaired(async ({ ns }, roll) => {
  const bundles = Object.entries((await ns.get(configMaps, HUB)).binaryData ?? {});
  const edited = bundles.map(([file, base64], index) => {
    const neighbour = bundles[index + 1]?.[1] ?? base64.slice(0, 400);
    return [file, pick([null, btoa('garbage'), neighbour], roll)];
  });
  return ns.patch(configMaps, HUB, { binaryData: Object.fromEntries(edited) });
});

export const deleteHub = repaired(({ ns }) => ns.delete(configMaps, HUB));

/** Its data cannot be changed, so it loses the label by which it is found, and its owner. */
export const editRevision = repaired(async ({ ns }, roll) => {
  const metadata = { labels: { [SET_KEY]: null }, ownerReferences: null };
  return ns.patch(controllerRevisions, revisionName(APP, pick(await revisionsInUse(ns), roll)), { metadata });
});

export const deleteRevision = repaired(async ({ ns }, roll) =>
  ns.delete(controllerRevisions, revisionName(APP, pick(await revisionsInUse(ns), roll))),
);

/** Throws unless each revision that a pod has is intact, both in the hub and in history. */
export async function checkStorage(ns: TestNamespace): Promise<void> {
  const { binaryData = {} } = await ns.get(configMaps, HUB);
  const history = await ns.list(controllerRevisions, SET_KEY);
  for (const revision of await revisionsInUse(ns)) {
    const stored = history.find(({ metadata }) => metadata.name === revisionName(APP, revision));
    const copies = {
      hub: binaryData[bundleFile(revision)],
      history: (stored?.data as { bundle?: string } | undefined)?.bundle,
    };
    for (const [place, base64] of Object.entries(copies)) {
      if (!base64) throw new Error(`Revision ${revision} is lost from ${place}.`);
      decodeBundle({ revision, bytes: Buffer.from(base64, 'base64') });
    }
  }
}

function repaired(damage: InjectFault): InjectFault {
  return async (context, roll) => {
    await retryUntilDone(() => damage(context, roll));
    await retryUntilDone(() => checkStorage(context.ns));
  };
}

async function revisionsInUse(ns: TestNamespace): Promise<string[]> {
  return [...new Set((await ns.pods()).map((pod) => stateOf(pod).target.revision))].toSorted();
}
