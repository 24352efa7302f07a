import { sha256 } from '../../../base/digest.js';
import {
  COMPONENT,
  CONTROL_PLANE_NAMESPACE,
  PROXY_VERSION,
  TRUST_ROOT,
  WORKLOAD_NAMESPACE,
} from '../../../base/linkerd-names.js';
import { isEmpty, valueAt } from '../../../base/tree.js';
import {
  imageVersion,
  type Labels,
  proxyResourcesOver,
  SAFE_TO_EVICT,
  spreadOver,
  workloadLabels,
} from '../../proxy/derived.js';
import { resolveSidecar, type Sidecar } from '../../proxy/sidecar.js';
import type { RootValues } from '../../values/types.js';
import type { Part } from '../install.js';

type ProxyValues = RootValues['proxy'];

interface Pod {
  readonly component: string;
  readonly labels: Labels;
  readonly selector: Labels;
  readonly spreading: readonly object[];
  readonly podLabels: Labels;
  readonly podAnnotations: Labels;
  /** Among the init containers, or before or after the others. */
  readonly proxyPlace: 'init' | 'first' | 'last';
  readonly sidecar: Sidecar;
}

export type ControlPlanePods = Readonly<Record<'identity' | 'destination' | 'proxyInjector', Pod>>;

interface Controller {
  readonly component: string;
  readonly inboundPorts: string;
  readonly proxy?: Partial<ProxyValues>;
  readonly proxyResources: RootValues['identityProxyResources'];
  /** The certificates that it serves. A new one restarts its pods. */
  readonly certificates?: readonly (string | undefined)[];
  /** Those that it cannot work without. */
  readonly annotations?: Labels;
  readonly userAnnotations: Labels | undefined;
}

/** These proxies start before there is any policy to discover, and must let the API server in. */
const CONTROL_PLANE_PROXY = {
  defaultInboundPolicy: 'all-unauthenticated',
  capabilities: { drop: ['ALL'] },
  waitBeforeExitSeconds: 0,
  inboundDiscoveryCacheUnusedTimeout: '90s',
  outboundDiscoveryCacheUnusedTimeout: '5s',
} satisfies Partial<ProxyValues>;

export const OPEN_TO_ALL = { 'config.linkerd.io/default-inbound-policy': CONTROL_PLANE_PROXY.defaultInboundPolicy };
export const INJECTOR_PORTS = { 'config.linkerd.io/opaque-ports': '8443' };

/** Helm's charts read a request or limit of 0 as unset, though the injector keeps it. */
function withoutZeroes({ values, given }: Part<RootValues>): ProxyValues['resources'] {
  const boundsOf = (resource: keyof ProxyValues['resources']): ProxyValues['resources']['cpu'] => {
    const amount = (bound: 'request' | 'limit'): string =>
      valueAt(given, ['proxy', 'resources', resource, bound]) === 0 ? '' : values.proxy.resources[resource][bound];
    return { request: amount('request'), limit: amount('limit') };
  };
  return { cpu: boundsOf('cpu'), memory: boundsOf('memory'), 'ephemeral-storage': boundsOf('ephemeral-storage') };
}

/** Helm keeps a null that removes no default. That leaves `workers` set, and the minimum is then 1. */
function runtimeOf({ values, given }: Part<RootValues>): ProxyValues['runtime'] {
  const { runtime } = values.proxy;
  const isNull = (key: string): boolean => valueAt(given, ['proxy', 'runtime', 'workers', key]) === null;
  return isEmpty(runtime?.workers) && ['maximum', 'maximumCPURatio'].some(isNull)
    ? { workers: { minimum: 1 } }
    : runtime;
}

function podOf(part: Part<RootValues>, controller: Controller): Pod {
  const { component, inboundPorts, proxyResources, certificates } = controller;
  const { values } = part;
  const { namespace } = values;
  const proxy = {
    ...values.proxy,
    ...CONTROL_PLANE_PROXY,
    ...controller.proxy,
    resources: proxyResourcesOver(withoutZeroes(part), proxyResources),
    runtime: runtimeOf(part),
    cores: proxyResources?.cores ?? values.proxy.cores,
  };
  // Controllers must reach the API server before their proxy works.
  const proxyInit = { ...values.proxyInit, ignoreOutboundPorts: values.proxyInit.kubeAPIServerPorts };
  const own = { [COMPONENT]: component };
  const whole = {
    ...own,
    [CONTROL_PLANE_NAMESPACE]: namespace,
    'linkerd.io/proxy-deployment': `linkerd-${component}`,
  };
  // A selector cannot change, so each stays as in installs that Helm made.
  const selector = component === 'proxy-injector' ? own : whole;
  return {
    component,
    labels: workloadLabels(component, values.linkerdVersion),
    selector,
    spreading: spreadOver(selector, values.topologySpreadConstraints),
    podLabels: { ...whole, [WORKLOAD_NAMESPACE]: namespace, ...values.podLabels },
    podAnnotations: {
      'checksum/config': certificates && sha256(certificates.join()),
      ...SAFE_TO_EVICT,
      [PROXY_VERSION]: imageVersion(proxy.image, values.linkerdVersion),
      [TRUST_ROOT]: sha256(values.identityTrustAnchorsPEM),
      ...values.podAnnotations,
      ...controller.userAnnotations,
      ...OPEN_TO_ALL,
      ...controller.annotations,
    },
    proxyPlace: proxy.nativeSidecar ? 'init' : component === 'identity' ? 'last' : 'first',
    sidecar: resolveSidecar({ ...values, proxy, proxyInit }, { inboundPorts, component }),
  };
}

export function controlPlanePods(part: Part<RootValues>, pauseSeconds: number): ControlPlanePods {
  const { values } = part;
  // A proxy that is no native sidecar would refuse connections during its controller's pause.
  const pausing = { waitBeforeExitSeconds: pauseSeconds };
  return {
    identity: podOf(part, {
      component: 'identity',
      inboundPorts: '8080,9990',
      // It signs its own proxy's certificate, so it cannot wait for that proxy.
      proxy: { nativeSidecar: false, await: false, requireTLSOnInboundPorts: '8080' },
      proxyResources: values.identityProxyResources,
      userAnnotations: values.identity.podAnnotations,
    }),
    destination: podOf(part, {
      component: 'destination',
      inboundPorts: '8086,8090,8443,9443,9990,9996,9997',
      proxy: pausing,
      proxyResources: values.destinationProxyResources,
      certificates: [values.profileValidator.crtPEM, values.policyValidator.crtPEM],
      userAnnotations: values.destinationController.podAnnotations,
    }),
    proxyInjector: podOf(part, {
      component: 'proxy-injector',
      inboundPorts: '8443,9995',
      proxy: pausing,
      proxyResources: values.proxyInjectorProxyResources,
      certificates: [values.proxyInjector.crtPEM],
      annotations: INJECTOR_PORTS,
      userAnnotations: values.proxyInjector.podAnnotations,
    }),
  };
}
