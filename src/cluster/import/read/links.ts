import { FORMATS } from '../../../base/formats/formats.js';
import { parseDuration } from '../../../base/formats/units.js';
import type { Tree } from '../../../base/tree.js';
import { referenceOf } from '../../../kubernetes/kinds.js';
import type { ManifestOf } from '../../../kubernetes/manifest-kinds.js';
import { secretText } from '../../../kubernetes/manifest.js';
import { notImported, type Reader, unreadable } from './reader.js';
import { numberOf } from './workload.js';

export interface Links {
  readonly links: Tree[];
  /** By the link's name. */
  readonly kubeconfigs: Tree;
}

function gatewayOf(spec: Tree): Tree {
  if (!spec.gatewayAddress) return { enabled: false };
  const { path, port, period, timeout, failureThreshold } = (spec.probeSpec ?? {}) as Tree;
  const milliseconds = parseDuration(period as string);
  return {
    enabled: true,
    address: spec.gatewayAddress,
    port: numberOf(spec.gatewayPort),
    identity: spec.gatewayIdentity,
    probe: {
      path,
      port: numberOf(port),
      seconds: milliseconds && milliseconds / 1000,
      timeout,
      failureThreshold: numberOf(failureThreshold),
    },
  };
}

async function readLink(reader: Reader, link: ManifestOf<'Link'>, controlPlane: string): Promise<[Tree, string]> {
  const { name, namespace } = link.metadata;
  const { spec } = link;
  const secrets = [namespace, controlPlane].map((home) => referenceOf('Secret', `cluster-credentials-${name}`, home));
  const [own, copy] = await Promise.all(secrets.map((secret) => reader.get(secret)));
  const kubeconfig = secretText(own, 'kubeconfig');
  const isWithheld = secrets.some((secret) => reader.isWithheld(secret));
  const isPlainPair =
    FORMATS.kubeconfig?.canonical(kubeconfig) !== undefined &&
    kubeconfig === secretText(copy, 'kubeconfig') &&
    !secrets.some((secret) => reader.hasOwner(secret));
  const values = {
    name,
    externalSecret: isPlainPair || isWithheld ? undefined : true,
    identityTrustDomain:
      copy?.metadata.annotations?.['multicluster.linkerd.io/trust-domain'] ?? spec.targetClusterDomain,
    clusterDomain: spec.targetClusterDomain,
    linkerdNamespace: spec.targetClusterLinkerdNamespace,
    gateway: gatewayOf(spec),
    selector: spec.gatewayAddress ? (spec.selector ?? {}) : undefined,
    remoteDiscoverySelector: spec.remoteDiscoverySelector ?? {},
    federatedServiceSelector: spec.federatedServiceSelector ?? {},
    excludedLabels: spec.excludedLabels,
    excludedAnnotations: spec.excludedAnnotations,
  };
  return [values, isPlainPair ? kubeconfig : ''];
}

/** The Links that the extension's own controllers serve. Any other would get a controller that it does not have now. */
export async function readLinks(
  reader: Reader,
  namespace: string,
  controlPlane: string,
  served: readonly string[],
): Promise<Links> {
  const listed = await reader.list('Link', undefined, namespace);
  if (listed === 'forbidden') {
    reader.warnings.push(
      unreadable(`You may not list the Links in ${namespace}, so only their controllers are taken.`),
    );
    return { links: [], kubeconfigs: {} };
  }
  for (const { metadata } of listed.filter(({ metadata }) => !served.includes(metadata.name))) {
    const advice =
      'It stays as it is. To manage it here, add it to multicluster.links and delete any service mirror that it has.';
    reader.warnings.push(notImported(`Link ${metadata.name} has no controller in the multicluster chart. ${advice}`));
  }
  const taken = listed.filter(({ metadata }) => served.includes(metadata.name));
  const read = await Promise.all(taken.map((link) => readLink(reader, link, controlPlane)));
  return {
    links: read.map(([values]) => values),
    kubeconfigs: Object.fromEntries(read.flatMap(([{ name }, kubeconfig]) => (kubeconfig ? [[name, kubeconfig]] : []))),
  };
}
