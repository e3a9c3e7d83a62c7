// kubectl looks for a program of this name to complete the arguments of `kubectl cms`.
process.argv.splice(2, 0, '__complete');
await import('./kubectl-cms.js');
