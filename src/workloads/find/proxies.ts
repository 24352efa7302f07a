// How Linkerd's parts are known in a pod, and what keeps a pod from having them.

import type { Container, Volume, VolumeMount } from 'kubernetes-types/core/v1.js';
import type { LabelSelector } from 'kubernetes-types/meta/v1.js';
import { COMPONENT, DEBUG, NETWORK_VALIDATOR, PROXY, PROXY_INIT } from '../../base/linkerd-names.js';
import { isTree, type Path, type Tree, valueAt } from '../../base/tree.js';
import { allContainers, mapsIn, type Pod } from './pod.js';

const XTABLES_LOCK = 'linkerd-proxy-init-xtables-lock';
export const POD_INFO = 'linkerd-podinfo';

const CONTAINERS: readonly unknown[] = [PROXY, PROXY_INIT, NETWORK_VALIDATOR, DEBUG];
const VOLUMES: readonly unknown[] = [XTABLES_LOCK, POD_INFO, 'linkerd-identity-end-entity', 'linkerd-identity-token'];

export const isLinkerds = ({ name }: Container): boolean => CONTAINERS.includes(name);

export const hasProxy = (pod: Pod): boolean => allContainers(pod).some((one) => isLinkerds(one) && one.name !== DEBUG);

/** These proxies start before the control plane answers, on settings that only `render` gives them. */
export const hasControlPlaneProxy = (pod: Pod): boolean =>
  ['destination', 'identity', 'proxy-injector'].includes(pod.labels[COMPONENT] as string) && hasProxy(pod);

const mountsOf = (containers: readonly Container[]): Set<unknown> =>
  new Set(containers.flatMap((container) => mapsIn(container.volumeMounts).map(({ name }) => name)));

/** The pod without Linkerd's containers, and without those of Linkerd's volumes that no other container mounts. */
export function withoutProxy(pod: Pod): Pod {
  const own = (containers: readonly Container[]): Container[] =>
    containers.filter((container) => !isLinkerds(container));
  const stillMounted = mountsOf(own(allContainers(pod)));
  // The values may give the init container's lock volume any name.
  const lockVolumes = mountsOf(pod.initContainers.filter(({ name }) => name === PROXY_INIT));
  const isOwn = ({ name, emptyDir }: Volume): boolean =>
    stillMounted.has(name) || !(VOLUMES.includes(name) || (lockVolumes.has(name) && emptyDir !== undefined));
  return {
    ...pod,
    initContainers: own(pod.initContainers),
    containers: own(pod.containers),
    volumes: pod.volumes.filter(isOwn),
  };
}

/** The pod labels that a workload's selector reads. They must stay as they are, or it would lose its pods. */
export function selectedLabels(workload: Tree, { path }: Pod): string[] {
  const selector = path.length > 0 ? valueAt(workload, [...path.slice(0, -1), 'selector']) : undefined;
  if (!isTree(selector)) return [];
  const { matchLabels, matchExpressions }: LabelSelector = selector;
  return [...Object.keys(matchLabels ?? selector), ...mapsIn(matchExpressions).map(({ key }) => key)];
}

/** Whether a value of the inject annotation asks for a proxy. */
export const wantsProxy = (mode: unknown): boolean => mode === 'enabled' || mode === 'ingress';

/** Why a pod cannot have a proxy. */
export interface Obstacle {
  readonly path: Path;
  readonly reason: string;
}

export const ON_HOST_NETWORK = "It has hostNetwork, so a proxy would take over the node's traffic.";

const TOKEN_FOLDER = '/var/run/secrets/kubernetes.io/serviceaccount';
const OTHER_PROXY_NAMES: readonly unknown[] = [
  'istio-proxy',
  'istio-init',
  'kuma-sidecar',
  'kuma-init',
  'consul-dataplane',
  'consul-connect-inject-init',
];
const PROXY_IMAGE = /^(?:gcr\.io\/istio-release\/(?:proxyv2|proxy_init)|cr\.l5d\.io\/linkerd\/proxy(?:-init)?):/;

/** The injector knows Istio's containers and Linkerd's own images, and no other mesh. */
export const isKnownToInjector = ({ name, image }: Container): boolean =>
  name === 'istio-proxy' || name === 'istio-init' || (typeof image === 'string' && PROXY_IMAGE.test(image));

export const isOtherProxy = (container: Container): boolean =>
  OTHER_PROXY_NAMES.includes(container.name) || isKnownToInjector(container);

/** The service account token that the pod's first container mounts by hand. */
export const tokenMount = ({ containers }: Pod): VolumeMount | undefined =>
  mapsIn(containers[0]?.volumeMounts).find(({ mountPath }) => mountPath === TOKEN_FOLDER);

interface PodContext {
  readonly projectsToken: boolean;
  /** What the pod's ServiceAccount says of mounting its token, where that is known. */
  readonly mountsToken?: unknown;
  readonly isProxy: (container: Container) => boolean;
}

/** A token mounted by hand makes up for the ServiceAccount's setting, but not for the pod's own. */
const getsToken = (pod: Pod, mountsToken: unknown): boolean =>
  (pod.spec.automountServiceAccountToken ?? (tokenMount(pod) ? true : mountsToken)) !== false;

export function obstaclesIn(pod: Pod, { projectsToken, mountsToken, isProxy }: PodContext): Obstacle[] {
  const obstacles: Obstacle[] = [];
  const add = (field: string, reason: string): number => obstacles.push({ path: [...pod.path, 'spec', field], reason });
  if (pod.spec.hostNetwork === true) add('hostNetwork', ON_HOST_NETWORK);
  const other = pod.containers.find(isProxy) ?? pod.initContainers.find(isProxy);
  if (other) {
    add(
      pod.containers.includes(other) ? 'containers' : 'initContainers',
      `Its container ${other.name} is already a mesh's sidecar.`,
    );
  }
  if (!projectsToken && !getsToken(pod, mountsToken)) {
    add(
      'automountServiceAccountToken',
      'A proxy would get no token: automountServiceAccountToken is false, and so is identity.serviceAccountTokenProjection.',
    );
  }
  return obstacles;
}
