/** As for diff and grep: 1 is an answer, and 2 is the lack of one. */
export const EXIT = { ok: 0, no: 1, error: 2, timeout: 3 } as const;

export type ExitCode = (typeof EXIT)[keyof typeof EXIT];
