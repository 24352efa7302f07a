import { chartOf, type Placed } from '../../check/leftovers/catalog.js';
import type { Write } from '../../cluster/cluster.js';
import { markedStage, marksFor } from '../../cluster/marks.js';
import { templateOf } from '../../cluster/pods.js';
import { idOf, nameOf, referenceTo } from '../../cluster/references.js';
import type { Manifest } from '../../manifest.js';
import { wasMadeByUser } from '../compare/ownership.js';
import { writtenBy } from '../transitions/cert-manager.js';
import { selectorOf } from '../transitions/servers.js';
import type { Kept } from './plan.js';
import type { Spare } from './snapshot.js';
import { deleting, type Goal, inWaves, patchingMetadata, type Step, stepOf } from './steps.js';

export interface PruneOptions {
  /** Also delete CRDs, Namespaces and volume claims that hold users' data. */
  readonly deleteData?: boolean;
  /** Go on although meshed pods may lose their connections. */
  readonly force?: boolean;
}

export interface Pruning {
  readonly deleted: Placed[];
  readonly kept: Kept[];
  /** Marks what is known only by its surroundings, which a run that is cut short may have deleted. */
  readonly adoptions: Write[];
}

const CALLERS = 'MutatingWebhookConfiguration ValidatingWebhookConfiguration APIService';
const WORKLOADS = 'Deployment DaemonSet StatefulSet CronJob Job';
/** Nothing is deleted while something else still relies on it. */
const WAVES = [CALLERS, WORKLOADS, '', 'CustomResourceDefinition', 'Namespace'];
const ON_REQUEST = 'Give --delete-data to delete it.';
/** What Kubernetes and Linkerd's controllers put into a namespace by themselves. */
const INCIDENTAL = /^(?:(?:Event|Endpoints|Lease) |ServiceAccount .*\/default$|ConfigMap .*\/kube-root-ca\.crt$)/;

export function some(names: readonly string[]): string {
  return names.slice(0, 3).join(', ') + (names.length > 3 ? ' and more' : '');
}

function dataReason(
  holder: Manifest,
  spare: Spare,
  going: Set<string>,
  staying: Set<string>,
  deleteData = false,
): string | undefined {
  if (/^PersistentVolume(?:Claim)?$/.test(holder.kind)) return deleteData ? undefined : `holds data. ${ON_REQUEST}`;
  if (!spare.contents.has(idOf(holder))) return undefined;
  const isNamespace = holder.kind === 'Namespace';
  if (isNamespace && /^(?:default|kube-.*)$/.test(holder.metadata.name)) return "is one of the cluster's own.";
  const contents = spare.contents.get(idOf(holder));
  const remaining = (contents ?? []).filter((object) => !going.has(idOf(object)) && !object.metadata.deletionTimestamp);
  const ours = remaining.filter((object) => staying.has(idOf(object)));
  if (ours.length > 0) return `still holds part of the install: ${some(ours.map(nameOf))}.`;
  if (deleteData) return undefined;
  if (!contents) return `may hold objects of yours, as not all kinds could be listed. ${ON_REQUEST}`;
  // What has an owner goes with that, which is counted by itself.
  const isUsers = (object: Manifest): boolean => !object.metadata.ownerReferences && !INCIDENTAL.test(nameOf(object));
  const users = isNamespace ? remaining.filter(isUsers) : remaining;
  if (users.length > 0) return `holds ${some(users.map(nameOf))}. ${ON_REQUEST}`;
  return isNamespace && wasMadeByUser(holder) ? `was there before the install. ${ON_REQUEST}` : undefined;
}

/** Why something is still in use, though the values no longer yield it. */
function useReason({ stage }: Placed, spare: Spare, others: readonly Placed[], force = false): string | undefined {
  const workload = others.find((other) => chartOf(other.stage) === chartOf(stage) && templateOf(other.object));
  if (workload) return `may be needed by ${nameOf(workload.object)}. Apply the ${workload.stage} stage first.`;
  if (stage !== 'cni' || force || spare.podsOnCni?.length === 0) return undefined;
  const pods = spare.podsOnCni ? some(spare.podsOnCni) : 'which you may not list';
  return `is part of the CNI plugin, on which pods still rely (${pods}). Restart them, and run this again.`;
}

/** Splits the leftovers that `isChosen` into those to delete and those to keep. `needed` is what stays rendered. */
export function pruningOf(
  spare: Spare,
  isChosen: (one: Placed) => boolean,
  needed: ReadonlySet<string>,
  options: PruneOptions,
): Pruning {
  const chosen = spare.leftovers.filter(isChosen);
  const others = spare.leftovers.filter((one) => !isChosen(one));
  const staying = new Set([...needed, ...others.map(({ object }) => idOf(object))]);
  const going = new Set<string>();
  const [deleted, kept]: [Placed[], Kept[]] = [[], []];
  for (const one of inWaves(chosen, ({ object }) => object.kind, WAVES).flat()) {
    const { stage, object } = one;
    const reason =
      useReason(one, spare, others, options.force) ?? dataReason(object, spare, going, staying, options.deleteData);
    if (reason) kept.push({ stage, object: referenceTo(object), reason });
    else {
      deleted.push(one);
      for (const gone of [object, writtenBy(object) ?? object]) going.add(idOf(gone));
    }
  }
  const adoptions = chosen
    .filter(({ object }) => !markedStage(object))
    .map(({ stage, object }) => patchingMetadata(object, { uid: object.metadata.uid, ...marksFor(object, stage) }));
  return { deleted, kept, adoptions };
}

/** The plugin's pods take it out of their nodes as they end. Until then no pod starts there without the plugin's rights. */
function pluginRemoval(deleted: readonly Placed[]): Goal[] {
  const account = deleted.find(({ stage, object }) => stage === 'cni' && object.kind === 'ServiceAccount')?.object;
  return account ? [{ kind: 'drained', ...selectorOf(account), labels: { 'k8s-app': 'linkerd-cni' } }] : [];
}

export const deletionSteps = (deleted: readonly Placed[]): Step[] =>
  inWaves(deleted, ({ object }) => object.kind, WAVES).map((wave, index) =>
    stepOf(
      'prune',
      wave.map(({ object }) => deleting(object)),
      WAVES[index] === WORKLOADS ? pluginRemoval(deleted) : [],
    ),
  );
