import { outcomeOf, overviewOf, type Overview } from '@configmapset/core/inspect';
import { createLogUpdate } from 'log-update';
import { follow, type Frame } from '../cluster/follow.ts';
import { listPods } from '../cluster/pods.ts';
import { checkStanding } from '../cluster/standing.ts';
import { EXIT, type ExitCode } from '../exit.ts';
import type { Session } from '../session.ts';
import { formatDuration } from '../terminal/duration.ts';
import { statusView } from '../view/status-view.ts';

/** The longest that a timer can wait. */
const FOREVER_MS = 2 ** 31 - 1;
const CLEAR_SCREEN = '\u001b[H\u001b[J';

export interface StatusOptions {
  watch?: boolean;
  /** In milliseconds; 0 is none. */
  timeout?: number;
  all?: boolean;
}

export async function status(session: Session, name: string, options: StatusOptions): Promise<ExitCode> {
  if (options.watch) return watch(session, name, options);
  const { terminal, options: global } = session;
  const set = await session.getSet(name);
  const [{ standing, caveats }, pods] = await Promise.all([checkStanding(session, set), listPods(session, set)]);
  const overview = overviewOf(set, standing, pods);
  if (global.output) {
    for (const caveat of caveats) terminal.remark(`Warning: ${caveat}`);
    terminal.printData(overview, global.output);
  } else {
    const canvas = { ...terminal.canvas, rows: Infinity };
    terminal.print(statusView({ overview, caveats, scope: session.scope }, canvas, Date.now(), options.all));
  }
  return outcomeOf(standing.state) === 'failure' || standing.state === 'RollingBack' ? EXIT.no : EXIT.ok;
}

async function watch(session: Session, name: string, { timeout = 0, all }: StatusOptions): Promise<ExitCode> {
  const { terminal } = session;
  const signal = AbortSignal.timeout(Math.min(Math.ceil(timeout) || FOREVER_MS, FOREVER_MS));
  const set = await session.getSet(name);
  const display = terminal.isLive && !session.options.output ? liveDisplay(session, all) : logDisplay(session);
  let last: Overview | undefined;
  try {
    for await (const frame of follow(session, set, signal)) {
      display.show(frame);
      last = frame.overview;
    }
  } finally {
    display.close();
  }

  const outcome = last && outcomeOf(last.state);
  if (outcome === 'success') return EXIT.ok;
  if (outcome === 'failure') {
    if (!terminal.isLive) terminal.remark(`error: ${last?.message}`);
    return EXIT.no;
  }
  terminal.remark(`error: timed out after ${formatDuration(timeout)}${last ? `: ${last.message}` : ''}`);
  return EXIT.timeout;
}

interface Display {
  show: (frame: Frame) => void;
  close: () => void;
}

/** What does not fit the screen cannot be redrawn, so `all` applies to the last picture only. */
function liveDisplay({ terminal }: Session, all = false): Display {
  const redraw = createLogUpdate(terminal.streams.stdout);
  let last: Frame | undefined;
  let { columns } = terminal.canvas;
  return {
    show: (frame) => {
      const { canvas } = terminal;
      if (canvas.columns < columns) {
        // The terminal has wrapped the old picture, and nobody can tell over how many rows.
        redraw.clear();
        terminal.streams.stdout.write(CLEAR_SCREEN);
      }
      [last, columns] = [frame, canvas.columns];
      redraw(statusView(frame, canvas, Date.now()).join('\n'));
    },
    close: () => {
      if (all) redraw.clear();
      redraw.done();
      if (all && last) terminal.print(statusView(last, terminal.canvas, Date.now(), true));
    },
  };
}

/** A line or a document for each change of standing, and for each new error of a pod. */
function logDisplay({ terminal, options: { output } }: Session): Display {
  const told = new Set<string>();
  const once = (key: string, message: string): void => {
    if (!told.has(key)) terminal.remark(message);
    told.add(key);
  };
  let previous: string | undefined;
  return {
    show: ({ overview, caveats }) => {
      for (const caveat of caveats) once(caveat, `Warning: ${caveat}`);
      for (const { name, error } of overview.pods ?? []) if (error) once(error, `Warning: pod ${name}: ${error}`);
      const summary = `${overview.state}: ${overview.message}`;
      if (summary === previous) return;
      previous = summary;
      if (output) terminal.printData(overview, output, true);
      else terminal.say(summary);
    },
    close: () => undefined,
  };
}
