import { INJECT } from '../../../base/linkerd-names.js';
import { valueAt } from '../../../base/tree.js';
import {
  type Labels,
  ONE_AT_A_TIME,
  SAFE_TO_EVICT,
  spreadOver,
  type Variable,
  variablesOf,
} from '../../proxy/derived.js';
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
  readonly spreading: readonly object[];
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
/** The defaults that null in an entry of `controllers` removes. */
const REMOVABLE = ['replicas', 'UID', 'GID', 'resources', 'nodeSelector', 'tolerations', 'nodeAffinity'] as const;

const podAnnotationsOf = ({ podAnnotations }: MulticlusterValues): Labels => ({
  [INJECT]: 'enabled',
  'config.alpha.linkerd.io/proxy-wait-before-exit-seconds': '0',
  ...SAFE_TO_EVICT,
  ...podAnnotations,
});

const keptApart = (isOn: boolean, apartBy: string, value: string): Pick<Mirror, 'apart' | 'apartBy' | 'strategy'> => ({
  apartBy,
  apart: isOn ? value : undefined,
  strategy: isOn ? ONE_AT_A_TIME : undefined,
});

const selected = (values: MulticlusterValues, selector: Labels): Pick<Mirror, 'selector' | 'spreading'> => ({
  selector,
  spreading: spreadOver(selector, values.topologySpreadConstraints),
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
    ...selected(values, { component }),
    podAnnotations: podAnnotationsOf(values),
    env: variablesOf(own.additionalEnv, own.experimentalEnv),
    retryLimit: own.serviceMirrorRetryLimit,
    excludedLabels: own.excludedLabels ?? '',
    excludedAnnotations: own.excludedAnnotations ?? '',
  };
}

function overDefaults(defaults: Defaults, entry: Entry | undefined, given: unknown): Defaults {
  const removed = REMOVABLE.filter((key) => valueAt(given, [key]) === null).map((key) => [key, undefined]);
  const set = Object.entries(entry ?? {}).filter(([, value]) => value !== undefined && value !== '');
  return {
    ...defaults,
    ...Object.fromEntries([...set, ...removed]),
    image: {
      name: entry?.image?.name || defaults.image.name,
      version: entry?.image?.version || defaults.image.version,
      pullPolicy: entry?.image?.pullPolicy || defaults.image.pullPolicy,
    },
  };
}

/** One for each name in `controllers` or `links`. What a link says of its gateway comes first. */
export function controllersOf(values: MulticlusterValues, given: unknown): Controller[] {
  const { controllerDefaults: defaults, controllers = [], links = [] } = values;
  const entries = new Map(controllers.map((entry, index) => [entry.link.ref.name, { entry, index }]));
  const gateways = new Map(links.map(({ name, gateway }) => [name, gateway]));
  return [...new Set([...entries.keys(), ...gateways.keys()])].map((link) => {
    const { entry, index = -1 } = entries.get(link) ?? {};
    const own = overDefaults(defaults, entry, valueAt(given, ['controllers', index]));
    const gateway = gateways.get(link) ?? entry?.gateway;
    const hasGateway = gateway?.enabled ?? defaults.gateway.enabled;
    return {
      ...own,
      ...keptApart(own.enablePodAntiAffinity, CLUSTER_NAME, link),
      link,
      name: `controller-${link}`,
      container: 'controller',
      portName: 'ctrl-admin',
      ...selected(values, { component: 'controller', [CLUSTER_NAME]: link }),
      podAnnotations: podAnnotationsOf(values),
      env: variablesOf(values.serviceMirrorAdditionalEnv, values.serviceMirrorExperimentalEnv),
      probePort: hasGateway ? (gateway?.probe?.port ?? defaults.gateway.probe.port) : undefined,
    };
  });
}
