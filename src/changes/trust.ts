// Who trusts what in a mesh, and which changes of anchors or issuer would leave proxies that refuse one another.
import { sha256 } from '../base/digest.js';
import { parseDuration } from '../base/formats/units.js';
import { COMPONENT } from '../base/linkerd-names.js';
import { boundedCache, oncePer } from '../base/once.js';
import { type Certificate, certificatesIn, DAY, parseTime, timeText } from '../base/pki/certificate.js';
import { chainsTo, isSame } from '../base/pki/chain.js';
import { containersOf, templateOf } from '../kubernetes/kinds.js';
import { dataChangedAt } from '../kubernetes/managed-fields.js';
import { dataOf, idOf, type Manifest, secretText } from '../kubernetes/manifest.js';
import {
  anchorsReference,
  appliedAs,
  configReference,
  configValues,
  issuerReference,
  type IssuerValues,
  liveOf,
  type RunningValues,
  type Snapshot,
  type Unread,
  valuesIn,
  type Wanted,
} from './install.js';
import { firstFew } from './plan.js';
import { type Pod, RENEW_PROXIES, workloadText } from './pods.js';

export interface RunningProxy {
  readonly pod: Pod;
  /** What it trusts. Unset if it read the ConfigMap before its last change. */
  readonly anchors?: readonly Certificate[];
  /** Whether it may have got its certificate before identity had the present issuer. */
  readonly predatesIssuer: boolean;
}

export interface Trust {
  readonly anchors: readonly Certificate[];
  /** With its intermediates. */
  readonly issuer: readonly Certificate[] | Unread;
  /** Unset if the pods are not known. */
  readonly proxies?: readonly RunningProxy[];
  /** These three are in milliseconds since 1970. */
  readonly anchorsStoredAt: number;
  readonly issuerStoredAt: number;
  /** When the last certificate from an earlier issuer ends. */
  readonly earlierCertificatesEnd: number;
}

/** The trust anchors and the issuer that a change would bring. Without an issuer, the present one stays. */
export interface NextTrust {
  readonly anchors: readonly Certificate[];
  readonly issuer?: readonly Certificate[];
}

export interface TrustFault {
  readonly message: string;
  readonly advice: string;
  /** Set where the change may be safe, but what would show it is not known. */
  readonly isUnknown?: true;
}

/** A kubelet takes about a minute to bring a changed Secret or ConfigMap to a running pod. */
export const MOUNT_DELAY = 120_000;
const ROTATE = 'Replace a trust anchor in three steps: see linkerd-render credentials --help.';

/** The keys of the certificate and its key in the issuer's Secret, which holds both pairs after a change of scheme. */
export function issuerKeysIn(secret: Manifest | undefined, scheme?: string): [string, string] {
  const isTls = scheme === 'kubernetes.io/tls' ? dataOf(secret, 'tls.crt') : !dataOf(secret, 'crt.pem');
  return isTls ? ['tls.crt', 'tls.key'] : ['crt.pem', 'key.pem'];
}

export const anchorsIn = (roots: Manifest | undefined): Certificate[] => certificatesIn(dataOf(roots, 'ca-bundle.crt'));

/** Without its Secret, the issuer's certificate is still in linkerd-config. */
export function issuerIn(secret: Manifest | undefined, values: RunningValues | undefined): Certificate[] {
  const { scheme, tls } = values?.identity?.issuer ?? {};
  return certificatesIn(secret ? secretText(secret, issuerKeysIn(secret, scheme)[0]) : (tls?.crtPEM ?? ''));
}

/** A proxy that has not started will find things as they are now. */
const startOf = ({ proxy }: Pod): number => (proxy?.startedAt ? parseTime(proxy.startedAt) : Infinity);

const isIdentity = ({ labels }: Pod): boolean => labels[COMPONENT] === 'identity';

/** From when every identity pod signs with the issuer that was stored at `storedAt`. */
function signingSince(storedAt: number, identities: readonly Pod[]): number {
  const starts = identities.map(startOf);
  const isRestarted = starts.length > 0 && starts.every((start) => start >= storedAt);
  return Math.min(storedAt + MOUNT_DELAY, isRestarted ? Math.max(...starts) : Infinity);
}

