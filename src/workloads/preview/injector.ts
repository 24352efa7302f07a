// What Linkerd's running injector does to a Pod or a Service, where that differs from manual mode.
import type { Container, Volume } from 'kubernetes-types/core/v1.js';
import { without } from '../../base/copies.js';
import { sha256 } from '../../base/digest.js';
import { INJECT, PROXY, PROXY_INIT, TRUST_ROOT } from '../../base/linkerd-names.js';
import { boundedCache } from '../../base/once.js';
import type { Tree } from '../../base/tree.js';
import { WrittenItem } from '../../base/yaml/written-item.js';
import { WORKLOAD_KINDS } from '../../kubernetes/kinds.js';
import { rejectedLabel } from '../../kubernetes/selectors.js';
import { FLOAT_THRESHOLD, type Release } from '../../render/linkerd/releases.js';
import { INJECTED_LOCK_VOLUME, validatorListenAddress } from '../../render/proxy/sidecar.js';
import type { RootValues } from '../../render/values/types.js';
import { ANNOTATIONS, OPAQUE_PORTS } from '../annotations/table.js';
import type { Kind } from '../find/kinds.js';
import { allContainers, mapsIn, type Metadata, type Pod } from '../find/pod.js';
import { isKnownToInjector, obstaclesIn, POD_INFO, wantsProxy } from '../find/proxies.js';
import { metadataOf, type Subject } from '../find/subject.js';
import type { Overrides } from '../manual/pod-values.js';
import type { ProxyParts } from '../manual/proxy-writer.js';

export interface NamespaceView {
  readonly name: string;
  readonly annotations: Tree;
  readonly labels: Tree;
  readonly isInInput: boolean;
}

/** A Namespace as the injector would find it. The install labels its own, and the API server labels each with its name. */
export function namespaceView(values: RootValues, name: string, found: Metadata | undefined): NamespaceView {
  const installed = name === values.namespace ? { 'config.linkerd.io/admission-webhooks': 'disabled' } : {};
  const labels = { ...(found?.labels ?? installed), 'kubernetes.io/metadata.name': name };
  return { name, labels, annotations: found?.annotations ?? {}, isInInput: found !== undefined };
}

export function whyNotCalled(
  { proxyInjector }: RootValues,
  namespace: NamespaceView,
  labels: Tree,
): string | undefined {
  const ofNamespace = rejectedLabel(proxyInjector.namespaceSelector, namespace.labels);
  if (ofNamespace)
    return `proxyInjector.namespaceSelector leaves out the Namespace ${namespace.name}, by the label ${ofNamespace}.`;
  const own = rejectedLabel(proxyInjector.objectSelector, labels);
  return own && `proxyInjector.objectSelector leaves it out, by the label ${own}.`;
}

function whyNotAsked({ annotations }: Pod, namespace: NamespaceView): string | undefined {
  const [own, inherited] = [annotations[INJECT] ?? '', namespace.annotations[INJECT] ?? ''];
  const isValid = (value: unknown): boolean =>
    typeof value === 'string' && ANNOTATIONS.get(INJECT)?.form.parse(value) !== undefined;
  if (!isValid(inherited)) return `Its Namespace's ${INJECT} is not enabled, disabled or ingress.`;
  if (!isValid(own)) return `Its ${INJECT} is not enabled, disabled or ingress.`;
  if (own === 'disabled') return `It has ${INJECT}: disabled.`;
  if (own !== '' || wantsProxy(inherited)) return undefined;
  const ofNamespace = !namespace.isInInput ? 'is not in the input' : inherited ? 'has it disabled' : 'has none either';
  return `It has no ${INJECT} annotation, and its Namespace ${namespace.name} ${ofNamespace}.`;
}

/** Every reason for which the injector would give the pod no proxy. */
export function whyNotInjected(values: RootValues, pod: Pod, namespace: NamespaceView, mountsToken: unknown): string[] {
  if (allContainers(pod).some(({ name }) => name === PROXY || name === PROXY_INIT))
    return ['It already holds a proxy.'];
  const context = {
    projectsToken: values.identity.serviceAccountTokenProjection,
    mountsToken,
    isProxy: isKnownToInjector,
  };
  return [...[whyNotAsked(pod, namespace) ?? []].flat(), ...obstaclesIn(pod, context).map(({ reason }) => reason)];
}

/** Where the injector goes by something else than the values and the pod's annotations. */
export function injectorOverrides(values: RootValues): Overrides {
  const { cniEnabled, networkValidator, proxy, proxyInit } = values;
  const overrides: Overrides = [];
  // It takes the validator's address from linkerd-config, whatever the pod's outbound port.
  if (cniEnabled) overrides.push(['networkValidator.listenAddr', validatorListenAddress(values)]);
  if (networkValidator.enableSecurityContext === false)
    overrides.push(['networkValidator.enableSecurityContext', true]);
  if (proxy.requireTLSOnInboundPorts) overrides.push(['proxy.requireTLSOnInboundPorts', '']);
  if (proxyInit.xtMountPath.name !== INJECTED_LOCK_VOLUME)
    overrides.push(['proxyInit.xtMountPath.name', INJECTED_LOCK_VOLUME]);
  return overrides;
}

