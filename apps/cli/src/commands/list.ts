import { overviewOf, standingOf } from '@configmapset/core/inspect';
import { EXIT, type ExitCode } from '../exit.ts';
import type { ListOptions, Session } from '../session.ts';
import { age } from '../terminal/duration.ts';
import { sanitize, table, truncate } from '../terminal/text.ts';
import { STATE_LOOKS } from '../view/looks.ts';
import { shortRevision } from '../view/pod-table.ts';
import { waitingFor } from '../view/waiting.ts';

export async function list(session: Session, options: ListOptions): Promise<ExitCode> {
  const { terminal } = session;
  const { output } = session.options;
  const sets = await session.listSets(options);
  if (output) terminal.printData({ apiVersion: 'v1', kind: 'List', items: sets }, output);
  else if (sets.length === 0) {
    terminal.printStderr(`No ConfigMapSets found${options.allNamespaces ? '' : ` in namespace ${session.namespace}`}.`);
  } else {
    const now = Date.now();
    const rows = sets.map((set) => {
      const overview = sanitize(overviewOf(set, standingOf(set), undefined));
      const { namespace, name, state, update, replicas } = overview;
      return [
        namespace,
        name,
        terminal.paint(STATE_LOOKS[state].style, state),
        shortRevision(update?.id, overview),
        `${replicas.updated}/${replicas.total}`,
        String(replicas.available),
        age(set.metadata.creationTimestamp, now),
        overview.reason === 'Complete' ? '' : waitingFor(overview, now).text,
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
