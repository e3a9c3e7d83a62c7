// CoreDNS, for a cluster of several nodes.
import { execa } from 'execa';
import { clusterEnv } from './enter.ts';
import { baseImages } from './images/base-images.ts';
import { dnsIp } from './layout.ts';

const manifests = `
apiVersion: v1
kind: ServiceAccount
metadata: {name: coredns}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: coredns}
rules:
- {apiGroups: ['', discovery.k8s.io], resources: [namespaces, services, endpoints, endpointslices], verbs: [list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: coredns}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: coredns}
subjects: [{kind: ServiceAccount, name: coredns, namespace: kube-system}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: coredns}
data:
  Corefile: |
    .:5353 {
      errors
      ready
      kubernetes cluster.local in-addr.arpa
    }
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: coredns}
spec:
  replicas: 2
  selector: {matchLabels: {app: coredns}}
  template:
    metadata: {labels: {app: coredns}}
    spec:
      serviceAccountName: coredns
      containers:
      - name: coredns
        image: ${baseImages.coredns}
        args: [-conf, /etc/coredns/Corefile]
        readinessProbe: {httpGet: {path: /ready, port: 8181}, periodSeconds: 2, timeoutSeconds: 5}
        volumeMounts: [{name: config, mountPath: /etc/coredns}]
      volumes: [{name: config, configMap: {name: coredns}}]
---
apiVersion: v1
kind: Service
metadata: {name: kube-dns}
spec:
  clusterIP: ${dnsIp}
  selector: {app: coredns}
  ports:
  - {name: udp, port: 53, targetPort: 5353, protocol: UDP}
  - {name: tcp, port: 53, targetPort: 5353, protocol: TCP}
`;

export async function installDns(): Promise<void> {
  const run = execa({ env: clusterEnv });
  await run({ input: manifests })`kubectl --namespace=kube-system create --filename=-`;
  await run`kubectl --namespace=kube-system rollout status deployment/coredns --timeout=90s`;
}
