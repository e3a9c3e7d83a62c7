import type { ConfigMapSet, ConfigMapSetStatus } from '@configmapset/api';
import { Gauge, type Registry } from '@prometheus-io/client';

type Samples = Record<string, number | undefined>;

/**
 * About a dozen series for each set, from the leader alone, so that a sum over the replicas counts nothing twice.
 * @param ledSets nothing on a replica that does not lead
 */
export function exportSets(registry: Registry, ledSets: () => ConfigMapSet[] | undefined): void {
  const perSet = (name: string, help: string, label: string, read: (status: ConfigMapSetStatus) => Samples): Gauge =>
    new Gauge({
      name,
      help,
      // Prometheus puts the controller's own namespace under `namespace`.
      labelNames: ['set_namespace', 'set', label],
      registers: [],
      collect() {
        this.reset();
        for (const { metadata, status = {} } of ledSets() ?? []) {
          for (const [key, value = 0] of Object.entries(read(status))) {
            this.set({ set_namespace: metadata.namespace, set: metadata.name, [label]: key }, value);
          }
        }
      },
    });

  const gauges = [
    new Gauge({
      name: 'configmapset_leader',
      help: '1 on the replica that leads.',
      registers: [],
      collect() {
        this.set(Number(ledSets() !== undefined));
      },
    }),
    perSet('configmapset_set_condition', "1 where a set's condition is True.", 'condition', ({ conditions = [] }) =>
      Object.fromEntries(conditions.map(({ type, status }) => [type, Number(status === 'True')])),
    ),
    perSet(
      'configmapset_set_pods',
      "A set's pods, as its status counts them: total, available, updated, verified, expected, uninjected or unreachable.",
      'state',
      (status) => ({
        total: status.replicas,
        available: status.availableReplicas,
        updated: status.updatedReplicas,
        verified: status.verifiedReplicas,
        expected: status.expectedUpdatedReplicas,
        uninjected: status.uninjectedReplicas,
        unreachable: status.unreachableReplicas,
      }),
    ),
    perSet(
      'configmapset_set_secret_lagging',
      '1 for each adopted Secret that is newer than in the current revision.',
      'secret',
      ({ laggingSecrets = [] }) => Object.fromEntries(laggingSecrets.map((name) => [name, 1])),
    ),
  ];
  for (const gauge of gauges) registry.registerMetric(gauge);
}
