import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { failureWindowSeconds, startAllowanceSeconds } from './probes.ts';

const quick = { periodSeconds: 2, failureThreshold: 2 };

test.for([
  ['no probes', [{}], 2],
  ["Kubernetes' defaults", [{ readinessProbe: {} }], 31],
  ['a time-out longer than the period', [{ readinessProbe: { periodSeconds: 1, timeoutSeconds: 5 } }], 20],
  ['a slower liveness probe', [{ readinessProbe: quick, livenessProbe: {} }], 31],
  ['a slower second container', [{ readinessProbe: quick }, { readinessProbe: { periodSeconds: 20 } }], 61],
  ['a startup probe, which does not count', [{ readinessProbe: quick, startupProbe: {} }], 5],
])('the failure window with %s', ([, containers, seconds]) => {
  expect(failureWindowSeconds(containers)).toBe(seconds);
});

test('an initial delay counts only after a start, and only for its own probe', () => {
  const containers = [{ readinessProbe: {}, livenessProbe: { ...quick, initialDelaySeconds: 40 } }];

  expect([failureWindowSeconds(containers), failureWindowSeconds(containers, true)]).toEqual([31, 45]);
});

test('a start may take all that the startup probe allows, and then the window of the others', () => {
  const startupProbe = { initialDelaySeconds: 5, failureThreshold: 30 };
  const readinessProbe = { ...quick, initialDelaySeconds: 3 };

  expect(startAllowanceSeconds({ startupProbe, readinessProbe })).toBe(306 + 8);
  expect(startAllowanceSeconds({ readinessProbe })).toBe(8);
});

test('the window outlasts the failures of a probe, whenever in its period the app breaks', async () => {
  const positive = fc.integer({ min: 1, max: 30 });
  const probes = fc.record({ periodSeconds: positive, timeoutSeconds: positive, failureThreshold: positive });
  await fc.assert(
    fc.property(probes, fc.nat(30), (probe, offset) => {
      // kubelet probes a container once at a time, and each try hangs until its time-out.
      let startsAt = offset % (probe.periodSeconds + 1);
      let failsAt = 0;
      for (let failures = 0; failures < probe.failureThreshold; failures++) {
        failsAt = startsAt + probe.timeoutSeconds;
        startsAt = Math.max(startsAt + probe.periodSeconds, failsAt);
      }
      expect(failureWindowSeconds([{ livenessProbe: probe }])).toBeGreaterThanOrEqual(failsAt);
    }),
    { seed: 1 },
  );
});
