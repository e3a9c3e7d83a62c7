/** The agent was started with flags or an environment that it cannot work with. */
export class UsageError extends Error {
  override readonly name = 'UsageError';
}
