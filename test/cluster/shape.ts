// What a cluster is made of. It is chosen at the boot, and stays.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { InvalidArgumentError, Option } from 'commander';
import { cacheDir } from './layout.ts';

/** The newest patch of each supported version that conda-forge has, oldest first. */
export const kubernetesPatches = {
  '1.30': '1.30.3',
  '1.31': '1.31.4',
  '1.32': '1.32.3',
  '1.33': '1.33.4',
  '1.34': '1.34.3',
};
export type KubernetesVersion = keyof typeof kubernetesPatches;
export const kubernetesVersions = Object.keys(kubernetesPatches) as KubernetesVersion[];
export const OLDEST_KUBERNETES: KubernetesVersion = '1.30';

export interface Shape {
  nodes: number;
  kubernetes: KubernetesVersion;
}

export const defaultShape: Shape = { nodes: 1, kubernetes: '1.34' };
const MAX_NODES = 5;

export const shapeFile = join(cacheDir, 'cluster-shape.json');

/** Of the cluster that is up. */
export function readShape(): Shape {
  return JSON.parse(readFileSync(shapeFile, 'utf8')) as Shape;
}

export function describeShape({ nodes, kubernetes }: Shape): string {
  return `Kubernetes ${kubernetes} on ${nodes === 1 ? 'one node' : `${nodes} nodes`}`;
}

export function kubernetesOption(): Option {
  return new Option('--kubernetes <version>', 'the version of Kubernetes').choices(kubernetesVersions);
}

export function nodesOption(): Option {
  return new Option('--nodes <count>', 'with more than one, each can be lost, and there is DNS').argParser(
    between(1, MAX_NODES),
  );
}

/** Parses an option that is a whole number. */
export function between(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
  };
}
