import { KubeConfig } from '@kubernetes/client-node';

export interface KubeconfigSource {
  /** A file. Absent: $KUBECONFIG, then ~/.kube/config, then the pod's service account. */
  kubeconfig?: string | undefined;
  /** Absent: the current context. */
  context?: string | undefined;
}

export function loadKubeconfig({ kubeconfig, context }: KubeconfigSource): KubeConfig {
  const config = new KubeConfig();
  try {
    if (kubeconfig) config.loadFromFile(kubeconfig);
    // As for kubectl, the first file of $KUBECONFIG decides the context.
    else config.loadFromDefault(undefined, true);
  } catch (error) {
    // A YAML error goes on to quote the file, which holds credentials.
    const [problem] = (error as Error).message.split('\n');
    throw new Error(`Cannot read the kubeconfig${kubeconfig ? ` ${kubeconfig}` : ''}: ${problem}`);
  }
  if (context) config.setCurrentContext(context);
  if (!config.getCurrentCluster()) {
    const wanted = config.getCurrentContext();
    const known = config.getContexts().map(({ name }) => name);
    throw new Error(
      `The kubeconfig has ${wanted ? `no cluster for context "${wanted}"` : 'no current context'}; ` +
        `its contexts are: ${known.join(', ') || 'none'}`,
    );
  }
  return config;
}

/** The same settings, without the tokens that a KubeConfig remembers from files and plugins. */
export function withoutCachedTokens(config: KubeConfig): KubeConfig {
  const fresh = new KubeConfig();
  fresh.loadFromOptions(config);
  return fresh;
}
