/** An entry is `host`, `host:port`, or either with `*.` in front for any subdomain. */
export function isAllowedUrl(text: string, allowedHosts: readonly string[]): boolean {
  const url = URL.parse(text);
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') return false;
  const port = url.port || (url.protocol === 'https:' ? '443' : '80');
  return allowedHosts.some((entry) => {
    const allowed = entry.toLowerCase();
    return [url.hostname, `${url.hostname}:${port}`].some((host) =>
      allowed.startsWith('*.') ? host.endsWith(allowed.slice(1)) : host === allowed,
    );
  });
}
