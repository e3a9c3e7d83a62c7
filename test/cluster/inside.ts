import { deploy } from './deploy.ts';
import { isInsideCluster, runInCluster } from './enter.ts';
import { provideCluster } from './lifecycle.ts';
import { defaultShape, type Shape } from './shape.ts';

/**
 * For a program's main job. Inside the cluster it does the job. Outside it deploys the present code, to a cluster of
 * its own unless one is up, and runs the whole program again in there.
 */
export async function insideCluster(
  job: () => Promise<void>,
  shape: Partial<Shape> = { nodes: defaultShape.nodes },
): Promise<void> {
  const ownCluster = await provideCluster(shape);
  if (isInsideCluster()) return job();
  try {
    await deploy();
    process.exitCode = await runInCluster(process.argv);
  } finally {
    await ownCluster?.stop();
  }
}
