// The part of `npm run cluster -- node ACTION NAME` that runs inside the cluster.
import { cutOffNode, startNode, stopNode } from './nodes.ts';
import { exitWith } from './progress.ts';

const actions = { start: startNode, stop: stopNode, 'cut-off': cutOffNode };
const [action, name = ''] = process.argv.slice(2);

await actions[action as keyof typeof actions](name).catch(exitWith);
