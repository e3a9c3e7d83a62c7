import { execa } from 'execa';
import { missingPrograms } from './tools/path.ts';

/** Says why this machine cannot run the throwaway cluster, or nothing if it can. */
export async function findObstacle(): Promise<string | undefined> {
  const needs = 'The throwaway cluster runs a real kubelet, which needs root on Linux';
  if (process.platform !== 'linux') return `${needs}; this is ${process.platform}. Use a Linux virtual machine.`;
  if (process.geteuid?.() !== 0) return `${needs}. Run this again with: sudo env "PATH=$PATH" npm …`;
  const missing = missingPrograms(['flock', 'mount', 'nsenter', 'setpriv', 'unshare']);
  if (missing.length > 0) return `The throwaway cluster needs ${missing.join(', ')}. Install util-linux.`;
  const trial = await execa({ reject: false })`unshare --net --mount --pid --uts --fork --mount-proc true`;
  return trial.failed
    ? `${needs}, with the right to make namespaces (${trial.stderr}). A container must be privileged.`
    : undefined;
}
