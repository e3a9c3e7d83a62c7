import { parentPort } from 'node:worker_threads';
import { resolveContent, type ContentInput } from '@configmapset/core/content';

parentPort?.on('message', (input: ContentInput) => parentPort?.postMessage(resolveContent(input)));
