// The API server's record of what the controller has asked of it.
import { appendFileSync, createReadStream, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { release } from './chart.ts';
import { logsDir, runtimeDir } from './layout.ts';

const policyFile = join(runtimeDir, 'audit-policy.json');
const logFile = join(logsDir, 'audit.log');
const excludedPodsFile = join(logsDir, 'audit-excluded-pods.log');

export const auditArguments = [`--audit-policy-file=${policyFile}`, `--audit-log-path=${logFile}`];

/** In RBAC's terms. */
export interface AuditedRequest {
  verb: string;
  apiGroup: string;
  /** Such as `pods` or `pods/log`. */
  resource: string;
  namespace?: string;
  name?: string;
}

interface AuditEvent {
  verb: string;
  requestReceivedTimestamp: string;
  user?: { extra?: Record<string, string[]> };
  objectRef?: Partial<Record<'apiGroup' | 'resource' | 'subresource' | 'namespace' | 'name', string>>;
}

export function writeAuditPolicy(): void {
  const controller = `system:serviceaccount:${release.namespace}:${release.name}`;
  const policy = {
    apiVersion: 'audit.k8s.io/v1',
    kind: 'Policy',
    omitStages: ['RequestReceived'],
    rules: [{ level: 'Metadata', users: [controller] }],
  };
  writeFileSync(policyFile, JSON.stringify(policy));
}

/** Leaves out the requests of these controller pods. Another release's say nothing about the rights that ours needs. */
export function excludeFromAudit(podUids: readonly string[]): void {
  appendFileSync(excludedPodsFile, podUids.map((uid) => `${uid}\n`).join(''));
}

export async function auditedRequests(since: Date): Promise<AuditedRequest[]> {
  const excluded = new Set(existsSync(excludedPodsFile) ? readFileSync(excludedPodsFile, 'utf8').split('\n') : []);
  const requests: AuditedRequest[] = [];
  for await (const line of createInterface(createReadStream(logFile))) {
    const event = parseEvent(line);
    if (!event?.objectRef || new Date(event.requestReceivedTimestamp) < since) continue;
    if (event.user?.extra?.['authentication.kubernetes.io/pod-uid']?.some((uid) => excluded.has(uid))) continue;
    const { apiGroup = '', resource, subresource, namespace, name } = event.objectRef;
    const path = [resource, subresource].filter(Boolean).join('/');
    requests.push({ verb: event.verb, apiGroup, resource: path, namespace, name });
  }
  return requests;
}

/** An API server that is killed may leave half a line. */
function parseEvent(line: string): AuditEvent | undefined {
  try {
    return JSON.parse(line) as AuditEvent;
  } catch {
    return undefined;
  }
}
