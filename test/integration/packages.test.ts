import { once } from 'node:events';
import { cp, mkdir, mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { configMapSets, customResourceDefinition } from '@configmapset/api';
import { KubeClient } from '@configmapset/kube';
import { execa } from 'execa';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { repositoryRoot, startApiServer } from '../cluster/index.ts';
import { eventually, TestNamespace } from '../support/index.ts';

const home = await mkdtemp(join(tmpdir(), 'configmapset-packages-'));
const server = await startApiServer();
const client = KubeClient.load({ kubeconfig: server.kubeconfig });
afterAll(async () => {
  await server.stop();
  await rm(home, { recursive: true });
}, 60_000);

// A user's shell: the machine's own Node, and nothing of the checkout or of the npm script that runs this test.
const outside = (path = '') => path.split(delimiter).filter((directory) => !directory.includes('node_modules'));
const isInherited = (name) => !/^(npm_|GIT_|NODE_|VITEST)/.test(name) || /registry|cache|userconfig/.test(name);
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => isInherited(name)));
env.PATH = outside(process.env.PATH).join(delimiter);
const shell = (cwd, more = {}) => execa({ cwd, env: { ...env, ...more }, extendEnv: false });

/** Where each way of installing puts the programs. */
const ways = {
  'a packed tarball': join(home, 'global/bin'),
  'a git URL': join(home, 'project/node_modules/.bin'),
};

beforeAll(async () => {
  // The files as they are now, committed or not.
  const source = join(home, 'source');
  const listed = await shell(repositoryRoot)`git ls-files -z --cached --others --exclude-standard`;
  const files = listed.stdout.split('\0').filter((file) => file && existsSync(join(repositoryRoot, file)));
  await Promise.all(files.map((file) => cp(join(repositoryRoot, file), join(source, file))));
  await shell(source)`git init --quiet`;
  await shell(source)`git add --all`;
  await shell(source)`git -c user.name=test -c user.email=test@example.com commit --quiet --no-gpg-sign --message=test`;

  const fromTarball = async () => {
    await shell(source)`npm pack --pack-destination ${home}`;
    const tarball = (await readdir(home)).find((file) => file.endsWith('.tgz'));
    await shell(home)`npm install --global --prefix ${join(home, 'global')} --no-audit ./${tarball}`;
  };
  const fromGit = async () => {
    await mkdir(join(home, 'project'));
    await writeFile(join(home, 'project/package.json'), '{}');
    await shell(join(home, 'project'))`npm install --no-audit git+file://${source}`;
  };
  const definitions = {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    plural: 'customresourcedefinitions',
  };
  await Promise.all([fromTarball(), fromGit(), client.create(definitions, customResourceDefinition())]);
  await rm(source, { recursive: true });
}, 300_000);

describe.each(Object.entries(ways))('installed from %s', (_way, bin) => {
  test('kubectl finds the plugin, which lints, creates and follows a set, and completes its name', async () => {
    const ns = await TestNamespace.create(client, 'packages', server.env);
    const run = shell(home, { ...server.env, PATH: [bin, ...outside(server.env.PATH), env.PATH].join(delimiter) });
    const create = [
      'cms',
      'create',
      'web',
      '-n',
      ns.name,
      '--from-literal=app.json={"port":0}',
      '--mount=app:/etc/app',
    ];

    const { stdout } = await run('kubectl', [...create, '--dry-run', '-ojson']);
    const manifest = JSON.parse(stdout);
    manifest.spec.profiles = [
      { file: 'app.json', schema: { 'x-kubernetes-validations': [{ rule: 'self.port > 0' }] } },
    ];
    const linted = await run({ input: JSON.stringify(manifest), reject: false })`kubectl cms lint -f -`;
    expect(linted).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('self.port > 0') });

    await run('kubectl', create);
    const watching = run`kubectl cms status web -n ${ns.name} --watch`;
    await once(watching.stdout, 'data');
    const ready = {
      type: 'Ready',
      status: 'True',
      reason: 'Complete',
      message: 'done',
      lastTransitionTime: '2026-01-01T00:00:00Z',
    };
    const rollout = { attempt: 'a', stage: 'Complete', batch: 0, gatesPassed: 0, canary: { passed: true } };
    const status = { observedGeneration: 1, conditions: [ready], rollout };
    await client.patch(configMapSets, { namespace: ns.name, name: 'web' }, { status }, { subresource: 'status' });
    expect((await watching).stdout).toBe('Pending: the controller has yet to see this set\nComplete: done');

    expect((await run`kubectl __complete cms status -n ${ns.name} w`).stdout).toBe('web\n:4');
  });

  test('the agent calls a webhook and runs a command when a file changes', async () => {
    const volume = await mkdtemp(join(home, 'volume-'));
    const app = createServer((_request, response) => response.end()).listen(0, '127.0.0.1');
    onTestFinished(() => void app.close());
    await once(app, 'listening');
    const agent = shell(home)({ reject: false })(join(bin, 'configmapset-agent'), [
      `--volume-dir=${volume}`,
      `--webhook-url=http://127.0.0.1:${app.address().port}/-/reload`,
      `--exec=touch ${volume}.reloaded`,
      '--web.listen-address=127.0.0.1:0',
    ]);
    onTestFinished(() => void agent.kill());
    expect(String(await once(agent.stdout, 'data'))).toContain('watching');

    const called = once(app, 'request');
    await writeFile(join(volume, 'app.conf'), 'new');
    expect((await called)[0]).toMatchObject({ method: 'POST', url: '/-/reload' });
    await eventually(() => expect(existsSync(`${volume}.reloaded`)).toBe(true));
  });
});
