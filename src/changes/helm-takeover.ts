// What Helm and Linkerd's CLI keep beside an install, with which they could undo ours.
import type { Problem } from '../base/problems.js';
import { referenceOf } from '../kubernetes/kinds.js';
import { idOf, type Manifest, type Reference } from '../kubernetes/manifest.js';
import {
  appliedAs,
  type HelmInstall,
  liveOf,
  manifestsOf,
  type Placed,
  type Snapshot,
  type Wanted,
} from './install.js';
import { caution, patchingMetadata, type Write } from './plan.js';
import { phaseOf } from './stage-names.js';

/** NAMESPACE/NAME, on one object of a release from the takeover until its records are gone. Helm's own annotations go first. */
export const RELEASE_POINTER = 'linkerd-render/helm-release';

export const overridesReference = (namespace: string): Reference =>
  referenceOf('Secret', 'linkerd-config-overrides', namespace);

export interface HelmTakeover {
  /** The objects of the releases that are taken over whole, which the values do not yield. */
  readonly leftovers: Placed[];
  readonly records: Placed[];
  /** These set and remove `RELEASE_POINTER`. */
  readonly pointing: Write[];
  readonly unpointing: Write[];
  readonly warnings: Problem[];
}

function whyItStays({ taken, holdsOthers, remains, name, namespace }: HelmInstall, after: Wanted): string | undefined {
  const missed = new Set(taken.filter(({ object }) => !appliedAs(after, object)).map(({ stage }) => stage));
  if (missed.size > 0) return `until one apply covers all of it, with ${[...missed].join(' and ')}`;
  if (!remains) return 'as you may not read all of its objects';
  return holdsOthers
    ? `as it holds other objects too. Take Linkerd out of it, or have Helm forget it with: kubectl delete secret -n ${namespace} -l owner=helm,name=${name}`
    : undefined;
}

export function helmTakeoverOf(before: Pick<Snapshot, 'objects' | 'helmInstalls'>, after: Wanted): HelmTakeover {
  const takeover: HelmTakeover = { leftovers: [], records: [], pointing: [], unpointing: [], warnings: [] };
  const pointers = new Map<string, Manifest>();
  for (const object of manifestsOf(after.selected)) {
    const pointer = liveOf(before, object)?.metadata.annotations?.[RELEASE_POINTER];
    if (pointer) pointers.set(pointer, object);
  }
  const pointing = (object: Manifest, to: string | null): Write =>
    patchingMetadata(object, { annotations: { [RELEASE_POINTER]: to } });

  for (const release of before.helmInstalls) {
    const pointer = `${release.namespace}/${release.name}`;
    const first = release.taken.find(({ object }) => appliedAs(after, object) && liveOf(before, object))?.object;
    if (first && !pointers.has(pointer)) {
      pointers.set(pointer, first);
      takeover.pointing.push(pointing(first, pointer));
    }
    const reason = whyItStays(release, after);
    if (reason) {
      pointers.delete(pointer);
      takeover.warnings.push(
        caution(`Never upgrade or uninstall the Helm release ${pointer}, which would undo this. It stays ${reason}.`),
      );
      continue;
    }
    const last = release.taken.findLast(({ stage }) => phaseOf(stage) === 'components') ?? release.taken[0];
    takeover.leftovers.push(...(release.remains?.objects ?? []));
    takeover.records.push(...(release.remains?.records ?? []).map((object) => ({ stage: last?.stage ?? '', object })));
  }
  takeover.unpointing.push(...[...pointers.values()].map((object) => pointing(object, null)));

  const overrides = liveOf(before, overridesReference(after.namespace));
  const isStale =
    overrides && after.selected.some(({ name }) => name === 'components') && !after.objects.has(idOf(overrides));
  if (isStale) takeover.records.push({ stage: 'components', object: overrides });
  return takeover;
}
