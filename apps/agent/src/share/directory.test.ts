import { lstatSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { freePort, startApp } from '../testing/fixtures.ts';
import { A, B, C, Pod, targetOf } from '../testing/pod.ts';

function listing(root, directory = '') {
  return readdirSync(join(root, directory))
    .sort()
    .flatMap((entry) => {
      const [name, path] = [join(directory, entry), join(root, directory, entry)];
      const stats = lstatSync(path);
      const mode = (stats.mode & 0o777).toString(8);
      if (stats.isSymbolicLink()) return `link ${name} -> ${readlinkSync(path)}`;
      if (stats.isDirectory()) return [`${mode}  ${name}/`, ...listing(root, name)];
      return `${mode}  ${name}${name.endsWith('.bundle') ? '' : `: ${readFileSync(path, 'utf8').replaceAll('\n', '\\n')}`}`;
    });
}

function snapshot({ share }) {
  const lines = listing(share).map((line) =>
    line.replace(/(?<=[0-9a-f]{16}\.)[0-9a-f]{8}/g, 'RANDOM').replace(/\d{13}(?=[,}])/g, 'TIME'),
  );
  return `${lines.sort().join('\n')}\n`;
}

test('the markers, the state and the modes are as the golden files have them, whatever the umask', async () => {
  const umask = process.umask(0o077);
  onTestFinished(() => void process.umask(umask));
  const pod = await Pod.running();
  await expect(snapshot(pod)).toMatchFileSnapshot('golden/first.txt');

  pod.project(targetOf('t2', B, { postHook: { tcpSocket: [{ port: await freePort() }] } }), B);
  await pod.reports({ revision: B.revision });
  await expect(snapshot(pod)).toMatchFileSnapshot('golden/announcing.txt');

  await pod.update('t3', B, { verify: { exec: { command: ['true'] } } });
  await expect(snapshot(pod)).toMatchFileSnapshot('golden/applied.txt');

  await pod.update('t4', C, { postHook: { exec: [{ command: ['test', '-e', join(pod.share, 'only-b')] }] } });
  await expect(snapshot(pod)).toMatchFileSnapshot('golden/failed.txt');
});

test.each(['', 'null', '{"v":2,"attempt":7}'])(
  'with the state file %j the agent resumes from the markers',
  async (state) => {
    const pod = await Pod.initialized();
    const { port, calls } = await startApp();
    pod.project(targetOf('first', A, { postHook: { httpGet: [{ port }] } }));
    writeFileSync(join(pod.share, '..state.json'), state);

    pod.run('sidecar');

    expect(await pod.settled('first')).toMatchObject({ phase: 'Applied', revision: A.revision });
    expect(calls).toEqual([]);
  },
);
