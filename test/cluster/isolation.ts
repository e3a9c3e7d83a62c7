import { mkdir, readdir, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { $ } from 'execa';
import { nodeIp, nodeName, runtimeDir } from './layout.ts';

/** Folders of /var/lib that some component writes to, whatever it is told. */
const privateState = ['cni', 'containerd', 'containers', 'kubelet'];

/** kubelet sets these for the whole machine, unless it reads the values that it wants. */
const kernelSettings = {
  'kernel/keys/root_maxbytes': 25_000_000,
  'kernel/keys/root_maxkeys': 1_000_000,
  'kernel/panic': 10,
  'kernel/panic_on_oops': 1,
  'vm/overcommit_memory': 1,
  'vm/panic_on_oom': 0,
};

/** Covers all that the cluster writes to with memory, which vanishes with the mount namespace. */
export async function isolateFiles(): Promise<void> {
  for (const folder of ['/run', '/var/log']) await $`mount -n -t tmpfs -o mode=755 tmpfs ${folder}`;
  await mkdir(runtimeDir, { mode: 0o700 });

  // The rest of /var/lib stays in reach, since a checkout or a home folder can lie there.
  const machineState = '/run/machine-var-lib';
  await mkdir(machineState);
  await $`mount -n --rbind /var/lib ${machineState}`;
  await $`mount -n -t tmpfs -o mode=755 tmpfs /var/lib`;
  for (const name of await readdir(machineState)) {
    if (!privateState.includes(name)) await symlink(join(machineState, name), join('/var/lib', name));
  }

  for (const [setting, value] of Object.entries(kernelSettings)) {
    const standIn = join(runtimeDir, setting.replaceAll('/', '.'));
    await writeFile(standIn, `${value}\n`);
    await $`mount -n --bind ${standIn} /proc/sys/${setting}`;
  }
  await $`mount -n --make-rshared /`;
}

/** One bridge for the node and its pods, with no way out. The default route lets packets to Services reach nftables. */
export async function createNetwork(): Promise<void> {
  await $`busybox hostname ${nodeName}`;
  await $`busybox ip link set lo up`;
  await $`busybox ip link add cni0 type bridge`;
  // A bridge otherwise takes the lowest address among its ports, and changes it as pods come and go.
  await $`busybox ip link set cni0 address 02:00:0a:f4:00:01`;
  await $`busybox ip address add ${nodeIp}/24 dev cni0`;
  await $`busybox ip link set cni0 up`;
  await $`busybox ip route add default dev cni0`;
}
