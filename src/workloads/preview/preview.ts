import type { ServiceSpec } from 'kubernetes-types/core/v1.js';
import { joined, without } from '../../base/copies.js';
import { isDnsLabel } from '../../base/formats/names.js';
import { CONTROL_PLANE_NAMESPACE, CREATED_BY, INJECT, WORKLOAD_NAMESPACE } from '../../base/linkerd-names.js';
import { once } from '../../base/once.js';
import { type Forms, isText } from '../../base/options.js';
import { refusal } from '../../base/problems.js';
import type { Tree } from '../../base/tree.js';
import { documentText } from '../../base/yaml/splice.js';
import type { ObjectMeta } from '../../kubernetes/manifest.js';
import type { CheckedValues } from '../../render/install/check.js';
import type { Release } from '../../render/linkerd/releases.js';
import type { RootValues } from '../../render/values/types.js';
import { checkMeshed, warnOfLargeIds, warnOfPodSecurity } from '../annotations/pod-checks.js';
import { checkAnnotations, settingsOf } from '../annotations/settings.js';
import {
  brokenPatchWarning,
  inheritedFrom,
  keysThatBreakThePatch,
  OPAQUE_PORTS,
  POD_INBOUND_PORTS,
} from '../annotations/table.js';
import { type Kind, KINDS, type PodAnnotations } from '../find/kinds.js';
import {
  annotationPath,
  mapsIn,
  Namespaces,
  NO_TEMPLATE,
  type Pod,
  type PodChanges,
  portsOf,
  readMetadata,
  readPod,
  withChanges,
} from '../find/pod.js';
import { type Outcome, skipped, type Step, Subject, type Transformed } from '../find/subject.js';
import { overridesFor, podFacts } from '../manual/pod-values.js';
import { ProxyWriter, withProxy } from '../manual/proxy-writer.js';
import { Run } from '../run/run.js';
import {
  checkArguments,
  checkedObjects,
  checkInstall,
  copied,
  INSTALL_FORMS,
  type InstallOptions,
  type SameKindAs,
  WORKLOAD_FORMS,
  type WorkloadOptions,
  type Workloads,
} from '../run/transform.js';
import {
  asInjectorWrites,
  injectorOverrides,
  type NamespaceView,
  namespaceView,
  ownerLabel,
  podOf,
  whyNotCalled,
  whyNotInjected,
  withOpaquePorts,
} from './injector.js';

export interface Previewing {
  readonly release: Release;
  readonly values: RootValues;
  readonly namespaces: Namespaces;
  /** The namespace of objects that state none. */
  readonly assumed: string;
  /** Asked for only when a pod gets a proxy, as only then are the trust anchors needed. */
  readonly writer: () => ProxyWriter;
  readonly shown: Tree[];
  /** The injector passes over a bad annotation, where a preview refuses the pod. */
  readonly isLenient?: true;
}

const namespaceOf = ({ values, namespaces, assumed }: Previewing, { namespace = assumed }: Subject): NamespaceView =>
  namespaceView(values, namespace, namespaces.find(namespace));

function injected(
  { release, values, writer, isLenient }: Previewing,
  subject: Subject,
  kind: Kind,
  own: Pod,
  pod: Pod,
  namespace: NamespaceView,
): PodChanges {
  checkAnnotations(release, subject, own);
  if (Object.hasOwn(pod.annotations, POD_INBOUND_PORTS)) {
    subject.warn(
      annotationPath(pod, POD_INBOUND_PORTS),
      `The injector ignores ${POD_INBOUND_PORTS}, and lists the pod's own ports.`,
    );
  }
  const settings = settingsOf(release, without(pod.annotations, [POD_INBOUND_PORTS]));
  const inherited = settingsOf(release, inheritedFrom(release, namespace.annotations));
  const meshed = { subject, pod, settings, inherited, release, values };
  checkMeshed(meshed, own.annotations);
  warnOfLargeIds(meshed);
  warnOfPodSecurity(subject, values, namespace.labels);
  if (subject.isRefused && !isLenient) return {};
  const overrides = [...overridesFor(values, meshed), ...injectorOverrides(values)];
  const parts = asInjectorWrites(release, writer().parts(overrides, podFacts(meshed)));
  const labels = {
    [CONTROL_PLANE_NAMESPACE]: values.namespace,
    ...ownerLabel(subject, pod, kind),
    [WORKLOAD_NAMESPACE]: namespace.name,
  };
  return {
    ...withProxy(pod, parts, settings.get('debug')?.value === true),
    labels: { ...pod.labels, ...labels },
    annotations: {
      ...pod.annotations,
      [CREATED_BY]: `linkerd/proxy-injector ${values.linkerdVersion}`,
      ...parts.annotations,
    },
  };
}

