import type { KubeObject } from '@configmapset/kube';
import { execa } from 'execa';
import { kubeconfigFile } from '../cluster/index.ts';
import type { TestNamespace } from './namespace.ts';

export interface Admission<T> {
  /** What the API server would have stored. Absent after a refusal. */
  object?: T;
  /** The warnings and the refusal, as kubectl prints them. */
  printed: string;
}

/** `kubectl apply --dry-run=server`: all of admission runs, and nothing is stored. */
export async function dryRun<T extends KubeObject>(ns: TestNamespace, object: T): Promise<Admission<T>> {
  const where = [`--kubeconfig=${kubeconfigFile}`, `--namespace=${ns.name}`];
  const { stdout, stderr, failed } = await execa(
    'kubectl',
    [...where, 'apply', '--server-side', '--field-manager=test', '--dry-run=server', '-ojson', '-f-'],
    { input: JSON.stringify(object), reject: false },
  );
  return { object: failed ? undefined : (JSON.parse(stdout) as T), printed: stderr };
}
