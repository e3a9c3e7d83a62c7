// The referee of the chaos run, on histories that are made up to break each promise.
import { podKeys } from '@configmapset/api';
import { describe, expect, test } from 'vitest';
import { APP, versionOf } from '../chaos/app.ts';
import { Referee } from '../chaos/referee.ts';

const keys = podKeys(APP);
const good = (serial, partition = 0) => versionOf({ quality: 'good', effect: 'PostHook', partition }, serial);
const [v1, v2, forOnePod] = [good(1), good(2), good(3, 2)];

/** Pods a, b and c have served v1 for a minute, and one may be unavailable. */
function setUp() {
  let now = 0;
  let resourceVersion = 0;
  const referee = new Referee(1, () => now);
  const pods = { a: {}, b: {}, c: {} };
  const journals = { a: [], b: [], c: [] };
  const fixture = {
    referee,
    wait: (seconds) => (now += seconds * 1000),
    load: (name, { files, name: version }) => {
      journals[name].push(`reload ${version}`);
      referee.sawVolumes(name, { files, journal: journals[name], appRan: true });
    },
    write: (name, change) => {
      const { id, version, hold, ready, confirmed, deletionTimestamp, lastTransitionTime } = Object.assign(
        pods[name],
        change,
      );
      const annotations = {
        [keys.target]: JSON.stringify({ id, revision: version.revision, hold }),
        [keys.record]: JSON.stringify({ confirmed: confirmed ? {} : undefined }),
      };
      referee.sawPod({
        metadata: { name, uid: name, resourceVersion: String(++resourceVersion), annotations, deletionTimestamp },
        status: { conditions: [{ type: 'Ready', status: ready ? 'True' : 'False', lastTransitionTime }] },
      });
    },
    target: (name, version) => fixture.write(name, { id: `t${resourceVersion}`, version, confirmed: false }),
    update: (name, version) => {
      fixture.target(name, version);
      fixture.load(name, version);
      fixture.write(name, { confirmed: true });
    },
    status: (status) => referee.sawSet({ metadata: { resourceVersion: String(++resourceVersion) }, status }),
    breachesFound: () => {
      referee.conclude();
      return [...referee.breaches];
    },
  };
  for (const version of [v1, v2, forOnePod]) referee.expect(version);
  for (const name of Object.keys(pods)) {
    fixture.load(name, v1);
    fixture.write(name, { id: 'first', version: v1, ready: true, confirmed: true });
    fixture.write(name, {});
  }
  fixture.status({ currentRevision: v1.revision });
  fixture.wait(60);
  return fixture;
}

const cases = {
  'true status: a was confirmed on good-2 before its app had it'({ target, write }) {
    target('a', v2);
    write('a', { confirmed: true });
  },
  'true status: a was confirmed on good-1 before its app had it'({ update, target, write }) {
    update('a', v2);
    target('a', v1);
    write('a', { confirmed: true });
  },
  'true status: 2 pods count as updated to good-2, and 1 are'({ update, target, status }) {
    update('a', v2);
    target('b', v2);
    status({ currentRevision: v1.revision, updateRevision: v2.revision, updatedReplicas: 2 });
  },
  'true status: good-2 became current without c'({ update, status, write }) {
    for (const name of ['a', 'b']) update(name, v2);
    status({ currentRevision: v2.revision });
    write('a', {});
  },
  'bounded blast: a, b are out at once; maxUnavailable is 1'({ write, target }) {
    write('a', { hold: true });
    target('b', v2);
  },
  'bounded blast: a, c are out at once; maxUnavailable is 1'({ referee, write }) {
    write('a', { hold: true });
    referee.expectDisruption()();
    // It is always a blink, however long the test takes.
    write('c', { ready: false, lastTransitionTime: '2100-01-01T00:00:00Z' });
    write('c', { hold: true });
  },
  'bounded blast: 2 pods have good-3; the partition allows 1'({ update }) {
    for (const name of ['a', 'b']) update(name, forOnePod);
  },
  'whole files: ..data of a leads to no complete revision'({ referee }) {
    const files = new Map([...v1.files, ['bulk.bin', v2.files.get('bulk.bin')]]);
    referee.sawVolumes('a', { files, journal: ['start good-1'], appRan: true });
  },
  'whole files: the app of a found no version: "start "'({ referee }) {
    referee.sawVolumes('a', { files: v1.files, journal: ['start good-1', 'start '], appRan: true });
  },
  'always fixable: a was out of service for over 180 s'({ write, wait }) {
    write('a', { hold: true });
    wait(181);
  },
  'no collateral: a turned unready with no hold, bad config or fault to explain it'({ referee, write }) {
    referee.expectDisruption('b')();
    write('a', { ready: false });
  },
  'no collateral: a failed a request with no hold, bad config or fault to explain it'({ referee }) {
    referee.expectDisruption('a')();
    referee.sawAnswer('a', undefined);
  },
  'no collateral: a loaded its config 2 times, with cause for 1'({ load }) {
    load('a', v1);
  },
};

describe('the referee', () => {
  test.for(Object.keys(cases))('reports %s', (breach) => {
    const fixture = setUp();
    cases[breach](fixture);
    expect(fixture.breachesFound()).toEqual([breach]);
  });

  test('finds no fault with an orderly rollout, in which a pod is deleted before its turn', () => {
    const { update, write, status, breachesFound } = setUp();
    for (const name of ['a', 'b']) update(name, v2);
    write('c', { deletionTimestamp: 'now' });
    status({ currentRevision: v2.revision, updateRevision: v2.revision, updatedReplicas: 2 });
    write('a', {});
    expect(breachesFound()).toEqual([]);
  });

  test('does not blame the controller for a pod that a fault took down', () => {
    const { referee, write, target, breachesFound } = setUp();
    referee.expectDisruption('a')();
    write('a', { ready: false });
    write('a', { hold: true });
    target('b', v2);
    expect(breachesFound()).toEqual([]);
  });
});
