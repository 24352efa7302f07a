import { type Labels, ONE_AT_A_TIME, SAFE_TO_EVICT, type Variable, variablesOf } from '../../proxy/pod-metadata.js';
import type { MulticlusterValues } from '../../values/types.js';

type Defaults = MulticlusterValues['controllerDefaults'];
type Entry = NonNullable<MulticlusterValues['controllers']>[number];
type Placement = Pick<Defaults, 'nodeSelector' | 'tolerations' | 'nodeAffinity'>;
type Settings = Pick<Defaults, 'replicas' | 'image' | 'logLevel' | 'logFormat' | 'retryLimit' | 'UID' | 'GID'>;

/** The Deployment of a service mirror. */
export interface Mirror extends Settings, Placement {
  readonly name: string;
  readonly container: string;
  readonly portName: string;
  readonly selector: Labels;
  /** The label by which its pods are kept on different nodes, and its value if they are. */
  readonly apartBy: string;
  readonly apart: string | undefined;
  readonly strategy: object | undefined;
  readonly podAnnotations: Labels;
  readonly env: readonly Variable[];
  readonly resources?: object;
}

export interface LocalMirror extends Mirror {
  readonly excludedLabels: string;
  readonly excludedAnnotations: string;
}

/** The mirror of one linked cluster. */
export interface Controller extends Mirror {
  readonly link: string;
  readonly enableHeadlessServices: boolean;
  readonly enablePprof: boolean;
  /** Set if that cluster has a gateway to probe. */
  readonly probePort: number | undefined;
}

const CLUSTER_NAME = 'mirror.linkerd.io/cluster-name';

const podAnnotationsOf = ({ podAnnotations }: MulticlusterValues): Labels => ({
  'linkerd.io/inject': 'enabled',
  'config.alpha.linkerd.io/proxy-wait-before-exit-seconds': '0',
  ...SAFE_TO_EVICT,
  ...podAnnotations,
});

const keptApart = (isOn: boolean, apartBy: string, value: string): Pick<Mirror, 'apart' | 'apartBy' | 'strategy'> => ({
  apartBy,
  apart: isOn ? value : undefined,
  strategy: isOn ? ONE_AT_A_TIME : undefined,
});

export function localMirrorOf(values: MulticlusterValues): LocalMirror {
  const { localServiceMirror: own, nodeSelector, tolerations, nodeAffinity } = values;
  const component = 'local-service-mirror';
  return {
    ...own,
    ...keptApart(values.enablePodAntiAffinity, 'component', component),
    nodeSelector,
    tolerations,
    nodeAffinity,
    name: 'linkerd-local-service-mirror',
    container: 'service-mirror',
    portName: 'locsm-admin',
    selector: { component },
    podAnnotations: podAnnotationsOf(values),
    env: variablesOf(own.additionalEnv, own.experimentalEnv),
    retryLimit: own.serviceMirrorRetryLimit,
    excludedLabels: own.excludedLabels ?? '',
    excludedAnnotations: own.excludedAnnotations ?? '',
  };
}

function overDefaults(defaults: Defaults, entry: Entry | undefined): Defaults {
  const set = Object.entries(entry ?? {}).filter(([, value]) => value !== undefined && value !== '');
  return {
    ...defaults,
    ...Object.fromEntries(set),
    image: {
      name: entry?.image?.name || defaults.image.name,
      version: entry?.image?.version || defaults.image.version,
      pullPolicy: entry?.image?.pullPolicy || defaults.image.pullPolicy,
    },
  };
}

/** One for each name in `controllers` or `links`. What a link says of its gateway comes first. */
export function controllersOf(values: MulticlusterValues): Controller[] {
  const { controllerDefaults: defaults, controllers = [], links = [] } = values;
  const entries = new Map(controllers.map((entry) => [entry.link.ref.name, entry]));
  const gateways = new Map(links.map(({ name, gateway }) => [name, gateway]));
  return [...new Set([...entries.keys(), ...gateways.keys()])].map((link) => {
    const own = overDefaults(defaults, entries.get(link));
    const gateway = gateways.get(link) ?? entries.get(link)?.gateway;
    const hasGateway = gateway?.enabled ?? defaults.gateway.enabled;
    return {
      ...own,
      ...keptApart(own.enablePodAntiAffinity, CLUSTER_NAME, link),
      link,
      name: `controller-${link}`,
      container: 'controller',
      portName: 'ctrl-admin',
      selector: { component: 'controller', [CLUSTER_NAME]: link },
      podAnnotations: podAnnotationsOf(values),
      env: variablesOf(values.serviceMirrorAdditionalEnv, values.serviceMirrorExperimentalEnv),
      probePort: hasGateway ? (gateway?.probe?.port ?? defaults.gateway.probe.port) : undefined,
    };
  });
}
