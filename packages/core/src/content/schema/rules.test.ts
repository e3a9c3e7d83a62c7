import { expect, test, vi } from 'vitest';
import { judged } from '../fixtures.ts';

vi.setConfig({ testTimeout: 30_000 });

const rules = (...entries) => ({ 'x-kubernetes-validations': entries });
const text = `
count: 7
ratio: 1
list: [1, 2, 3]
map: {a: 1, __proto__: 2}
name: Hunter2
max-age: 90s
namespace: x
nothing: null
`;
const properties = { ratio: { $ref: '#/$defs/real' } };
const said = (entry, file = text) =>
  judged(file, { properties, $defs: { real: { type: 'number' } }, ...rules(entry) }).said;

test.each([
  'self.count / 2 == 3 && self.count % 2 == 1 && type(self.count) == int',
  'self.ratio / 2.0 == 0.5 && self.ratio < self.count',
  'has(self.count) && !has(self.absent) && !has(self.nothing) && !has(self.toString)',
  'self.list.all(n, n > 0) && self.list.exists_one(n, n == 2) && 3 in self.list',
  'self.list.filter(n, n > 1).map(n, self.list.map(m, m < 3, m * n)) == [[2, 4], [3, 6]]',
  'self.map.all(key, self.map[key] > 0) && size(self.map) == 2',
  "self.name.matches('(?i)^hunter[0-9]$') && matches(self.name, 'H') && self.name.lowerAscii().split('t').size() == 2",
  "self.name.replace('u', '$&') == 'H$&nter2'",
  "duration(self.max__dash__age) > duration('1m') && self.__namespace__ == 'x'",
])('%s holds, as it would in Kubernetes', (rule) => {
  expect(said({ rule })).toEqual([]);
  expect(said({ rule: `!(${rule})`, message: 'negated' })).toEqual([expect.stringContaining('negated')]);
});

test("a failure gives the file, the path and the rule's message, or else the rule", () => {
  const items = rules(
    { rule: 'self.min <= self.max', message: 'must not exceed max', fieldPath: '.min' },
    { rule: 'self.max < 9' },
  );
  expect(judged('pools: [{min: 1, max: 2}, {min: 10, max: 9}]', { properties: { pools: { items } } }).said).toEqual([
    'spec.data[a.yaml]: file a.yaml: pools[1].min: must not exceed max (spec.profiles[0])',
    'spec.data[a.yaml]: file a.yaml: pools[1]: failed rule: self.max < 9 (spec.profiles[0])',
  ]);
});

test.each([
  ['self.absent > 1', 'it reads absent, which is absent'],
  ['self.map[self.name] > 1', 'a field or an entry that is absent'],
  ['int(self.name) > 1', 'cannot be converted'],
  ["duration(self.name) > duration('1s')", 'cannot be converted'],
  ['self.name > 1', 'another type'],
  ['self.name', 'not true or false'],
])('%s cannot be evaluated, which is a refusal that quotes no value', (rule, cause) => {
  const errors = said({ rule });
  expect(errors).toEqual([expect.stringContaining(cause)]);
  expect(errors[0]).not.toContain('Hunter2');
});

test('a value of the wrong type is reported once, not again by the rule that reads it', () => {
  expect(said({ rule: 'self.ratio > 0.5' }, 'ratio: high')).toEqual([
    expect.stringContaining('ratio: must be of type number'),
  ]);
});

test.each([
  [{ rule: 'self.a >' }, /rule: does not parse as CEL at line 1, column 8/],
  [{ rule: 'true || self == oldSelf' }, /rule: oldSelf is not known/],
  [{ rule: 'true || isQuantity(self.a)' }, /rule: isQuantity\(\) is not supported/],
  [{ rule: "true || self.a.matches('(')" }, /rule: the pattern is not valid RE2/],
  [{ rule: 'true', messageExpression: 'self.name' }, /messageExpression: is not supported/],
  [{ rule: 'true', mesage: 'typo' }, /mesage: is not supported/],
  [{ rule: 'true', fieldPath: 'a' }, /fieldPath: must be a path/],
  [{ message: 'no rule' }, /rule: must be a CEL expression/],
  ['true', /must be an object with a rule/],
])('the rule %j is refused', (entry, message) => {
  const errors = said(entry);
  expect(errors).toEqual([expect.stringMatching(message)]);
  expect(errors[0]).toContain('spec.profiles[0].schema: x-kubernetes-validations[0]');
});

const numbers = (length) => JSON.stringify(Array.from({ length }, (_, i) => i));

test.each([
  ['loops', 'self.all(a, self.all(b, self.all(c, true))) || true'],
  ['doubles a string', `['ab']${'.map(s, s + s)'.repeat(40)}.size() == 1`],
  ['doubles a list', `[self]${'.map(l, l + l)'.repeat(40)}.size() == 1`],
  ['squares a string', `['ab']${".map(s, s.replace('', s))".repeat(8)}.size() == 1`],
])('a rule that %s past the budget is refused', (_, rule) => {
  expect(judged(numbers(1000), rules({ rule }), 'a.json').said).toEqual([
    expect.stringContaining('limit of 1000000 steps'),
  ]);
});

test('an honest rule on a long list is within the budget', () => {
  const rule = 'self.map(n, n * 2).filter(n, n > 2).all(n, n % 2 == 0)';
  expect(judged(numbers(20_000), rules({ rule }), 'a.json').said).toEqual([]);
});
