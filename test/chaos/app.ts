// The workload of a chaos run, and the versions of its config.
import { createHash } from 'node:crypto';
import type { Deployment, KubeObject } from '@configmapset/kube';
import { type Files, revisionOf } from '@configmapset/protocol';
import { deployment, servingHttp } from '../support/manifests.ts';
import { configMapSet } from '../support/sets.ts';

/** Of the set, the Deployment and the Service. */
export const APP = 'chaos';
export const JOURNAL_VOLUME = 'chaos-journal';

export interface Change {
  /** The app refuses to reload a `rejected` version, stops answering on a `sickly` one, and exits on a `fatal` one. */
  quality: 'good' | 'rejected' | 'sickly' | 'fatal';
  effect: 'PostHook' | 'ReStart';
  partition: number;
}

export interface Version extends Change {
  /** What the app answers, and writes to its journal. */
  name: string;
  revision: string;
  files: Files;
}

/** Every file differs between any two versions, so a mixture cannot pass for a whole. */
export function versionOf(change: Change, serial: number): Version {
  const name = `${change.quality}-${serial}`;
  const bulk = createHash('shake256', { outputLength: 16 * 1024 }).update(name);
  const files = new Map([
    ['version', Buffer.from(name)],
    ['bulk.bin', bulk.digest()],
    [`only-in-${name}`, Buffer.from(name)],
  ]);
  return { ...change, name, revision: revisionOf(files), files };
}

export function setOf({ name, files, effect, partition }: Version, maxUnavailable: number): KubeObject {
  const effectPolicy =
    effect === 'ReStart'
      ? { restart: { gracePeriodSeconds: 1 } }
      : { postHook: { httpGet: [{ port: 'http', path: '/cgi-bin/reload' }] } };
  return configMapSet(APP, {
    customVersion: name,
    binaryData: Object.fromEntries([...files].map(([file, bytes]) => [file, Buffer.from(bytes).toString('base64')])),
    containers: [{ name: 'main', mountPath: '/conf' }],
    effectPolicy: { type: effect, ...effectPolicy },
    updateStrategy: { partition, maxUnavailable, canarySoakSeconds: 4, progressDeadlineSeconds: 90 },
  });
}

const program = `trap 'echo stop >> /journal/log' EXIT
trap 'exit 0' TERM
mkdir -p /www/cgi-bin
cat > /load <<'END'
version=$(cat /conf/version)
case $1:$version in reload:rejected*) exit 1 ;; esac
case $version in
  sickly* | fatal*) rm -f /www/index.html ;;
  *) printf %s "$version" > /www/$$; mv /www/$$ /www/index.html ;;
esac
echo "$1 $version" >> /journal/log
case $version in fatal*) exit 1 ;; esac
END
cat > /www/cgi-bin/reload <<'END'
#!/bin/sh
if sh /load reload; then printf 'Status: 200 OK\\r\\n\\r\\n'; else printf 'Status: 400 Bad Request\\r\\n\\r\\n'; fi
END
chmod +x /www/cgi-bin/reload
sh /load start || exit 1
httpd -f -p 8080 -h /www & wait`;

/** It answers with the version that it has loaded. Its journal has `start VERSION`, `reload VERSION` and `stop`. */
export function appDeployment(replicas: number): Deployment {
  return deployment(APP, {
    replicas,
    container: {
      command: ['sh', '-c', program],
      ...servingHttp(8080),
      volumeMounts: [{ name: JOURNAL_VOLUME, mountPath: '/journal' }],
    },
    spec: { volumes: [{ name: JOURNAL_VOLUME, emptyDir: {} }], terminationGracePeriodSeconds: 10 },
  });
}
