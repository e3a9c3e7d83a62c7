import type { ConfigMapSet } from '@configmapset/api';
import { agentSourceOf, customRefOf, type AgentSource, type FieldError } from '@configmapset/core/admission';
import { resources } from '@configmapset/kube';
import type { Context } from '../context.ts';

/** Finds each set's agent. A custom container is read once for each version of the set and of its ConfigMap. */
export class AgentSources {
  readonly #context: Context;
  readonly #known = new WeakMap<ConfigMapSet, { version: string | undefined; source: AgentSource }>();

  constructor(context: Context) {
    this.#context = context;
  }

  async of(set: ConfigMapSet, signal: AbortSignal): Promise<AgentSource | FieldError> {
    const { client, caches, settings } = this.#context;
    const ref = customRefOf(set, settings);
    if (!ref) return agentSourceOf(set, undefined, settings);
    const known = this.#known.get(set);
    const cached = caches.configMaps.get(ref.namespace, ref.name);
    if (known && known.version === cached?.metadata.resourceVersion) return known.source;

    const custom = await client.get(resources.configMaps, ref, { signal, urgent: true });
    const source = agentSourceOf(set, custom, settings);
    if (!('path' in source)) this.#known.set(set, { version: custom?.metadata.resourceVersion, source });
    return source;
  }
}
