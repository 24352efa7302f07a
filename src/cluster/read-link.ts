// What one cluster must know of another to mirror its Services, as that other cluster has it now.
import { refusal } from '../base/problems.js';
import type { Tree } from '../base/tree.js';
import { writeYaml } from '../base/yaml/write.js';
import { configReference, valuesIn } from '../changes/install.js';
import type { FleetCluster } from '../gitops/fleet/fields.js';
import type { LinkEnd } from '../gitops/fleet/links.js';
import { referenceOf } from '../kubernetes/kinds.js';
import type { ManifestOf } from '../kubernetes/manifest-kinds.js';
import { dataOf, type Manifest, nameOf, type Reference, secretText } from '../kubernetes/manifest.js';
import type { Cluster } from './cluster.js';

/** The cluster whose Services are to be mirrored. Its values say where in it to look. */
export interface LinkTarget extends Pick<FleetCluster, 'name' | 'apiServer' | 'gatewayAddress'> {
  readonly cluster: Cluster;
  readonly root: LinkEnd['root'];
  readonly multicluster: NonNullable<LinkEnd['multicluster']>;
}

const refuse = (message: string): Error => refusal(message, { code: 'cluster' });

async function read({ cluster, name }: LinkTarget, reference: Reference): Promise<Manifest> {
  const [found] = await cluster.get([reference]);
  if (typeof found === 'object') return found;
  throw refuse(
    found === 'forbidden'
      ? `You may not read ${nameOf(reference)} in ${name}, which the link needs.`
      : `${name} has no ${nameOf(reference)} yet. Apply its values first.`,
  );
}

async function readGateway(target: LinkTarget): Promise<Tree> {
  const { name, multicluster, gatewayAddress } = target;
  const reference = referenceOf('Service', multicluster.gateway.name, multicluster.namespace);
  const { metadata, spec, status } = (await read(target, reference)) as ManifestOf<'Service'>;
  const balanced = status?.loadBalancer?.ingress?.flatMap(({ ip, hostname }) => ip || hostname || []);
  const address = gatewayAddress ?? balanced?.join(',');
  if (!address) {
    const advice = spec?.type === 'LoadBalancer' ? 'Wait for its load balancer, or state' : 'State';
    throw refuse(`The gateway of ${name} has no address. ${advice} one as clusters.${name}.gatewayAddress.`);
  }
  const portOf = (portName: string): number | undefined =>
    spec?.ports?.find((port) => port.name === portName)?.[spec.type === 'NodePort' ? 'nodePort' : 'port'];
  const noted = (key: string): string | undefined => metadata.annotations?.[`mirror.linkerd.io/${key}`];
  return {
    enabled: true,
    address,
    port: portOf('mc-gateway'),
    identity: noted('gateway-identity'),
    probe: { port: portOf('mc-probe'), path: noted('probe-path'), seconds: Number(noted('probe-period')) || undefined },
  };
}

/** An entry of `multicluster.links`. It states every domain and port, so that none follows the linking cluster's own. */
export async function readLink(target: LinkTarget, usesGateway: boolean): Promise<Tree> {
  const { name, root, multicluster } = target;
  const running = valuesIn(await read(target, configReference(root.namespace)));
  return {
    name,
    clusterDomain: running?.clusterDomain,
    identityTrustDomain: running?.identityTrustDomain,
    linkerdNamespace: root.namespace,
    gateway: usesGateway && multicluster.gateway.enabled ? await readGateway(target) : { enabled: false },
  };
}

/** The kubeconfig with which the cluster `reader` reads the target. An account that is named after it comes first. */
export async function readKubeconfig(target: LinkTarget, reader: string): Promise<string> {
  const { name, cluster, apiServer, multicluster } = target;
  const { remoteAccounts, namespace } = multicluster;
  const account = remoteAccounts.find((one) => `-${one}`.endsWith(`-${reader}`)) ?? remoteAccounts[0];
  if (!account) throw refuse(`${name} has no account for other clusters. Set multicluster.remoteMirrorServiceAccount.`);
  const secret = await read(target, referenceOf('Secret', `${account}-token`, namespace));
  const [token, authority] = [secretText(secret, 'token'), dataOf(secret, 'ca.crt')];
  if (!token || !authority) throw refuse(`Kubernetes has not yet filled ${nameOf(secret)} in ${name}. Try again.`);
  const server = apiServer ?? (await cluster.target?.())?.server;
  return writeYaml({
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [{ name, cluster: { server, 'certificate-authority-data': authority } }],
    users: [{ name: account, user: { token } }],
    contexts: [{ name, context: { cluster: name, user: account } }],
    'current-context': name,
  });
}
