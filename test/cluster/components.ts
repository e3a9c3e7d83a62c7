// The cluster's daemons. All of this works only inside the cluster.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Node } from '@configmapset/kube';
import { execa } from 'execa';
import { auditArguments } from './audit.ts';
import {
  apiServerArguments,
  askApiServer,
  type ControlPlane,
  controlPlaneFiles,
  daemonEnv,
  etcdArguments,
} from './control-plane.ts';
import { clusterEnv, isInsideCluster } from './enter.ts';
import { eventually } from './eventually.ts';
import { kubeconfigFile, logsDir, machineDir, nodeIp, podCidr, runtimeDir } from './layout.ts';
import { clusterNodes, host, type Machine, thisMachine } from './machines.ts';
import { configFiles } from './node-config.ts';

export const controlPlane: ControlPlane = {
  folder: runtimeDir,
  address: nodeIp,
  port: 6443,
  etcdPort: 2379,
  etcdPeerPort: 2380,
};

interface Daemon {
  args: string[] | ((machine: Machine) => string[]);
  /** Throws until it serves. */
  probe?: () => Promise<unknown>;
}

const { ca, signingKey } = controlPlaneFiles(controlPlane);
const kubeconfig = `--kubeconfig=${kubeconfigFile}`;
const soleAndUnthrottled = ['--leader-elect=false', '--secure-port=0', '--kube-api-qps=500', '--kube-api-burst=1000'];

const daemons = {
  etcd: { args: etcdArguments(controlPlane), probe: () => fetchOk(`http://127.0.0.1:${controlPlane.etcdPort}/health`) },
  'kube-apiserver': {
    args: [...apiServerArguments(controlPlane), ...auditArguments],
    probe: () => askApiServer(controlPlane, '/readyz'),
  },
  'kube-controller-manager': {
    args: [
      kubeconfig,
      ...soleAndUnthrottled,
      `--root-ca-file=${ca}`,
      `--service-account-private-key-file=${signingKey}`,
      `--flex-volume-plugin-dir=${join(runtimeDir, 'volume-plugins')}`,
    ],
  },
  'kube-scheduler': { args: [kubeconfig, ...soleAndUnthrottled] },
  'docker-registry': { args: ['serve', configFiles.registry], probe: () => fetchOk('http://127.0.0.1:5000/v2/') },
  containerd: { args: [`--config=${configFiles.containerd}`], probe: () => execa({ env: clusterEnv })`ctr version` },
  kubelet: {
    args: ({ address }) => [
      kubeconfig,
      `--config=${configFiles.kubelet}`,
      `--node-ip=${address}`,
      '--housekeeping-interval=30s',
    ],
    probe: () => fetchOk('http://127.0.0.1:10248/healthz'),
  },
  'kube-proxy': {
    args: (machine) => [
      kubeconfig,
      `--hostname-override=${proxiedNode(machine)}`,
      '--proxy-mode=nftables',
      // It is off by default in 1.30.
      '--feature-gates=NFTablesProxyMode=true',
      `--cluster-cidr=${podCidr}`,
      // Zero leaves the machine's own settings alone.
      '--conntrack-max-per-core=0',
      '--conntrack-tcp-timeout-established=0',
      '--conntrack-tcp-timeout-close-wait=0',
      '--oom-score-adj=0',
    ],
    probe: () => fetchOk('http://127.0.0.1:10256/livez'),
  },
} satisfies Record<string, Daemon>;

export type Component = keyof typeof daemons;

/** Starts a component unless it runs, and waits until it serves. It outlives the caller. */
export async function startComponent(name: Component): Promise<void> {
  const { args, probe }: Daemon = daemons[name];
  const machine = thisMachine();
  const exited = new AbortController();
  if (componentPid(name) === undefined) {
    const logFile = join(logsDir, machine === host ? `${name}.log` : `${machine.name}-${name}.log`);
    const log = openSync(logFile, 'a');
    const env = { ...clusterEnv, ...daemonEnv };
    const child = spawn(name, Array.isArray(args) ? args : args(machine), {
      env,
      cwd: '/',
      detached: true,
      stdio: ['ignore', log, log],
    });
    closeSync(log);
    await once(child, 'spawn');
    writeFileSync(pidFile(name), String(child.pid));
    child.unref();
    child.on('exit', () => {
      exited.abort(new Error(`${name} ended while starting:\n${readFileSync(logFile, 'utf8').slice(-1500)}`));
    });
  }
  if (probe) await eventually(probe, { signal: exited.signal });
}

export async function startControlPlane(): Promise<void> {
  await Promise.all([startComponent('etcd'), startComponent('kube-apiserver')]);
  await Promise.all([startComponent('kube-controller-manager'), startComponent('kube-scheduler')]);
}

/** On this machine, once containerd runs. */
export async function startNodeComponents(): Promise<void> {
  await startComponent('kubelet');
  // kube-proxy backs off for seconds if it does not find its node at once.
  const path = `/api/v1/nodes/${thisMachine().name}`;
  await eventually(async () => Boolean((JSON.parse(await askApiServer(controlPlane, path)) as Node).status?.addresses));
  await startComponent('kube-proxy');
}

/** kube-proxy must name a node, also on a host that is none. */
function proxiedNode(machine: Machine): string | undefined {
  return machine === host ? clusterNodes()[0]?.name : machine.name;
}

/** Ends a component as a crash would. Pods run on. */
export async function killComponent(name: Component): Promise<void> {
  const pid = componentPid(name);
  if (pid === undefined) return;
  process.kill(pid, 'SIGKILL');
  await eventually(() => componentPid(name) === undefined, { intervalMs: 20 });
  rmSync(pidFile(name));
}

export async function restartComponent(name: Component): Promise<void> {
  await killComponent(name);
  await startComponent(name);
}

/** Nothing if the component is not running. */
export function componentPid(name: Component): number | undefined {
  if (!isInsideCluster()) throw new Error(`${name} is out of reach here. Use: npm run cluster -- run COMMAND`);
  if (!existsSync(pidFile(name))) return undefined;
  const pid = Number(readFileSync(pidFile(name), 'utf8'));
  return existsSync(`/proc/${pid}`) ? pid : undefined;
}

function pidFile(name: Component): string {
  return join(machineDir, `${name}.pid`);
}

async function fetchOk(url: string): Promise<void> {
  const response = await fetch(url, { signal: AbortSignal.timeout(5000) });
  const body = await response.text();
  if (!response.ok) throw new Error(`${url} answers ${response.status}: ${body}`);
}
