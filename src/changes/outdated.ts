// Finds the workloads whose pods are not what the injector would make now, and says why.
import type { Group } from '../base/groups.js';
import { COMPONENT, INJECT } from '../base/linkerd-names.js';
import { boundedCache, oncePer } from '../base/once.js';
import { type Certificate, parseTime } from '../base/pki/certificate.js';
import { chainsTo, isSame } from '../base/pki/chain.js';
import { distinctBy } from '../base/tree.js';
import { dataChangedAt } from '../kubernetes/managed-fields.js';
import { idOf, type ObjectMeta } from '../kubernetes/manifest.js';
import { checkValues } from '../render/install/check.js';
import { isConfigKey } from '../workloads/annotations/table.js';
import { wantsProxy } from '../workloads/find/proxies.js';
import { injectorWith } from '../workloads/preview/preview.js';
import { accept } from './accept.js';
import { changedSettings, type PodObject, type SettingChange } from './injected.js';
import { configReference, liveOf, type RunningValues, type Snapshot, valuesIn } from './install.js';
import { firstFew } from './plan.js';
import { byWorkload, type Pod, summarizePod, tagOf } from './pods.js';
import { type RunningProxy, type Trust, trustOf } from './trust.js';
import type { Workload } from './workloads.js';

/** All that is read of a mesh to tell which pods are outdated. */
export interface Mesh extends Pick<Snapshot, 'objects' | 'templates' | 'identityRevisions'> {
  /** The control plane's. */
  readonly namespace: string;
  readonly pods: readonly Pod[];
  readonly namespaces: ReadonlyMap<string, ObjectMeta>;
  /** By `idOf`. */
  readonly workloads: ReadonlyMap<string, Workload>;
}

export interface Reason {
  readonly kind: 'no-proxy' | 'unwanted-proxy' | 'version' | 'anchors' | 'issuer' | 'settings';
  /** Reads on after the workload's name. */
  readonly message: string;
}

export interface Outdated {
  readonly pods: Group<Pod>;
  readonly reasons: readonly Reason[];
}

const UNWANTED: Reason = { kind: 'unwanted-proxy', message: 'has a proxy that it no longer asks for' };

/** The pod that the injector would make in place of a running one. */
type Reinjector = (pod: Pod) => Pod | undefined;

function reinjectorIn({ namespace, namespaces, workloads }: Mesh, running: RunningValues): Reinjector {
  const { values } = accept({ ...running, namespace }, {});
  const admit = injectorWith(checkValues(values, { stages: [], needsCredentials: false }));
  const injected = boundedCache<Pod | undefined>(1000);
  return (pod) => {
    // A pod's own annotations hold those that it once inherited from its Namespace, so its template's come first.
    const annotations = workloads.get(idOf(pod.workload))?.annotations ?? pod.annotations;
    const home = namespaces.get(pod.namespace);
    if (!wantsProxy(annotations[INJECT] || home?.annotations?.[INJECT])) return undefined;
    const metadata = { name: 'pod', namespace: pod.namespace, labels: pod.labels, annotations };
    const created = { apiVersion: 'v1', kind: 'Pod', metadata, spec: pod.ownSpec };
    return injected(JSON.stringify(created), () => summarizePod(admit(created, home) as PodObject)[0]);
  };
}

/** Whether a rotation has moved the issuer, and has yet to drop the old anchor. A new anchor stands last in the bundle. */
const awaitsLastStep = ({ anchors, issuer, anchorsStoredAt, issuerStoredAt }: Trust): boolean =>
  anchors.length > 1 &&
  typeof issuer === 'object' &&
  (issuerStoredAt > anchorsStoredAt || chainsTo(issuer, anchors.slice(-1)));

