import { defaultSidecarName, type ConfigMapSet } from '@configmapset/api';
import type { Container, LimitRange, PodSpec, PodTemplate } from '@configmapset/kube';
import { asEnvValue, ENV } from '@configmapset/protocol';
import { agentsOf, isAgent } from '../agents.ts';
import { provenEffectOf } from '../effect.ts';
import { allContainers, envValue, runsToCompletion } from '../pod.ts';
import { fitPreset, presetsWith, type Program } from '../presets/presets.ts';
import {
  configureAgent,
  connectDelivery,
  expose,
  freePort,
  holdAppUntilFiles,
  isUnderScc,
  runOnceTwin,
  setEnv,
  withDefaults,
} from './agent-container.ts';
import { identityFor, signalDoubt } from './agent-identity.ts';
import { fitResources, makeRoom, qosClassOf, refitAgents } from './agent-resources.ts';
import type { AdmissionResult } from './app-mounts.ts';
import type { Prepared } from './deliver.ts';
import type { Settings } from './settings.ts';
import type { AgentSource } from './sidecar-source.ts';

/** Returns the agent that publishes the first files, unless there cannot be one yet. */
export function addAgents(
  { metadata, spec: pod }: PodTemplate & { spec: PodSpec },
  {
    set,
    agent,
    prepared,
    hasTarget,
  }: { set: ConfigMapSet; agent: AgentSource; prepared?: Prepared; hasTarget: boolean },
  named: Container[],
  {
    settings,
    limitRanges = [],
    nonce = '',
  }: { settings: Settings; limitRanges?: readonly LimitRange[]; nonce?: string },
  result: AdmissionResult,
): Container | undefined {
  const { name } = set.metadata;
  const once = runsToCompletion(pod);
  const present = agentsOf(pod).get(name);
  // A rollback uses the effect that last worked, so the pod must suit that one too.
  const program = programFor(set, pod, settings);
  const effects = [set.spec.effectPolicy, program?.reload, provenEffectOf(set.status, pod)];
  const signals = !once && effects.some((effect) => effect?.postHook?.signal?.length);
  if (signals && !pod.hostPID) pod.shareProcessNamespace ??= true;
  const app =
    allContainers(pod).find((container) => container.name === program?.container) ??
    named.find((container) => pod.containers.includes(container)) ??
    named[0] ??
    pod.containers[0];
  const identity = identityFor(
    pod,
    agent,
    {
      signalled: signals && (pod.shareProcessNamespace || pod.hostPID) ? app : undefined,
      mayAddCapability: !isUnderScc(metadata),
      ownsFiles: prepared?.needsRoot ?? false,
    },
    settings,
  );
  if (once && 'containerName' in agent) dismiss(pod, agent.containerName);
  if (present && (once || present.sidecar)) {
    refitAgents(pod, name, agent, settings, limitRanges);
    return present.init;
  }

  const added: Container[] = [];
  let sidecar: Container | undefined;
  if ('container' in agent || once) {
    const given = 'container' in agent ? agent.container : { name: defaultSidecarName(name) };
    sidecar = { ...withDefaults(given, { metadata, spec: pod }, identity, settings), restartPolicy: 'Always' };
    if (!once) added.push(sidecar);
    if (!given.image) addPullSecrets(pod, settings);
  } else {
    sidecar = allContainers(pod).find((container) => container.name === agent.containerName && !isAgent(container));
    if (!sidecar) {
      result.awaited.push(
        `${agent.injector} has not added the container ${agent.containerName} for it. Check that ${agent.injector} selects this pod`,
      );
      return undefined;
    }
    // As a plain init container it would never end, and the app would never start.
    if (pod.initContainers?.includes(sidecar)) sidecar.restartPolicy = 'Always';
    if (identity.runAsUser !== undefined) (sidecar.securityContext ??= {}).runAsUser ??= identity.runAsUser;
  }

  const qos = qosClassOf(without(pod, sidecar));
  // The API server gives a container that another injector has added an empty object.
  const isForeign = allContainers(pod).includes(sidecar);
  if (isForeign ? !sidecar.resources?.requests && !sidecar.resources?.limits : !sidecar.resources) {
    const { resources, warning } = fitResources(settings.agent.resources, without(pod, sidecar), limitRanges);
    sidecar.resources = resources;
    if (warning) result.warnings.push(warning);
    makeRoom(pod, resources);
  } else if (!isForeign) makeRoom(pod, sidecar.resources);

  const wanted = ('port' in agent ? agent.port : undefined) ?? Number(envValue(sidecar, ENV.port));
  const rival = allContainers(pod).find(
    (other) => other !== sidecar && other.ports?.some(({ containerPort }) => containerPort === wanted),
  );
  if (rival) result.refusals.push(`its agent's port ${wanted} is taken by container ${rival.name}`);
  const port = wanted || freePort(set, { metadata, spec: pod }, nonce);
  if (prepared) connectDelivery(sidecar, name, prepared.delivery);
  // A pod that may have to wait for its first files does so in an init container, while kubelet goes on projecting.
  const mayWait = !hasTarget || effects.some((effect) => effect && 'check' in effect && effect.check);
  const isSingle = !once && !mayWait && isStockAgent(agent, settings);
  const init = isSingle ? sidecar : runOnceTwin(sidecar);
  if (program) setEnv(init, ENV.program, asEnvValue(program));
  const doubt = signals && app ? signalDoubt(pod, app, sidecar) : undefined;
  if (doubt) setEnv(init, ENV.signalDoubt, doubt);
  if (doubt) result.warnings.push(`${doubt}. Where the signal cannot be sent, the container is restarted`);
  configureAgent(sidecar, isSingle ? 'single' : 'sidecar', name, port);
  expose(sidecar, set, port);
  if (isSingle) holdAppUntilFiles(sidecar);
  else {
    configureAgent(init, once ? 'job' : 'init', name, port);
    added.unshift(init);
  }

  for (const container of added) {
    if (!allContainers(pod).some((other) => other.name === container.name)) continue;
    result.refusals.push(
      `the container name ${container.name} is taken. Set another in reloadSidecarConfig.config.name`,
    );
  }
  pod.initContainers = [...added, ...(pod.initContainers ?? [])];
  if (qosClassOf(pod) !== qos)
    result.warnings.push(
      `its agent's own resources make the pod ${qosClassOf(pod)}, and it was ${qos}. Leave them out to keep that`,
    );
  return init;
}

