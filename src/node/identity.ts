// The certificate that a pod's proxy really serves, fetched through kubectl's port forwarding.
import { spawn } from 'node:child_process';
import { connect, type DetailedPeerCertificate } from 'node:tls';
import { isDnsName } from '../base/formats/names.js';
import { CONTROL_PLANE_NAMESPACE, PROXY } from '../base/linkerd-names.js';
import { checkOptions, type Form, type Forms, isText, listOf } from '../base/options.js';
import { type Certificate, certificatesIn, isValidAt, timeText, validityRemark } from '../base/pki/certificate.js';
import { chainsTo } from '../base/pki/chain.js';
import { derText } from '../base/pki/pem.js';
import { refusal } from '../base/problems.js';
import { anchorsReference } from '../changes/install.js';
import { anchorsIn } from '../changes/trust.js';
import { WAIT_FORMS } from '../cluster/check/run.js';
import { ClusterError } from '../cluster/cluster.js';
import { containersOf, isKind, referenceOf } from '../kubernetes/kinds.js';
import type { ManifestOf } from '../kubernetes/manifest-kinds.js';
import { type Manifest, nameOf } from '../kubernetes/manifest.js';
import { failureOf } from './kubectl-proxy.js';
import { connectionFlags, contextNamespace, DEFAULT_TIMEOUT, kubectlCluster, type KubectlOptions } from './kubectl.js';

export interface IdentityOptions extends KubectlOptions {
  /** The pod's. Default: that of kubectl's context. */
  readonly namespace?: string;
}

export interface ServedCertificate {
  readonly subject: string;
  /** Such as `2031-05-17T09:30:00Z`. */
  readonly notAfter: string;
  /** SHA-256. */
  readonly fingerprint: string;
}

export interface ProxyIdentity {
  /** As namespace/name. */
  readonly pod: string;
  /** The name in the certificate, by which policies know the pod. */
  readonly identity: string;
  readonly certificate: ServedCertificate;
  /** Those that the proxy sends with it: the issuer, and then any intermediates. */
  readonly issuers: readonly ServedCertificate[];
  /** The trust anchor that they lead to, among the cluster's and the pod's own. Unset if there is none. */
  readonly anchor?: ServedCertificate;
  /** Why other proxies would refuse it. Empty if none would. */
  readonly faults: readonly string[];
}

const TEXT: Form = ['text', isText];
const FORMS: Forms<IdentityOptions> = {
  kubeconfig: TEXT,
  context: TEXT,
  as: TEXT,
  asGroups: listOf('names', isText),
  timeout: WAIT_FORMS.wait,
  namespace: TEXT,
};

/** The proxy answers with its own certificate only to one who asks for its name. */
function endpointOf(pod: ManifestOf<'Pod'>): { port: number; servername: string; anchors: string } {
  const proxy = containersOf(pod).find(({ name }) => name === PROXY);
  const port = proxy?.ports?.find(({ name }) => name === 'linkerd-admin')?.containerPort;
  if (!proxy || !port) throw refusal(`${nameOf(pod)} has no Linkerd proxy.`, { code: 'workload' });
  if (pod.status?.phase !== 'Running') throw refusal(`${nameOf(pod)} is not running.`, { code: 'workload' });
  const variables: Record<string, string | undefined> = {
    ...Object.fromEntries((proxy.env ?? []).map(({ name, value }) => [name, value])),
    _pod_sa: pod.spec.serviceAccountName ?? 'default',
    _pod_ns: pod.metadata.namespace,
  };
  const { LINKERD2_PROXY_IDENTITY_LOCAL_NAME: name = '', LINKERD2_PROXY_IDENTITY_TRUST_ANCHORS: anchors = '' } =
    variables;
  return { port, servername: name.replace(/\$\((\w+)\)/g, (_, key: string) => variables[key] ?? ''), anchors };
}

function chainOf(peer: DetailedPeerCertificate): Certificate[] {
  const above = peer.issuerCertificate && peer.issuerCertificate !== peer ? chainOf(peer.issuerCertificate) : [];
  return [...certificatesIn(derText('CERTIFICATE', peer.raw)), ...above];
}

