import { checksum } from '../../../base/digest.js';
import { INJECT } from '../../../base/linkerd-names.js';
import { isEmpty, isTree, valueAt } from '../../../base/tree.js';
import { versionLabel } from '../../engine/helpers.js';
import { type Labels, ONE_AT_A_TIME, ROLLING, SAFE_TO_EVICT, spreadOver } from '../../proxy/derived.js';
import type { VizValues } from '../../values/types.js';
import type { Part } from '../install.js';

type Key = 'metricsAPI' | 'tap' | 'tapInjector' | 'dashboard' | 'prometheus';

/** One component's Deployment, and its main container. */
export interface Workload {
  readonly name: string;
  readonly labels: Labels;
  readonly selector: Labels;
  readonly replicas: number | undefined;
  readonly strategy: object | undefined;
  readonly hasBudget: boolean;
  readonly podAnnotations: Labels;
  readonly proxyResources: object | undefined;
  readonly nodeSelector: Labels | undefined;
  readonly spreading: readonly object[];
  readonly tolerations: readonly object[] | undefined;
  /** Its name, if its pods are kept on different nodes. */
  readonly apart: string | undefined;
  readonly fsGroup?: number;
  readonly image: string;
  readonly pullPolicy: string;
  readonly resources: object | undefined;
  readonly uid: number | undefined;
  readonly gid: number | undefined;
}

export type Workloads = Readonly<Record<Key, Workload>>;

interface Traits {
  readonly name: string;
  /** Linkerd gives some components a label with their namespace, and selects their pods by it. */
  readonly labels?: Labels;
  readonly selector?: Labels;
  /** What its pods read only as they start, so that a change must restart them. */
  readonly readsAtStart?: string;
}

const PROMETHEUS_USER = 65534;

/** viz's policies admit only meshed clients, and its servers need no time to drain. */
export const MESHED = { [INJECT]: 'enabled', 'config.alpha.linkerd.io/proxy-wait-before-exit-seconds': '0' };

type Common = Omit<Workload, 'replicas' | 'strategy' | 'hasBudget' | 'apart' | 'podAnnotations' | 'uid' | 'gid'>;

function common({ chart, values, given }: Part<VizValues>, key: Key, traits: Traits): Common {
  const { name, labels, selector = { ...chart.labels, component: name, ...labels } } = traits;
  const { image, resources, proxy, nodeSelector, tolerations } = values[key];
  const givenSelector = valueAt(given, [key, 'nodeSelector']);
  const hasOwnSelector = givenSelector === null || (isTree(givenSelector) && !isEmpty(givenSelector));
  return {
    name,
    labels: { ...labels, 'app.kubernetes.io/version': versionLabel(values.linkerdVersion) },
    selector,
    spreading: spreadOver(selector, values.topologySpreadConstraints),
    proxyResources: proxy?.resources,
    nodeSelector: hasOwnSelector ? nodeSelector : values.nodeSelector,
    tolerations,
    image: `${image.registry}/${image.name}:${image.tag}`,
    pullPolicy: image.pullPolicy,
    resources,
  };
}

function server(part: Part<VizValues>, key: Exclude<Key, 'prometheus'>, traits: Traits): Workload {
  const { values } = part;
  const { replicas, podAnnotations, UID, GID } = values[key];
  return {
    ...common(part, key, traits),
    replicas,
    strategy: undefined,
    hasBudget: values.enablePodDisruptionBudget && (replicas ?? 1) > 1,
    apart: values.enablePodAntiAffinity ? traits.name : undefined,
    podAnnotations: {
      'checksum/config': traits.readsAtStart === undefined ? undefined : checksum(traits.readsAtStart),
      ...SAFE_TO_EVICT,
      ...values.podAnnotations,
      ...podAnnotations,
      ...MESHED,
    },
    uid: UID,
    gid: GID,
  };
}

/** It holds data, so it has one pod, which the autoscaler may not evict. */
function prometheus(part: Part<VizValues>, traits: Traits): Workload {
  const { prometheus: own, podAnnotations } = part.values;
  return {
    ...common(part, 'prometheus', traits),
    replicas: 1,
    strategy: isEmpty(own.persistence) ? ROLLING : { type: 'Recreate' },
    hasBudget: false,
    apart: undefined,
    podAnnotations: { ...podAnnotations, ...own.podAnnotations, ...MESHED },
    fsGroup: PROMETHEUS_USER,
    uid: PROMETHEUS_USER,
    gid: PROMETHEUS_USER,
  };
}

export function workloadsOf(part: Part<VizValues>): Workloads {
  const { namespace, tap, tapInjector, prometheusCredsSecret = '', enablePodAntiAffinity } = part.values;
  const labels = { namespace };
  const strategy = enablePodAntiAffinity ? ONE_AT_A_TIME : undefined;
  return {
    metricsAPI: server(part, 'metricsAPI', { name: 'metrics-api', readsAtStart: prometheusCredsSecret }),
    tap: { ...server(part, 'tap', { name: 'tap', labels, readsAtStart: tap.crtPEM }), strategy },
    tapInjector: {
      ...server(part, 'tapInjector', {
        name: 'tap-injector',
        // A selector cannot change, so it stays as in installs that Helm made.
        selector: { component: 'tap-injector' },
        readsAtStart: tapInjector.crtPEM,
      }),
      strategy,
      labels: {},
    },
    dashboard: server(part, 'dashboard', { name: 'web', labels }),
    prometheus: prometheus(part, { name: 'prometheus', labels }),
  };
}
