// All that touches a receiver's URL. The URL is a secret, so nothing that leaves this file quotes it or a reply.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { retryAfterMs } from '@configmapset/core/notifications';
import { call } from '../http.ts';
import type { NotificationSettings } from './settings.ts';

export interface PostFailure {
  cause: string;
  status?: number;
  retryAfterMs?: number;
}

/** The receiver's URL as the mounted Secret has it now, or a sentence on why there is none. */
export async function readUrl({ directory, secretName }: NotificationSettings, key: string): Promise<URL | string> {
  try {
    const text = (await readFile(join(directory, key), 'utf8')).trim();
    const url = /^https?:\/\/\S+$/i.test(text) ? URL.parse(text) : null;
    return url ?? `the key ${key} of Secret ${secretName} does not hold an http or https URL`;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT') return `Secret ${secretName} is missing, or has no key ${key}`;
    return `the key ${key} of Secret ${secretName} cannot be read (${code})`;
  }
}

/** Resolves with nothing once the receiver has taken the message. It follows no redirect, and reads only the head. */
export async function post(
  url: URL,
  body: string,
  timeoutMs: number,
  signal: AbortSignal,
): Promise<PostFailure | undefined> {
  try {
    const options = { method: 'POST', contentType: 'application/json; charset=utf-8', maxBytes: 0 };
    const { status, headers } = await call(url.href, { ...options, body, timeoutMs, signal });
    if (status >= 200 && status < 300) return undefined;
    return { cause: `it answered ${status}`, status, retryAfterMs: retryAfterMs(headers['retry-after'], Date.now()) };
  } catch (error) {
    return { cause: (error as Error).message };
  }
}
