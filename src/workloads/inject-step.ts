import { joined, withEntry, without, withValueAt } from '../base/copies.js';
import { COMPONENT, INJECT } from '../base/linkerd-names.js';
import type { Problem } from '../base/problems.js';
import { isTree, type Tree, valueAt } from '../base/tree.js';
import { NEWEST, type Release } from '../render/linkerd/releases.js';
import {
  checkMeshed,
  DEFAULT_VALUES,
  type MeshedPod,
  type ProxyValues,
  warnOfLargeIds,
  warnOfPodSecurity,
} from './annotations/pod-checks.js';
import {
  checkAnnotations,
  FROM_NAMESPACE,
  FROM_VALUES,
  requestedAnnotations,
  settingsOf,
  withCopies,
  withoutCopies,
} from './annotations/settings.js';
import {
  ANNOTATIONS,
  brokenPatchWarning,
  inheritedFrom,
  isForPodsOnly,
  keysThatBreakThePatch,
  OPAQUE_PORTS,
} from './annotations/table.js';
import type { Kind, PodAnnotations } from './find/kinds.js';
import type { PodTemplates } from './find/named-kinds.js';
import {
  type Annotated,
  annotationPath,
  Namespaces,
  NO_TEMPLATE,
  type Pod,
  type PodChanges,
  readMetadata,
  readPod,
  readPodAnnotations,
  withChanges,
} from './find/pod.js';
import {
  hasControlPlaneProxy,
  hasProxy,
  isOtherProxy,
  type Obstacle,
  obstaclesIn,
  ON_HOST_NETWORK,
  withoutProxy,
} from './find/proxies.js';
import { metadataOf, type Outcome, skipped, type Step, type Subject } from './find/subject.js';
import { Run } from './run/run.js';

export interface Injection {
  /** Checked, and under their full keys. */
  readonly annotations: Readonly<Record<string, string>>;
  readonly release: Release;
  readonly values: ProxyValues;
  /** The annotations that stand in for the values. Unset where none are given. */
  readonly fromValues?: Tree;
  readonly namespaces: Namespaces;
  /** Writes the proxy into a pod that has none. Without it, pods are only annotated. */
  readonly addProxy?: (meshed: MeshedPod, kind: Kind, found: Pod) => PodChanges;
}

const DISABLED = `It has ${INJECT}: disabled.`;
const ANNOTATED = 'It is annotated for the injector, which adds the proxy.';
const WRITTEN = 'The proxy is written into its pod template.';
const HAS_PROXY = 'It already holds a proxy. Replace that in manual mode, or uninject it first.';
const RUNNING_POD = 'A running Pod cannot be given a proxy. If this one is running, delete it and create it again.';

/** An annotation that is already there keeps its place, and `ingress` stays `ingress`. */
const askingForProxy = (annotations: Tree): Tree =>
  annotations[INJECT] ? annotations : withEntry(annotations, INJECT, 'enabled');

/** What a pod inherits from its Namespace, if that is in the input. Copies from the values are left out, as it gets its own. */
function inheritedBy(subject: Subject, { release, namespaces }: Injection): Tree | undefined {
  const namespace = namespaces.find(subject.namespace);
  if (!namespace) return undefined;
  const inherited = inheritedFrom(release, withoutCopies(namespace.annotations, FROM_VALUES));
  return without(inherited, inherited[INJECT] === 'ingress' ? [] : [INJECT]);
}

/**
 * A pod's own annotations, those asked for, and new copies of what it takes from the values and, in manual mode, from
 * its Namespace. Earlier copies stay if the values or the Namespace are not given.
 */
function annotationsFor(
  own: Tree,
  { annotations: requested, fromValues, addProxy }: Injection,
  inherited?: Tree,
): Tree {
  let annotations = fromValues ? withoutCopies(own, FROM_VALUES) : own;
  if (addProxy && inherited) annotations = withoutCopies(annotations, FROM_NAMESPACE);
  annotations = joined(annotations, requested);
  if (annotations[INJECT] === 'disabled') return annotations;
  if (addProxy && inherited) annotations = withCopies(annotations, FROM_NAMESPACE, inherited);
  return fromValues
    ? withCopies(annotations, FROM_VALUES, without(fromValues, Object.keys(inherited ?? {})))
    : annotations;
}

