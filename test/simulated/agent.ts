import { once } from 'node:events';
import { createServer, type Server, type ServerResponse } from 'node:http';
import {
  decodeTarget,
  FormatError,
  hasSettled,
  statusDocument,
  type AgentStatus,
  type Target,
} from '@configmapset/protocol';

/** Answers `/status` as the real agent does. It has no files, and applies each target the moment that it sees it. */
export class SimulatedAgent {
  /** Each target that it has applied, in order. */
  readonly applied: Pick<Target, 'id' | 'revision'>[] = [];
  readonly #server: Server;
  readonly #waiting = new Set<() => void>();
  #status: AgentStatus;

  constructor(podUID: string) {
    this.#status = { podUID, hold: false, phase: 'Waiting', initial: false, verified: false };
    this.#server = createServer(({ url = '' }, response) =>
      this.#answer(new URLSearchParams(url.split('?')[1]), response),
    );
  }

  async listen(ip: string, port: number): Promise<void> {
    await once(this.#server.listen(port, ip), 'listening');
  }

  /** Like the real agent, it keeps what it has where the target cannot be read. */
  see(json: string): void {
    try {
      this.#apply(decodeTarget(json));
    } catch (error) {
      if (!(error instanceof FormatError)) throw error;
    }
  }

  #apply({ id, revision, hold = false }: Target): void {
    if (id !== this.#status.target) {
      const initial = this.applied.push({ id, revision }) === 1;
      this.#status = { ...this.#status, target: id, revision, phase: 'Applied', publishedAt: Date.now(), initial };
    }
    this.#status.hold = hold;
    for (const check of this.#waiting) check();
  }

  close(): void {
    this.#server.close().closeAllConnections();
  }

  #answer(query: URLSearchParams, response: ServerResponse): void {
    const awaited = { target: query.get('target') ?? '', hold: query.get('hold') === 'true' };
    const finish = (): void => {
      clearTimeout(timer);
      this.#waiting.delete(check);
      response.end(JSON.stringify(statusDocument(this.#status)));
    };
    const check = (): void => {
      if (hasSettled(this.#status, awaited)) finish();
    };
    const timer = setTimeout(finish, Number(query.get('waitMs')));
    this.#waiting.add(check);
    check();
  }
}
