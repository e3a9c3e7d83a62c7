import {
  celEnv,
  celFunc,
  celList,
  celMethod,
  CelScalar,
  isCelError,
  isCelList,
  isCelMap,
  parse,
  plan,
} from '@bufbuild/cel';
import type { CelEnv, CelFunc, CelInput, CelList, CelValue } from '@bufbuild/cel';
import { strings } from '@bufbuild/cel/ext';
import { MAX_RULE_COST } from '../limits.ts';
import { compilePattern, type Pattern } from './pattern.ts';

type Expr = ReturnType<typeof parse>['expr'] & {};

type RuleResult = 'holds' | 'fails' | { unevaluable: string };
type Program = (self: CelInput) => RuleResult;

const { BOOL, DYN, STRING } = CelScalar;
const STEP = '@step';
const APPEND = '@append';
/** The evaluator has these built in. */
const OPERATORS = new Set(['_&&_', '_||_', '_?_:_', '_[_]', '@not_strictly_false']);
const TYPES = new Set(['bool', 'bytes', 'double', 'int', 'list', 'map', 'null_type', 'string', 'type', 'uint']);
/** How Kubernetes spells, in a rule, a field whose name is no identifier. */
const ESCAPES: Record<string, string> = { underscores: '__', dot: '.', dash: '-', slash: '/' };
const ESCAPED_KEYWORD =
  /^__(true|false|null|in|as|break|const|continue|else|for|function|if|import|let|loop|package|namespace|return|var|void|while)__$/;

/** A rule cannot be compiled. The message speaks only of the rule. */
export class RuleError extends Error {
  override readonly name = 'RuleError';
}

/** Compiles rules that share one budget, which is counted in steps so that a busy machine gives the same result. */
export class Cel {
  readonly #env: CelEnv;
  readonly #patterns = new Map<string, Pattern>();
  #spent = 0;

