import { createPrivateKey, X509Certificate } from 'node:crypto';
import { isIP } from 'node:net';
import type { Secret } from '@configmapset/kube';

/** In PEM, and fit for `server.setSecureContext`. */
export interface KeyPair {
  cert: string;
  key: string;
}

/** A key pair with the CA that signed it. */
export interface Identity extends KeyPair {
  ca: string;
}

/** Undefined unless the Secret holds a certificate and the key that belongs to it. */
export function readKeyPair(secret: Secret | undefined): KeyPair | undefined {
  const cert = decode(secret?.data?.['tls.crt']);
  const key = decode(secret?.data?.['tls.key']);
  try {
    return new X509Certificate(cert).checkPrivateKey(createPrivateKey(key)) ? { cert, key } : undefined;
  } catch {
    return undefined;
  }
}

/** Undefined unless the Secret holds a key pair and the CA that signed it. */
export function readIdentity(secret: Secret | undefined): Identity | undefined {
  const pair = readKeyPair(secret);
  if (!pair) return undefined;
  const leaf = new X509Certificate(pair.cert);
  const ca = readBundle(secret?.data?.['ca.crt']).find((pem) => leaf.verify(new X509Certificate(pem).publicKey));
  return ca === undefined ? undefined : { ...pair, ca };
}

export function secretData({ ca, cert, key }: Identity): Record<string, string> {
  return { 'ca.crt': encode(ca), 'tls.crt': encode(cert), 'tls.key': encode(key) };
}

/** The certificates of a `caBundle`, each in one spelling. Like the API server, it skips what it cannot read. */
export function readBundle(base64: string | undefined): string[] {
  const blocks = decode(base64).match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [];
  return blocks.flatMap((block) => {
    try {
      return [new X509Certificate(block).toString()];
    } catch {
      return [];
    }
  });
}

export function writeBundle(authorities: string[]): string {
  return encode(authorities.join(''));
}

/** In milliseconds since the epoch. */
export function validity(pem: string): { from: number; to: number } {
  const { validFromDate, validToDate } = new X509Certificate(pem);
  return { from: validFromDate.getTime(), to: validToDate.getTime() };
}

export function isValidAt(pem: string, now: number): boolean {
  const { from, to } = validity(pem);
  return from <= now && now < to;
}

export function coversHost(pem: string, host: string): boolean {
  const certificate = new X509Certificate(pem);
  return (isIP(host) ? certificate.checkIP(host) : certificate.checkHost(host, { subject: 'never' })) !== undefined;
}

export function hostsOf(pem: string): string[] {
  const names = new X509Certificate(pem).subjectAltName ?? '';
  return Array.from(names.matchAll(/(?:DNS|IP Address):([\w.:*-]+)/g), ([, host = '']) => host);
}

function decode(base64 = ''): string {
  return Buffer.from(base64, 'base64').toString();
}

function encode(text: string): string {
  return Buffer.from(text).toString('base64');
}
