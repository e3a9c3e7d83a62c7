import type { PostHook } from '@configmapset/protocol';
import { describeCommand, runCommand } from '../hooks/command.ts';
import type { Hook } from '../hooks/run-hooks.ts';
import { describeEndpoint, openAndClose } from '../hooks/endpoint.ts';
import { callHttp, describeHttp } from '../hooks/http.ts';
import { describeSignal, sendSignal } from '../hooks/signal.ts';
import type { Workers } from './workers.ts';

/** The hooks in the order in which they run, each named by its field in the spec. */
export function postHooks(postHook: PostHook | undefined, revision: string, workers?: Workers): Hook[] {
  const list = <Call>(
    field: keyof PostHook,
    calls: Call[] | undefined,
    describe: (call: Call) => string,
    run: (call: Call, limit: AbortSignal) => unknown,
  ): Hook[] =>
    (calls ?? []).map((call, index) => ({
      name: `postHook.${field}[${index}] (${describe(call)})`,
      run: (limit) => run(call, limit),
    }));

  return [
    ...list('httpGet', postHook?.httpGet, describeHttp, callHttp),
    ...list('tcpSocket', postHook?.tcpSocket, describeEndpoint, openAndClose),
    ...list('signal', postHook?.signal, describeSignal, (call) =>
      sendSignal(call, (app, all) => workers?.remember(app, all)),
    ),
    ...list('exec', postHook?.exec, describeCommand, (call, limit) =>
      runCommand(call, limit, { env: { CMS_REVISION: revision } }),
    ),
  ];
}
