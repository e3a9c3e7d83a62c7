import { readFile } from 'node:fs/promises';
import { request } from 'node:https';
import { pause } from '@configmapset/kube';
import { execa } from 'execa';
import { componentPid, controlPlane } from '../../cluster/components.ts';
import { controlPlaneFiles } from '../../cluster/control-plane.ts';
import { release, restartComponent } from '../../cluster/index.ts';
import { kubectl } from '../../support/programs.ts';
import { retryUntilDone, type FaultContext } from './context.ts';

export function restartApiServer({ trace }: FaultContext): Promise<void> {
  return trace.disturb({ kind: 'api' }, () => restartComponent('kube-apiserver'));
}

/** For about ten seconds etcd runs only in fits, so that a request takes up to 1.5 s. */
export function slowApiServer({ trace, signal }: FaultContext, roll: number): Promise<void> {
  const pid = Number(componentPid('etcd'));
  return trace.disturb({ kind: 'api' }, async () => {
    for (let fit = 0; fit < 8 && !signal.aborted; fit++) {
      process.kill(pid, 'SIGSTOP');
      await pause(500 + (roll % 1000), signal);
      process.kill(pid, 'SIGCONT');
      await pause(100, signal);
    }
  });
}

export function compactEtcd(): Promise<void> {
  return retryUntilDone(async () => {
    const { stdout } = await execa`etcdctl get no-such-key --write-out=json`;
    const { header } = JSON.parse(stdout) as { header: { revision: number } };
    await execa`etcdctl compaction --physical ${header.revision}`;
  });
}

const HOG = 'chaos-hog';
const crowdedLevel = `
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: {name: chaos}
spec:
  type: Limited
  limited: {nominalConcurrencyShares: 0, borrowingLimitPercent: 0, limitResponse: {type: Reject}}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata: {name: chaos}
spec:
  priorityLevelConfiguration: {name: chaos}
  matchingPrecedence: 50
  rules:
  - subjects:
    - {kind: User, user: {name: ${HOG}}}
    - {kind: ServiceAccount, serviceAccount: {namespace: ${release.namespace}, name: ${release.name}}}
    resourceRules: [{verbs: ['*'], apiGroups: ['*'], resources: ['*'], clusterScope: true, namespaces: ['*']}]
`;

/** The controller shares a priority level of one seat with a request that never ends, and so gets only 429. */
export function throttleController({ trace, signal }: FaultContext, roll: number): Promise<void> {
  return trace.disturb({ kind: 'webhook' }, async () => {
    const over = new AbortController();
    try {
      await retryUntilDone(() => kubectl(['apply', '--server-side', '--filename=-'], { input: crowdedLevel }));
      // The API server takes a moment to act on the level. One request more than it has seats for is refused.
      let isRefused = false;
      await retryUntilDone(() => {
        if (!isRefused) void hog(over.signal).then((status) => (isRefused ||= status === 429));
        return isRefused;
      });
      await pause(3000 + (roll % 12_000), signal);
    } finally {
      over.abort();
      await retryUntilDone(() => kubectl(['delete', '--ignore-not-found', '--filename=-'], { input: crowdedLevel }));
    }
  });
}

/** Sends the start of a request, and gives the status if the API server answers without waiting for the rest. */
async function hog(signal: AbortSignal): Promise<number | undefined> {
  const files = controlPlaneFiles(controlPlane);
  const [token] = (await readFile(files.tokens, 'utf8')).split(',');
  const headers = { authorization: `Bearer ${token}`, 'impersonate-user': HOG, 'content-type': 'application/json' };
  const options = { method: 'POST', ca: await readFile(files.ca), headers, agent: false, signal };
  const url = `https://${controlPlane.address}:${controlPlane.port}/apis/authorization.k8s.io/v1/selfsubjectaccessreviews`;
  return new Promise((resolve) => {
    const sending = request(url, options, ({ statusCode }) => resolve(statusCode));
    // Without this header, Go's server would read the body to its end before it sent a refusal.
    sending.setHeader('expect', '100-continue');
    sending.on('error', () => resolve(undefined)).write('{');
  });
}
