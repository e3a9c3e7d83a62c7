import { expect, test } from 'vitest';
import { KEY } from '../simulation/controller.ts';
import { SET } from '../simulation/workload.ts';
import { memberOf, trimPod } from './index.ts';
import { Fleet, moved, V2 } from './testing/fleet.ts';

const membersOf = (fleet) => fleet.pods.map(({ object }) => memberOf(trimPod(object), SET, KEY));
const otherMove = (fields) => ({ disrupts: true, stepAt: 0, restartCounts: {}, ...fields });

function changing(setup) {
  const fleet = new Fleet({ effectPolicy: { type: 'ReStart' }, ...setup });
  fleet.cluster.apply({ revision: V2 });
  return fleet;
}

test.for([
  ['maxUnavailable', 1, []],
  [
    'a disruption budget',
    4,
    [{ metadata: { name: 'pdb' }, spec: { selector: {} }, status: { disruptionsAllowed: 1 } }],
  ],
])('a pod that another set holds uses up %s before it turns unready, and costs nothing more', (row) => {
  const [, maxUnavailable, disruptionBudgets] = row;
  const fleet = changing({ updateStrategy: { canarySoakSeconds: 0, maxUnavailable } });
  const pods = membersOf(fleet);
  const held = pods.find(({ name }) => name !== moved(fleet.plan())[0]);
  Object.assign(held, { heldByOthers: true, otherMoves: [otherMove({ step: 'Draining' })] });

  expect(moved(fleet.plan({ pods, disruptionBudgets }))).toEqual([held.name]);
});

test('a restart waits for one that another set has asked for, and counts one that it has overtaken', () => {
  const fleet = changing({ replicas: { a: 1 } });
  fleet.until(() => membersOf(fleet)[0].move?.step === 'Restarting');
  const [member] = membersOf(fleet);
  const { name, containerID } = member.pod.status.containerStatuses[0];
  const move = { ...member.move, restartCounts: {}, restart: { ...member.move.restart, requested: {} } };
  const beside = (other) => fleet.plan({ pods: [{ ...member, move, otherMoves: [otherMove(other)] }] });

  const waiting = beside({ step: 'Restarting', restart: { requested: { [name]: containerID } } });
  expect(moved(waiting)).toEqual([]);
  expect(waiting.status.conditions[0].message).toContain('is restarting for another ConfigMapSet');

  const [{ change }] = beside({ step: 'Publishing', restartCounts: { [name]: 1 } }).writes;
  expect(change.record.move.restartCounts).toEqual({ [name]: 2 });
});
