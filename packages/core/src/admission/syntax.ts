import { posix } from 'node:path';

// Each function says what is wrong with a value by Kubernetes' own rules, or nothing.

const DNS_LABEL = /^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/;
const LABEL_PART = /^[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$/;

export function dnsLabelError(name: string): string | undefined {
  if (DNS_LABEL.test(name)) return undefined;
  return "must be up to 63 lower-case letters, digits or '-', and start and end with a letter or digit";
}

export function labelKeyError(key: string): string | undefined {
  const slash = key.indexOf('/');
  const prefix = key.slice(0, Math.max(slash, 0));
  const prefixIsGood = slash < 0 || (prefix.length <= 253 && prefix.split('.').every((part) => DNS_LABEL.test(part)));
  if (prefixIsGood && LABEL_PART.test(key.slice(slash + 1))) return undefined;
  return `${JSON.stringify(key)} is no valid key: it must be an optional DNS prefix and '/', then up to 63 letters, digits, '-', '_' or '.'`;
}

export function labelValueError(value: string): string | undefined {
  if (value === '' || LABEL_PART.test(value)) return undefined;
  return `${JSON.stringify(value)} is no valid label value: it must be up to 63 letters, digits, '-', '_' or '.'`;
}

export function portError(port: number | string): string | undefined {
  if (typeof port === 'number') return port >= 1 && port <= 65535 ? undefined : 'must be from 1 to 65535';
  if (/^\d+$/.test(port)) return 'must be a number without quotes, or the name of a port';
  return DNS_LABEL.test(port) && port.length <= 15
    ? undefined
    : "must be a number, or a name of up to 15 lower-case letters, digits or '-'";
}

export function commandError(command: readonly string[]): string | undefined {
  return command[0] ? undefined : 'must start with a program';
}

/** A number of pods or a percentage. */
export function amountError(amount: number | string, min: 0 | 1): string | undefined {
  const percent = typeof amount === 'string' && /^\d{1,3}%$/.test(amount) ? Number.parseInt(amount, 10) : Number.NaN;
  if (typeof amount === 'number' ? amount >= min : percent >= min && percent <= 100) return undefined;
  return `must be a number of pods from ${min}, or a whole percentage from ${min}% to 100%`;
}

export function quantityError(quantity: number | string): string | undefined {
  if (/^\+?(\d+\.?\d*|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d+)?$/.test(String(quantity))) return undefined;
  return 'must be a quantity such as 100m or 64Mi';
}

export function cleanPath(path: string): string {
  return posix.resolve('/', path);
}

/** Whether `path` is `directory` or lies in it. */
export function isWithin(path: string, directory: string): boolean {
  return `${cleanPath(path)}/`.startsWith(`${cleanPath(directory)}/`);
}

/** A mount cannot lie in one of ours, which is read-only and so has no room for a mount point. */
export function pathsClash(a: string, b: string): boolean {
  return isWithin(a, b) || isWithin(b, a);
}
