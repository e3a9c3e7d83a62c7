import { presetSchema, specSchema } from '@configmapset/api';
import { expect, test } from 'vitest';
import { validateSpec } from '../admission/spec-rules.ts';
import { fitPreset, presetsWith } from './presets.ts';

const preset = presetSchema.parse({
  programs: ['proxy'],
  port: { default: 9000, names: ['admin'], flag: '--listen' },
  reload: { postHook: { httpGet: [{ path: '/reload' }] }, verify: { httpGet: { path: '/count' }, changed: true } },
});
const fit = (...containers) => fitPreset('proxy', preset, { containers });

test.each([
  ['the only one', [{ name: 'a', image: 'custom' }], 'a'],
  [
    'by its image',
    [
      { name: 'a', image: 'proxy-exporter:1' },
      { name: 'b', image: 'r:5000/x/proxy:1@sha256:0' },
    ],
    'b',
  ],
  [
    'by its command, beside a sidecar of the same image',
    [
      { name: 'a', image: 'proxy', command: ['sh'] },
      { name: 'b', image: 'proxy', command: ['/bin/proxy'] },
    ],
    'b',
  ],
  [
    'by its name',
    [
      { name: 'a', image: 'x' },
      { name: 'proxy', image: 'x' },
    ],
    'proxy',
  ],
  [
    'none of two that look alike',
    [
      { name: 'a', image: 'proxy' },
      { name: 'b', image: 'proxy' },
    ],
    undefined,
  ],
  [
    'none of two strangers',
    [
      { name: 'a', image: 'x' },
      { name: 'b', image: 'y' },
    ],
    undefined,
  ],
])("the program's container is %s", (_how, containers, expected) => {
  const { container, reload, because } = fit(...containers);

  expect([container, reload !== undefined, because === undefined]).toEqual([
    expected,
    Boolean(expected),
    Boolean(expected),
  ]);
});

test.each([
  [{}, 9000],
  [{ ports: [{ name: 'admin', containerPort: 81 }] }, 81],
  [{ args: ['--listen=:82'], ports: [{ name: 'admin', containerPort: 81 }] }, 82],
  [{ command: ['proxy', '--listen', '0.0.0.0:83'] }, 83],
  [{ args: ['--listen=:$(PORT)', '--other=1'] }, 9000],
])('the port of %j is %i', (fields, port) => {
  const { postHook, verify } = fit({ name: 'a', ...fields }).reload;

  expect([postHook.httpGet[0].port, verify.httpGet.port]).toEqual([port, port]);
});

test.each([...presetsWith()].filter(([, { reload }]) => reload))(
  '%s reloads by an effect that a set could have',
  (name, builtIn) => {
    const { postHook, verify } = fitPreset(name, builtIn, { containers: [{ name: 'a' }] }).reload;
    const effectPolicy = { type: 'PostHook', postHook, verify };
    const { faults, warnings } = validateSpec(
      specSchema.parse({ workloadRef: { kind: 'Deployment', name: 'a' }, effectPolicy }),
    );

    expect([...faults, ...warnings]).toEqual([]);
  },
);
