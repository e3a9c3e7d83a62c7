if (!RegExp.escape) await import('../polyfills.js');
await import('../../apps/cli/src/main.ts');
