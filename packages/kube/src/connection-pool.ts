import http from 'node:http';
import https from 'node:https';
import type { KubeConfig } from '@kubernetes/client-node';
import { withoutCachedTokens } from './kubeconfig.ts';

/** Each lane has its own connections, so that neither watches nor a backlog of calls can hold up the others. */
export type Lane = 'ordinary' | 'urgent' | 'lease' | 'watch';

type Agents = Record<Lane, http.Agent>;

const CREDENTIALS_MAX_AGE_MS = 10_000;
const URGENT_CONNECTIONS = 8;
/** Less than the idle limit of the API server and of common load balancers, so that we are the side that closes. */
const IDLE_MS = 30_000;

/** Kept-alive connections to one API server, with credentials that follow their files and plugins. */
export class ConnectionPool {
  readonly server: URL;
  readonly #maxConnections: number;
  #config: KubeConfig;
  #credentials: { options: Promise<https.RequestOptions>; readAt: number } | undefined;
  #current: { agents: Agents; tlsIdentity: string } | undefined;

  constructor(config: KubeConfig, maxConnections: number) {
    const server = config.getCurrentCluster()?.server ?? '';
    if (!/^https?:\/\//.test(server) || !URL.canParse(server)) {
      throw new Error(`The kubeconfig's server "${server}" is not an http or https URL`);
    }
    this.server = new URL(server);
    this.#config = config;
    this.#maxConnections = maxConnections;
  }

  /** Credentials and agent for one request. */
  async options(lane: Lane): Promise<https.RequestOptions> {
    const now = performance.now();
    if (!this.#credentials || now - this.#credentials.readAt > CREDENTIALS_MAX_AGE_MS) {
      this.#credentials = { options: this.#readCredentials(), readAt: now };
    }
    const { headers, auth, agent } = await this.#credentials.options;
    return { headers, auth, agent: this.#current?.agents[lane] ?? agent };
  }

  /** After a 401: the next request reads its token afresh. */
  forgetCredentials(): void {
    this.#config = withoutCachedTokens(this.#config);
    this.#credentials = undefined;
  }

  /** When one connection has gone silent, the idle ones to the same server are likely dead too. */
  dropIdle(): void {
    for (const agent of Object.values(this.#current?.agents ?? {})) {
      for (const socket of Object.values(agent.freeSockets).flat()) socket?.destroy();
    }
  }

  close(): void {
    for (const agent of Object.values(this.#current?.agents ?? {})) agent.destroy();
  }

  async #readCredentials(): Promise<https.RequestOptions> {
    const options: https.RequestOptions = { headers: {} };
    await this.#config.applyToHTTPSOptions(options);
    // Only the library's own agent can tunnel through a proxy.
    if (this.#config.getCurrentCluster()?.proxyUrl) return options;

    const { ca, cert, key, servername, rejectUnauthorized = true } = options;
    const tlsIdentity = JSON.stringify([ca, cert, key]);
    if (tlsIdentity !== this.#current?.tlsIdentity) {
      this.#retireAgents();
      const Agent = this.server.protocol === 'https:' ? https.Agent : http.Agent;
      const shared = { ca, cert, key, rejectUnauthorized, keepAlive: true, timeout: IDLE_MS };
      const agent = (maxSockets: number): http.Agent =>
        new Agent({ ...shared, ...(servername && { servername }), maxSockets });
      this.#current = {
        tlsIdentity,
        agents: {
          ordinary: agent(this.#maxConnections),
          urgent: agent(URGENT_CONNECTIONS),
          lease: agent(URGENT_CONNECTIONS),
          watch: agent(Infinity),
        },
      };
    }
    return options;
  }

  /** Requests under way finish on the old connections, which then close. */
  #retireAgents(): void {
    this.dropIdle();
    for (const agent of Object.values(this.#current?.agents ?? {})) agent.maxFreeSockets = 0;
  }
}
