import { expect, test } from 'vitest';
import { resolved } from './fixtures.ts';

const file = 'a.json';
const layered = (own, ...profiles) =>
  resolved({ structuredData: { [file]: own }, profiles: profiles.map((profile) => ({ file, ...profile })) });
const shared = (data, own = {}, namespace = 'system') =>
  resolved(
    { structuredData: { [file]: own }, profiles: [{ file, configMapRef: { name: 'p', namespace } }] },
    { [`${namespace}/p`]: { data } },
  );
const valuesOf = ({ files }) => JSON.parse(files[file]);

test("defaults lie under the file's values, and a later profile's over an earlier one's", () => {
  const result = layered(
    { log: { level: 'debug' }, list: [1], off: null },
    { defaults: { log: { level: 'info', json: true }, list: [2], off: 1, port: 1 } },
    { defaults: { port: 2 } },
  );
  expect(valuesOf(result)).toEqual({ log: { level: 'debug', json: true }, list: [1], off: null, port: 2 });
  expect(result.warnings).toEqual([]);
});

test("enforced values win, with a warning only where the user's own differ", () => {
  const result = layered(
    { tls: { on: false, cert: 'c' }, same: 1, audit: null },
    { defaults: { port: 1 }, enforced: { tls: { on: true }, same: 1, port: 2, audit: { on: true } } },
  );
  expect(valuesOf(result)).toEqual({ tls: { on: true, cert: 'c' }, same: 1, port: 2, audit: { on: true } });
  expect(result.warnings).toEqual([
    'spec.structuredData[a.json]: audit is overridden by the value that spec.profiles[0] enforces',
    'spec.structuredData[a.json]: tls.on is overridden by the value that spec.profiles[0] enforces',
  ]);
});

test("enforced list entries are added to the user's, unless they are there", () => {
  const result = layered({ list: [{ a: 1, b: 2 }, 'own'] }, { enforced: { list: ['new', { b: 2, a: 1 }] } });
  expect(valuesOf(result)).toEqual({ list: [{ a: 1, b: 2 }, 'own', 'new'] });
});

test('a second profile cannot undo what the first enforces', () => {
  expect(layered({}, { enforced: { tls: true } }, { enforced: { tls: false } }).said).toEqual([
    expect.stringMatching(/^spec.profiles\[1\].enforced: tls: spec.profiles\[0\] enforces another value/),
  ]);
});

test('the schema judges the merged values', () => {
  const schema = { required: ['a', 'b'], properties: { b: { const: 2 } } };
  expect(layered({ b: 'wrong' }, { schema }, { defaults: { a: 1 }, enforced: { b: 2 } }).said).toEqual([]);
});

test('keys that objects inherit in JavaScript are keys like any other', () => {
  const result = layered(JSON.parse('{"__proto__": {"a": 1}}'), {
    defaults: JSON.parse('{"__proto__": {"b": 2}, "toString": 1}'),
    enforced: { constructor: { prototype: { c: 3 } } },
  });
  expect(JSON.stringify(valuesOf(result))).toBe(
    '{"__proto__":{"a":1,"b":2},"constructor":{"prototype":{"c":3}},"toString":1}',
  );
  expect(result.warnings).toEqual([]);
  expect([{}.b, {}.c]).toEqual([undefined, undefined]);
});

test('a profile that cannot have an effect is refused', () => {
  const { said } = resolved({
    data: { 'text.yaml': 'a: 1' },
    profiles: [
      { file: 'text.yaml' },
      { file: 'typo.yaml', schema: {} },
      { file: 'text.yaml', enforced: { a: 2 } },
      { file: 'text.yaml', schema: {}, configMapRef: { name: 'p' } },
    ],
  });
  expect(said).toEqual([
    expect.stringMatching(/^spec.profiles\[0\]: does nothing/),
    expect.stringMatching(/^spec.profiles\[1\].file: no file is named "typo.yaml"/),
    expect.stringMatching(/^spec.profiles\[2\].enforced: needs "text.yaml" under structuredData/),
    expect.stringMatching(/^spec.profiles\[3\]: give either/),
  ]);
});

test('what an absent ConfigMap might bring is not held against the set', () => {
  const { faults, missing } = resolved({
    dataFrom: [{ configMapRef: { name: 'later' } }],
    structuredData: { [file]: {} },
    profiles: [
      { file: 'theirs.yaml', schema: { type: 'object' } },
      { file, schema: { required: ['fromDefaults'] } },
      { file, configMapRef: { name: 'p' } },
    ],
  });
  expect(faults).toEqual([]);
  expect(missing.map(({ path }) => path)).toEqual(['spec.dataFrom[0].configMapRef', 'spec.profiles[2].configMapRef']);
});

test("a profile is read from the set's namespace or the control plane's, and from no other", () => {
  const data = { schema: '{"required": ["a"]}', defaults: 'a: 0.250', enforced: '# nothing yet\n' };
  for (const namespace of ['app', 'system']) expect(valuesOf(shared(data, {}, namespace))).toEqual({ a: 0.25 });
  expect(shared(data, {}, 'other').said).toEqual([
    expect.stringMatching(/configMapRef.namespace: must be the set's own/),
  ]);
});

test("a misspelt key in a profile's ConfigMap does not go unnoticed", () => {
  expect(shared({ 'schema.json': '{}' }).said).toEqual([expect.stringContaining('has none of the keys')]);
  expect(shared({ schema: '{}', enforce: 'a: 1' }).warnings).toEqual([expect.stringContaining('key enforce of')]);
});

test.each([
  ['a: [1', /does not parse as YAML at line 1/],
  ['- 1', /must be one object/],
  ['a: 1\n---\na: 2', /must be one object/],
  ['a: 9007199254740993', /a: is a number that cannot be kept/],
  ['a: .inf', /a: is a number that cannot be kept/],
  ['b: 1\na: 1.0', /line 2, column 4: a whole number would lose/],
  ['a: 0.12345678901234567890', /more digits than can be kept/],
  ['a: yes', /1.1 and 1.2 differ/],
  ['a: 0644', /1.1 and 1.2 differ/],
  ['a: !secret b', /a tag cannot be kept/],
])('enforced values written as %j are refused', (enforced, message) => {
  const { said } = shared({ enforced });
  expect(said).toEqual([expect.stringMatching(message)]);
  expect(said[0]).toContain('spec.profiles[0].configMapRef: key enforced of ConfigMap system/p: ');
});
