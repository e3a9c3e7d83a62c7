/** One thing that is wrong with an object, and where: `path` is a field path such as `spec.data[app.conf]`. */
export interface FieldError {
  path: string;
  message: string;
}

export function describeFieldErrors(errors: readonly FieldError[]): string {
  return errors.map(({ path, message }) => `${path}: ${message}`).join('; ');
}