/** Only the chart's own image, run as it is, is known to have mode `single`. */
function isStockAgent(agent: AgentSource, settings: Settings): boolean {
  if (settings.agent.initContainer !== false || !('container' in agent)) return false;
  const { image, command, args, lifecycle, startupProbe } = agent.container;
  return [image, command, args, lifecycle, startupProbe].every((field) => field === undefined);
}

function without(pod: PodSpec, agent: Container): PodSpec {
  const others = (containers: Container[] = []): Container[] => containers.filter((each) => each !== agent);
  return { ...pod, initContainers: others(pod.initContainers), containers: others(pod.containers) };
}

function programFor({ spec }: ConfigMapSet, pod: PodSpec, settings: Settings): Program | undefined {
  const name = spec.effectPolicy.preset ?? '';
  const preset = name && presetsWith(settings.presets).get(name);
  return preset ? fitPreset(name, preset, pod) : undefined;
}

/** A pod that runs to completion has no use for another injector's agent, which would fail it or keep it running. */
function dismiss(pod: PodSpec, agent: string): void {
  pod.containers = pod.containers.filter(({ name }) => name !== agent);
  pod.initContainers &&= pod.initContainers.filter((container) => container.name !== agent || isAgent(container));
}

function addPullSecrets(pod: PodSpec, { agent }: Settings): void {
  for (const secret of agent.imagePullSecrets) {
    if (!pod.imagePullSecrets?.some(({ name }) => name === secret.name)) (pod.imagePullSecrets ??= []).push(secret);
  }
}
