import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TestProject } from 'vitest/node';

declare module 'vitest' {
  interface ProvidedContext {
    /** The path of the bundled entry point. */
    agent: string;
  }
}

/** The tests start the agent hundreds of times. They run the bundle of the image, built apart from dist/. */
export default function setup(project: TestProject): () => void {
  const cwd = mkdtempSync(join(tmpdir(), 'agent-build-'));
  symlinkSync(join(import.meta.dirname, '..'), join(cwd, 'src'));
  execFileSync(process.execPath, [join(import.meta.dirname, '../../../../scripts/bundle.ts')], { cwd });
  project.provide('agent', join(cwd, 'dist/main.js'));
  return () => rmSync(cwd, { recursive: true });
}
