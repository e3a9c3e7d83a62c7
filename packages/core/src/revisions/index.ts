export * from './history.ts';
export * from './hubs.ts';
export * from './ownership.ts';
export * from './stored.ts';
