import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { provenDigest, respell } from './image.ts';

const DIGEST = `sha256:${'a'.repeat(64)}`;
const PINNED = `sha256:${'b'.repeat(64)}`;
const NONCE = '0123456789ab';

test.each([
  ['nginx', 'docker.io/library/nginx', 'nginx:cms'],
  ['nginx:1.27', 'docker.io/library/nginx', 'nginx:1.27-cms'],
  ['library/nginx:1.27', 'docker.io/library/nginx', 'library/nginx:1.27-cms'],
  ['docker.io/nginx', 'docker.io/library/nginx', 'docker.io/nginx:cms'],
  ['index.docker.io/team/app:v1', 'docker.io/team/app', 'index.docker.io/team/app:v1-cms'],
  ['team/app', 'docker-pullable://team/app', 'team/app:cms'],
  ['localhost/app', 'localhost/app', 'localhost/app:cms'],
  ['localhost:5000/app', 'localhost:5000/app', 'localhost:5000/app:cms'],
  ['registry.example:5000/a/b:v1', 'registry.example:5000/a/b', 'registry.example:5000/a/b:v1-cms'],
  ['[::1]:5000/app:v1', '[::1]:5000/app', '[::1]:5000/app:v1-cms'],
])('%s, running as %s, is respelt %s-…', (image, running, spelling) => {
  expect(respell(image, provenDigest(image, `${running}@${DIGEST}`), NONCE)).toBe(`${spelling}-${NONCE}@${DIGEST}`);
});

test.each([
  [`nginx@${PINNED}`, 'nginx:cms'],
  [`registry.example:5000/app:v1@${PINNED}`, 'registry.example:5000/app:v1-cms'],
])('%s keeps its own digest', (image, spelling) => {
  expect(respell(image, provenDigest(image, DIGEST), NONCE)).toBe(`${spelling}-${NONCE}@${PINNED}`);
});

test.each([
  ['a side-loaded image', 'app:v1', DIGEST],
  ['one loaded into kind', 'app:v1', `docker.io/library/import-2030-01-01@${DIGEST}`],
  ['one known under a mirror', 'nginx', `mirror.example/library/nginx@${DIGEST}`],
  ['one on another port', 'localhost:5000/app', `localhost:5001/app@${DIGEST}`],
  ['a container that never ran', 'nginx', ''],
])('%s has no digest that the node could be trusted to find', (_, image, imageID) => {
  expect(provenDigest(image, imageID)).toBeUndefined();
});

test('any tag stays valid, and does not grow with further restarts', async () => {
  const anyTag = fc.oneof(fc.stringMatching(/^\w[\w.-]{0,20}$/), fc.stringMatching(/^\w[\w.-]{105,127}$/));
  await fc.assert(
    fc.property(anyTag, fc.stringMatching(/^[0-9a-f]{12}$/), (tag, nonce) => {
      const first = respell(`app:${tag}`, DIGEST, NONCE);

      expect(first).toMatch(/^app:\w[\w.-]{0,127}@sha256:a{64}$/);
      expect(respell(first, DIGEST, nonce)).toBe(respell(`app:${tag}`, DIGEST, nonce));
    }),
    { seed: 1 },
  );
  expect(respell(respell('app', DIGEST, NONCE), DIGEST, NONCE)).toBe(`app:cms-${NONCE}@${DIGEST}`);
});
