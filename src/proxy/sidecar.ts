import { isEmpty } from '../tree.js';
import { imageReference } from './derived.js';
import type { RootValues } from '../values/types.js';

/** What a proxy must know of the pod that it runs in. */
export interface PodFacts {
  /** The ports of the pod's own containers, with commas between them. */
  readonly inboundPorts: string;
  /** Set for the control plane's pods, which read the trust anchors from their ConfigMap. */
  readonly component?: string;
  readonly isGateway?: boolean;
  readonly isIngress?: boolean;
  /** The pod's own mount of its ServiceAccount token, which the proxy and linkerd-init then share. */
  readonly serviceAccountMount?: { readonly name: string; readonly mountPath: string; readonly readOnly?: boolean };
}

/** The context of the partials proxy, proxy-init, network-validator and proxy-volumes. */
export type Sidecar = Readonly<Record<string, unknown>> & { readonly proxy: RootValues['proxy'] };

/** The running injector gives the volume this name whatever the values say, but names its mount from them. */
export const INJECTED_LOCK_VOLUME = 'linkerd-proxy-init-xtables-lock';

const NOBODY = 65534;
/** For the network validator, when the values remove its security context without turning it off. */
const HARDENED = {
  allowPrivilegeEscalation: false,
  capabilities: { drop: ['ALL'] },
  readOnlyRootFilesystem: true,
  runAsGroup: NOBODY,
  runAsNonRoot: true,
  runAsUser: NOBODY,
  seccompProfile: { type: 'RuntimeDefault' },
};
/** Added to the log filter so that no header is logged, at any level. */
const HIDE_HEADERS = ',[{headers}]=off,[{request}]=off';

export const anyAddress = ({ disableIPv6 }: { disableIPv6: boolean }): string => (disableIPv6 ? '0.0.0.0' : '[::]');

export const validatorListenAddress = (values: RootValues): string =>
  values.networkValidator.listenAddr || `${anyAddress(values)}:${values.proxy.ports.outbound}`;

const byKey = <T>(map: Record<string, T> | undefined): [string, T][] =>
  Object.entries(map ?? {}).sort(([a], [b]) => (a < b ? -1 : 1));

const constantCase = (name: string): string =>
  name.replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|-/g, '_').toUpperCase();

/** Each leaf of `proxy.inbound` and `proxy.outbound` is the variable that its path spells. */
function protocolEnv(prefix: string, settings: unknown): { name: string; value: string }[] {
  if (typeof settings !== 'object')
    return settings === undefined ? [] : [{ name: prefix, value: `${settings as string}` }];
  return byKey(settings as Record<string, unknown>).flatMap(([key, child]) =>
    protocolEnv(`${prefix}_${constantCase(key)}`, child),
  );
}

function workerThreads({ cores, runtime }: RootValues['proxy']): object {
  const workers = runtime?.workers;
  const minimum = cores || (isEmpty(workers) ? undefined : workers?.minimum || 1);
  return {
    minimum,
    maximum: (!cores && workers?.maximum) || undefined,
    ratio: (!cores && workers?.maximumCPURatio) || undefined,
  };
}

function initContainer({ proxy, proxyInit, linkerdVersion, imagePullPolicy }: RootValues): object {
  const { runAsRoot, closeWaitTimeoutSecs, capabilities } = proxyInit;
  // Only older releases have an image for it, with the program as its entry point.
  const image = proxyInit.image?.name ? { ...proxyInit.image, name: proxyInit.image.name } : proxy.image;
  return {
    image: imageReference(image, linkerdVersion),
    pullPolicy: image.pullPolicy || imagePullPolicy,
    sharesProxyImage: image === proxy.image,
    ignoredInbound: [proxy.ports.control, proxy.ports.admin, proxyInit.ignoreInboundPorts].filter(Boolean).join(','),
    // Changing the kernel's time-out takes a privileged container.
    privileged: proxyInit.privileged || closeWaitTimeoutSecs > 0,
    capabilities: { add: ['NET_ADMIN', 'NET_RAW', ...(capabilities?.add ?? [])], drop: capabilities?.drop },
    uid: runAsRoot ? 0 : proxyInit.runAsUser || NOBODY,
    gid: runAsRoot ? 0 : proxyInit.runAsGroup || NOBODY,
  };
}

function validatorContainer(values: RootValues): object {
  const { connectAddr, enableSecurityContext, securityContext } = values.networkValidator;
  return {
    connectAddr: connectAddr || (values.disableIPv6 ? '1.1.1.1:20001' : '[fd00::1]:20001'),
    listenAddr: validatorListenAddress(values),
    securityContext:
      enableSecurityContext === false ? undefined : isEmpty(securityContext) ? HARDENED : securityContext,
  };
}

/** Makes every decision about one pod's proxy, so that the partials only show its shape. */
export function resolveSidecar(values: RootValues, pod: PodFacts): Sidecar {
  const { proxy, namespace, clusterDomain, cniEnabled } = values;
  const { outbound } = proxy.ports;
  // A controller's own proxy reaches it within the pod, as there is no Service until the pod is ready.
  const address = (component: string, service: string, port: number): string =>
    pod.component === component ? `localhost.:${port}` : `${service}.${namespace}.svc.${clusterDomain}.:${port}`;
  return {
    proxy,
    proxyInit: values.proxyInit,
    networkValidator: values.networkValidator,
    namespace,
    cniEnabled,
    disableIPv6: values.disableIPv6,
    clusterNetworks: values.clusterNetworks,
    trustDomain: values.identityTrustDomain,
    trustAnchors: pod.component === undefined ? values.identityTrustAnchorsPEM : undefined,
    projectsToken: values.identity.serviceAccountTokenProjection,
    inboundPorts: pod.inboundPorts,
    isGateway: pod.isGateway,
    isIngress: pod.isIngress,
    serviceAccountMount: pod.serviceAccountMount,
    image: imageReference(proxy.image, values.linkerdVersion),
    pullPolicy: proxy.image.pullPolicy || values.imagePullPolicy,
    gid: proxy.gid >= 0 ? proxy.gid : undefined,
    logFilter: proxy.logLevel + (proxy.logHTTPHeaders === 'insecure' ? '' : HIDE_HEADERS),
    workers: workerThreads(proxy),
    anyAddress: anyAddress(values),
    outboundAddresses: values.disableIPv6 ? `127.0.0.1:${outbound}` : `127.0.0.1:${outbound},[::1]:${outbound}`,
    serviceSuffix: `svc.${clusterDomain}.`,
    identitySuffix: `serviceaccount.identity.${namespace}.${values.identityTrustDomain}`,
    addresses: {
      destination: address('destination', 'linkerd-dst-headless', 8086),
      policy: address('destination', 'linkerd-policy', 8090),
      identity: address('identity', 'linkerd-identity-headless', 8080),
    },
    traceAttributes: byKey(proxy.tracing.labels)
      .map(([key, value]) => `${key}=${value}\n`)
      .join(''),
    protocolEnv: [
      ...protocolEnv('LINKERD2_PROXY_INBOUND', proxy.inbound),
      ...protocolEnv('LINKERD2_PROXY_OUTBOUND', proxy.outbound),
    ],
    init: cniEnabled ? undefined : initContainer(values),
    validator: cniEnabled ? validatorContainer(values) : undefined,
  };
}
