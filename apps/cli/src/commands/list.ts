import { configMapSets, type ConfigMapSet } from '@configmapset/api';
import { overviewOf, standingOf } from '@configmapset/core/inspect';
import { isApiError } from '@configmapset/kube';
import { EXIT, type ExitCode } from '../exit.ts';
import type { Session } from '../session.ts';
import { age } from '../terminal/duration.ts';
import { harmless, table, truncate } from '../terminal/text.ts';
import { STATE_LOOKS } from '../view/looks.ts';
import { shortRevision } from '../view/pod-table.ts';
import { waitingFor } from '../view/waiting.ts';

export interface ListOptions {
  allNamespaces?: boolean;
  selector?: string;
}

export async function listSets(
  session: Session,
  { allNamespaces, selector }: ListOptions = {},
): Promise<ConfigMapSet[]> {
  try {
    const namespace = allNamespaces ? undefined : session.namespace;
    return (await session.client.list(configMapSets, { namespace, labelSelector: selector })).items;
  } catch (error) {
    if (isApiError(error, 404)) await session.requireInstallation();
    throw error;
  }
}

export async function list(session: Session, options: ListOptions): Promise<ExitCode> {
  const { terminal } = session;
  const { output } = session.options;
  const sets = await listSets(session, options);
  if (output) terminal.printData({ apiVersion: 'v1', kind: 'List', items: sets }, output);
  else if (sets.length === 0) {
    terminal.remark(`No ConfigMapSets found${options.allNamespaces ? '' : ` in namespace ${session.namespace}`}.`);
  } else {
    const now = Date.now();
    const rows = sets.map((set) => {
      const overview = harmless(overviewOf(set, standingOf(set), undefined));
      const { namespace, name, state, update, replicas } = overview;
      return [
        namespace,
        name,
        terminal.paint(STATE_LOOKS[state].style, state),
        shortRevision(update?.id, overview),
        `${replicas.updated}/${replicas.total}`,
        String(replicas.available),
        age(set.metadata.creationTimestamp, now),
        state === 'Complete' ? '' : waitingFor(overview, now).text,
      ];
    });
    const head = ['NAMESPACE', 'NAME', 'STATE', 'REVISION', 'UPDATED', 'AVAILABLE', 'AGE', 'MESSAGE'];
    const lines = table([head, ...rows].map((row) => row.slice(options.allNamespaces ? 0 : 1)));
    // Only the message gives way to a narrow screen.
    const width = Math.max(terminal.canvas.columns, lines[0]?.length ?? 0);
    terminal.print(lines.map((row) => truncate(row, width)));
  }
  return EXIT.ok;
}
