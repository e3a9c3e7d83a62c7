export { eventually } from '../cluster/eventually.ts';
export { test } from './fixture.ts';
export * from './manifests.ts';
export { TestNamespace } from './namespace.ts';
export * from './pods.ts';
export { helm, kubectl } from './programs.ts';
export { httpGet } from './requests.ts';
export * from './sets.ts';
