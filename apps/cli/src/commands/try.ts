import { randomBytes } from 'node:crypto';
import { PREFLIGHT_LABEL, preflightPodName, type ConfigMapSet, type EffectPolicy } from '@configmapset/api';
import { describeFieldErrors } from '@configmapset/core/admission';
import { checkOf, preflightPodOf } from '@configmapset/core/preflight';
import { presetsWith, unknownPreset, type Presets } from '@configmapset/core/presets';
import { chartPresets } from '../cluster/presets.ts';
import { EXIT, type ExitCode } from '../exit.ts';
import type { Manifest } from '../manifests/manifest.ts';
import { readAllManifests, type FileOptions } from '../manifests/read.ts';
import { isSet, namespaceOf, parseSet } from '../manifests/review.ts';
import { readFiles } from '../manifests/scaffold.ts';
import type { Session } from '../session.ts';
import { draftsOf } from '../try/drafts.ts';
import { runDraft, type TryResult } from '../try/run.ts';
import { outputView } from '../view/cause.ts';

const TIMEOUT_MS = 300_000;

export interface TryOptions extends Partial<FileOptions> {
  controlPlaneNamespace: string;
  fromFile?: string[];
  into?: string;
  /** In milliseconds. */
  timeout?: number;
}

export async function tryConfig(
  session: Session,
  reference: string,
  command: string[],
  options: TryOptions,
): Promise<ExitCode> {
  const { terminal, options: global } = session;
  const { filename = [], fromFile, into, controlPlaneNamespace, timeout } = options;
  const manifests = await readAllManifests({ ...options, filename }, terminal);
  const files = await readFiles({ fromFile });
  if (fromFile && files.size === 0) throw new Error(`there is no file in ${fromFile.join(', ')}`);
  if (into && !fromFile) throw new Error('--into needs --from-file');

  const live = await session.getSet(reference);
  const set = withManifest(live, manifests);
  const { preset, preflight } = set.spec.effectPolicy;
  const policy: Pick<EffectPolicy, 'preset' | 'preflight'> = {
    preset,
    preflight: command.length > 0 ? { ...preflight, command } : preflight,
  };
  const presets = await presetsFor(session, preset);
  const input = {
    manifests,
    files,
    into,
    controlPlaneNamespace,
    hasManifests: filename.length > 0,
    isSetGiven: set !== live,
  };
  const newName = (): string => preflightPodName(set.metadata.name, `try-${randomBytes(3).toString('hex')}`);

  const deadline = AbortSignal.timeout(timeout || TIMEOUT_MS);
  const results: TryResult[] = [];
  for (const { name, subject, template, objects } of await draftsOf(session, set, reference, input, newName)) {
    const { unfit, ...check } = checkOf(policy, presets, template.spec ?? { containers: [] });
    if (unfit) throw new Error(`${subject}: ${unfit}`);
    terminal.printStderr(`Trying ${subject} in pod ${name}: ${check.run?.command.join(' ') ?? 'it must turn Ready'}`);
    const pod = preflightPodOf(template, check, {
      name,
      namespace: session.namespace,
      labels: { [PREFLIGHT_LABEL]: 'try' },
    });
    results.push({ subject, ...(await runDraft(session, pod, objects, check, deadline)) });
    if (results.at(-1)?.result !== 'Passed') break;
  }

  if (global.output) terminal.printData(results, global.output);
  for (const { subject, result, message, output } of global.output ? [] : results) {
    terminal.say(`${subject}: ${result}${message ? `: ${message}` : ''}`);
    if (output) terminal.print(outputView(output, terminal.paint));
  }
  return { Passed: EXIT.ok, Failed: EXIT.no, TimedOut: EXIT.timeout }[results.at(-1)?.result ?? 'Passed'];
}

/** The manifest's version of the set would be applied with the config, so it wins. */
function withManifest(live: ConfigMapSet, manifests: readonly Manifest[]): ConfigMapSet {
  const { namespace, name } = live.metadata;
  const given = manifests.findLast(
    (each) => isSet(each) && each.object.metadata?.name === name && namespaceOf(each.object, namespace) === namespace,
  );
  const local = given && parseSet(given, namespace);
  if (Array.isArray(local)) throw new Error(`${given?.locate('').file}: ${describeFieldErrors(local)}`);
  return local ? { ...live, spec: local.spec } : live;
}

async function presetsFor({ client }: Session, name: string | undefined): Promise<Presets> {
  const presets = presetsWith(name === undefined ? {} : await chartPresets(client));
  if (name === undefined || presets.has(name)) return presets;
  throw new Error(
    `${name} is not ${unknownPreset(presets)}. For the chart's own, you must be allowed to list Deployments in all namespaces`,
  );
}
