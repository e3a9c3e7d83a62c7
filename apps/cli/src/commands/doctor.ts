import type { Finding } from '@configmapset/core/inspect';
import { resources } from '@configmapset/kube';
import { controlPlaneFindings } from '../doctor/control-plane.ts';
import { podFindings } from '../doctor/pod.ts';
import { setFindings } from '../doctor/set.ts';
import { EXIT, type ExitCode } from '../exit.ts';
import type { Session } from '../session.ts';
import { hang, sanitize, plural } from '../terminal/text.ts';
import { LOOKS, type Look } from '../view/looks.ts';

interface Section {
  subject: string;
  findings: Finding[];
}

const LEVEL_LOOKS: Record<Finding['level'], Look> = {
  ok: LOOKS.good,
  note: LOOKS.busy,
  unknown: { ...LOOKS.idle, mark: '?' },
  problem: LOOKS.bad,
};

export async function doctor(session: Session, subject: string | undefined): Promise<ExitCode> {
  const { terminal, options } = session;
  await session.requireInstallation();
  const [findings, examined] = await Promise.all([controlPlaneFindings(session), examine(session, subject)]);
  const sections = [{ subject: 'Control plane', findings }, ...examined];
  const count = (level: Finding['level']): number =>
    sections.flatMap((section) => section.findings).filter((finding) => finding.level === level).length;

  if (options.output) terminal.printData(sections, options.output);
  else {
    const { paint, columns } = terminal.canvas;
    const lines = sanitize(sections).flatMap((section) => [
      paint('bold', section.subject),
      ...section.findings.flatMap(({ level, message, advice }) => [
        ...hang(`  ${paint(LEVEL_LOOKS[level].style, LEVEL_LOOKS[level].mark)} `, message, columns),
        ...(advice ? hang(`    ${paint('cyan', '→')} `, advice, columns) : []),
      ]),
      '',
    ]);
    const unknown = count('unknown') > 0 ? `; ${plural(count('unknown'), 'check')} could not be made` : '';
    terminal.print([...lines, `${plural(count('problem'), 'problem')} found${unknown}.`]);
  }
  return count('problem') > 0 ? EXIT.no : EXIT.ok;
}

async function examine(session: Session, subject: string | undefined): Promise<Section[]> {
  const { client, namespace } = session;
  const podName = /^(?:po|pods?)\/(.+)$/.exec(subject ?? '')?.[1];
  if (podName) {
    const [pod, sets] = await Promise.all([
      client.get(resources.pods, { namespace, name: podName }),
      session.listSets(),
    ]);
    if (!pod) throw new Error(`there is no pod ${podName} in namespace ${namespace}`);
    return [{ subject: `Pod ${namespace}/${podName}`, findings: await podFindings(session, pod, sets) }];
  }
  const sets = subject ? [await session.getSet(subject)] : await session.listSets();
  if (sets.length === 0)
    return [{ subject: `Namespace ${namespace}`, findings: [{ level: 'note', message: 'it has no ConfigMapSet' }] }];
  return Promise.all(
    sets.map(async (set) => ({
      subject: `ConfigMapSet ${namespace}/${set.metadata.name}`,
      findings: await setFindings(session, set),
    })),
  );
}