  constructor() {
    const matches = (text: string, pattern: string): boolean => this.#pattern(pattern).test(text);
    const library = celEnv({
      funcs: [
        ...strings.filter(isSound),
        celMethod('replace', STRING, [STRING, STRING], STRING, function (old, replacement) {
          return this.replaceAll(old, () => replacement);
        }),
        celFunc('matches', [STRING, STRING], BOOL, matches),
        celMethod('matches', STRING, [STRING], BOOL, function (pattern) {
          return matches(this, pattern);
        }),
      ],
    });
    const step = celFunc(STEP, [DYN], DYN, (proceed) => (++this.#spent > MAX_RULE_COST ? false : proceed));
    this.#env = celEnv({ funcs: [...[...library.funcs].map((func) => this.#metered(func)), step, append] });
  }

  /** From then on, no result means anything. */
  get exhausted(): boolean {
    return this.#spent > MAX_RULE_COST;
  }

  /** @throws {RuleError} */
  compile(rule: string): Program {
    const expr = parseRule(rule);
    this.#prepare(expr, new Set(['self']));
    const evaluate = plan(this.#env, expr);
    return (self) => {
      const result = evaluate({ self });
      if (typeof result === 'boolean') return result ? 'holds' : 'fails';
      return { unevaluable: isCelError(result) ? explain(result.message, rule) : 'its result is not true or false' };
    };
  }

  #pattern(source: string): Pattern {
    const known = this.#patterns.get(source);
    if (known) return known;
    this.#spent += 100 + source.length;
    const pattern = compilePattern(source);
    this.#patterns.set(source, pattern);
    return pattern;
  }

  /** Charges before the call, so that nothing is built that the budget does not cover. */
  #metered(func: CelFunc): CelFunc {
    const call = (target: CelValue | undefined, args: CelValue[]): CelInput => {
      this.#spent += costOf(func.name, target, args);
      if (this.exhausted) throw new RangeError('the budget is spent');
      const result = func.call(0, target, args);
      if (result === undefined || isCelError(result)) throw result;
      return result;
    };
    if (!func.target) return celFunc(func.name, func.arguments, DYN, (...args) => call(undefined, args));
    return celMethod(func.name, func.target, func.arguments, DYN, function (...args) {
      return call(this, args);
    });
  }

  /** Refuses unknown names, which the evaluator would meet only on some files, and puts each loop on the budget. */
  #prepare(expr: Expr | undefined, scope: ReadonlySet<string>): void {
    if (!expr) return;
    const { case: kind, value: node } = expr.exprKind;
    if (kind === 'identExpr' && !scope.has(node.name) && !TYPES.has(node.name)) {
      throw new RuleError(`${node.name} is not known: a rule sees only self`);
    } else if (kind === 'selectExpr') {
      node.field = unescapeField(node.field);
      this.#prepare(node.operand, scope);
    } else if (kind === 'callExpr') {
      const overloads = [...(this.#env.funcs.find(node.function) ?? [])];
      const fits = (func: CelFunc): boolean =>
        func.arguments.length === node.args.length && Boolean(func.target) === Boolean(node.target);
      if (!OPERATORS.has(node.function) && !overloads.some(fits)) {
        throw new RuleError(
          `${node.function}() is not supported${overloads.length > 0 ? ' with these arguments' : ''}`,
        );
      }
      const pattern = node.function === 'matches' ? node.args.at(-1)?.exprKind : undefined;
      if (pattern?.case === 'constExpr' && pattern.value.constantKind.case === 'stringValue') {
        this.#pattern(pattern.value.constantKind.value);
      }
      for (const child of [node.target, ...node.args]) this.#prepare(child, scope);
    } else if (kind === 'listExpr') {
      for (const child of node.elements) this.#prepare(child, scope);
    } else if (kind === 'structExpr') {
      if (node.messageName) throw new RuleError('message literals are not supported');
      for (const { keyKind, value } of node.entries) {
        if (keyKind.case === 'mapKey') this.#prepare(keyKind.value, scope);
        this.#prepare(value, scope);
      }
    } else if (kind === 'comprehensionExpr') {
      this.#prepare(node.iterRange, scope);
      this.#prepare(node.loopStep, new Set([...scope, node.iterVar, node.accuVar]));
      node.loopCondition &&= stepped(node.loopCondition);
      if (node.accuInit?.exprKind.case === 'listExpr') appendInPlace(node.loopStep);
    }
  }
}

/** The library's format has no bound on its result, its replace is quadratic, and its split with a count drops the rest. */
function isSound({ name, arguments: { length } }: CelFunc): boolean {
  return name === 'split' ? length === 1 : !['format', 'replace', 'strings.quote'].includes(name);
}

function parseRule(rule: string): Expr {
  try {
    return parse(rule).expr as Expr;
  } catch (error) {
    const start = (error as { location?: { start: { line: number; column: number } } }).location?.start;
    throw new RuleError(`does not parse as CEL${start ? ` at line ${start.line}, column ${start.column}` : ''}`);
  }
}

const gathered = new WeakMap<CelList, CelValue[]>();
const append = celFunc(APPEND, [DYN, DYN], DYN, (soFar, next) => {
  const items = gathered.get(soFar as CelList) ?? [];
  items.push(...(next as CelList));
  const list = items.length === 1 ? celList(items) : (soFar as CelList);
  gathered.set(list, items);
  return list;
});

/** map and filter add their entries one by one, which the library nests until a long list overflows the stack. */
function appendInPlace(loopStep: Expr | undefined): void {
  if (loopStep?.exprKind.case !== 'callExpr') return;
  const call = loopStep.exprKind.value;
  if (call.function === '_?_:_') appendInPlace(call.args[1]);
  else call.function = APPEND;
}

function stepped(condition: Expr): Expr {
  const value = { $typeName: 'cel.expr.Expr.Call' as const, function: STEP, args: [condition] };
  return { ...condition, exprKind: { case: 'callExpr', value } };
}

function unescapeField(field: string): string {
  const keyword = ESCAPED_KEYWORD.exec(field)?.[1];
  return keyword ?? field.replace(/__(underscores|dot|dash|slash)__/g, (all, name: string) => ESCAPES[name] ?? all);
}

function costOf(name: string, target: CelValue | undefined, args: CelValue[]): number {
  const [first, second] = args;
  const operands = [target, ...args];
  let cost = 1 + operands.reduce<number>((sum, operand) => sum + lengthOf(operand), 0) / 16;
  if (name === '_+_' && isCelList(first) && isCelList(second)) cost += first.size + second.size;
  if (name === '@in' && isCelList(second)) cost += second.size / 16;
  if (name === '_==_' && (isCelList(first) || isCelMap(first))) cost += first.size / 16;
  if (name === 'replace') cost += ((lengthOf(target) / Math.max(lengthOf(first), 1)) * (1 + lengthOf(second))) / 16;
  if (name === 'split') cost += lengthOf(target) / 2;
  if (name === 'join' && isCelList(target)) for (const item of target) cost += (lengthOf(item) + lengthOf(first)) / 16;
  return cost;
}

function lengthOf(value: CelValue | undefined): number {
  return typeof value === 'string' || value instanceof Uint8Array ? value.length : 0;
}

/** The evaluator's own messages quote values, so only their kind is passed on. */
function explain(message: string, rule: string): string {
  const field = /^field not found: (\w+)$/.exec(message)?.[1];
  if (field && rule.includes(`.${field}`)) return `it reads ${field}, which is absent: set it, or test it with has()`;
  if (/^(?:field|key) not found|^index/.test(message)) return 'it reads a field or an entry that is absent';
  if (message.startsWith('found no matching overload')) return 'a value has another type than the rule expects';
  return 'a value is out of range or cannot be converted';
}
