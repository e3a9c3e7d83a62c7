import type { KubeObject } from '@configmapset/kube';
import { execa } from 'execa';
import { parseAllDocuments } from 'yaml';
import { chartDir, release } from '../cluster/index.ts';
import { toolPath } from '../cluster/tools/path.ts';

/** The objects that our chart gives for these values. It asks no cluster, and throws with Helm's complaint. */
export async function renderChart(values: object = {}, chart = chartDir): Promise<KubeObject[]> {
  const args = ['template', release.name, chart, `--namespace=${release.namespace}`, '--kube-version=1.30.0'];
  const env = { PATH: toolPath, KUBECONFIG: '/dev/null' };
  const { stdout } = await execa('helm', [...args, '--values=-'], { env, input: JSON.stringify(values) });
  return parseAllDocuments(stdout).flatMap((document) => (document.toJS() as KubeObject | null) ?? []);
}
