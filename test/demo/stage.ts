import { join } from 'node:path';
import { execa } from 'execa';
import { repositoryRoot } from '../cluster/index.ts';
import { toolPath } from '../cluster/tools/path.ts';

export const NAMESPACE = 'configmapset-demo';

/** The demo's namespace, reached as a user would: with kubectl and its plugin. */
export class Stage {
  readonly #options: { env: Record<string, string>; cancelSignal: AbortSignal; reject: false };

  constructor(kubeconfig: string, interruption: AbortSignal) {
    this.#options = { env: { PATH: toolPath, KUBECONFIG: kubeconfig }, cancelSignal: interruption, reject: false };
  }

  async kubectl(args: readonly string[], input = ''): Promise<string> {
    const result = await execa('kubectl', [`--namespace=${NAMESPACE}`, ...args], { ...this.#options, input });
    this.#options.cancelSignal.throwIfAborted();
    if (result.failed)
      throw new Error(`kubectl ${args[0]}: ${result.stderr.split('\n').at(-1) || result.shortMessage}`);
    return result.stdout;
  }

  async apply(object: object): Promise<void> {
    await this.kubectl(['apply', '--filename=-'], JSON.stringify(object));
  }

  /** Shows the live view until the rollout ends, and says whether it succeeded. */
  async watch(set: string): Promise<boolean> {
    const plugin = [join(repositoryRoot, 'apps/cli/src/main.ts'), `--namespace=${NAMESPACE}`];
    const args = [...plugin, 'status', set, '--watch', '--timeout=5m'];
    const { failed } = await execa(process.execPath, args, {
      ...this.#options,
      stdio: ['ignore', 'inherit', 'inherit'],
    });
    this.#options.cancelSignal.throwIfAborted();
    return !failed;
  }

  /** Asks by way of the API server, which reaches the pod wherever we are. */
  request(pod: string, port: number): Promise<string> {
    return this.kubectl(['get', `--raw=/api/v1/namespaces/${NAMESPACE}/pods/${pod}:${port}/proxy/`]);
  }
}
