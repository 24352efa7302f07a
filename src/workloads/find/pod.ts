import type { Container, ContainerPort, PodSpec, Volume } from 'kubernetes-types/core/v1.js';
import { withEntry, without, withValueAt } from '../../base/copies.js';
import { isEmpty, isTree, type Path, type Tree, valueAt } from '../../base/tree.js';
import type { Release } from '../../render/linkerd/releases.js';
import type { Kind, PodAnnotations } from './kinds.js';
import { skipped, type Step, type Subject } from './subject.js';

export interface Annotated {
  readonly annotations: Tree;
  readonly annotationsPath: Path;
}

/** The metadata of a pod template, or of a Namespace or a Service, where `path` is empty. */
export interface Metadata extends Annotated {
  readonly path: readonly string[];
  readonly labels: Tree;
}

export interface Pod extends Metadata {
  readonly spec: Partial<PodSpec>;
  readonly initContainers: readonly Container[];
  readonly containers: readonly Container[];
  readonly volumes: readonly Volume[];
}

/** New parts for a pod template. An empty one is removed. */
export type PodChanges = Partial<Pick<Pod, 'annotations' | 'labels'> & Record<PodList, readonly object[]>>;
type PodList = 'initContainers' | 'containers' | 'volumes';

export function readMetadata(subject: Subject, path: readonly string[] = [], owner = subject.mapAt(path)): Metadata {
  const metadata = subject.asMap(owner.metadata, path, 'metadata');
  return {
    path,
    annotationsPath: [...path, 'metadata', 'annotations'],
    annotations: subject.asMap(metadata.annotations, path, 'metadata', 'annotations'),
    labels: subject.asMap(metadata.labels, path, 'metadata', 'labels'),
  };
}

export const NO_TEMPLATE = 'It has no pod template.';

/** A workload's pod template, if it has one. A part of the wrong shape is refused, and read as empty. */
export function readPod(subject: Subject, { template: path }: Kind): Pod | undefined {
  const given = valueAt(subject.object, path);
  if (given == null) return undefined;
  const template = subject.asMap(given, path);
  const { annotations, annotationsPath, labels } = readMetadata(subject, path, template);
  const spec = subject.asMap(template.spec, path, 'spec');
  return {
    path,
    annotations,
    annotationsPath,
    labels,
    spec,
    initContainers: subject.asListOfMaps(spec.initContainers, path, 'spec', 'initContainers'),
    containers: subject.asListOfMaps(spec.containers, path, 'spec', 'containers'),
    volumes: subject.asListOfMaps(spec.volumes, path, 'spec', 'volumes'),
  };
}

/** The maps in a list that a container or a Service may lack, or hold in any shape. */
export const mapsIn = <Item>(list: readonly Item[] | undefined): Item[] =>
  Array.isArray(list) ? (list as Item[]).filter(isTree) : [];

export const allContainers = (pod: Pod): Container[] => pod.initContainers.concat(pod.containers);

/** The containers in which a release's injector looks for ports. */
export const servingContainers = (release: Release, pod: Pod): readonly Container[] =>
  release.readsInitContainerPorts ? allContainers(pod) : pod.containers;

export function portsOf(release: Release, pod: Pod): ContainerPort[] {
  const ports: ContainerPort[] = [];
  for (const container of servingContainers(release, pod)) for (const port of mapsIn(container.ports)) ports.push(port);
  return ports;
}

export const annotationPath = ({ annotationsPath }: Annotated, key: string): Path => [...annotationsPath, key];

/** An undefined value changes nothing, and an empty one removes the key. A new key goes last, or `before` another. */
function withKey(tree: Tree, key: string, value: object | undefined, before?: string): Tree {
  if (value === undefined || value === tree[key]) return tree;
  if (isEmpty(value)) return isEmpty(tree[key]) ? tree : without(tree, [key]);
  return withEntry(tree, key, value, before);
}

/** A copy of `object` with the changes. It shares all else with `object`, which is how text edits know what to keep. */
export function withChanges(object: Tree, path: readonly string[], changes: PodChanges): Tree {
  const template = valueAt(object, path);
  if (!isTree(template)) return object;
  let metadata = isTree(template.metadata) ? template.metadata : {};
  metadata = withKey(metadata, 'labels', changes.labels);
  metadata = withKey(metadata, 'annotations', changes.annotations);
  let spec = isTree(template.spec) ? template.spec : {};
  spec = withKey(spec, 'initContainers', changes.initContainers, 'containers');
  spec = withKey(spec, 'containers', changes.containers);
  spec = withKey(spec, 'volumes', changes.volumes);
  return withValueAt(object, path, withKey(withKey(template, 'metadata', metadata, 'spec'), 'spec', spec));
}

/** Undefined where the part that would run the pods is absent. Anything but maps on the way is refused. */
export function readPodAnnotations(subject: Subject, { path, owner }: PodAnnotations): Annotated | undefined {
  if (valueAt(subject.object, owner) == null) return undefined;
  const maps = path.slice(owner.length - 1).map((_, index) => subject.mapAt(path.slice(0, owner.length + index)));
  return { annotations: maps.at(-1) ?? {}, annotationsPath: path };
}

/** A text in which this finds nothing holds no object that `Namespaces` learns from. */
export const MAY_TELL_OF_NAMESPACES = /Namespace|ServiceAccount/;

/** What the input says of the namespaces that its workloads run in. */
export class Namespaces {
  private readonly namespaces = new Map<string, Metadata>();
  private readonly accounts = new Map<string, unknown>();

  /** Only a preview assumes a namespace for objects that state none. */
  constructor(private readonly assumed?: string) {}

  readonly learn: Step = (subject, { role }) => {
    if (role === 'namespace') this.namespaces.set(subject.name, readMetadata(subject));
    if (role === 'service-account') {
      const namespace = subject.namespace ?? this.assumed;
      this.accounts.set(`${namespace}/${subject.name}`, subject.object.automountServiceAccountToken);
    }
    return skipped('');
  };

  find(name: string | undefined): Metadata | undefined {
    return this.namespaces.get(name ?? '');
  }

  /** What the pod's ServiceAccount says of mounting its token, if that is in the input. */
  mountsToken(namespace: string, { spec }: Pod): unknown {
    return this.accounts.get(`${namespace}/${spec.serviceAccountName ?? 'default'}`);
  }
}
