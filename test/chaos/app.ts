// The program that each workload of a chaos run runs, and the versions of its config.
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { runtimeDir } from '../cluster/layout.ts';
import type { App } from './fleet.ts';
import type { Answer, Content } from './trace.ts';

/** Every node sees this folder. Each namespace has one journal in it, which outlasts pods and nodes. */
export const JOURNAL_DIR = join(runtimeDir, 'journals');
export const APP_PORT = 8080;
export const FILES_PATH = '/cgi-bin/files';
export const PROBE = { periodSeconds: 1, failureThreshold: 2, timeoutSeconds: 2 };
/** The default for that probe. */
export const SOAK_MS = 6000;
export const ITEMS = [
  { key: 'version', path: 'version', mode: 0o444 },
  { key: 'bulk.bin', path: 'deep/down/bulk.bin', mode: 0o555 },
];

/** It notes in the journal what it loads, before it serves that. */
export const program = `export -p > /env
trap 'echo "$POD stop -" >> $JOURNAL' EXIT
trap 'exit 0' TERM
trap 'exit 1' USR1
mkdir -p /www/cgi-bin
cat > /look <<'END'
version= token=$TOKEN
read version < /conf/version
[ -e /secret/token ] && read token < /secret/token
content=$version/$token
END
cat > /load <<'END'
. /env
case $1:$2 in reload:rejected*) echo "$POD reject $2" >> $JOURNAL; exit 1 ;; esac
echo "$POD $1 $2" >> $JOURNAL
case $2 in
  good* | rejected*) echo $2 > /www/next; mv /www/next /www/index.html ;;
  sickly*) rm -f /www/index.html ;;
  *) kill -USR1 1; exit 1 ;;
esac
END
cat > /www/cgi-bin/reload <<'END'
#!/bin/sh
. /env; . /look
if sh /load reload $content; then printf 'Status: 200 OK\\r\\n\\r\\n'; else printf 'Status: 400 Bad Request\\r\\n\\r\\n'; fi
END
cat > /www${FILES_PATH} <<'END'
#!/bin/sh
printf 'Content-Type: text/plain\\r\\n\\r\\n'
# A swap removes the old folder, so a reading counts only if the link has stood still through it.
while link=$(readlink /conf/..data); do
  list=$(cd /conf/$link && files=$(find . -type f) && stat -c '%a %n' $files && md5sum $files)
  [ "$(readlink /conf/..data)" = "$link" ] && break
done 2>/dev/null
echo "$list"
END
chmod +x /www/cgi-bin/*
. /look
sh /load start $content || exit 1
httpd -f -p ${APP_PORT} -h /www &
[ -z "$WATCHES" ] && wait
# Its two volumes change one after the other, so it loads what two looks agree on.
loaded=$content
while sleep 0.25; do
  seen=$content
  . /look
  [ $content = $seen ] && [ $content != $loaded ] && loaded=$content && sh /load reload $content
done`;

export const preflightCommand = ['sh', '-c', 'sleep 2; ! grep -q invalid /conf/version'];

export function versionIn(content: Content): string {
  return content.split('/')[0] ?? '';
}

export function isGood(content: Content): boolean {
  return content.startsWith('good-');
}

/** Every file differs between any two versions, so a mixture cannot pass for a whole. */
export function filesOf(version: string): Map<string, Buffer> {
  const bulk = createHash('shake256', { outputLength: 16 * 1024 }).update(version);
  return new Map([
    ['version', Buffer.from(version)],
    ['bulk.bin', bulk.digest()],
    [`only-in-${version}`, Buffer.from(version)],
  ]);
}

export function md5(bytes: Buffer | string): string {
  return createHash('md5').update(bytes).digest('hex');
}

/** What kubelet would show the app. */
export function expectedFiles({ items }: App, version: string): NonNullable<Answer['files']> {
  const files = filesOf(version);
  const shown = items ? ITEMS : [...files.keys()].map((key) => ({ key, path: key, mode: 0o644 }));
  return Object.fromEntries(
    shown.map(({ key, path, mode }) => [path, { mode: mode.toString(8), md5: md5(files.get(key) ?? '') }]),
  );
}

/** Reads the answer to `FILES_PATH`. */
export function parseFiles(listing: string): NonNullable<Answer['files']> {
  const files: NonNullable<Answer['files']> = {};
  for (const [, value = '', path = ''] of listing.matchAll(/^(\w+) +\.\/(.+)$/gm)) {
    (files[path] ??= { mode: '', md5: '' })[value.length === 32 ? 'md5' : 'mode'] = value;
  }
  return files;
}
