/**
 * The pods that a reconciler has decided to take out of service, until the cache shows its write. Sets are reconciled
 * side by side, so without this two of them could each take the last pod that a shared budget allows.
 */
export class DisruptionClaims {
  /** The UIDs of pods, by the UID of the set that claims them. */
  readonly #bySet = new Map<string, readonly string[]>();

  /** Replaces the set's claims. */
  claim(set: string, pods: readonly string[]): void {
    if (pods.length > 0) this.#bySet.set(set, pods);
    else this.#bySet.delete(set);
  }

  ofOtherSets(set: string): Set<string> {
    return new Set(this.#bySet.entries().flatMap(([owner, pods]) => (owner === set ? [] : pods)));
  }
}
