import { EXTENSION } from '../../../base/linkerd-names.js';
import type { Tree } from '../../../base/tree.js';
import { readLinks } from './links.js';
import type { Reader } from './reader.js';
import {
  chartWideValues,
  commonest,
  hasAntiAffinity,
  imageOf,
  namedIn,
  numberOf,
  placementOf,
  userOf,
  type Workload,
} from './workload.js';

const LOCAL_MIRROR = 'linkerd-local-service-mirror';
const CONTROLLERS_ROLE = 'linkerd-multicluster-controller-access-local-resources';

const linkNameOf = ({ object }: Workload): string => object.metadata.labels?.['mirror.linkerd.io/cluster-name'] ?? '';

const mirrorValues = ({ replicas, container, flags }: Workload): Tree => ({
  replicas,
  image: imageOf(container),
  logLevel: flags['log-level'],
  logFormat: flags['log-format'],
  enablePprof: flags['enable-pprof'] === 'true',
  resources: container.resources,
  ...userOf(container),
});

const localMirrorValues = (mirror: Workload): Tree => ({
  ...mirrorValues(mirror),
  serviceMirrorRetryLimit: numberOf(mirror.flags['event-requeue-limit']),
  federatedServiceSelector: mirror.flags['federated-service-selector'],
  excludedLabels: mirror.flags['excluded-labels'],
  excludedAnnotations: mirror.flags['excluded-annotations'],
  additionalEnv: mirror.container.env,
});

async function readController(reader: Reader, controller: Workload): Promise<Tree> {
  const { object, flags, pod } = controller;
  const probe = await reader.named('Service', `probe-${linkNameOf(controller)}`, object.metadata.namespace);
  return {
    ...mirrorValues(controller),
    retryLimit: numberOf(flags['event-requeue-limit']),
    enableHeadlessServices: 'enable-headless-services' in flags,
    gateway: { enabled: probe !== undefined, probe: { port: probe?.spec.ports?.[0]?.port } },
    ...placementOf(controller),
    nodeAffinity: pod.affinity?.nodeAffinity,
    enablePodAntiAffinity: hasAntiAffinity(controller),
  };
}

async function readGateway(reader: Reader, gateway: Workload | undefined): Promise<Tree> {
  if (!gateway) return { enabled: false };
  const { name, namespace } = gateway.object.metadata;
  const service = await reader.named('Service', name, namespace);
  const { annotations } = service?.metadata ?? {};
  const spec = service?.spec ?? {};
  const [traffic, probe] = ['mc-gateway', 'mc-probe'].map((wanted) => spec.ports?.find((port) => port.name === wanted));
  return {
    name,
    replicas: gateway.replicas,
    serviceAnnotations: annotations,
    deploymentAnnotations: gateway.podAnnotations,
    port: traffic?.port,
    nodePort: traffic?.nodePort,
    probe: {
      port: probe?.port,
      nodePort: probe?.nodePort,
      path: annotations?.['mirror.linkerd.io/probe-path'],
      seconds: numberOf(annotations?.['mirror.linkerd.io/probe-period']),
    },
    serviceType: service && (spec.type ?? 'ClusterIP'),
    serviceExternalTrafficPolicy: spec.externalTrafficPolicy,
    healthCheckNodePort: spec.healthCheckNodePort,
    loadBalancerClass: spec.loadBalancerClass,
    loadBalancerIP: spec.loadBalancerIP,
    loadBalancerSourceRanges: spec.loadBalancerSourceRanges,
    terminationGracePeriodSeconds: gateway.pod.terminationGracePeriodSeconds,
    pauseImage: gateway.container.image,
    ...userOf(gateway.container),
    ...placementOf(gateway),
  };
}

/** The accounts with which other clusters read this one. Each has a ClusterRole of its own name, and no workload. */
async function readRemoteAccess(reader: Reader, namespace: string, workloads: readonly Workload[]): Promise<Tree> {
  const accounts = await reader.list('ServiceAccount', EXTENSION, namespace);
  if (accounts === 'forbidden') return {};
  const names = accounts
    .map(({ metadata }) => metadata.name)
    .filter((name) => name !== 'namespace-metadata' && !workloads.some(({ pod }) => pod.serviceAccountName === name));
  const roles = await Promise.all(names.map((name) => reader.named('ClusterRole', name)));
  const found = names.filter((_, index) => roles[index]);
  return found.length > 0 ? { remoteMirrorServiceAccountName: found.join() } : { remoteMirrorServiceAccount: false };
}

export async function readMulticluster(
  reader: Reader,
  namespace: string,
  all: readonly Workload[],
  controlPlane: string,
): Promise<Tree> {
  const gateway = all.find(({ object }) => object.metadata.labels?.component === 'gateway');
  const localMirror = namedIn(all, LOCAL_MIRROR);
  const controllers = all.filter(({ object }) => object.metadata.labels?.component === 'controller');
  const [account, role, scraping, gatewayValues, remoteAccess, links, ...entries] = await Promise.all([
    reader.named('ServiceAccount', LOCAL_MIRROR, namespace),
    reader.named('ClusterRole', CONTROLLERS_ROLE),
    reader.named('AuthorizationPolicy', 'service-mirror', namespace),
    readGateway(reader, gateway),
    readRemoteAccess(reader, namespace, all),
    readLinks(reader, namespace, controlPlane, controllers.map(linkNameOf)),
    ...controllers.map((controller) => readController(reader, controller)),
  ]);
  const rules = role?.rules ?? [];
  const own = [gateway, localMirror, ...controllers].filter((workload) => workload !== undefined);
  const defaults = Object.keys(entries[0] ?? {}).map((key) => [key, commonest(entries.map((entry) => entry[key]))]);
  return {
    controllers: controllers.map((one, index) => ({ link: { ref: { name: linkNameOf(one) } }, ...entries[index] })),
    ...links,
    controllerDefaults: Object.fromEntries(defaults),
    gateway: gatewayValues,
    localServiceMirror: localMirror && localMirrorValues(localMirror),
    serviceMirrorAdditionalEnv: controllers[0]?.container.env,
    enableNamespaceCreation: rules.some(
      ({ resources, verbs }) => resources?.includes('namespaces') && verbs.includes('create'),
    ),
    ...remoteAccess,
    vizNamespace: (scraping?.spec.requiredAuthenticationRefs as Tree[] | undefined)?.[0]?.namespace,
    linkerdVersion: gateway?.object.metadata.labels?.['app.kubernetes.io/version'],
    imagePullPolicy: commonest(own.map(({ container }) => container.imagePullPolicy)),
    enablePodAntiAffinity: [gateway, localMirror].some((workload) => workload && hasAntiAffinity(workload)),
    ...chartWideValues(own, account),
    // This one has no placement of its own.
    ...(localMirror && placementOf(localMirror)),
  };
}
