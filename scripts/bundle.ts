// Bundles the app in the working directory: src/main.ts to dist/main.js, and each worker thread's entry beside it.
// Given other entry points, it bundles those instead, as programs that a user's own Node runs.
import { globSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { basename, join, parse } from 'node:path';
import { build } from 'esbuild';

const given = process.argv.slice(2);
const programs = given.length > 0 ? given : ['src/main.ts'];

const { outputFiles } = await build({
  entryPoints: [...programs, ...globSync('src/**/*.worker.ts')],
  outdir: 'dist',
  entryNames: '[name]',
  bundle: true,
  platform: 'node',
  target: given.length > 0 ? 'node20' : 'node24',
  alias: { undici: join(import.meta.dirname, 'no-undici.js') },
  format: 'esm',
  // What `await import()` names stays in a chunk of its own, and takes no memory until it is used.
  splitting: true,
  // V8 keeps the source text on the heap. Names stay, for the sake of stack traces.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  legalComments: 'linked',
  // Bundled CommonJS packages still require Node's own modules.
  banner: {
    js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
  },
  write: false,
}).catch(() => process.exit(1)); // esbuild has printed the errors.

await rm('dist', { recursive: true, force: true });
await mkdir('dist');
await writeFile('dist/package.json', '{ "type": "module" }\n');
for (const { path, text } of outputFiles) {
  if (!programs.some((program) => `${parse(program).name}.js` === basename(path))) await writeFile(path, text);
  else await writeFile(path, text.startsWith('#!') ? text : `#!/usr/bin/env node\n${text}`, { mode: 0o755 });
}
