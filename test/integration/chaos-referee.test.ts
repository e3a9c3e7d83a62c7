// The referee of the chaos run, on histories that are made up to break each promise.
import { describe, expect, test } from 'vitest';
import { expectedFiles } from '../chaos/app.ts';
import { findApp } from '../chaos/fleet.ts';
import { judge } from '../chaos/referee/index.ts';
import { Trace } from '../chaos/trace.ts';

const app = findApp('recreated');
const [earlierBad, v1, v2, bad, invalid] = ['sickly-0/', 'good-1/', 'good-2/', 'sickly-3/', 'invalid-4/'];

/** Pods a, b and c have served v1 for a minute, and one may be unavailable. A revision's id is its content. */
function setUp() {
  const trace = new Trace();
  const pods = {};
  let at = 0;
  const next = () => ++at;
  const story = {
    trace,
    wait: (seconds) => void (at += seconds * 1000),
    write(name, change) {
      const first = { uid: name, name, app: app.name, group: app.name, node: `node-${name}`, ip: name, live: true };
      pods[name] = { ...(pods[name] ?? first), ...change };
      trace.pods.push({ ...pods[name], at: next() });
    },
    load: (uid, content, what = 'reload') => trace.journal.push({ at: next(), uid, what, content }),
    target: (name, revision, hold) => story.write(name, { target: { id: `t${at}`, revision, hold }, confirmed: false }),
    update(name, content) {
      story.target(name, content);
      story.load(name, content);
      story.write(name, { confirmed: true });
    },
    prove(name, content) {
      story.update(name, content);
      story.wait(6);
    },
    takeOut(name) {
      story.write(name, { target: { ...pods[name].target, hold: true } });
      story.write(name, { ready: false });
    },
    status: (status) => trace.sets.push({ at: next(), app: app.name, updatedReplicas: 0, ...status }),
    fault: (harm) => trace.disturbances.push({ ...harm, from: next(), to: at + 1000 }),
    answer: (uid, files) => trace.answers.push({ at: next(), uid, files }),
    failRequest: (ip) => trace.failedRequests.push({ at: next(), app: app.name, ip, error: 'refused' }),
    breaches: () => judge(Object.assign(trace, { endedAt: next() })).map((breach) => breach.replace(/ \(at .*/, '')),
  };
  for (const content of [v1, v2, bad, invalid, earlierBad]) {
    trace.edits.push({ at, app: app.name, content });
    trace.revisions[content] = content;
  }
  for (const name of ['a', 'b', 'c']) {
    story.update(name, v1);
    story.write(name, { ready: true });
  }
  story.status({ currentRevision: v1 });
  story.wait(60);
  return story;
}

const filesOf = (content) => expectedFiles(app, content.slice(0, -1));

const breaches = {
  'true status: a was confirmed on good-2/ before its app had it'({ target, write }) {
    target('a', v2);
    write('a', { confirmed: true });
  },
  'true status: a was confirmed on good-1/ before its app had it'({ update, target, write }) {
    update('a', v2);
    target('a', v1);
    write('a', { confirmed: true });
  },
  'true status: 2 pods count as updated to good-2/, and 1 are'({ update, target, status }) {
    update('a', v2);
    target('b', v2);
    status({ currentRevision: v1, updateRevision: v2, updatedReplicas: 2 });
  },
  'true status: good-2/ became current without c'({ prove, update, status }) {
    prove('a', v2);
    update('b', v2);
    status({ currentRevision: v2 });
  },
  'bounded blast: a, b are out at once; maxUnavailable is 1'({ takeOut }) {
    takeOut('a');
    takeOut('b');
  },
  'bounded blast: a, c are out at once; maxUnavailable is 1'({ write, takeOut }) {
    write('a', { evicted: true, live: false, ready: false });
    write('successor', {});
    takeOut('c');
  },
  'bounded blast: 2 pods of recreated have good-2/; 1 may'({ trace, prove, update }) {
    trace.edits[1].limit = { partition: 2 };
    prove('a', v2);
    update('b', v2);
  },
  'bounded blast: 3 pods of recreated have good-2/; 2 may'({ trace, prove }) {
    trace.edits[1].limit = { batch: 2 };
    for (const name of ['a', 'b', 'c']) prove(name, v2);
  },
  'whole files: the files of a are no complete revision: version, bulk.bin, only-in-good-1'({ answer }) {
    answer('a', { ...filesOf(v1), 'bulk.bin': filesOf(v2)['bulk.bin'] });
  },
  'whole files: the app of a loaded "/"'({ load }) {
    load('a', '/', 'start');
  },
  'always fixable: a was out of service for over 240 s'({ takeOut, wait }) {
    takeOut('a');
    wait(241);
  },
  'no collateral: a turned unready with no update, bad config or fault to explain it'({ fault, write }) {
    fault({ kind: 'agent', uid: 'b' });
    write('a', { ready: false });
  },
  'no collateral: a failed a request with no update, bad config or lost node to explain it'({ fault, answer }) {
    fault({ kind: 'agent', uid: 'a' });
    answer('a', undefined);
  },
  'no collateral: a loaded good-1/ again, with no cause'({ load }) {
    load('a', v1);
  },
  'no collateral: b loaded good-1/ again, with no cause'({ update, target, load, wait }) {
    update('b', bad);
    target('b', v1);
    wait(16);
    for (const what of ['start', 'reload', 'reload']) load('b', v1, what);
  },
  'no collateral: c loaded good-1/ again, with no cause'({ update, target, load, wait }) {
    update('c', bad);
    target('c', v1);
    wait(16);
    for (const what of ['start', 'start']) load('c', v1, what);
  },
  'no collateral: a request to recreated failed at a: refused'({ takeOut, load, failRequest }) {
    takeOut('a');
    load('a', '-', 'stop');
    failRequest('a');
  },
  'no collateral: a request to recreated failed at no endpoint: refused'({ fault, failRequest }) {
    fault({ kind: 'webhook' });
    failRequest(undefined);
  },
  'no collateral: d was replaced with no cause'({ trace, update, write, wait }) {
    trace.edits.push({ at: 1, app: app.name, content: v1 });
    update('d', v1);
    wait(1);
    write('d', { live: false });
  },
  'nothing unproven spreads: sickly-3/ was not taken back from a'({ trace, update, wait }) {
    trace.edits.push({ at: 1, app: app.name, content: bad });
    update('a', bad);
    wait(26);
  },
  'nothing unproven spreads: sickly-3/ was not taken back from b'({ trace, update, wait }) {
    trace.edits.push({ at: 1, app: app.name, content: bad });
    for (const content of [earlierBad, v1, bad]) update('b', content);
    wait(26);
  },
  'whole files: the app of a loaded "good-1/s2"'({ load }) {
    load('a', 'good-1/s2');
  },
  'whole files: the app of d loaded "good-1/s2"'({ target, load, write }) {
    target('d', v1, true);
    load('d', 'good-1/s2', 'start');
    write('d', { ready: true });
  },
  'no credentials: an agent of a mounts a token'({ write }) {
    write('a', { agentHasToken: true });
  },
  'nothing unproven spreads: good-2/ reached a and b unproven'({ update, wait }) {
    update('a', v2);
    wait(4);
    update('b', v2);
  },
  'nothing unproven spreads: sickly-3/ reached a and b unproven'({ prove, update }) {
    prove('a', bad);
    update('b', bad);
  },
  'nothing unproven spreads: good-2/ became current unproven'({ write, update, status }) {
    for (const name of ['b', 'c']) write(name, { live: false, ready: false });
    update('a', v2);
    status({ currentRevision: v2 });
  },
  'nothing unproven spreads: invalid-4/ got past its preflight to a'({ update }) {
    update('a', invalid);
  },
  'nothing unproven spreads: d started on the originals, with the webhook up'({ write }) {
    write('d', { bypassed: true });
  },
  'a good neighbour: a is Guaranteed, and its template Burstable'({ write }) {
    write('a', { qos: 'Guaranteed' });
  },
  'a good neighbour: version of a has mode 600, and should have 644'({ answer }) {
    answer('a', { ...filesOf(v1), version: { ...filesOf(v1).version, mode: '600' } });
  },
};

const innocent = {
  'an orderly rollout, in which a pod is deleted before its turn'({ prove, update, write, answer, status }) {
    prove('a', v2);
    update('b', v2);
    answer('b', filesOf(v2));
    write('c', { live: false, ready: false });
    status({ currentRevision: v2, updateRevision: v2, updatedReplicas: 2 });
  },
  'the hook of a rollback, after kubelet has started the crashed app on its files'({ update, target, load, wait }) {
    update('a', bad);
    target('a', v1);
    wait(16);
    load('a', v1, 'start');
    load('a', v1);
  },
  'a pod that a fault took down'({ fault, write, takeOut }) {
    fault({ kind: 'agent', uid: 'a' });
    write('a', { ready: false });
    takeOut('b');
  },
  'a held pod that a new kubelet reports Ready for a moment'({ takeOut, fault, write, failRequest }) {
    takeOut('a');
    fault({ kind: 'kubelet', node: 'node-a' });
    write('a', { ready: true });
    failRequest('a');
    write('a', { ready: false });
  },
  'a first start between the change of the variables and that of the files, in a held pod'({ target, load }) {
    target('d', v1, true);
    load('d', 'good-1/s2', 'start');
  },
  'an answer that a power cut has ended'({ fault, answer }) {
    fault({ kind: 'node stopped', node: 'node-a' });
    answer('a', {});
  },
  'a longer wait for a canary that a fault had made flap'({ trace, fault, write, update, wait }) {
    fault({ kind: 'agent', uid: 'a' });
    write('a', { ready: false });
    write('a', { ready: true });
    wait(60);
    trace.edits.push({ at: 1, app: app.name, content: bad });
    update('a', bad);
    wait(40);
  },
  'a longer wait for a canary that had yet to recover from a bad version'({ trace, write, update, wait }) {
    trace.edits.push({ at: 1, app: app.name, content: bad });
    update('a', earlierBad);
    write('a', { ready: false });
    for (const content of [v1, bad]) update('a', content);
    wait(40);
  },
  'a second canary, where the first has lost its node'({ update, fault, failRequest }) {
    update('a', bad);
    fault({ kind: 'node cut off', node: 'node-a' });
    failRequest('a');
    update('b', bad);
  },
};

describe('the referee', () => {
  test.for(Object.keys(breaches))('reports %s', (breach) => {
    const story = setUp();
    breaches[breach](story);
    expect(story.breaches()).toEqual([breach]);
  });

  test.for(Object.keys(innocent))('finds no fault with %s', (name) => {
    const story = setUp();
    innocent[name](story);
    expect(story.breaches()).toEqual([]);
  });
});
