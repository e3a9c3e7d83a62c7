import { mkdir, readdir, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { $ } from 'execa';
import { machineDir, runtimeDir } from './layout.ts';
import { clusterNodes, diskOf, host, type Machine } from './machines.ts';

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
export async function isolateHost(): Promise<void> {
  for (const folder of ['/run', '/var/log']) await $`mount -n -t tmpfs -o mode=755 tmpfs ${folder}`;
  for (const folder of [runtimeDir, machineDir]) await mkdir(folder, { mode: 0o700 });

  // The rest of /var/lib stays in reach, since a checkout or a home folder can lie there.
  const machineState = '/run/machine-var-lib';
  await mkdir(machineState);
  await $`mount -n --rbind /var/lib ${machineState}`;
  await $`mount -n -t tmpfs -o mode=755 tmpfs /var/lib`;
  for (const name of await readdir(machineState)) {
    if (!privateState.includes(name)) await symlink(join(machineState, name), join('/var/lib', name));
  }
  await coverKernelSettings();
}

/** For one of several nodes, whose mounts begin as a copy of the host's. */
export async function isolateNode(node: Machine): Promise<void> {
  for (const folder of [machineDir, '/run/containerd', '/run/netns']) {
    await mkdir(folder, { recursive: true });
    await $`mount -n -t tmpfs -o mode=755 tmpfs ${folder}`;
  }
  for (const folder of ['/var/log', ...privateState.map((name) => join('/var/lib', name))]) {
    const onDisk = join(diskOf(node), folder);
    for (const each of [folder, onDisk]) await mkdir(each, { recursive: true });
    await $`mount -n --bind ${onDisk} ${folder}`;
  }
  await coverKernelSettings();
}

async function coverKernelSettings(): Promise<void> {
  for (const [setting, value] of Object.entries(kernelSettings)) {
    const standIn = join(machineDir, setting.replaceAll('/', '.'));
    await writeFile(standIn, `${value}\n`);
    await $`mount -n --bind ${standIn} /proc/sys/${setting}`;
  }
  await $`mount -n --make-rshared /`;
}

/**
 * Each machine has a bridge for its pods, and the nodes hang on the host's. There is no way out: the host's default
 * route only lets packets to Services reach nftables.
 */
export async function createNetwork(machine: Machine): Promise<void> {
  const { name, address, podNetwork } = machine;
  await $`busybox hostname ${name}`;
  const commands = [
    'link set lo up',
    // A bridge otherwise takes the lowest address among its ports, and changes it as pods come and go.
    'link add cni0 address 02:00:0a:f4:00:01 type bridge',
    `address add ${podNetwork}.1/24 dev cni0`,
    'link set cni0 up',
  ];
  if (machine === host) commands.push('route add default dev cni0');
  else {
    const others = clusterNodes().filter((other) => other.name !== name);
    commands.push(
      // Its neighbours remember this across a reboot.
      `link set eth0 address 02:00:0a:f4:01:${address.split('.').at(-1)} up`,
      `address add ${address}/24 dev eth0`,
      `route add default via ${host.address}`,
      ...others.map((other) => `route add ${other.podNetwork}.0/24 via ${other.address}`),
    );
  }
  await $({ input: commands.join('\n') })`ip -batch -`;
}
