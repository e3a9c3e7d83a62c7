/** PID 1 has no default action for these signals. No work needs finishing: every step survives a crash. */
export function exitOnTermination(code: number): void {
  for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => process.exit(code));
}
