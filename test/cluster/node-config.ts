import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { cgroupRootOf } from './cgroups.ts';
import { baseImages, registryDir } from './images/base-images.ts';
import { dnsIp, machineDir, registry } from './layout.ts';
import { host, type Machine } from './machines.ts';
import { findCniPlugins } from './tools/debian.ts';

export const configFiles = {
  containerd: join(machineDir, 'containerd.toml'),
  kubelet: join(machineDir, 'kubelet.json'),
  registry: join(machineDir, 'registry.json'),
};

const cniDir = join(machineDir, 'cni');

const kubelet = {
  apiVersion: 'kubelet.config.k8s.io/v1beta1',
  kind: 'KubeletConfiguration',
  // Only the cluster's own network reaches kubelet.
  authentication: { anonymous: { enabled: true }, webhook: { enabled: false } },
  authorization: { mode: 'AlwaysAllow' },
  enforceNodeAllocatable: [],
  failSwapOn: false,
  oomScoreAdj: 0,
  resolvConf: '',
  clusterDomain: 'cluster.local',
  makeIPTablesUtilChains: false,
  volumePluginDir: join(machineDir, 'volume-plugins'),
  // The machine's disk and memory are not ours to manage.
  imageGCHighThresholdPercent: 100,
  evictionHard: { 'memory.available': '100Mi', 'nodefs.available': '0%', 'imagefs.available': '0%' },
  // One node stands in for many, so the limits meant for one are lifted.
  maxPods: 240,
  kubeAPIQPS: 500,
  kubeAPIBurst: 1000,
  eventRecordQPS: 0,
  registryPullQPS: 0,
  serializeImagePulls: false,
};

function network({ podNetwork }: Machine): object {
  const ipam = { type: 'host-local', subnet: `${podNetwork}.0/24`, routes: [{ dst: '0.0.0.0/0' }] };
  return {
    cniVersion: '0.4.0',
    name: 'pods',
    plugins: [{ type: 'bridge', bridge: 'cni0', isGateway: true, hairpinMode: true, ipam }],
  };
}

const registryConfig = {
  version: '0.1',
  log: { level: 'warn', accesslog: { disabled: true } },
  storage: { filesystem: { rootdirectory: registryDir } },
  http: { addr: ':5000' },
};

function containerd(): string {
  return `version = 2
disabled_plugins = ["io.containerd.internal.v1.opt"]

[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "${baseImages.pause}"
# Root in a container or a small virtual machine often lacks these three.
restrict_oom_score_adj = true
disable_apparmor = true
disable_hugetlb_controller = true

[plugins."io.containerd.grpc.v1.cri".cni]
bin_dir = ${JSON.stringify(findCniPlugins())}
conf_dir = "${cniDir}"

[plugins."io.containerd.grpc.v1.cri".registry.mirrors."${registry}"]
endpoint = ["http://${host.address}:5000"]
`;
}

export async function writeNodeConfig(machine: Machine): Promise<void> {
  // A sole node has no DNS. At 127.0.0.1 a look-up fails at once, and no pod gets a warning.
  const clusterDNS = [machine === host ? '127.0.0.1' : dnsIp];
  const cgroupRoot = cgroupRootOf(machine);
  await mkdir(cniDir);
  await writeFile(join(cniDir, 'pods.conflist'), JSON.stringify(network(machine)));
  await writeFile(configFiles.containerd, containerd());
  await writeFile(configFiles.kubelet, JSON.stringify({ ...kubelet, clusterDNS, cgroupRoot }));
  await writeFile(configFiles.registry, JSON.stringify(registryConfig));
}
