import { ENABLED_ANNOTATION } from '@configmapset/api';
import type {
  ConfigMap,
  Container,
  DaemonSet,
  Deployment,
  Pod,
  PodDisruptionBudget,
  PodSpec,
  PodTemplate,
  Secret,
  Service,
  StatefulSet,
} from '@configmapset/kube';
import { baseImages } from '../cluster/index.ts';

export interface PodOptions {
  /** Besides `app`, which is the object's name unless given here. */
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  /** Default true: the pod asks for injection, and is refused if no ConfigMapSet selects it. */
  optIn?: boolean;
  /** Replaces fields of the one container, which is named `main`. */
  container?: Partial<Container>;
  /** Replaces fields of the pod's spec. */
  spec?: Partial<PodSpec>;
}

export interface WorkloadOptions extends PodOptions {
  replicas?: number;
}

/** Where the nginx of `nginxDeployment` expects `nginx.conf`. */
export const NGINX_CONFIG_DIR = '/etc/nginx';
export const NGINX_PORT = 8080;

/** Part of a container: it listens on `port`, and is Ready while it answers there. */
export function servingHttp(port: number): Partial<Container> {
  return {
    ports: [{ name: 'http', containerPort: port }],
    readinessProbe: { httpGet: { port: 'http' }, periodSeconds: 1, failureThreshold: 2, timeoutSeconds: 3 },
  };
}

/** An idle busybox that ends at once when told to. It also serves as the template of a Job or a StatefulSet. */
export function podTemplate(name: string, options: PodOptions = {}): PodTemplate {
  const { labels, annotations, optIn = true, container, spec } = options;
  return {
    metadata: {
      labels: { app: name, ...labels },
      annotations: { ...(optIn && { [ENABLED_ANNOTATION]: 'true' }), ...annotations },
    },
    spec: {
      terminationGracePeriodSeconds: 1,
      containers: [
        {
          name: 'main',
          image: baseImages.busybox,
          command: ['sh', '-c', 'trap "exit 0" TERM; sleep inf & wait'],
          resources: { requests: { cpu: '1m', memory: '4Mi' } },
          ...container,
        },
      ],
      ...spec,
    },
  };
}

export function busyboxPod(name: string, options: PodOptions = {}): Pod {
  const { metadata, spec } = podTemplate(name, options);
  return { apiVersion: 'v1', kind: 'Pod', metadata: { ...metadata, name }, spec };
}

/** Of busybox pods. Its selector has all their labels, so several Deployments can share one `app`. */
export function deployment(name: string, options: WorkloadOptions = {}): Deployment {
  const template = podTemplate(name, options);
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name },
    spec: { replicas: options.replicas ?? 1, selector: { matchLabels: template.metadata?.labels }, template },
  };
}

/** Like `deployment`. Its pods start together. */
export function statefulSet(name: string, options: WorkloadOptions = {}): StatefulSet {
  const template = podTemplate(name, options);
  return {
    apiVersion: 'apps/v1',
    kind: 'StatefulSet',
    metadata: { name },
    spec: {
      replicas: options.replicas ?? 1,
      serviceName: name,
      podManagementPolicy: 'Parallel',
      selector: { matchLabels: template.metadata?.labels },
      template,
    },
  };
}

/** Like `deployment`. */
export function daemonSet(name: string, options: PodOptions = {}): DaemonSet {
  const template = podTemplate(name, options);
  return {
    apiVersion: 'apps/v1',
    kind: 'DaemonSet',
    metadata: { name },
    spec: { selector: { matchLabels: template.metadata?.labels }, template },
  };
}

/** nginx as an unprivileged user. Mount a file from `nginxConfig` at `NGINX_CONFIG_DIR`. */
export function nginxDeployment(name: string, options: WorkloadOptions = {}): Deployment {
  return deployment(name, {
    ...options,
    container: {
      image: baseImages.nginx,
      command: ['nginx', '-g', 'daemon off;'],
      ...servingHttp(NGINX_PORT),
      securityContext: { runAsUser: 101, runAsGroup: 101 },
      ...options.container,
    },
  });
}

/** An nginx.conf that answers every request with `body`. */
export function nginxConfig(body: string, status = 200): string {
  return `pid /tmp/nginx.pid;
error_log stderr;
events {}
http {
  access_log off;
  server {
    listen ${NGINX_PORT};
    return ${status} ${JSON.stringify(body)};
  }
}
`;
}

/** Port 80, to the port named `http` of the pods whose `app` is `name`. */
export function service(name: string): Service {
  return {
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { name },
    spec: { selector: { app: name }, ports: [{ port: 80, targetPort: 'http' }] },
  };
}

/** For the pods whose `app` is `app`. */
export function disruptionBudget(name: string, minAvailable: number, app = name): PodDisruptionBudget {
  return {
    apiVersion: 'policy/v1',
    kind: 'PodDisruptionBudget',
    metadata: { name },
    spec: { minAvailable, selector: { matchLabels: { app } } },
  };
}

export function configMap(name: string, data: Record<string, string>, annotations?: Record<string, string>): ConfigMap {
  return { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name, annotations }, data };
}

export function secret(name: string, values: Record<string, string>): Secret {
  const data = Object.fromEntries(Object.entries(values).map(([key, value]) => [key, btoa(value)]));
  return { apiVersion: 'v1', kind: 'Secret', metadata: { name }, data };
}
