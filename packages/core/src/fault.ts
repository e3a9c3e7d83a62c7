/** One thing that is wrong with an object, and where: `path` is a field path such as `spec.data[app.conf]`. */
export interface Fault {
  path: string;
  message: string;
}

export function describeFaults(faults: readonly Fault[]): string {
  return faults.map(({ path, message }) => `${path}: ${message}`).join('; ');
}
