export { hasSameContent, type Content, type ContentInput, type ContentSpec, type Source } from './content.ts';
export { resolveLightContent } from './light.ts';
export { resolveContent } from './resolve.ts';
export { sourcesOf } from './sources.ts';
