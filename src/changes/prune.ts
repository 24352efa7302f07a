// Which of the objects that the values no longer yield are deleted, and why the others are kept.
import { POD_SECURITY } from '../base/linkerd-names.js';
import { type Forms, oneOf } from '../base/options.js';
import { CALLER_KINDS, isKind, templateOf, WORKLOAD_KINDS } from '../kubernetes/kinds.js';
import { ADOPT, keysOwned, ourFields } from '../kubernetes/managed-fields.js';
import { idOf, type Manifest, nameOf, type Reference, referenceTo } from '../kubernetes/manifest.js';
import { isStamp } from '../kubernetes/normalize.js';
import { holdsSecretData } from '../kubernetes/private-keys.js';
import { writtenBy } from '../kubernetes/webhooks.js';
import type { Leftovers, Placed } from './install.js';
import { APPLIED, isUsersOwn, markedStage, marksFor, STAGE_LABEL } from './ownership.js';
import {
  type Change,
  changeOf,
  deleting,
  firstFew,
  type Goal,
  inWaves,
  type Kept,
  type Part,
  patchingMetadata,
  type Write,
} from './plan.js';
import { chartOf } from './stage-names.js';
import { FORMER_LEVEL } from './updates.js';

export interface PruneOptions {
  /** Also delete CRDs, Namespaces and volume claims that hold users' data. */
  readonly deleteData?: boolean;
  /** Go on although meshed pods may lose their connections, or `check pre` fails for another cause than your rights. */
  readonly force?: boolean;
}

export const PRUNE_FORMS: Forms<PruneOptions> = { deleteData: oneOf(true, false), force: oneOf(true, false) };

export interface Pruning {
  readonly deleted: Placed[];
  readonly kept: Kept[];
  /** The deletions, and the user's own objects that lose our labels. */
  readonly changes: Change[];
  /** Marks what is known only by its surroundings, which a run that is cut short may have deleted. */
  readonly marking: Write[];
  readonly parts: Part[];
}

/** The kinds that take the user's data with them. */
export const DATA_KINDS = [
  'CustomResourceDefinition',
  'Namespace',
  'PersistentVolumeClaim',
  'PersistentVolume',
] as const;
/** Nothing is deleted while something else still relies on it. */
const WAVES = [CALLER_KINDS, WORKLOAD_KINDS, 'all others', ['CustomResourceDefinition'], ['Namespace']] as const;
const ON_REQUEST = 'Use the option `deleteData` to delete it.';

const wavesOf = (placed: readonly Placed[]): Placed[][] => inWaves(placed, ({ object }) => object, WAVES);

export const deletions = (placed: readonly Placed[]): Write[] => placed.map(({ object }) => deleting(object));

/** What Kubernetes and Linkerd's controllers put into a namespace by themselves. */
const isIncidental = ({ kind, metadata: { name } }: Manifest): boolean =>
  ['Event', 'Endpoints', 'Lease'].includes(kind) ||
  (kind === 'ServiceAccount' && name === 'default') ||
  (kind === 'ConfigMap' && name === 'kube-root-ca.crt');

/** The names of what deleting a CRD or a Namespace would take with it, beyond what is `going` anyway. */
export const usersObjects = (contents: readonly Manifest[], going: ReadonlySet<string>): string[] =>
  contents.filter((one) => !going.has(idOf(one)) && !one.metadata.deletionTimestamp && !isIncidental(one)).map(nameOf);

/** Kept whatever the user asks. `others` are the leftovers that are not chosen, and `staying` is all that stays, by `idOf`. */
function useReason(
  { stage, object }: Placed,
  { contents }: Leftovers,
  others: readonly Placed[],
  staying: ReadonlySet<string>,
): string | undefined {
  const workload = others.find((other) => chartOf(other.stage) === chartOf(stage) && templateOf(other.object));
  if (workload) return `may be needed by ${nameOf(workload.object)}. Apply the ${workload.stage} stage first.`;
  const held = contents.get(idOf(object))?.filter((one) => staying.has(idOf(one))) ?? [];
  return held.length > 0 ? `still holds part of the install: ${firstFew(held.map(nameOf))}.` : undefined;
}

/** Kept unless the user forces it. */
function pluginReason({ stage }: Placed, { podsOnCni }: Leftovers): string | undefined {
  if (stage !== 'cni' || podsOnCni?.length === 0) return undefined;
  const pods = podsOnCni ? `still rely (${firstFew(podsOnCni)})` : 'that could not be listed may still rely';
  return `is part of the CNI plugin, on which pods ${pods}. Restart them, and run this again.`;
}

