// Small web apps whose whole config is the name of a version, which they answer with. One that starts with
// `fatal` ends them.
import type { KubeObject, Pod } from '@configmapset/kube';
import { baseImages } from '../cluster/index.ts';
import { adoptedBy } from './in-place.ts';
import { servingHttp, type WorkloadOptions } from './manifests.ts';
import type { TestNamespace } from './namespace.ts';
import { readFile } from './pods.ts';
import { httpGet } from './requests.ts';
import { configMapSet } from './sets.ts';

/** A hot update with no canary, unless `spec` says otherwise. */
export function versionedSet(version: string, spec: object = {}, name = 'app'): KubeObject & { spec: object } {
  return configMapSet(name, {
    customVersion: version,
    data: { 'index.html': version },
    containers: [{ name: 'main', mountPath: '/conf' }],
    effectPolicy: { type: 'HotUpdate' },
    updateStrategy: { canarySoakSeconds: 0 },
    ...spec,
  });
}

/** Part of a spec: the default effect, with a short grace period. */
export const quickRestart = { effectPolicy: { restart: { gracePeriodSeconds: 1 } } };

function webApp(prepare: string, home: string, options: WorkloadOptions): WorkloadOptions {
  return {
    ...options,
    container: {
      command: ['sh', '-c', `trap "exit 0" TERM\n${prepare}\nhttpd -f -p 8080 -h ${home} & wait`],
      ...servingHttp(8080),
      ...options.container,
    },
  };
}

/** Serves its config directory as it is. Without `index.html` it is not Ready. */
export function watchingApp(options: WorkloadOptions = {}): WorkloadOptions {
  return webApp('', '/conf', options);
}

/** The same app with no set of its own: it mounts the ConfigMap `name`, and has this value of the annotation. */
export function adopted(name: string, auto: string, app: WorkloadOptions): WorkloadOptions {
  const volumeMounts = [...(app.container?.volumeMounts ?? []), { name: 'conf', mountPath: '/conf' }];
  const volumes = [...(app.spec?.volumes ?? []), { name: 'conf', configMap: { name } }];
  return { ...app, ...adoptedBy(auto), container: { ...app.container, volumeMounts }, spec: { ...app.spec, volumes } };
}

/** Reads its config once. `/journal/log` outlives the container, and has a line for each start and each preStop. */
export function startOnlyApp(options: WorkloadOptions = {}): WorkloadOptions {
  const prepare = `echo "start $(cat /conf/index.html)" >> /journal/log
grep -q ^fatal /conf/index.html && exit 1
mkdir /www; cp /conf/index.html /www`;
  return webApp(prepare, '/www', {
    ...options,
    container: {
      volumeMounts: [{ name: 'journal', mountPath: '/journal' }],
      lifecycle: { preStop: { exec: { command: ['sh', '-c', 'echo stop >> /journal/log'] } } },
      ...options.container,
    },
    spec: { volumes: [{ name: 'journal', emptyDir: {} }], terminationGracePeriodSeconds: 10, ...options.spec },
  });
}

/** Part of a spec: tells `reloadingApp` to read its config again. */
export const reloadHook = {
  effectPolicy: { type: 'PostHook', postHook: { httpGet: [{ port: 'http', path: '/cgi-bin/reload' }] } },
};

/** Reloads when asked to. It refuses the version `rejected`, and stops answering two seconds after taking `sickly`. */
export function reloadingApp(options: WorkloadOptions = {}): WorkloadOptions {
  const prepare = `grep -q ^fatal /conf/index.html && exit 1
mkdir -p /www/cgi-bin; cp /conf/index.html /www
cat > /www/cgi-bin/reload <<'END'
#!/bin/sh
case $(cat /conf/index.html) in
  rejected) printf 'Status: 400 Bad Request\\r\\n\\r\\nline 1 makes no sense'; exit ;;
  sickly) (sleep 2; rm /www/index.html) >/dev/null 2>&1 & ;;
  fatal*) (sleep 1; kill 1) >/dev/null 2>&1 & ;;
esac
cp /conf/index.html /www/next; mv /www/next /www/index.html
printf 'Content-Type: text/plain\\r\\n\\r\\nreloaded'
END
chmod +x /www/cgi-bin/reload`;
  return webApp(prepare, '/www', options);
}

/**
 * Loads its config at its start and on `reloadHook`, and notes each load in its journal. These versions are bad:
 *
 * - `rejected` is refused, and `fatal…` ends the app at its start.
 * - `mute` leaves it running but not Ready, and so does `picky` in a pod that has the file `/journal/affected`.
 * - `short-lived` ends it 12 s after each load, and `doomed` whenever the pod has the file `/journal/affected`.
 */
export function journalingApp(options: WorkloadOptions = {}): WorkloadOptions {
  const prepare = `trap "exit 1" USR1
mkdir -p /www/cgi-bin
cat > /load <<'END'
version=$(cat /conf/index.html)
echo "$1 $version" >> /journal/log
case $version in
  rejected | fatal*) exit 1 ;;
  mute) exec rm -f /www/index.html ;;
  picky) [ -e /journal/affected ] && exec rm -f /www/index.html ;;
  short-lived) (sleep 12; kill -USR1 1) >/dev/null 2>&1 & ;;
  doomed) (sleep 2; until [ -e /journal/affected ]; do sleep 1; done; kill -USR1 1) >/dev/null 2>&1 & ;;
esac
printf %s "$version" > /www/next; mv /www/next /www/index.html
END
cat > /www/cgi-bin/reload <<'END'
#!/bin/sh
if sh /load reload; then printf 'Status: 200 OK\\r\\n\\r\\n'; else printf 'Status: 400 Bad Request\\r\\n\\r\\n'; fi
END
chmod +x /www/cgi-bin/reload
sh /load start || exit 1`;
  return webApp(prepare, '/www', {
    ...options,
    container: { volumeMounts: [{ name: 'journal', mountPath: '/journal' }], ...options.container },
    spec: { volumes: [{ name: 'journal', emptyDir: {} }], ...options.spec },
  });
}

/** The loads of a `journalingApp`, as `start VERSION` and `reload VERSION`. They outlive the container. */
export async function journalOf(pod: Pod): Promise<string[]> {
  return (await readFile(pod, '/journal/log')).trimEnd().split('\n');
}

/** An init container reads the config, and the app serves what it left. Name the container `render` in the set. */
export function renderingApp(options: WorkloadOptions = {}): WorkloadOptions {
  const volumeMounts = [{ name: 'www', mountPath: '/www' }];
  const command = ['sh', '-c', '! grep -q ^fatal /conf/index.html && cp /conf/index.html /www'];
  return webApp('', '/www', {
    ...options,
    container: { volumeMounts },
    spec: {
      initContainers: [{ name: 'render', image: baseImages.busybox, command, volumeMounts }],
      volumes: [{ name: 'www', emptyDir: {} }],
    },
  });
}

/** What the pods answer, sorted. */
export async function servedVersions(ns: TestNamespace, selector?: string): Promise<string[]> {
  return (await Promise.all((await ns.pods(selector)).map((pod) => httpGet(pod)))).toSorted();
}
