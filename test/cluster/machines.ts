// The nodes of a cluster. A sole node is the control plane's own machine. Of several, each has namespaces of its own.
import { existsSync, readFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { hostName, nodeIp, runtimeDir } from './layout.ts';
import { readShape } from './shape.ts';

export interface Machine {
  name: string;
  address: string;
  /** The first three numbers of its pods' addresses. */
  podNetwork: string;
}

/** The control plane's machine, where the tests run. */
export const host: Machine = { name: hostName, address: nodeIp, podNetwork: '10.244.0' };

export function clusterNodes(count = readShape().nodes): Machine[] {
  if (count === 1) return [host];
  return Array.from({ length: count }, (_, index) => ({
    name: `node-${index + 1}`,
    address: `${host.podNetwork}.${index + 11}`,
    podNetwork: `10.244.${index + 1}`,
  }));
}

export function findNode(name: string): Machine {
  const nodes = clusterNodes();
  const node = nodes.find((each) => each.name === name);
  if (!node) throw new Error(`There is no node ${name}, only ${nodes.map((each) => each.name).join(', ')}.`);
  return node;
}

/** The one that this process runs on. */
export function thisMachine(): Machine {
  return hostname() === host.name ? host : findNode(hostname());
}

/** What outlasts a node's stop. */
export function diskOf({ name }: Machine): string {
  return join(runtimeDir, 'nodes', name);
}

export function initPidFile(node: Machine): string {
  return join(diskOf(node), 'init.pid');
}

/** The first process of a node that has namespaces of its own. Nothing while it is stopped. */
export function initPid(node: Machine): number | undefined {
  const file = initPidFile(node);
  return existsSync(file) ? Number(readFileSync(file, 'utf8')) : undefined;
}

/** Where the host finds a path of a running node. */
export function pathOnNode(node: Machine, path: string): string {
  return node === host ? path : join('/proc', String(initPid(node)), 'root', path);
}