/** The longest that identity's certificates have lived. It takes no lifetime for a day, and a zero one for a year. */
function longestLifetime(values: RunningValues | undefined, revisions: readonly Manifest[]): number {
  const earlier = revisions.map((revision): IssuerValues => {
    const args = containersOf(templateOf(revision)).flatMap(({ args = [] }) => args);
    const flag = (name: string): string | undefined => args.find((arg) => arg.startsWith(name))?.slice(name.length);
    return {
      issuanceLifetime: flag('-identity-issuance-lifetime='),
      clockSkewAllowance: flag('-identity-clock-skew-allowance='),
    };
  });
  const lifetimeOf = ({ issuanceLifetime, clockSkewAllowance }: IssuerValues): number =>
    ((parseDuration(issuanceLifetime ?? '') ?? DAY) || 365 * DAY) + (parseDuration(clockSkewAllowance ?? '') ?? 0);
  return Math.max(...[values?.identity?.issuer ?? {}, ...earlier].map(lifetimeOf));
}

/** Undefined where the trust anchors are not at hand. */
export function trustOf(
  before: Pick<Snapshot, 'objects' | 'pods' | 'templates' | 'identityRevisions'>,
  namespace: string,
): Trust | undefined {
  const [roots, secret, config] = [anchorsReference, issuerReference, configReference].map((reference) =>
    liveOf(before, reference(namespace)),
  );
  if (!roots) return undefined;
  const bundle = dataOf(roots, 'ca-bundle.crt');
  // The control plane's pods bear the digest of the value, whose last line break the ConfigMap leaves out.
  const digests = [sha256(bundle), sha256(`${bundle}\n`)];
  const anchorsStoredAt = dataChangedAt(roots);
  const issuerStoredAt = secret ? dataChangedAt(secret) : 0;
  const meshed = typeof before.pods === 'object' ? before.pods.filter(({ proxy }) => proxy) : undefined;
  const issuerSince = signingSince(issuerStoredAt, meshed?.filter(isIdentity) ?? []);
  // Thousands of pods share a few bundles.
  const bundles = boundedCache<Certificate[]>(64);
  const describe = (pod: Pod): RunningProxy => {
    const hasBundle = digests.includes(pod.proxy?.anchorsDigest ?? '') || startOf(pod) >= anchorsStoredAt;
    const pem = pod.proxy?.anchors ?? (hasBundle ? bundle : undefined);
    return {
      pod,
      anchors: pem === undefined ? undefined : bundles(pem, certificatesIn),
      // Identity's own proxy gets its certificate from the same pod.
      predatesIssuer: startOf(pod) < (isIdentity(pod) ? issuerStoredAt : issuerSince),
    };
  };
  const issuer = issuerIn(secret, valuesIn(config));
  const isWithheld = before.objects.get(idOf(issuerReference(namespace))) === 'forbidden';
  const lifetime = longestLifetime(valuesIn(config), before.identityRevisions ?? []);
  return {
    anchors: anchorsIn(roots),
    issuer: isWithheld ? 'forbidden' : issuer.length > 0 ? issuer : 'missing',
    proxies: meshed && [...meshed, ...(before.templates ?? [])].map(describe),
    anchorsStoredAt,
    issuerStoredAt,
    earlierCertificatesEnd: issuerStoredAt > 0 ? issuerSince + lifetime : Infinity,
  };
}

export const workloadsText = (proxies: readonly RunningProxy[]): string =>
  firstFew([...new Set(proxies.map(({ pod }) => workloadText(pod)))]);

const unknown = (what: string): TrustFault => ({
  message: `Without reading ${what}, it is not known whether every proxy is ready for this change of trust.`,
  advice: 'Have someone who may read that run linkerd-render check first.',
  isUnknown: true,
});

