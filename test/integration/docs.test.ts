import { existsSync, globSync, readFileSync } from 'node:fs';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { specSchema } from '@configmapset/api';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { parse, parseAllDocuments } from 'yaml';
import { chartDir, repositoryRoot } from '../cluster/index.ts';
import { startSimulatedCluster } from '../simulated/index.ts';
import { deployment } from '../support/manifests.ts';
import { configMapSet } from '../support/sets.ts';

const read = (path) => readFileSync(join(repositoryRoot, path), 'utf8');
const pages = globSync(['*.md', 'docs/**/*.md', 'examples/*/README.md', 'charts/*/README.md'], { cwd: repositoryRoot });
const blocks = pages.flatMap((page) =>
  [...read(page).matchAll(/^( *)```yaml\n([^]*?)^\1```/gm)].map(([, , text], index) => ({
    where: `${page}, block ${index + 1}`,
    text,
    keys: Object.keys(parseAllDocuments(text)[0]?.toJS() ?? { comment: text }),
  })),
);
const having = (known) => blocks.filter(({ keys }) => keys.every((key) => known.includes(key)));
const manifests = blocks.filter(({ keys }) => keys.includes('apiVersion'));
const chartValues = having(Object.keys(parse(read('charts/configmapset/values.yaml'))));
const partsOfSets = having([...Object.keys(specSchema.shape), 'spec', 'rolloutPlan']).filter(
  // A part of a pod has `containers` too.
  ({ text }) => !text.includes('volumeMounts'),
);

let cluster;
beforeAll(async () => {
  cluster = await startSimulatedCluster();
  await cluster.startController();
});
afterAll(() => cluster?.[Symbol.asyncDispose]());

test.concurrent.for(manifests)('the manifest in $where is admitted', async ({ text }) => {
  const ns = await cluster.namespace('docs');
  expect(await ns.kubectl(['apply', '--filename=-'], text)).toContain('created');
});

test.concurrent.for(globSync('examples/*', { cwd: repositoryRoot }))('%s is admitted', async (example) => {
  const ns = await cluster.namespace('example');
  const folder = join(repositoryRoot, example);
  const flag = existsSync(join(folder, 'kustomization.yaml')) ? '--kustomize' : '--filename';
  expect(await ns.kubectl(['apply', flag, folder])).toMatch(/configmapset\S+ created/);
});

test('the Kustomize page annotates the pod template of a Deployment', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'kustomize-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  await writeFile(join(folder, 'kustomization.yaml'), blocks.find(({ keys }) => keys.includes('patches')).text);
  await writeFile(join(folder, 'deployment.yaml'), JSON.stringify(deployment('web', { optIn: false })));
  await writeFile(join(folder, 'nginx.conf'), '');
  const ns = await cluster.namespace('kustomize');
  await ns.kubectl(['apply', '--kustomize', folder]);

  expect((await ns.setWhere('web', () => true)).spec.effectPolicy.type).toBe('Rollout');
});

test.for(partsOfSets)('the part of a set in $where fits the schema', ({ text }) => {
  const { spec, rolloutPlan, ...fields } = parse(text);
  const whole = configMapSet('web', { ...spec, ...fields, ...(rolloutPlan && { updateStrategy: { rolloutPlan } }) });
  expect(specSchema.safeParse(whole.spec).error).toBeUndefined();
});

test.concurrent.for(chartValues)('the chart takes the values in $where', async ({ text }) => {
  const ns = await cluster.namespace('values');
  expect(await ns.helm(['template', chartDir, '--values=-'], text)).toContain('kind: Deployment');
});

test.for(pages)('every link in %s leads to a file and a heading', (page) => {
  const anchorsOf = (path) =>
    [...read(path).matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replaceAll(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const links = [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)];
  const broken = links.filter(([, file, anchor]) => {
    const path = file ? join(dirname(page), file) : page;
    return !existsSync(join(repositoryRoot, path)) || (anchor && !anchorsOf(path).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