function previewWorkload(previewing: Previewing, subject: Subject, kind: Kind): Outcome {
  const { release, values, namespaces } = previewing;
  const pod = readPod(subject, kind);
  if (!pod) return skipped(NO_TEMPLATE);
  const namespace = namespaceOf(previewing, subject);
  const shown = (changes: PodChanges, outcome: Outcome): Outcome => {
    previewing.shown.push(withChanges(podOf(subject, pod, namespace), [], changes));
    return outcome;
  };
  const notCalled = whyNotCalled(values, namespace, pod.labels);
  if (notCalled) return shown({}, skipped(notCalled));
  const ports = portsOf(release, pod).map(({ containerPort }) => [containerPort, containerPort]);
  const reasons = whyNotInjected(values, pod, namespace, namespaces.mountsToken(namespace.name, pod));
  if (reasons.length > 0) {
    return shown(
      { annotations: withOpaquePorts(values, pod.annotations, namespace, ports) },
      skipped(reasons.join(' ')),
    );
  }
  const inherited = without(inheritedFrom(release, namespace.annotations), Object.keys(pod.annotations));
  const breaking = keysThatBreakThePatch(release, pod.annotations, inherited);
  for (const key of breaking) subject.warn(annotationPath(pod, key), brokenPatchWarning(key));
  if (breaking.length > 0)
    return shown({}, skipped(`The injector fails on the ${breaking.join(' and ')} of its Namespace.`));
  const annotations = withOpaquePorts(values, joined(pod.annotations, inherited), namespace, ports);
  const reason = pod.annotations[INJECT] ? `It has ${INJECT}.` : `Its Namespace ${namespace.name} has ${INJECT}.`;
  return shown(injected(previewing, subject, kind, pod, { ...pod, annotations }, namespace), {
    result: 'injected',
    reason,
  });
}

function previewService(previewing: Previewing, subject: Subject): Outcome {
  const { values } = previewing;
  const metadata = readMetadata(subject);
  checkAnnotations(previewing.release, subject, metadata);
  const namespace = namespaceOf(previewing, subject);
  const notCalled = whyNotCalled(values, namespace, metadata.labels);
  const spec = subject.object.spec as ServiceSpec | undefined;
  const ports = mapsIn(spec?.ports).map(({ port, targetPort }) => [port, targetPort || port]);
  const annotations = notCalled
    ? metadata.annotations
    : withOpaquePorts(values, metadata.annotations, namespace, ports);
  previewing.shown.push(withChanges({ apiVersion: 'v1', kind: 'Service', ...subject.object }, [], { annotations }));
  if (annotations !== metadata.annotations) return { result: 'annotated', reason: `It gets ${OPAQUE_PORTS}.` };
  return skipped(
    notCalled ??
      (Object.hasOwn(annotations, OPAQUE_PORTS) ? 'It sets its own opaque ports.' : 'It has no opaque port.'),
  );
}

function previewObject(previewing: Previewing, subject: Subject, kind: Kind | PodAnnotations): Outcome {
  if (kind.role === 'workload') return previewWorkload(previewing, subject, kind);
  if (kind.role === 'pod-annotations') return skipped('Its operator writes the pod, so that cannot be shown.');
  if (kind.role === 'service') return previewService(previewing, subject);
  if (kind.role === 'namespace') {
    const metadata = readMetadata(subject);
    // An invalid inject annotation is reported with each pod that it leaves unmeshed.
    checkAnnotations(previewing.release, subject, metadata, without(metadata.annotations, [INJECT]));
    if (metadata.annotations[INJECT] !== 'disabled') warnOfPodSecurity(subject, previewing.values, metadata.labels);
  }
  return skipped('The injector reads it, but does not change it.');
}

/** A stand-in for the running injector: it gives a Pod as admitted to a Namespace with this metadata. */
export function injectorWith({ release, values }: CheckedValues): (pod: Tree, namespace?: ObjectMeta) => unknown {
  const writer = once(() => new ProxyWriter(values));
  const [ofPods, ofNamespaces] = [KINDS.get('Pod'), KINDS.get('Namespace')] as [Kind, Kind];
  return (pod, metadata) => {
    const [namespaces, shown]: [Namespaces, Tree[]] = [new Namespaces(), []];
    if (metadata) namespaces.learn(new Subject({ metadata }, 'Namespace', {}), ofNamespaces);
    const previewing = { release, values, namespaces, assumed: 'default', writer, shown, isLenient: true } as const;
    previewWorkload(previewing, new Subject(pod, 'Pod', {}), ofPods);
    return copied(shown)[0];
  };
}

export interface PreviewOptions extends WorkloadOptions, InstallOptions {
  /** The namespace of objects that state none. Default: `default`. */
  readonly namespace?: string;
}

const FORMS: Forms<PreviewOptions> = { namespace: ["a namespace's name", isText], ...INSTALL_FORMS, ...WORKLOAD_FORMS };

export function previewRun(options: PreviewOptions): { run: Run; takeShown: () => Tree[] } {
  const { namespace = 'default', podTemplates } = options;
  if (!isDnsLabel(namespace)) throw refusal(`${namespace} is not a valid name for a namespace.`);
  const { release, values, warnings } = checkInstall(options, false);
  const namespaces = new Namespaces(namespace);
  const writer = once(() => new ProxyWriter(checkInstall(options, true).values));
  const shown: Tree[] = [];
  const previewing = { release, values, namespaces, assumed: namespace, writer, shown };
  const step: Step = (subject, kind) => previewObject(previewing, subject, kind);
  return { run: new Run(step, { podTemplates, warnings, namespaces }), takeShown: () => shown.splice(0) };
}

/** The Pod that each workload would get once the injector has seen it, and each Service as it would be annotated. */
export function preview<Input extends Workloads>(
  input: Input,
  options: PreviewOptions = {},
): Transformed<SameKindAs<Input>> {
  checkArguments(input, options, FORMS);
  const { run, takeShown } = previewRun(options);
  if (typeof input !== 'string') {
    run.overObjects(checkedObjects(input));
    return { ...run.finish(), output: copied(takeShown()) as SameKindAs<Input> };
  }
  let output = '';
  run.overTexts([{ text: input, file: options.file }], () => {
    for (const object of takeShown()) output += `${output && '---\n'}${documentText(object)}`;
  });
  return { ...run.finish(), output: output as SameKindAs<Input> };
}
