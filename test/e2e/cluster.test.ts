import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { resources } from '@configmapset/kube';
import { execa } from 'execa';
import { expect, onTestFinished } from 'vitest';
import { containerCgroup, containerPid, nodeIp, repositoryRoot } from '../cluster/index.ts';
import {
  busyboxPod,
  configMap,
  eventually,
  exec,
  httpGet,
  isReady,
  NGINX_CONFIG_DIR,
  nginxConfig,
  nginxDeployment,
  readBytes,
  restartCount,
  service,
  test,
} from '../support/index.ts';

test('a Service leads tests and pods to nginx, while a watcher sees it scale', async ({ ns }) => {
  const watcher = await ns.watchPods('app=web');
  await ns.applyAll(
    configMap('web', { 'nginx.conf': nginxConfig('hi') }),
    nginxDeployment('web', {
      optIn: false,
      container: { volumeMounts: [{ name: 'config', mountPath: NGINX_CONFIG_DIR }] },
      spec: { volumes: [{ name: 'config', configMap: { name: 'web' } }] },
    }),
    busyboxPod('client', { optIn: false }),
  );
  const web = await ns.apply(service('web'));
  const [first] = await ns.readyPods(1, 'app=web');
  expect(await httpGet(first)).toBe('hi');

  const traffic = await ns.steadyRequests(web);
  expect(await exec(await ns.readyPod('client'), ['wget', '-qO-', `http://${web.spec.clusterIP}`])).toBe('hi');
  await ns.patch(resources.deployments, 'web', { spec: { replicas: 2 } });
  await eventually(() => watcher.peak(isReady) === 2);

  expect(await traffic.stop()).toMatchObject({ failures: [], bodies: ['hi'] });
  expect(watcher.history(first.metadata.name).map((pod) => pod.status.phase)).toContain('Pending');
});

test("a pod reaches a test's server, and the test reaches the pod's files and processes", async ({ ns }) => {
  const bytes = Buffer.from([0, 255, 13, 10]);
  const server = createServer((_, response) => response.end(bytes)).listen(0, nodeIp);
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  await ns.apply(busyboxPod('box', { optIn: false }));
  const pod = await ns.readyPod('box');

  await exec(pod, ['wget', '-qO', '/tmp/bytes', `http://${nodeIp}:${server.address().port}`]);
  expect(await readBytes(pod, '/tmp/bytes')).toEqual(bytes);

  const pid = await containerPid(pod, 'main');
  const members = readFileSync(`${await containerCgroup(pod, 'main', 'memory')}/cgroup.procs`, 'utf8');
  expect(members.split('\n')).toContain(String(pid));
  process.kill(pid, 'SIGKILL');
  await eventually(async () => restartCount(await ns.get(resources.pods, 'box')) === 1);
});

test('`cluster run` passes on input, output and the exit code, and `up` leaves a running cluster alone', async () => {
  const cluster = (...args) =>
    execa(process.execPath, ['test/cluster/cli.ts', ...args], { cwd: repositoryRoot, input: 'in', reject: false });

  expect(await cluster('run', 'sh', '-c', 'cat; exit 7')).toMatchObject({ stdout: 'in', exitCode: 7 });
  expect(await cluster('up')).toMatchObject({ stderr: expect.stringContaining('already running'), exitCode: 1 });
});
