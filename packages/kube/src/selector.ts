/** A label selector as the API spells it. */
export interface Selector {
  matchLabels?: Readonly<Record<string, string>> | undefined;
  matchExpressions?: readonly Requirement[] | undefined;
}

interface Requirement {
  key: string;
  operator: string;
  values?: readonly string[] | undefined;
}

type Labels = Readonly<Record<string, string>>;

/** As in Kubernetes, an empty selector matches everything, and an unknown operator matches nothing. */
export function matchesSelector(selector: Selector, labels: Labels = {}): boolean {
  return (
    Object.entries(selector.matchLabels ?? {}).every(([key, value]) => labels[key] === value) &&
    (selector.matchExpressions ?? []).every((requirement) => meets(requirement, labels))
  );
}

/** Selects at least what any of these does. Of several, it keeps only the labels that all of them require. */
export function coveringSelector(selectors: readonly Selector[]): Selector {
  const [first = {}, ...rest] = selectors;
  if (rest.length === 0) return first;
  const matchExpressions = Object.keys(first.matchLabels ?? {}).flatMap((key) => {
    const values = selectors.map(({ matchLabels = {} }) => (Object.hasOwn(matchLabels, key) && matchLabels[key]) || '');
    return values.includes('') ? [] : [{ key, operator: 'In', values: [...new Set(values)] }];
  });
  return { matchExpressions };
}

/** The form that `kubectl -l` and the `labelSelector` parameter take. */
export function selectorToString(selector: Selector): string {
  return [
    ...Object.entries(selector.matchLabels ?? {}).map(([key, value]) => `${key}=${value}`),
    ...(selector.matchExpressions ?? []).map(spell),
  ].join(',');
}

function meets({ key, operator, values = [] }: Requirement, labels: Labels): boolean {
  const value = Object.hasOwn(labels, key) ? labels[key] : undefined;
  switch (operator) {
    case 'In':
      return value !== undefined && values.includes(value);
    case 'NotIn':
      return value === undefined || !values.includes(value);
    case 'Exists':
      return value !== undefined;
    case 'DoesNotExist':
      return value === undefined;
    default:
      return false;
  }
}

function spell({ key, operator, values = [] }: Requirement): string {
  switch (operator) {
    case 'In':
      return `${key} in (${values.join(',')})`;
    case 'NotIn':
      return `${key} notin (${values.join(',')})`;
    case 'Exists':
      return key;
    case 'DoesNotExist':
      return `!${key}`;
    default:
      throw new TypeError(`The selector on "${key}" has operator "${operator}"; use In, NotIn, Exists or DoesNotExist`);
  }
}
