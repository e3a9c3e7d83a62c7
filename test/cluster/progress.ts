/** Progress goes to standard error, since standard output belongs to the user's command. */
export function report(message: string): void {
  process.stderr.write(`${message}\n`);
}

export async function step<T>(title: string, action: () => Promise<T>): Promise<T> {
  const started = performance.now();
  report(`${title}…`);
  const result = await action();
  report(`  done in ${((performance.now() - started) / 1000).toFixed(1)} s`);
  return result;
}

/** Ends a program with an error's message and no stack trace. */
export function exitWith(error: unknown): never {
  report(error instanceof Error ? error.message : String(error));
  process.exit(1);
}
