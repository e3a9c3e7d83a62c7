// Writes the files that follow from the API's schema. With --check it only fails if one is out of date.
import { readFile, writeFile } from 'node:fs/promises';
import { stringify } from 'yaml';
import { customResourceDefinition } from '../src/index.ts';

const root = new URL('../../../', import.meta.url);

const files: Record<string, string> = {
  'charts/configmapset/files/crd.yaml': `# Written by \`npm run generate\`.\n${stringify(customResourceDefinition(), { lineWidth: 0, aliasDuplicateObjects: false })}`,
};

for (const [path, text] of Object.entries(files)) {
  const file = new URL(path, root);
  if (!process.argv.includes('--check')) await writeFile(file, text);
  else if ((await readFile(file, 'utf8').catch(() => '')) !== text) {
    console.error(`${path} is out of date: run \`npm run generate\`.`);
    process.exitCode = 1;
  }
}