/** The certificates that a port of a pod presents. */
async function presentedBy(
  pod: Manifest,
  port: number,
  servername: string,
  options: KubectlOptions,
): Promise<Certificate[]> {
  const { name, namespace } = pod.metadata;
  const flags = [`--namespace=${namespace}`, '--address=127.0.0.1', ...connectionFlags(options)];
  const kubectl = spawn('kubectl', ['port-forward', ...flags, `pod/${name}`, `:${port}`], {
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const { timeout = DEFAULT_TIMEOUT } = options;
  let [output, complaints] = ['', ''];
  let timer: NodeJS.Timeout | undefined;
  const chain = new Promise<Certificate[]>((resolve, reject) => {
    const fail = (reason: string): void =>
      reject(new ClusterError(`The proxy of ${nameOf(pod)} served no certificate: ${reason}`));
    timer = setTimeout(() => fail(`there was no answer within ${timeout / 1000} s.`), timeout);
    kubectl.on('error', ({ message }) => fail(message)).on('close', () => reject(failureOf(complaints)));
    kubectl.stderr.setEncoding('utf8').on('data', (text: string) => (complaints += text));
    kubectl.stdout.setEncoding('utf8').on('data', function onForwarding(text: string) {
      const local = /Forwarding from 127\.0\.0\.1:(\d+) /.exec((output += text))?.[1];
      if (local === undefined) return;
      kubectl.stdout.off('data', onForwarding);
      // It is judged afterwards, as one that no anchor vouches for is just what a user may be looking for.
      const socket = connect(
        { host: '127.0.0.1', port: Number(local), servername, ca: [], rejectUnauthorized: false },
        () => {
          resolve(chainOf(socket.getPeerCertificate(true)));
          socket.destroy();
        },
      );
      socket.on('error', ({ message }) => fail(`${message}. It may not have one yet: see its log.`));
    });
  });
  return chain.finally(() => {
    clearTimeout(timer);
    kubectl.kill('SIGKILL');
  });
}

const described = ({ subject, notAfter, x509 }: Certificate): ServedCertificate => ({
  subject,
  notAfter: timeText(notAfter),
  fingerprint: x509.fingerprint256,
});

/** The certificate that a pod's proxy serves, and whether the mesh still trusts it. `pod` is NAME or NAMESPACE/NAME. */
export async function proxyIdentity(pod: string, options: IdentityOptions = {}): Promise<ProxyIdentity> {
  checkOptions(options, FORMS);
  const [name = '', named, ...more] = String(pod)
    .replace(/^pods?\//, '')
    .split('/')
    .reverse();
  if (!isDnsName(name) || more.length > 0)
    throw refusal(`${pod} is not the name of a pod.`, { code: 'invalid-option' });
  const reference = referenceOf('Pod', name, named ?? options.namespace ?? (await contextNamespace(options)));
  const cluster = kubectlCluster(options);
  const [found] = await cluster.get([reference]);
  if (typeof found !== 'object' || !isKind(found, 'Pod')) {
    const message =
      found === 'forbidden' ? `You may not read ${nameOf(reference)}.` : `There is no ${nameOf(reference)}.`;
    throw refusal(message, { code: 'cluster' });
  }
  const { port, servername, anchors } = endpointOf(found);
  const [chain, [roots]] = await Promise.all([
    presentedBy(found, port, servername, options),
    cluster.get([anchorsReference(found.metadata.labels?.[CONTROL_PLANE_NAMESPACE] ?? 'linkerd')]),
  ]);
  const [leaf, ...issuers] = chain;
  if (!leaf) throw new ClusterError(`The proxy of ${nameOf(found)} served a certificate that cannot be read.`);

  // One who may read only the pod can still be shown which of its own anchors it is under.
  const current = typeof roots === 'object' ? anchorsIn(roots) : certificatesIn(anchors);
  const anchor = [...current, ...certificatesIn(anchors)].find((one) => chainsTo(chain, [one]));
  const now = new Date();
  const lapsed = [...chain, ...(anchor ? [anchor] : [])].filter((one) => !isValidAt(one, now));
  return {
    pod: `${found.metadata.namespace}/${name}`,
    identity: leaf.dnsNames[0] ?? leaf.subject,
    certificate: described(leaf),
    issuers: issuers.map(described),
    anchor: anchor && described(anchor),
    faults: [
      ...lapsed.map((one) => `${one.subject} ${validityRemark(one, now)}.`),
      ...(chainsTo(chain, current)
        ? []
        : ["The certificate leads to none of the cluster's trust anchors. Restart the pod."]),
    ],
  };
}
