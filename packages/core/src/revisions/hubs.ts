import type { ConfigMap } from '@configmapset/kube';
import { bundleFile, type Bundle } from '@configmapset/protocol';

/** A ConfigMap's values may take 1 MiB together. The largest bundle fits. */
const HUB_BYTES = 1024 * 1024;

/**
 * Shares bundles out among the hubs. A bundle stays where it is, since one that moved would be missing for a
 * moment. Where room is short, later bundles give way to earlier ones; as many as there are hubs always fit.
 * @param bundles the most pressing first
 * @param present the keys that each hub has now
 */
export function placeBundles(bundles: readonly Bundle[], present: readonly (readonly string[])[]): Bundle[][] {
  const hubs: Bundle[][] = present.map(() => []);
  const fits = (hub: readonly Bundle[], bundle: Bundle): boolean =>
    hub.reduce((sum, { bytes }) => sum + bytes.length, bundle.bytes.length) <= HUB_BYTES;
  const rank = (bundle: Bundle): number => bundles.indexOf(bundle);

  for (const bundle of bundles) {
    const home = hubs[present.findIndex((keys) => keys.includes(bundleFile(bundle.revision)))];
    if (home && fits(home, bundle)) home.push(bundle);
  }
  for (const bundle of bundles) {
    if (hubs.some((hub) => hub.includes(bundle))) continue;
    // Give up ever more pressing bundles, from none to all that come after this one, until some hub has room.
    for (let limit = bundles.length; limit > rank(bundle); limit--) {
      const kept = hubs.map((hub) => hub.filter((other) => rank(other) < limit));
      const index = kept.findIndex((hub) => fits(hub, bundle));
      if (index < 0) continue;
      hubs[index] = [...(kept[index] ?? []), bundle];
      break;
    }
  }
  return hubs;
}

export function hubData(bundles: readonly Bundle[]): NonNullable<ConfigMap['binaryData']> {
  return Object.fromEntries(bundles.map(({ revision, bytes }) => [bundleFile(revision), bytes.toString('base64')]));
}
