import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { parse } from 'yaml';
import { resolved } from './fixtures.ts';
import { renderFile } from './render.ts';

vi.setConfig({ testTimeout: 30_000 });

const awkward = [
  'yes',
  'No',
  'ON',
  'y',
  '~',
  'null',
  '0644',
  '0o7',
  '1_000',
  '1:30',
  '1e3',
  'e5',
  '.inf',
  '2024-01-01',
];
const text = fc.oneof(
  fc.constantFrom(...awkward, '<<', '=', '', '__proto__', '- a', 'a: b', 'a #b', '\u0085\u2028', 'k'.repeat(1100)),
  fc.string({ unit: 'binary' }),
  fc.string(),
);
const { fields } = fc.letrec((tie) => ({
  fields: fc.array(fc.tuple(text, tie('value')), { maxLength: 4 }).map(Object.fromEntries),
  value: fc.oneof(
    { maxDepth: 4 },
    text,
    fc.constantFrom(null, true, false),
    fc.maxSafeInteger(),
    fc.double({ min: -1e15, max: 1e15, noNaN: true }).map((number) => number + 0),
    fc.array(tie('value'), { maxLength: 3 }),
    tie('fields'),
  ),
}));

test('any values read back the same as JSON, YAML 1.1 and YAML 1.2', async () => {
  const readsBack = (values) => {
    expect(JSON.parse(renderFile('a.json', values))).toEqual(values);
    for (const version of ['1.1', '1.2']) expect(parse(renderFile('a', values), { version })).toEqual(values);
  };
  await fc.assert(fc.property(fields, readsBack), { seed: 1, numRuns: 300 });
});

// If this fails, an upgrade would roll out a new revision to every set that has structuredData.
test('the rendered bytes never change', () => {
  const values = {
    text: ['plain', '/var/run', 'on', '0644', '10%', 'two\nlines', 'é\u2028', ''],
    numbers: [0, -0, -1.5, 1e-7, 9007199254740991],
    nested: [{ b: null, a: [[true], []] }, {}],
    9: 'b',
    10: 'a',
    Z: {},
  };
  const { files } = resolved({ structuredData: { 'a.yaml': values, 'a.json': { b: [1e-7, {}], 9: 'é\n', 10: null } } });
  expect(files['a.yaml']).toBe(String.raw`"10": a
"9": b
Z: {}
nested:
  - a:
      - - true
      - []
    b: null
  - {}
numbers:
  - 0
  - 0
  - -1.5
  - 1.0e-7
  - 9007199254740991
text:
  - plain
  - /var/run
  - "on"
  - "0644"
  - "10%"
  - "two\nlines"
  - "${'é'}\u2028"
  - ""
`);
  expect(files['a.json']).toBe('{\n  "10": null,\n  "9": "é\\n",\n  "b": [\n    1e-7,\n    {}\n  ]\n}\n');
});

test('a value that cannot be kept is refused by name', () => {
  const values = JSON.parse('{"ids": [1, 9007199254740993], "a.b": "\\ud800", "\\udc00": 1}');
  expect(resolved({ structuredData: { f: values } }).said).toEqual([
    expect.stringContaining('file f: ["a.b"]: is not valid Unicode'),
    expect.stringContaining('file f: ids[1]: is a number that cannot be kept'),
    expect.stringContaining('has a name that is not valid Unicode'),
  ]);
});

test('values may be nested 64 levels deep, and no more', () => {
  const nested = (depth) =>
    resolved({ structuredData: { f: JSON.parse(`${'{"a":'.repeat(depth)}1${'}'.repeat(depth)}`) } });
  expect(nested(64).said).toEqual([]);
  for (const depth of [65, 10_000])
    expect(nested(depth).said).toEqual([expect.stringContaining('more than 64 levels')]);
});
