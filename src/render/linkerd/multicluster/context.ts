import { CREATED_BY, INJECT } from '../../../base/linkerd-names.js';
import { type Labels, ONE_AT_A_TIME, SAFE_TO_EVICT, spreadOver, workloadLabels } from '../../proxy/derived.js';
import type { MulticlusterValues } from '../../values/types.js';
import type { Part } from '../install.js';
import { type Controller, controllersOf, type LocalMirror, localMirrorOf } from './mirrors.js';

type GatewayValues = MulticlusterValues['gateway'];
type LinkValues = NonNullable<MulticlusterValues['links']>[number];

interface Gateway extends GatewayValues {
  readonly identity: string;
  readonly labels: Labels;
  readonly selector: Labels;
  readonly spreading: readonly object[];
  readonly strategy: object | undefined;
  readonly podAnnotations: Labels;
  readonly nodePorts: Readonly<Record<'gateway' | 'probe' | 'healthCheck', number | undefined>>;
}

interface Link extends LinkValues {
  readonly kubeconfig: string;
  readonly secret: string;
  readonly trustDomain: string;
  readonly gatewayIdentity: string;
  readonly selectors: object;
}

export interface Context extends Omit<MulticlusterValues, 'controllers' | 'podLabels'> {
  readonly gateway: Gateway;
  readonly localMirror: LocalMirror;
  readonly controllers: readonly Controller[];
  readonly links: Link[];
  readonly linkAnnotations: Labels;
  readonly podLabels: Labels;
  readonly remoteAccounts: readonly string[];
}

const gatewayIdentity = (
  { gateway, namespace }: MulticlusterValues,
  controlPlane: string,
  trustDomain: string,
): string => `${gateway.name}.${namespace}.serviceaccount.identity.${controlPlane}.${trustDomain}`;

function gatewayOf(values: MulticlusterValues): Gateway {
  const { gateway } = values;
  const onNode = (port: number | undefined): number | undefined =>
    (gateway.serviceType !== 'ClusterIP' && port) || undefined;
  const selector = { app: gateway.name };
  return {
    ...gateway,
    identity: gatewayIdentity(values, values.linkerdNamespace, values.identityTrustDomain),
    labels: { ...selector, ...workloadLabels('gateway', values.linkerdVersion) },
    selector,
    spreading: spreadOver(selector, values.topologySpreadConstraints),
    strategy: values.enablePodAntiAffinity ? ONE_AT_A_TIME : undefined,
    podAnnotations: {
      ...SAFE_TO_EVICT,
      // What is meant for all of the chart's pods must not open the gateway.
      ...values.podAnnotations,
      [INJECT]: 'enabled',
      'config.linkerd.io/enable-gateway': 'true',
      'config.linkerd.io/default-inbound-policy': 'all-authenticated',
      'config.linkerd.io/proxy-require-identity-inbound-ports': String(gateway.port),
      ...gateway.deploymentAnnotations,
    },
    nodePorts: {
      gateway: onNode(gateway.nodePort),
      probe: onNode(gateway.probe.nodePort),
      healthCheck: onNode(gateway.healthCheckNodePort),
    },
  };
}

function linkOf(link: LinkValues, values: MulticlusterValues): Link {
  const trustDomain = link.identityTrustDomain || values.identityTrustDomain;
  const labelled = (key: string, value: string): object => ({ matchLabels: { [`mirror.linkerd.io/${key}`]: value } });
  return {
    ...link,
    // It is missing only where the Secrets are left out, or their stage is not selected.
    kubeconfig: link.kubeconfig ?? '',
    secret: `cluster-credentials-${link.name}`,
    trustDomain,
    gatewayIdentity: link.gateway.identity || gatewayIdentity(values, link.linkerdNamespace, trustDomain),
    // A selector that is given as {} stays empty, and then selects nothing.
    selectors: {
      selector: link.selector ?? (link.gateway.enabled ? labelled('exported', 'true') : undefined),
      remoteDiscoverySelector: link.remoteDiscoverySelector ?? labelled('exported', 'remote-discovery'),
      federatedServiceSelector: link.federatedServiceSelector ?? labelled('federated', 'member'),
    },
  };
}

export function context({ chart, values, given }: Part<MulticlusterValues>): Context {
  const accounts = values.remoteMirrorServiceAccount && values.remoteMirrorServiceAccountName;
  return {
    ...values,
    gateway: gatewayOf(values),
    localMirror: localMirrorOf(values),
    controllers: controllersOf(values, given),
    links: values.links?.map((link) => linkOf(link, values)) ?? [],
    // `linkerd multicluster check` reads a Link's release from this annotation, and in no other form.
    linkAnnotations: { [CREATED_BY]: `linkerd/cli ${values.linkerdVersion}` },
    podLabels: { ...chart.labels, ...values.podLabels },
    remoteAccounts: accounts ? accounts.split(',') : [],
  };
}
