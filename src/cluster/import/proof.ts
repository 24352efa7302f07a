import { COMPONENT, EXTENSION } from '../../base/linkerd-names.js';
import { boundedCache } from '../../base/once.js';
import type { Tree } from '../../base/tree.js';
import { driftOf } from '../../changes/drift.js';
import type { Difference } from '../../kubernetes/compare.js';
import { isKind } from '../../kubernetes/kinds.js';
import { idOf, type Manifest } from '../../kubernetes/manifest.js';
import { checkValues } from '../../render/install/check.js';
import { manifestsIn, splitDocuments } from '../../render/stages/documents.js';
import { renderChecked } from '../../render/stages/render.js';
import type { Cluster } from '../cluster.js';
import { listAll } from '../survey.js';
import type { Reader } from './read/reader.js';

/** One rendered object beside the cluster's. */
export interface Comparison {
  readonly rendered: Manifest;
  readonly live?: Manifest;
  readonly differences: readonly Difference[];
  /** Whether it is a Namespace in which pods run that are no part of Linkerd. */
  readonly hasOtherPods: boolean;
}

/** Renders values, and compares each object with the cluster's. */
export type Prove = (values: Tree, withCrds?: boolean) => Comparison[];

/** The text of each object. The CRDs follow no value but the release, and are the bulk of an install. */
function documentsOf(layers: readonly Tree[], withCrds: boolean): string[] {
  const install = checkValues(layers, { needsCredentials: false });
  const stages = install.stages.filter(({ name }) => withCrds || name !== 'crds');
  return renderChecked({ ...install, stages }, {}).flatMap(({ yaml }) => splitDocuments(yaml));
}

const LINKERD_LABELS = [COMPONENT, EXTENSION];

async function hasOtherPods(cluster: Cluster, { kind, metadata }: Manifest): Promise<boolean> {
  if (kind !== 'Namespace') return false;
  const ifOther = ({ metadata: { labels = {} } }: Manifest): true[] =>
    labels['k8s-app'] === 'linkerd-cni' || LINKERD_LABELS.some((label) => label in labels) ? [] : [true];
  const others = await listAll(cluster, 'Pod', ifOther, { namespace: metadata.name }, 1);
  return others === 'forbidden' || others.length > 0;
}

/** Fetches the objects that the values yield, to try these and other values against. */
export async function proverFor(reader: Reader, values: Tree, credentials: Tree): Promise<Prove> {
  const first = documentsOf([values, credentials], true).flatMap(manifestsIn);
  const [, isShared] = await Promise.all([
    Promise.all(first.map((object) => reader.get(object))),
    Promise.all(first.map((object) => hasOtherPods(reader.survey.cluster, object))),
  ]);
  const shared = first.filter((_, index) => isShared[index]).map(idOf);
  // What cannot be read is taken to be as first rendered, so that no value which shapes it is dropped.
  const live = new Map(first.map((one) => [idOf(one), reader.isWithheld(one) ? one : reader.stored.get(idOf(one))]));

  function compare(rendered: Manifest, stated: Tree): Comparison {
    const found = live.get(idOf(rendered));
    // A Namespace is shared, and keeps what others gave it.
    const counts = (one: Difference): boolean => !isKind(rendered, 'Namespace') || one.rendered !== undefined;
    const differences = found ? driftOf(rendered, found, stated).filter(counts) : [];
    return { rendered, live: found, differences, hasOtherPods: shared.includes(idOf(rendered)) };
  }
  // From one trial to the next, few objects change.
  const known = boundedCache<Comparison[]>(Infinity);
  return (tried, withCrds = false) =>
    documentsOf([tried, credentials], withCrds).flatMap((text) =>
      known(text, () => manifestsIn(text).map((object) => compare(object, tried))),
    );
}
