if (!RegExp.escape) await import('../polyfills.js');
await import('../../apps/agent/src/main.ts');
