import type { ErrorObject } from 'ajv';
import { clip } from '../findings.ts';
import { MAX_FINDINGS } from '../limits.ts';
import { describeFlaw, fieldOf, isFields, type Flaw, type Path } from '../value.ts';
import { pointerSteps } from './ref.ts';
import type { Violation } from './rules.ts';

/** These only sum up the errors before them. */
const SUMMARIES = new Set(['if', 'propertyNames']);

/** Turns ajv's errors into flaws of `document`. Its messages quote the schema and keys, never a value. */
export function violationsOf(errors: readonly ErrorObject[], document: unknown): Flaw[] {
  const all = errors
    .filter(({ keyword }) => !SUMMARIES.has(keyword))
    .slice(0, 4 * MAX_FINDINGS)
    .map((error): Violation => {
      const { at, ...rest } = describe(error);
      const { base, value } = locate(error.instancePath, document);
      // Under propertyNames, ajv places an error at the object, and does not tell our keywords that they see a key.
      const seen: unknown = error.params.value;
      const name = error.propertyName ?? (isFields(value) && typeof seen === 'string' ? seen : undefined);
      if (name === undefined) return { ...rest, at: [...base, ...at] };
      return { at: [...base, name], message: `its name ${rest.message}` };
    });
  const explained = ({ at }: Violation): boolean =>
    all.some((other) => !other.unevaluable && at.every((step, i) => other.at[i] === step));
  const telling = all.filter((violation) => !(violation.unevaluable && explained(violation)));
  return [...new Map(telling.map((violation) => [describeFlaw(violation), violation])).values()];
}

function describe({ keyword, params, message = 'is not valid' }: ErrorObject): Violation {
  if (params.violation) return params.violation as Violation;
  switch (keyword) {
    case 'required':
      return { at: [String(params.missingProperty)], message: 'is required' };
    case 'additionalProperties':
    case 'unevaluatedProperties':
      return {
        at: [String(params.additionalProperty ?? params.unevaluatedProperty)],
        message: 'is not an allowed field',
      };
    case 'false schema':
    case 'not':
      return { at: [], message: 'is not allowed' };
    case 'type':
      return { at: [], message: `must be of type ${String(params.type).replaceAll(',', ' or ')}` };
    case 'enum':
      return { at: [], message: `must be one of ${(params.allowedValues as unknown[]).join(', ')}` };
    default:
      return { at: [], message: clip(message.replace('NOT', 'not'), 200) };
  }
}

function locate(pointer: string, document: unknown): { base: Path; value: unknown } {
  let value = document;
  const base = pointerSteps(pointer).map((step) => {
    const inList = Array.isArray(value);
    value = fieldOf(value, step);
    return inList ? Number(step) : step;
  });
  return { base, value };
}