/** An annotation that is about to be replaced need not be valid. */
const checkKept = (release: Release, subject: Subject, found: Annotated, requested: Tree): void =>
  checkAnnotations(release, subject, found, without(found.annotations, Object.keys(requested)));

function annotateNamespace(subject: Subject, injection: Injection): Outcome {
  const { annotations: requested, release, values } = injection;
  const metadata = readMetadata(subject);
  if (metadata.annotations[INJECT] === 'disabled') return skipped(DISABLED);
  checkKept(release, subject, metadata, requested);
  const annotations = askingForProxy(annotationsFor(metadata.annotations, injection));
  for (const key of Object.keys(annotations).filter((one) => isForPodsOnly(release, one))) {
    subject.warn(annotationPath(metadata, key), `${key} has no effect on a Namespace. Set it on each pod template.`);
  }
  for (const key of keysThatBreakThePatch(release, {}, annotations))
    subject.warn(annotationPath(metadata, key), brokenPatchWarning(key));
  if (annotations[INJECT] !== 'disabled') warnOfPodSecurity(subject, values, metadata.labels);
  const reason = `New pods in it inherit ${INJECT}: ${String(annotations[INJECT])}.`;
  return { object: withChanges(subject.object, [], { annotations }), result: 'annotated', reason };
}

function annotateService(subject: Subject, { annotations: requested, release }: Injection): Outcome {
  const metadata = readMetadata(subject);
  const ports = requested[OPAQUE_PORTS];
  checkKept(release, subject, metadata, ports === undefined ? {} : { [OPAQUE_PORTS]: ports });
  if (ports === undefined) return skipped('A Service takes only opaque ports, and none were asked for.');
  const object = withChanges(subject.object, [], { annotations: { ...metadata.annotations, [OPAQUE_PORTS]: ports } });
  return { object, result: 'annotated', reason: 'Its opaque ports are set.' };
}

export function warnOfMisplaced(subject: Subject, pod: Pod): void {
  const outer = pod.path.length > 0 ? metadataOf(subject.object).annotations : undefined;
  for (const key of isTree(outer) ? Object.keys(outer) : []) {
    if (!ANNOTATIONS.has(key) || Object.hasOwn(pod.annotations, key)) continue;
    const place = pod.annotationsPath.join('.');
    subject.warn(['metadata', 'annotations', key], `${key} has no effect here. Move it to ${place}.`);
  }
}

function refuseObstacle(subject: Subject, { path, reason }: Obstacle): void {
  subject.refuse(path, `${reason} Change that, or leave it out of the mesh with ${INJECT}: disabled.`);
}

function refuseControlPlane(subject: Subject, { path, labels }: Pod): void {
  if (!Object.hasOwn(labels, COMPONENT)) return;
  subject.refuse(
    [...path, 'metadata', 'labels', COMPONENT],
    'It is part of the control plane, which the injector passes over. Leave it out, or use manual mode.',
  );
}

/** Notes all that would go wrong once the pod has a proxy. */
function checkPod(meshed: MeshedPod, { addProxy, namespaces }: Injection): void {
  const { subject, pod, values } = meshed;
  const projectsToken = values.identity.serviceAccountTokenProjection;
  for (const obstacle of obstaclesIn(pod, { projectsToken, isProxy: isOtherProxy })) refuseObstacle(subject, obstacle);
  checkMeshed(meshed, withoutCopies(pod.annotations, FROM_NAMESPACE));
  if (!addProxy && meshed.settings.size > 0) warnOfLargeIds(meshed);
  warnOfPodSecurity(subject, values, namespaces.find(subject.namespace)?.labels);
}

