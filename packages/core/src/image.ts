const MAX_TAG_LENGTH = 128;
const OUR_SUFFIX = /(^|-)cms-[0-9a-f]{12}$/;

interface Reference {
  repository: string;
  tag?: string;
  digest?: string;
}

function parse(image: string): Reference {
  const [name = '', digest] = image.split('@');
  // A colon before the last slash is a registry's port.
  const colon = name.indexOf(':', name.lastIndexOf('/') + 1);
  return colon < 0
    ? { repository: name, digest }
    : { repository: name.slice(0, colon), tag: name.slice(colon + 1), digest };
}

/** Spells out Docker Hub's short names, as container runtimes do in `imageID`. */
function canonical(repository: string): string {
  const [first = '', ...rest] = repository.split('/');
  const hasRegistry = rest.length > 0 && (/[.:]/.test(first) || first === 'localhost');
  if (hasRegistry && first !== 'docker.io' && first !== 'index.docker.io') return repository;
  const path = hasRegistry ? rest.join('/') : repository;
  return `docker.io/${path.includes('/') ? path : `library/${path}`}`;
}

export function isPinned(image: string): boolean {
  return parse(image).digest !== undefined;
}

/** Its digest may then be the one that a node reported, and suit only that node's architecture. */
export function isRespelt(image: string): boolean {
  return OUR_SUFFIX.test(parse(image).tag ?? '');
}

/**
 * The digest under which the node holds the running image in the image's own repository. A side-loaded image has
 * none: its `imageID` is a bare hash or names another repository, and a pull by that would fail.
 */
export function provenDigest(image: string, imageID: string): string | undefined {
  const wanted = parse(image);
  if (wanted.digest) return wanted.digest;
  const running = parse(imageID.replace(/^[a-z-]+:\/\//, ''));
  return canonical(running.repository) === canonical(wanted.repository) ? running.digest : undefined;
}

/**
 * A new name for the same bits. kubelet restarts a container whose image is spelt differently, and counts no
 * back-off against a spelling that it has not seen; the runtime goes by the digest and ignores the tag.
 * @param nonce 12 hex digits
 */
export function respell(image: string, digest: string, nonce: string): string {
  const { repository, tag = '' } = parse(image);
  const suffix = `cms-${nonce}`;
  const kept = tag.replace(OUR_SUFFIX, '').slice(0, MAX_TAG_LENGTH - suffix.length - 1);
  return `${repository}:${kept ? `${kept}-` : ''}${suffix}@${digest}`;
}
