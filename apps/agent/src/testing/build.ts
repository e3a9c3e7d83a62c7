import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import type { TestProject } from 'vitest/node';

declare module 'vitest' {
  interface ProvidedContext {
    /** The path of the bundled entry point. */
    agent: string;
  }
}

/** The tests start the agent hundreds of times. Bundled as in the image, it starts several times as fast. */
export default async function setup(project: TestProject): Promise<() => void> {
  const outdir = mkdtempSync(join(tmpdir(), 'agent-build-'));
  await build({
    entryPoints: [join(import.meta.dirname, '../main.ts')],
    outdir,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
  });
  writeFileSync(join(outdir, 'package.json'), '{"type":"module"}');
  project.provide('agent', join(outdir, 'main.js'));
  return () => rmSync(outdir, { recursive: true });
}
