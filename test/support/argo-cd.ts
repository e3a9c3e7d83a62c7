import { join } from 'node:path';
import { execa } from 'execa';
import { repositoryRoot } from '../cluster/index.ts';
import { toolPath } from '../cluster/tools/path.ts';

const script = join(repositoryRoot, 'contrib/argocd/health.lua');

/** Runs the health check as Argo CD does: on the global `obj`, and without Lua's libraries. Call `fetchCheckers` first. */
export async function argoHealth(object: object): Promise<{ status: string; message: string }> {
  const input = `
    local write, check = io.write, assert(loadfile(${toLua(script)}))
    obj = ${toLua(object)}
    string, math, os, io = nil
    local health = check()
    write(health.status, "\\n", health.message)`;
  const { stdout } = await execa('lua', ['-'], { input, env: { PATH: toolPath } });
  const [status = '', ...message] = stdout.split('\n');
  return { status, message: message.join('\n') };
}

function toLua(value: unknown): string {
  if (value === undefined || value === null) return 'nil';
  if (typeof value === 'string') return `"${[...Buffer.from(value)].map((byte) => `\\${byte}`).join('')}"`;
  if (Array.isArray(value)) return `{${value.map(toLua).join(',')}}`;
  if (typeof value !== 'object') return JSON.stringify(value);
  const fields = Object.entries(value).map(([key, field]) => `[${toLua(key)}]=${toLua(field)}`);
  return `{${fields.join(',')}}`;
}
