import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { ObjectCache } from './object-cache.ts';

const NAMES = ['a', 'b', 'c'];
/** So that versions gain a digit on the way. */
const FIRST = 95;

function cacheEntry(name, version, app) {
  const labels = { app };
  const object = app && { metadata: { name, resourceVersion: String(version), labels } };
  return { namespace: 'team', name, version: String(version), labels, object };
}

const edits = fc.array(fc.tuple(fc.constantFrom(...NAMES), fc.constantFrom('web', 'db', undefined)), {
  minLength: 1,
  maxLength: 12,
});
const steps = fc.array(
  fc.tuple(
    fc.constantFrom('follow', 'bookmark', 'record', 'merge', 'restart'),
    fc.nat(),
    fc.constantFrom('web', undefined),
  ),
  { maxLength: 25, size: 'max' },
);

/** Plays a history to a cache through the watch and beside it, in any order. Calls `check` after each step. */
function play(edits, steps, check) {
  const history = edits.map(([name, app], index) => cacheEntry(name, FIRST + index + 1, app));
  const stateAt = (count) =>
    NAMES.map((name) => history.slice(0, count).findLast((each) => each.name === name)).filter((each) => each?.object);
  const cache = new ObjectCache(() => {});
  cache.restart(String(FIRST), []);
  let followed = 0;
  for (const [kind, pick, app] of steps) {
    const count = 1 + (pick % history.length);
    let told = [];
    if (kind === 'follow' && followed < history.length) cache.follow(history[followed++]);
    if (kind === 'bookmark') cache.advance(cache.position);
    if (kind === 'record') cache.record(history[count - 1]);
    if (kind === 'merge') {
      const entries = stateAt(count).filter(({ labels }) => !app || labels.app === app);
      cache.merge({
        namespace: 'team',
        selector: app && { matchLabels: { app } },
        version: String(FIRST + count),
        entries,
      });
      told = [{ version: FIRST + count, app, entries }];
    }
    if (kind === 'restart') {
      followed = Math.max(followed, count);
      cache.restart(String(FIRST + followed), stateAt(followed));
    }
    check(cache, told);
  }
  for (const event of history.slice(followed)) {
    cache.follow(event);
    check(cache, []);
  }
  return { cache, truth: stateAt(history.length).map(({ object }) => object) };
}

const holds = (predicate): void => fc.assert(fc.property(edits, steps, predicate), { seed: 1, numRuns: 1000 });
const versionOf = (object) => Number(object.metadata.resourceVersion);

test('once the watch has caught up, the cache is the cluster', () => {
  holds((edits, steps) => {
    const { cache, truth } = play(edits, steps, () => {});
    expect(NAMES.flatMap((name) => cache.get('team', name) ?? [])).toEqual(truth);
    expect(cache.size).toBe(truth.length);
  });
});

test('no object goes back to an older version, or returns as it was before it left', () => {
  holds((edits, steps) => {
    const shown = { a: [], b: [], c: [] };
    const last = {};
    play(edits, steps, (cache) => {
      for (const name of NAMES) {
        const object = cache.get('team', name);
        if (object && object !== last[name]) shown[name].push(versionOf(object));
        last[name] = object;
      }
    });
    for (const versions of Object.values(shown)) expect(versions).toEqual([...new Set(versions)].sort((a, b) => a - b));
  });
});

test('after a live list, nothing older than that list shows within its selector', () => {
  holds((edits, steps) => {
    const lists = [];
    const stale = [];
    play(edits, steps, (cache, told) => {
      lists.push(...told);
      for (const { version, app, entries } of lists) {
        const covered = cache
          .list()
          .filter((object) => versionOf(object) <= version && (!app || object.metadata.labels.app === app));
        stale.push(...covered.filter((object) => !entries.some((each) => each.object === object)));
      }
    });
    expect(stale).toEqual([]);
  });
});

test('a handler sees the whole of a list, not the part merged so far', () => {
  const sizes = [];
  const cache = new ObjectCache(() => sizes.push(cache.size));
  cache.restart('2', [cacheEntry('a', 1, 'web'), cacheEntry('b', 2, 'web')]);
  expect(sizes).toEqual([2, 2]);
});

test('a cluster restored from a backup replaces the cache', () => {
  const cache = new ObjectCache(() => {});
  cache.restart('90', [cacheEntry('a', 80, 'web'), cacheEntry('b', 90, 'web')]);
  cache.restart('20', [cacheEntry('a', 10, 'db')]);
  cache.follow(cacheEntry('c', 21, 'web'));
  expect(cache.list().map(versionOf)).toEqual([10, 21]);
});
