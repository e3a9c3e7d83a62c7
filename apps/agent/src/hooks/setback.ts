/**
 * - `absent`: the app is not there to be asked. That says nothing about the files.
 * - `rejected`: it was asked, and did not agree.
 * - `final`: another try cannot end differently.
 */
export type SetbackKind = 'absent' | 'rejected' | 'final';

/** Why a try did not succeed. The message goes into conditions and Events, so it quotes nothing that the app said. */
export class Setback extends Error {
  override readonly name = 'Setback';
  readonly kind: SetbackKind;
  /** What a command printed. */
  readonly output?: Buffer;

  constructor(kind: SetbackKind, message: string, output?: Buffer) {
    super(message);
    this.kind = kind;
    this.output = output;
  }

  /** A copy of the same class. The error itself may be a signal's reason, which others throw too. */
  withPrefix(name: string): Setback {
    return new (this.constructor as typeof Setback)(this.kind, `${name}: ${this.message}`, this.output);
  }
}

/** For a `catch` that handles setbacks only. */
export function asSetback(error: unknown): Setback {
  if (error instanceof Setback) return error;
  throw error;
}

/** Puts `name` in front of the message of a setback. */
export async function named<T>(name: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw asSetback(error).withPrefix(name);
  }
}
