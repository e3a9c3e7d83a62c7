import { destination, pino, stdTimeFunctions, type Logger } from 'pino';
import { STATUS_LOG_MESSAGE, statusDocument, type AgentStatus } from '@configmapset/protocol';

export function createLog(set?: string): Logger {
  return pino(
    { base: { set }, timestamp: stdTimeFunctions.isoTime, formatters: { level: (level) => ({ level }) } },
    destination({ sync: true }),
  );
}

/**
 * Where the network forbids a call to `/status`, the controller reads the tail of the log. An injected agent logs
 * nothing but its status, so the newest one cannot scroll out of that tail.
 */
export function createStatusLog(set?: string): (status: AgentStatus) => void {
  const log = createLog(set);
  return (status) => log[status.error ? 'warn' : 'info']({ status: statusDocument(status) }, STATUS_LOG_MESSAGE);
}