function injectWorkload(subject: Subject, kind: Kind, injection: Injection): Outcome {
  const { annotations: requested, release, values, addProxy } = injection;
  const found = readPod(subject, kind);
  if (!found) return skipped(NO_TEMPLATE);
  if (found.annotations[INJECT] === 'disabled') return skipped(DISABLED);
  warnOfMisplaced(subject, found);
  checkKept(release, subject, found, requested);
  if (!addProxy) refuseControlPlane(subject, found);
  if (!addProxy && hasProxy(found)) return skipped(HAS_PROXY);

  const ofNamespace = inheritedBy(subject, injection);
  const annotations = hasControlPlaneProxy(found)
    ? joined(found.annotations, requested)
    : annotationsFor(found.annotations, injection, ofNamespace);
  const changed = (changes: PodChanges): Tree => withChanges(subject.object, found.path, changes);
  if (requested[INJECT] === 'disabled')
    return { object: changed({ annotations }), result: 'annotated', reason: DISABLED };
  const pod = { ...(addProxy ? withoutProxy(found) : found), annotations };
  if (addProxy && pod.containers.length === 0) return skipped('Its pod template has no containers.');

  const inherited = ofNamespace && settingsOf(release, ofNamespace);
  const meshed = { subject, pod, release, values, settings: settingsOf(release, annotations), inherited };
  checkPod(meshed, injection);
  if (subject.isRefused) return skipped('It was refused.');
  if (pod.path.length === 0) subject.warn(['kind'], RUNNING_POD);
  const changes = addProxy ? addProxy(meshed, kind, found) : { annotations: askingForProxy(annotations) };
  return { object: changed(changes), result: 'injected', reason: addProxy ? WRITTEN : ANNOTATED };
}

function annotateOperatorsPods(subject: Subject, place: PodAnnotations, injection: Injection): Outcome {
  const { annotations: requested, release, values, namespaces, addProxy } = injection;
  const found = readPodAnnotations(subject, place);
  if (!found) return skipped(NO_TEMPLATE);
  if (addProxy) return skipped('Its operator writes the pod, so it can only be annotated. Leave out manual mode.');
  if (found.annotations[INJECT] === 'disabled') return skipped(DISABLED);
  checkKept(release, subject, found, requested);
  const annotations = annotationsFor(found.annotations, injection, inheritedBy(subject, injection));
  const object = withValueAt(subject.object, place.path, askingForProxy(annotations));
  if (requested[INJECT] === 'disabled') return { object, result: 'annotated', reason: DISABLED };
  const hostNetwork = [...place.owner, 'hostNetwork'];
  if (valueAt(object, hostNetwork) === true) refuseObstacle(subject, { path: hostNetwork, reason: ON_HOST_NETWORK });
  if (place.unchecked) {
    subject.warn(
      place.path,
      `${place.unchecked} was not there, and is added. Check with kubectl explain that the kind has it.`,
    );
  }
  warnOfPodSecurity(subject, values, namespaces.find(subject.namespace)?.labels);
  return { object, result: 'injected', reason: ANNOTATED };
}

export function injectObject(subject: Subject, kind: Kind | PodAnnotations, injection: Injection): Outcome {
  if (kind.role === 'namespace') return annotateNamespace(subject, injection);
  if (kind.role === 'pod-annotations') return annotateOperatorsPods(subject, kind, injection);
  if (kind.role === 'service') return annotateService(subject, injection);
  return kind.role === 'workload' ? injectWorkload(subject, kind, injection) : skipped('It runs no pods.');
}

interface Request {
  readonly annotations?: Readonly<Record<string, string>>;
  readonly podTemplates?: PodTemplates;
}

/** What inject takes from an install's values. */
interface InstallFacts extends Pick<Injection, 'release' | 'values' | 'fromValues' | 'addProxy'> {
  readonly warnings: readonly Problem[];
}

/** Without an install this only annotates, and needs none of the charts' code. */
export function injectionRun(
  request: Request,
  { warnings, ...install }: InstallFacts = { release: NEWEST, values: DEFAULT_VALUES, warnings: [] },
): Run {
  const { annotations, warnings: ofAnnotations } = requestedAnnotations(install.release, request.annotations);
  const namespaces = new Namespaces();
  const injection = { ...install, annotations, namespaces };
  const step: Step = (subject, kind) => injectObject(subject, kind, injection);
  return new Run(step, { podTemplates: request.podTemplates, namespaces, warnings: [...warnings, ...ofAnnotations] });
}
