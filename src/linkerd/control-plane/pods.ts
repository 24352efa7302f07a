import { sha256 } from '../../digest.js';
import { type Labels, SAFE_TO_EVICT, workloadLabels } from '../../proxy/pod-metadata.js';
import { resolveSidecar, type Sidecar } from '../../proxy/sidecar.js';
import { imageVersion, proxyResourcesOver } from '../../proxy/derived.js';
import type { RootValues } from '../../values/types.js';

type ProxyValues = RootValues['proxy'];

interface Pod {
  readonly component: string;
  readonly labels: Labels;
  readonly selector: Labels;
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

function podOf(values: RootValues, controller: Controller): Pod {
  const { component, inboundPorts, proxyResources, certificates } = controller;
  const { namespace } = values;
  const proxy = {
    ...values.proxy,
    ...CONTROL_PLANE_PROXY,
    ...controller.proxy,
    resources: proxyResourcesOver(values, proxyResources),
    cores: proxyResources?.cores ?? values.proxy.cores,
  };
  // Controllers must reach the API server before their proxy works.
  const proxyInit = { ...values.proxyInit, ignoreOutboundPorts: values.proxyInit.kubeAPIServerPorts };
  const own = { 'linkerd.io/control-plane-component': component };
  const whole = {
    ...own,
    'linkerd.io/control-plane-ns': namespace,
    'linkerd.io/proxy-deployment': `linkerd-${component}`,
  };
  return {
    component,
    labels: workloadLabels(component, values.linkerdVersion),
    // A selector cannot change, so each stays as in installs that Helm made.
    selector: component === 'proxy-injector' ? own : whole,
    podLabels: { ...whole, 'linkerd.io/workload-ns': namespace, ...values.podLabels },
    podAnnotations: {
      'checksum/config': certificates && sha256(certificates.join()),
      ...SAFE_TO_EVICT,
      'config.linkerd.io/default-inbound-policy': proxy.defaultInboundPolicy,
      'linkerd.io/proxy-version': imageVersion(proxy.image, values.linkerdVersion),
      'linkerd.io/trust-root-sha256': sha256(values.identityTrustAnchorsPEM),
      ...controller.annotations,
      ...values.podAnnotations,
      ...controller.userAnnotations,
    },
    proxyPlace: proxy.nativeSidecar ? 'init' : component === 'identity' ? 'last' : 'first',
    sidecar: resolveSidecar({ ...values, proxy, proxyInit }, { inboundPorts, component }),
  };
}

export const controlPlanePods = (values: RootValues): ControlPlanePods => ({
  identity: podOf(values, {
    component: 'identity',
    inboundPorts: '8080,9990',
    // It signs its own proxy's certificate, so it cannot wait for that proxy.
    proxy: { nativeSidecar: false, await: false, requireTLSOnInboundPorts: '8080' },
    proxyResources: values.identityProxyResources,
    userAnnotations: values.identity.podAnnotations,
  }),
  destination: podOf(values, {
    component: 'destination',
    inboundPorts: '8086,8090,8443,9443,9990,9996,9997',
    proxyResources: values.destinationProxyResources,
    certificates: [values.profileValidator.crtPEM, values.policyValidator.crtPEM],
    userAnnotations: values.destinationController.podAnnotations,
  }),
  proxyInjector: podOf(values, {
    component: 'proxy-injector',
    inboundPorts: '8443,9995',
    proxyResources: values.proxyInjectorProxyResources,
    certificates: [values.proxyInjector.crtPEM],
    annotations: { 'config.linkerd.io/opaque-ports': '8443' },
    userAnnotations: values.proxyInjector.podAnnotations,
  }),
});
