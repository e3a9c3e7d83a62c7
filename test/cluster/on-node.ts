// Runs in the namespaces of one of several nodes: `boot NAME`, or `restart COMPONENT`.
import { type Component, restartComponent, startComponent, startNodeComponents } from './components.ts';
import { createNetwork, isolateNode } from './isolation.ts';
import { findNode } from './machines.ts';
import { writeNodeConfig } from './node-config.ts';
import { exitWith } from './progress.ts';

const [job, name = ''] = process.argv.slice(2);

try {
  if (job === 'boot') {
    const node = findNode(name);
    await Promise.all([isolateNode(node), createNetwork(node)]);
    await writeNodeConfig(node);
    await startComponent('containerd');
    await startNodeComponents();
  } else {
    await restartComponent(name as Component);
  }
} catch (error) {
  exitWith(error);
}
