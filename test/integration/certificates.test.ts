import { once } from 'node:events';
import { readFile, writeFile } from 'node:fs/promises';
import { createServer } from 'node:https';
import { json } from 'node:stream/consumers';
import { KubeClient, resources } from '@configmapset/kube';
import { pino } from 'pino';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { parse, stringify } from 'yaml';
import { startCertificates } from '../../apps/controller/src/certificates/index.ts';
import { issue } from '../../apps/controller/src/certificates/issue.ts';
import { readBundle, secretData } from '../../apps/controller/src/certificates/pem.ts';
import { startApiServer } from '../cluster/api-server.ts';

const { secrets, configMaps, mutatingWebhookConfigurations, validatingWebhookConfigurations } = resources;
const CONFIGURATIONS = [mutatingWebhookConfigurations, validatingWebhookConfigurations];
const until = (condition) => vi.waitUntil(condition, { timeout: 30_000, interval: 20 });
let server;
let admin;
let count = 0;

beforeAll(async () => {
  server = await startApiServer();
  admin = KubeClient.load({ kubeconfig: server.kubeconfig });
});
afterAll(() => server?.stop());

/** A kubeconfig for a user with these rights and no others. */
async function userWith(name, rules) {
  const apiGroup = 'rbac.authorization.k8s.io';
  const rbac = (kind) => ({ apiVersion: `${apiGroup}/v1`, kind, plural: `${kind.toLowerCase()}s`, namespaced: false });
  await admin.create(rbac('ClusterRole'), { metadata: { name }, rules });
  const binding = { roleRef: { apiGroup, kind: 'ClusterRole', name }, subjects: [{ apiGroup, kind: 'User', name }] };
  await admin.create(rbac('ClusterRoleBinding'), { metadata: { name }, ...binding });
  const config = parse(await readFile(server.kubeconfig, 'utf8'));
  config.users[0].user.as = name;
  await writeFile(`${server.kubeconfig}-${name}`, stringify(config));
  return `${server.kubeconfig}-${name}`;
}

/** Admits everything, on a new connection each time, so that every admission checks the certificate. */
async function webhookServer() {
  const https = createServer({}, (request, response) => {
    void json(request).then(({ apiVersion, kind, request: { uid } }) => {
      response.writeHead(200, { 'content-type': 'application/json', connection: 'close' });
      response.end(JSON.stringify({ apiVersion, kind, response: { uid, allowed: true } }));
    });
  });
  await once(https.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => https.close().closeAllConnections());
  return https;
}

/** Two replicas that start together. Each admission calls both. */
async function install(options = {}) {
  const name = `webhooks-${++count}`;
  const secret = { namespace: 'default', name };
  const servers = [await webhookServer(), await webhookServer()];
  const webhooks = servers.map((https, index) => ({
    name: `replica-${index}.example.com`,
    admissionReviewVersions: ['v1'],
    sideEffects: 'None',
    clientConfig: { url: `https://127.0.0.1:${https.address().port}/` },
    objectSelector: { matchLabels: { test: name } },
    rules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['configmaps'] }],
  }));
  const asChart = { type: 'apply', fieldManager: 'helm' };
  const applyChart = () =>
    Promise.all(CONFIGURATIONS.map((each) => admin.patch(each, { name }, { metadata: { name }, webhooks }, asChart)));
  await applyChart();

  const named = { resourceNames: [name], verbs: ['list', 'watch', 'patch'] };
  const kubeconfig = await userWith(name, [
    { apiGroups: [''], resources: ['secrets'], verbs: ['create'] },
    { apiGroups: [''], resources: ['secrets'], ...named },
    { apiGroups: ['admissionregistration.k8s.io'], resources: CONFIGURATIONS.map(({ plural }) => plural), ...named },
  ]);
  const requests = [];
  const replicas = servers.map((https) =>
    startCertificates(KubeClient.load({ kubeconfig, onRequest: (request) => requests.push(request) }), {
      namespace: secret.namespace,
      secretName: name,
      hosts: ['127.0.0.1', 'webhook.default.svc'],
      mutatingWebhookConfiguration: name,
      validatingWebhookConfiguration: name,
      settleMs: 1000,
      overlapMs: 2000,
      onChange: (pair) => https.setSecureContext(pair),
      log: pino({ level: 'silent' }),
      ...options,
    }),
  );
  onTestFinished(() => Promise.all(replicas.map((replica) => replica.stop())));

  const probe = { metadata: { ...secret, labels: { test: name } } };
  const admit = () => admin.create(configMaps, probe, { dryRun: true });
  const bundles = async () =>
    (await Promise.all(CONFIGURATIONS.map((each) => admin.get(each, { name })))).flatMap(({ webhooks }) =>
      webhooks.map(({ clientConfig }) => readBundle(clientConfig.caBundle)),
    );
  const admitting = async () => {
    await until(() => replicas.every((replica) => replica.ready()));
    // The API server learns of each configuration through a watch of its own.
    let streak = 0;
    await until(async () => (streak = (await admit().catch(() => false)) ? streak + 1 : 0) >= 5);
  };
  const writes = () => requests.filter(({ verb, code }) => ['create', 'patch'].includes(verb) && code < 300);
  return { name, secret, replicas, admit, admitting, applyChart, bundles, writes };
}

test('replicas that start together agree on one certificate, which a chart upgrade leaves alone', async () => {
  const { replicas, admit, admitting, applyChart, bundles, writes } = await install();
  await admitting();
  const before = await bundles();
  await applyChart();
  await admit();
  expect(await bundles()).toEqual(before);
  expect(replicas[0].current).toEqual(replicas[1].current);
  expect(writes().map(({ resource }) => resource)).toHaveLength(3);
});

test.each([
  ['is deleted', {}, (secret) => admin.delete(secrets, secret)],
  ['is garbled', {}, (secret) => admin.patch(secrets, secret, { data: { 'tls.key': btoa('garbage') } })],
  ['comes due for renewal', { lifetimeMs: 12_000 }, () => {}],
])('when the Secret %s, the certificate is replaced and no admission fails', async (_fault, options, cause) => {
  const { secret, replicas, admit, admitting, bundles } = await install(options);
  await admitting();
  const { cert } = replicas[0].current;
  const [[oldCa]] = await bundles();
  await cause(secret);
  // An admission that fails ends the wait with its error.
  await until(async () => (await admit()) && !(await bundles()).flat().includes(oldCa));
  await admit();
  expect(replicas.map(({ current }) => current.cert)).not.toContain(cert);
  expect(replicas.map((replica) => replica.ready())).toEqual([true, true]);
});

test('a blanked bundle is put back as it was', async () => {
  const { name, admitting, bundles } = await install();
  await admitting();
  const before = await bundles();
  const blank = [{ op: 'remove', path: '/webhooks/1/clientConfig/caBundle' }];
  await admin.patch(mutatingWebhookConfigurations, { name }, blank, { type: 'json' });
  await expect.poll(bundles, { timeout: 30_000 }).toEqual(before);
});

test("with cert-manager it follows the Secret, outlasts the Secret's loss, and writes nothing", async () => {
  const { secret, replicas, writes } = await install({ certManager: true });
  const [replica] = replicas;
  expect(replica.ready()).toBe(false);
  for (const round of [1, 2]) {
    const identity = await issue([`round-${round}`], Date.now(), 600_000);
    await admin.create(secrets, { metadata: secret, data: secretData(identity) });
    await until(() => replica.current?.cert === identity.cert);
    await admin.delete(secrets, secret);
    expect(replica.ready()).toBe(true);
  }
  expect(writes()).toEqual([]);
});