/** Proxies read their anchors once, and would refuse each peer that has a certificate from the next issuer. */
function distrustOfNext(
  proxies: readonly RunningProxy[],
  issuer: readonly Certificate[],
  next: readonly Certificate[],
): TrustFault[] {
  // One that refuses the present issuer too is cut off already.
  const wouldBreak = oncePer(
    (anchors: readonly Certificate[]) => chainsTo(issuer, anchors) && !chainsTo(next, anchors),
  );
  const behind = proxies.filter(({ anchors }) => !anchors || wouldBreak(anchors));
  const message = `${workloadsText(behind)} would refuse the next issuer's certificates, for lack of its trust anchor.`;
  return behind.length > 0 ? [{ message, advice: RENEW_PROXIES }] : [];
}

/** Proxies that start without an anchor would refuse each peer whose certificate still comes from under it. */
function leftUnderDropped(proxies: readonly RunningProxy[], until: number): TrustFault[] {
  const behind = proxies.filter(({ predatesIssuer }) => predatesIssuer);
  if (behind.length === 0) return [];
  const message = `${workloadsText(behind)} may still use certificates from an earlier issuer, under an anchor that would go.`;
  const advice = `Run linkerd-render restart, or wait until ${timeText(until)}, when those certificates have ended.`;
  return [{ message, advice }];
}

export function trustFaultsOf(live: Trust, next: NextTrust, now?: Date): TrustFault[] {
  const { issuer, proxies, earlierCertificatesEnd } = live;
  const isCurrent = (certificate: Certificate): boolean => !now || certificate.notAfter >= now.getTime();
  const anchors = live.anchors.filter(isCurrent);
  const inUse = anchors.filter(
    (anchor) => typeof issuer === 'string' || (issuer.every(isCurrent) && chainsTo(issuer, [anchor])),
  );
  // No connection works in such a mesh, and nothing must stand in the way of mending it.
  if (inUse.length === 0) return [];
  const dropped = anchors.filter((anchor) => !chainsTo([anchor], next.anchors));
  if (dropped.length === anchors.length) {
    const message = 'The values share no trust anchor with the install, so applying them would split the mesh.';
    return [{ message, advice: `Give that install's credentials. ${ROTATE}` }];
  }
  if (issuer === 'forbidden') return dropped.length > 0 || next.issuer ? [unknown("the issuer's Secret")] : [];
  if (issuer === 'missing' || proxies?.length === 0) return [];

  const nextIssuer = next.issuer ?? issuer;
  if (!chainsTo(nextIssuer, anchors)) {
    return [{ message: 'The next issuer is under a trust anchor that no running proxy trusts.', advice: ROTATE }];
  }
  if (!chainsTo(issuer, next.anchors)) {
    return [{ message: "The trust anchor that the running proxies' certificates are under would go.", advice: ROTATE }];
  }
  const isMoving = !chainsTo(nextIssuer, inUse);
  const dropsEarly = dropped.length > 0 && (now?.getTime() ?? 0) < earlierCertificatesEnd;
  if (!proxies) return isMoving || dropsEarly ? [unknown('the pods of every namespace')] : [];
  return [
    ...(isMoving ? distrustOfNext(proxies, issuer, nextIssuer) : []),
    ...(dropsEarly ? leftUnderDropped(proxies, earlierCertificatesEnd) : []),
  ];
}

/** What the selected stages would make of the anchors and the issuer. Undefined where that cannot hurt any proxy. */
export function nextTrustOf(before: Pick<Snapshot, 'objects'>, after: Wanted): NextTrust | undefined {
  const [roots, secret] = [anchorsReference(after.namespace), issuerReference(after.namespace)];
  const { running, next } = configValues(before, after);
  const present = anchorsIn(liveOf(before, roots));
  const rendered = anchorsIn(appliedAs(after, roots));
  const anchors = rendered.length > 0 ? rendered : present;
  const given = issuerIn(appliedAs(after, secret), next);
  const isReissued =
    given[0] && !issuerIn(liveOf(before, secret), running).some((one) => isSame(one, given[0] as Certificate));
  const issuer = isReissued ? given : undefined;
  const keepsAnchors = present.every((anchor) => chainsTo([anchor], anchors));
  const isHarmless = keepsAnchors && (!issuer || (present.length === 1 && chainsTo(issuer, present)));
  return present.length === 0 || isHarmless ? undefined : { anchors, issuer };
}
