// Writes the files that follow from the code. With --check it only fails if one is out of date.
import { readFile, writeFile } from 'node:fs/promises';
import { parse, stringify } from 'yaml';
import { customResourceDefinition } from '@configmapset/api';
import { annotationsReference } from './annotations.ts';
import { apiReference } from './api-reference.ts';
import { valuesReference, valuesSchema } from './chart-values.ts';
import { commandsReference } from './commands.ts';
import { dashboard } from './dashboard.ts';
import { editorSchema } from './editor-schema.ts';
import { metricsReference, type AlertRule } from './metrics.ts';
import { presetsReference } from './presets.ts';
import { reasonsReference } from './reasons.ts';

const root = new URL('../../', import.meta.url);
const chart = 'charts/configmapset';
const NOTICE = 'Written by `npm run generate`.';

const readYaml = async (path: string): Promise<unknown> => parse(await readFile(new URL(path, root), 'utf8'));
const yaml = (value: object): string =>
  `# ${NOTICE}\n${stringify(value, { lineWidth: 0, aliasDuplicateObjects: false })}`;
const json = (value: object): string => `${JSON.stringify(value, undefined, 2)}\n`;
const markdown = (text: string): string => `<!-- ${NOTICE} -->\n\n${text}`;

const { groups } = (await readYaml(`${chart}/files/alerts.yaml`)) as { groups: { rules: AlertRule[] }[] };
const alerts = groups.flatMap(({ rules }) => rules);
const values = valuesSchema(alerts.map(({ alert }) => alert));

const files: Record<string, string> = {
  [`${chart}/files/crd.yaml`]: yaml(customResourceDefinition()),
  [`${chart}/files/dashboard.json`]: json(dashboard()),
  [`${chart}/values.schema.json`]: json({ $comment: NOTICE, ...values }),
  'contrib/schemas/configmapset_v1alpha1.json': json({ $comment: NOTICE, ...editorSchema() }),
  'docs/reference/annotations.md': markdown(annotationsReference()),
  'docs/reference/commands.md': markdown(commandsReference()),
  'docs/reference/fields.md': markdown(apiReference()),
  'docs/reference/metrics.md': markdown(metricsReference(alerts)),
  'docs/reference/presets.md': markdown(presetsReference()),
  'docs/reference/reasons.md': markdown(reasonsReference()),
  'docs/reference/values.md': markdown(valuesReference(values, await readYaml(`${chart}/values.yaml`))),
};

for (const [path, text] of Object.entries(files)) {
  const file = new URL(path, root);
  if (!process.argv.includes('--check')) await writeFile(file, text);
  else if ((await readFile(file, 'utf8').catch(() => '')) !== text) {
    console.error(`${path} is out of date: run \`npm run generate\`.`);
    process.exitCode = 1;
  }
}
