export type Rule =
  | 'true status'
  | 'bounded blast'
  | 'disruption budget'
  | 'always fixable'
  | 'nothing unproven spreads'
  | 'no false blame'
  | 'liveness';

export class Violation extends Error {
  readonly rule: Rule;

  constructor(rule: Rule, message: string) {
    super(`${rule}: ${message}`);
    this.rule = rule;
  }
}