/** `ports` pairs each port of the object with the port that decides whether it is opaque. */
export function withOpaquePorts(
  values: RootValues,
  annotations: Tree,
  namespace: NamespaceView,
  ports: unknown[][],
): Tree {
  if (Object.hasOwn(annotations, OPAQUE_PORTS)) return annotations;
  // The injector compares text, so a range among the defaults matches no port.
  const defaults = (values.proxy.opaquePorts ?? '').split(',');
  const matching = ports.filter(([, target]) => typeof target === 'number' && defaults.includes(String(target)));
  const opaque =
    namespace.annotations[OPAQUE_PORTS] ?? (matching.length > 0 ? matching.map(([port]) => port).join(',') : undefined);
  return opaque === undefined ? annotations : { ...annotations, [OPAQUE_PORTS]: opaque };
}

/** The injector labels a pod with the workload above it, but not with a CronJob or a custom resource. */
export function ownerLabel(subject: Subject, pod: Pod, { ownerLabel: isBuiltIn }: Kind): Tree {
  const isPod = pod.path.length === 0;
  if (!isPod && !isBuiltIn) return {};
  const owners = isPod ? mapsIn(metadataOf(subject.object).ownerReferences) : [subject];
  const [kind, name] = owners.length === 1 ? [String(owners[0]?.kind), String(owners[0]?.name)] : ['', ''];
  const hash = `-${String(pod.labels['pod-template-hash'])}`;
  if (kind === 'ReplicaSet' && name.endsWith(hash))
    return { 'linkerd.io/proxy-deployment': name.slice(0, -hash.length) };
  const isLabelled = WORKLOAD_KINDS.some((one) => one === kind && one !== 'Pod' && one !== 'CronJob');
  return isLabelled ? { [`linkerd.io/proxy-${kind.toLowerCase()}`]: name } : {};
}

/** The Pod that a workload's controller would make. */
export function podOf(subject: Subject, pod: Pod, namespace: NamespaceView): Tree {
  if (pod.path.length === 0) return { apiVersion: 'v1', kind: 'Pod', ...subject.object };
  const own = without(subject.mapAt([...pod.path, 'metadata']), ['name', 'generateName', 'namespace']);
  const generateName = subject.name.endsWith('-') ? subject.name : `${subject.name}-`;
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { generateName, namespace: namespace.name, ...own },
    spec: pod.spec,
  };
}

const parsed = (part: object): Partial<Container & Volume> =>
  (part instanceof WrittenItem ? part.toJSON() : part) as object;

/** Go writes 1000680000 as 1.00068e+09. */
const asGoFloat = (text: string): string =>
  Number(text) < FLOAT_THRESHOLD
    ? text
    : Number(text)
        .toExponential()
        .replace(/\+(\d)$/, '+0$1');

function withLargeIdsAsFloats(parts: ProxyParts): ProxyParts {
  const { proxy, cniEnabled } = parts.values;
  if (cniEnabled || Math.max(proxy.uid, proxy.gid) < FLOAT_THRESHOLD) return parts;
  const init = parsed(parts.init);
  const args = init.args?.map((arg, index, all) =>
    /^--proxy-[ug]id$/.test(all[index - 1] ?? '') ? asGoFloat(arg) : arg,
  );
  return { ...parts, init: { ...init, args } };
}

/** linkerd-podinfo holds a pod's labels without its annotations, in a release that has it at all. */
function withTracing(release: Release, parts: ProxyParts): ProxyParts {
  const { values } = parts;
  if (!values.proxy.tracing.enabled) return parts;
  const isKept = ({ name }: { name?: unknown }): boolean => release.injectsPodInfo || name !== POD_INFO;
  const volumes = parts.volumes.filter(isKept).map((volume) => {
    if (volume.name !== POD_INFO) return volume;
    const items = mapsIn(parsed(volume).downwardAPI?.items).filter(({ path }) => path === 'labels');
    return { name: POD_INFO, downwardAPI: { items } };
  });
  const proxy = parsed(parts.proxy);
  const env = mapsIn(proxy.env).map((variable) => {
    const identity = variable.name === 'LINKERD2_PROXY_TRACE_COLLECTOR_SVC_NAME' ? String(variable.value) : '';
    if (!identity.endsWith(values.identityTrustDomain)) return variable;
    return {
      ...variable,
      value: identity.slice(0, -values.identityTrustDomain.length) + values[release.collectorDomain],
    };
  });
  return { ...parts, volumes, proxy: { ...proxy, env, volumeMounts: mapsIn(proxy.volumeMounts).filter(isKept) } };
}

/** The injector hashes the anchors as their ConfigMap holds them, without a last line break. */
const trustRootOf = boundedCache<string>(4);

function withTrustRoot(parts: ProxyParts): ProxyParts {
  const hash = trustRootOf(parts.values.identityTrustAnchorsPEM, (anchors) => sha256(anchors.trimEnd()));
  return { ...parts, annotations: { ...parts.annotations, [TRUST_ROOT]: hash } };
}

/** Where the running injector's own templates write something else than our proxy partial. */
export const asInjectorWrites = (release: Release, parts: ProxyParts): ProxyParts =>
  withTrustRoot(withTracing(release, withLargeIdsAsFloats(parts)));
