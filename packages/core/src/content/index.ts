export type { Content, ContentInput, ContentSpec, Source } from './content.ts';
export { resolveLightContent } from './light.ts';
export { resolveContent } from './resolve.ts';
export { sourcesOf } from './sources.ts';
