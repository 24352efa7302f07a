import { without, withoutEmptyMaps, withValueAt } from '../base/copies.js';
import {
  CONTROL_PLANE_NAMESPACE,
  CREATED_BY,
  INJECT,
  PROXY_VERSION,
  TRUST_ROOT,
  WORKLOAD_NAMESPACE,
} from '../base/linkerd-names.js';
import { type Tree, valueAt } from '../base/tree.js';
import { isSame } from '../base/yaml/changes.js';
import { deepestNode } from '../base/yaml/nodes.js';
import { isPadded } from '../base/yaml/splice.js';
import { FROM_NAMESPACE, FROM_VALUES, withoutCopies } from './annotations/settings.js';
import { type Kind, OWNER_LABELS, type PodAnnotations } from './find/kinds.js';
import { NO_TEMPLATE, type PodChanges, readMetadata, readPod, readPodAnnotations, withChanges } from './find/pod.js';
import { hasControlPlaneProxy, hasProxy, selectedLabels, wantsProxy, withoutProxy } from './find/proxies.js';
import { type Origin, type Outcome, skipped, type Subject } from './find/subject.js';

const NOT_INJECTED = 'It has no proxy, and no annotation that asks for one.';
const REMOVED = `${INJECT} was removed.`;

const asksForProxy = (annotations: Tree): boolean => wantsProxy(annotations[INJECT]);

function withoutRequest(annotations: Tree): Tree {
  const own = withoutCopies(withoutCopies(annotations, FROM_VALUES), FROM_NAMESPACE);
  return without(own, asksForProxy(own) ? [INJECT] : []);
}

/**
 * Whether the text shows that the map at `path` was `{}`, as it is in `emptied`: inject then either filled its brackets,
 * or overrode a merge that holds it.
 */
function wasEmpty({ node: root, text = '' }: Origin, path: readonly string[], emptied: Tree): boolean {
  if (!root) return false;
  const isAsMerged = (depth: number): boolean =>
    deepestNode(root, path.slice(0, depth)).node.children.some(
      ({ key, value }) =>
        key?.merges && isSame(valueAt(value, path.slice(depth, depth + 1)), valueAt(emptied, path.slice(0, depth + 1))),
    );
  return isPadded(text, deepestNode(root, path).node) || [...path.keys(), path.length].some(isAsMerged);
}

function uninjected(
  { object, origin }: Subject,
  path: readonly string[],
  changes: PodChanges,
  reason: string,
): Outcome {
  const changed = withChanges(object, path, changes);
  const metadata = [...path, 'metadata'];
  const emptied = valueAt(changed, metadata) === undefined ? withValueAt(changed, metadata, {}) : undefined;
  return { object: emptied && wasEmpty(origin, metadata, emptied) ? emptied : changed, result: 'uninjected', reason };
}

function uninjectOperatorsPods(subject: Subject, place: PodAnnotations): Outcome {
  const { annotations = {} } = readPodAnnotations(subject, place) ?? {};
  if (!asksForProxy(annotations)) return skipped(NOT_INJECTED);
  const object = withoutEmptyMaps(
    withValueAt(subject.object, place.path, withoutRequest(annotations)),
    place.path,
    (path, emptied) => path.length <= place.owner.length || wasEmpty(subject.origin, path, emptied),
  );
  return { object, result: 'uninjected', reason: REMOVED };
}

export function uninjectStep(subject: Subject, kind: Kind | PodAnnotations): Outcome {
  if (kind.role === 'pod-annotations') return uninjectOperatorsPods(subject, kind);
  if (kind.role !== 'workload' && kind.role !== 'namespace') return skipped('There is nothing to remove from it.');
  const pod = kind.role === 'workload' ? readPod(subject, kind) : undefined;
  if (kind.role === 'workload' && !pod) return skipped(NO_TEMPLATE);
  const { annotations, path } = pod ?? readMetadata(subject);
  if (!pod || !hasProxy(pod)) {
    if (!asksForProxy(annotations)) return skipped(NOT_INJECTED);
    return uninjected(subject, path, { annotations: withoutRequest(annotations) }, REMOVED);
  }
  if (hasControlPlaneProxy(pod)) return skipped('It is part of the control plane, which cannot run without its proxy.');
  // A Pod that was read from a cluster has its owner's label.
  const ownerLabels = path.length === 0 ? OWNER_LABELS : [kind.ownerLabel ?? []].flat();
  const selected = selectedLabels(subject.object, pod);
  const added = [CONTROL_PLANE_NAMESPACE, WORKLOAD_NAMESPACE, ...ownerLabels].filter((key) => !selected.includes(key));
  const changes = {
    ...withoutProxy(pod),
    labels: without(pod.labels, added),
    annotations: without(withoutRequest(annotations), [CREATED_BY, PROXY_VERSION, TRUST_ROOT]),
  };
  return uninjected(subject, path, changes, 'The proxy was removed.');
}
