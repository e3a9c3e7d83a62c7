import { KubeClient } from '@configmapset/kube';
import { EXIT } from './exit.ts';
import { run } from './run.ts';

// The reader has gone, as `head` does. A watch that ends so has proved nothing, and must not pass for a success.
process.stdout.on('error', () => process.exit(process.exitCode ?? EXIT.error));

process.exitCode = await run(process.argv.slice(2), process, (options) => KubeClient.load(options));