function trustReasons(trust: Trust, now: Date | undefined): (proxy: RunningProxy) => Reason[] {
  const holdsAll = (some: readonly Certificate[], others: readonly Certificate[]): boolean =>
    others.every((anchor) => some.some((one) => isSame(one, anchor)));
  const ofAnchors = oncePer((own: readonly Certificate[]): Reason[] => {
    if (!holdsAll(own, trust.anchors)) return [{ kind: 'anchors', message: 'lacks a current trust anchor' }];
    return holdsAll(trust.anchors, own)
      ? []
      : [{ kind: 'anchors', message: 'still trusts an anchor that was removed' }];
  });
  const issuerMatters = awaitsLastStep(trust) && (now?.getTime() ?? 0) < trust.earlierCertificatesEnd;
  return ({ anchors, predatesIssuer }) => {
    if (!anchors) return [{ kind: 'anchors', message: 'started before the trust anchors last changed' }];
    const reasons = ofAnchors(anchors);
    if (reasons.length > 0 || !issuerMatters || !predatesIssuer) return reasons;
    return [{ kind: 'issuer', message: 'may still use a certificate from the earlier issuer' }];
  };
}

const comparisons = boundedCache<SettingChange[]>(256);

/**
 * Admission may rewrite some fields of every new pod, and no restart would change that. So those count only in a pod that is
 * older than the values. The annotations show what has changed in its Namespace.
 */
function settingReasons(pod: Pod, next: Pod, valuesStoredAt: number): Reason[] {
  const [expected = '', running = ''] = [next.proxy?.settings, pod.proxy?.settings];
  const isOlder = parseTime(pod.createdAt ?? '') <= valuesStoredAt;
  const counts = ({ mayBeRewritten, isExtra }: SettingChange): boolean =>
    !mayBeRewritten || (isOlder && !(isExtra && pod.hasDefaultLimits));
  const annotations = Object.keys({ ...next.annotations, ...pod.annotations }).filter(
    (key) => isConfigKey(key) && next.annotations[key] !== pod.annotations[key],
  );
  const settings =
    expected === running ? [] : comparisons(expected + running, () => changedSettings(expected, running));
  const names = [...new Set([...annotations, ...settings.filter(counts).map(({ name }) => name)])];
  return names.length > 0 ? [{ kind: 'settings', message: `has outdated settings (${firstFew(names)})` }] : [];
}

function versionReasons({ proxy }: Pod, wanted: string | undefined): Reason[] {
  const running = tagOf(proxy?.image ?? '');
  const isOther = running !== undefined && wanted !== undefined && running !== wanted;
  return isOther ? [{ kind: 'version', message: `runs the proxy ${running}, not ${wanted}` }] : [];
}

/** Throws an InputError if linkerd-config holds values that this package cannot read. */
export function outdatedIn(mesh: Mesh, now?: Date): Outdated[] {
  const config = liveOf(mesh, configReference(mesh.namespace));
  const running = valuesIn(config) ?? {};
  const valuesStoredAt = config ? dataChangedAt(config) : 0;
  const reinjected = reinjectorIn(mesh, running);
  const trust = trustOf(mesh, mesh.namespace);
  const reasonsOfProxy = trust && trustReasons(trust, now);
  const ofTrust = new Map(trust?.proxies?.map((proxy) => [proxy.pod, reasonsOfProxy?.(proxy)]));
  const proxyVersion = tagOf(`:${running.proxy?.image?.version || running.linkerdVersion}`);

  function injectorReasons(pod: Pod, next: Pod | undefined): Reason[] {
    const { proxy, labels } = pod;
    // The values render the control plane's proxies.
    if (labels[COMPONENT]) return [];
    const ownVersion = proxy?.isPinned ? [] : versionReasons(pod, proxyVersion);
    if (proxy?.isManual) return ownVersion;
    if (!next?.proxy) return proxy ? [...ownVersion, UNWANTED] : [];
    if (!proxy) return [{ kind: 'no-proxy', message: 'asks for a proxy and has none' }];
    const ofVersion = versionReasons(pod, tagOf(next.proxy.image));
    return ofVersion.length > 0 ? ofVersion : settingReasons(pod, next, valuesStoredAt);
  }

  return byWorkload([...mesh.pods, ...(mesh.templates ?? [])]).flatMap((pods) => {
    const next = reinjected(pods[0]);
    const all = pods.flatMap((pod) => [...injectorReasons(pod, next), ...(ofTrust.get(pod) ?? [])]);
    const reasons = distinctBy(all, ({ kind }) => kind);
    return reasons.length > 0 ? [{ pods, reasons }] : [];
  });
}
