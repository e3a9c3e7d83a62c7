interface Condition {
  type: string;
  status: string;
}

/** The status of a set, a pod or a node. */
type Conditioned<C> = { conditions?: readonly C[] | undefined } | undefined;

export function findCondition<C extends Condition>(status: Conditioned<C>, type: C['type']): C | undefined {
  return status?.conditions?.find((condition) => condition.type === type);
}

export function isConditionTrue<C extends Condition>(status: Conditioned<C>, type: C['type']): boolean {
  return findCondition(status, type)?.status === 'True';
}