/** Kept unless the user asks. */
function dataReason(holder: Manifest, { contents }: Leftovers, going: ReadonlySet<string>): string | undefined {
  if (isKind(holder, 'PersistentVolumeClaim', 'PersistentVolume')) return `holds data. ${ON_REQUEST}`;
  if (!isKind(holder, ...DATA_KINDS)) return undefined;
  const held = contents.get(idOf(holder));
  if (!held) return `may hold objects of yours, as not all kinds could be listed. ${ON_REQUEST}`;
  const names = usersObjects(held, going);
  return names.length > 0 ? `holds ${firstFew(names)}. ${ON_REQUEST}` : undefined;
}

/** Takes our marks off an object of the user's. A Namespace loses all that the install gave it, and has its own level again. */
function handingBack({ stage, object }: Placed): { write: Write; change: Change } {
  const without = (map: 'labels' | 'annotations', ...marks: string[]): Record<string, string | null> => {
    const given = isKind(object, 'Namespace') ? keysOwned(ourFields(object), map) : [];
    return Object.fromEntries([...given, ...marks].map((key) => [key, null]));
  };
  const level = object.metadata.annotations?.[FORMER_LEVEL];
  const labels = { ...without('labels', STAGE_LABEL), ...(level && { [POD_SECURITY]: level }) };
  const annotations = without('annotations', APPLIED, FORMER_LEVEL, ...(isKind(object, 'Namespace') ? [ADOPT] : []));
  const fields = Object.entries(labels)
    .filter(([key]) => !isStamp(key, false))
    .map(([key, value]) => ({
      path: `metadata.labels.${key}`,
      before: object.metadata.labels?.[key],
      after: value ?? undefined,
    }));
  return {
    write: patchingMetadata(object, { uid: object.metadata.uid, labels, annotations }),
    change: { ...changeOf('change', stage, object), fields },
  };
}

/** The plugin's pods take it out of their nodes as they end. Until then no pod starts there without the plugin's rights. */
function pluginRemoval({ stage, object }: Placed): Goal[] {
  const isItsAccount = stage === 'cni' && isKind(object, 'ServiceAccount');
  return isItsAccount
    ? [{ kind: 'drained', namespace: object.metadata.namespace ?? '', labels: { 'k8s-app': 'linkerd-cni' } }]
    : [];
}

/** Splits the leftovers that `isChosen` into those to delete and those to keep. `needed` is what stays rendered. */
export function pruningOf(
  before: Leftovers,
  isChosen: (one: Placed) => boolean,
  needed: readonly Reference[],
  { deleteData, force, secrets }: PruneOptions & { readonly secrets?: 'include' | 'omit' },
): Pruning {
  const chosen = before.leftovers.filter(isChosen);
  const others = before.leftovers.filter((one) => !isChosen(one));
  const staying = new Set([...needed, ...others.map(({ object }) => object)].map(idOf));
  const going = new Set<string>();
  const [deleted, kept, handedBack]: [Placed[], Kept[], ReturnType<typeof handingBack>[]] = [[], [], []];
  for (const one of wavesOf(chosen).flat()) {
    const { stage, object } = one;
    const isOmitted = secrets === 'omit' && holdsSecretData(object);
    const inUse = useReason(one, before, others, staying) || (!force && pluginReason(one, before));
    const reason =
      inUse ||
      (isUsersOwn(object) && 'was there before the install.') ||
      (isOmitted && "is a Secret, which the option `secrets: 'omit'` leaves alone.") ||
      (!deleteData && dataReason(object, before, going));
    if (isOmitted) staying.add(idOf(object));
    if (!inUse && isUsersOwn(object)) handedBack.push(handingBack(one));
    if (reason) kept.push({ stage, object: referenceTo(object), reason });
    else {
      deleted.push(one);
      for (const gone of [object, writtenBy(object) ?? object]) going.add(idOf(gone));
    }
  }
  // Minutes may pass between the plan and its pruning.
  const stillVacant = ({ object }: Placed): Goal[] =>
    !deleteData && before.contents.has(idOf(object)) ? [{ kind: 'vacant', holder: object, going }] : [];
  return {
    deleted,
    kept,
    changes: [
      ...deleted.map(({ stage, object }) => changeOf('delete', stage, object)),
      ...handedBack.map(({ change }) => change),
    ],
    marking: chosen
      .filter(({ object }) => !markedStage(object))
      .map(({ stage, object }) => patchingMetadata(object, { uid: object.metadata.uid, ...marksFor(object, stage) })),
    parts: [
      ...wavesOf(deleted).flatMap((wave) => [
        { goals: [...wave.flatMap(pluginRemoval), ...wave.flatMap(stillVacant)] },
        { writes: deletions(wave) },
      ]),
      { writes: handedBack.map(({ write }) => write) },
    ],
  };
}
