import type { ConfigMapSetSpec, SidecarConfig } from '@configmapset/api';
import { ENV } from '@configmapset/protocol';
import type { Review } from './review.ts';
import { commandError, dnsLabelError, quantityError } from './syntax.ts';

export const SIDECAR_PATH = 'spec.reloadSidecarConfig.config';

const SECURITY_CONTEXT_FIELDS: Record<string, 'boolean' | 'number' | 'object' | 'string'> = {
  allowPrivilegeEscalation: 'boolean',
  appArmorProfile: 'object',
  capabilities: 'object',
  privileged: 'boolean',
  procMount: 'string',
  readOnlyRootFilesystem: 'boolean',
  runAsGroup: 'number',
  runAsNonRoot: 'boolean',
  runAsUser: 'number',
  seLinuxOptions: 'object',
  seccompProfile: 'object',
};

export function reviewSidecar({ reloadSidecarConfig, containers = [] }: ConfigMapSetSpec, review: Review): void {
  const { type = 'k8s', config = {} } = reloadSidecarConfig ?? {};
  const typeOf = (field: string): string => ({ configMapRef: 'custom', sidecarSetRef: 'sidecarset' })[field] ?? 'k8s';
  for (const field of Object.keys(config)) {
    review.addError(
      `${SIDECAR_PATH}.${field}`,
      typeOf(field) !== type && `is for type ${typeOf(field)}, and the type is ${type}`,
    );
  }

  const { name, image, command, configMapRef, sidecarSetRef } = config;
  const isApp = (container: string): string | false =>
    containers.some((mount) => mount.name === container) && 'is in spec.containers too';
  review.addError(`${SIDECAR_PATH}.name`, name !== undefined && (dnsLabelError(name) ?? isApp(name)));
  review.addError(
    `${SIDECAR_PATH}.image`,
    image !== undefined && !/^\S+$/.test(image) && 'must be an image, without spaces',
  );
  review.addError(`${SIDECAR_PATH}.command`, command && commandError(command));
  review.addError(`${SIDECAR_PATH}.configMapRef.name`, configMapRef?.name === '' && 'must not be empty');
  if (sidecarSetRef) {
    const { containerName } = sidecarSetRef;
    review.addError(
      `${SIDECAR_PATH}.sidecarSetRef.name`,
      !/^[\w.-]+$/.test(sidecarSetRef.name) && 'must be the name of an object',
    );
    review.addError(
      `${SIDECAR_PATH}.sidecarSetRef.containerName`,
      dnsLabelError(containerName) ?? isApp(containerName),
    );
  }
  reviewContainerFields(config, review);
}

function reviewContainerFields(
  { env = [], resources = {}, securityContext = {} }: SidecarConfig,
  review: Review,
): void {
  const ours: string[] = Object.values(ENV);
  env.forEach(({ name, value, valueFrom }, index) => {
    const path = `${SIDECAR_PATH}.env[${index}]`;
    review.addError(
      `${path}.name`,
      ours.includes(name) ? 'is set by injection' : !/^[^=]+$/.test(name) && "must not be empty or contain '='",
    );
    review.addError(path, value !== undefined && valueFrom && 'must not have both value and valueFrom');
  });
  for (const [kind, quantities = {}] of Object.entries(resources)) {
    for (const [name, quantity] of Object.entries(quantities))
      review.addError(`${SIDECAR_PATH}.resources.${kind}[${name}]`, quantityError(quantity));
  }
  for (const [field, value] of Object.entries(securityContext)) {
    const expected = Object.hasOwn(SECURITY_CONTEXT_FIELDS, field) ? SECURITY_CONTEXT_FIELDS[field] : undefined;
    const error = expected
      ? typeof value !== expected && `must be of type ${expected}`
      : "is no field of a container's securityContext";
    review.addError(`${SIDECAR_PATH}.securityContext.${field}`, error);
  }
}
