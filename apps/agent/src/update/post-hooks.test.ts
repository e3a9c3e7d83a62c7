import { expect, test } from 'vitest';
import { startApp } from '../testing/fixtures.ts';
import { B, Pod } from '../testing/pod.ts';
import { postHooks } from './post-hooks.ts';

test('the lists run in the order httpGet, tcpSocket, signal, exec, and their names hold no query or argument', () => {
  const hooks = postHooks(
    {
      exec: [{ command: ['reload', '--token=hidden'] }],
      signal: [{ process: 'nginx', signal: 'SIGHUP' }],
      tcpSocket: [{ port: 1 }, { host: '::1', port: 2 }],
      httpGet: [{ port: 3, path: '/reload?token=hidden' }],
    },
    B.revision,
  );

  expect(hooks.map(({ name }) => name)).toEqual([
    'postHook.httpGet[0] (GET /reload on port 3)',
    'postHook.tcpSocket[0] (port 1)',
    'postHook.tcpSocket[1] (::1 port 2)',
    'postHook.signal[0] (SIGHUP to nginx)',
    'postHook.exec[0] (reload)',
  ]);
});

test("a header takes its value from the agent's environment, and the value is never reported", async () => {
  const pod = await Pod.running({ TOKEN: 'hunter2\n' });
  const { port, calls } = await startApp(() => 403);
  const httpHeaders = [{ name: 'Authorization', value: 'Bearer $(TOKEN)' }];

  await pod.update('t2', B, { postHook: { httpGet: [{ port, httpHeaders }] } });

  expect(calls[0].headers.authorization).toBe('Bearer hunter2');
  expect(pod.agent.output() + pod.read('..state.json')).not.toMatch(/hunter2|what the app said/);
});

test('a port name that the pod does not declare fails the target without more tries', async () => {
  const pod = await Pod.running();

  const status = await pod.update('t2', B, { postHook: { tcpSocket: [{ port: 'admin' }] }, failureThreshold: 100 });

  expect(status).toMatchObject({ phase: 'Failed', error: expect.stringContaining('declares no port named "admin"') });
});
