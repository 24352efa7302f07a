// Finds the live objects of an install that its values do not yield.
import { distinctBy, type Tree } from '../base/tree.js';
import { manifestsOf, neededBy, type Placed, type StageObjects } from '../changes/install.js';
import {
  bearsLabelsOf,
  catalogOf,
  helmReleaseOf,
  KNOWN_CHARTS,
  markedStage,
  STAGE_LABEL,
  wasRenderedHere,
} from '../changes/ownership.js';
import { chartOf } from '../changes/stage-names.js';
import { isKind } from '../kubernetes/kinds.js';
import type { ManifestOf } from '../kubernetes/manifest-kinds.js';
import { groupOf, idOf, type Manifest, type Reference, type ResourceType, typeOf } from '../kubernetes/manifest.js';
import { holdsSecretData } from '../kubernetes/private-keys.js';
import { ClusterError } from './cluster.js';
import { listAll, readable, type Survey } from './survey.js';

export interface Search {
  readonly survey: Survey;
  /** All that the values yield, selected or not. */
  readonly stages: readonly StageObjects[];
  /** The control plane's. */
  readonly namespace: string;
}

export interface FoundLeftovers {
  /** In every stage. */
  readonly found: Placed[];
  /** What the charts that are in the cluster can yield. */
  readonly catalog: readonly Placed[];
  /** Kinds that the user may not list, and kinds that the cluster failed to list. */
  readonly forbidden: string[];
  readonly failing: string[];
}

type Listed = Manifest[] | 'forbidden' | 'failing';

/** Controllers make these by the thousand, and the API server looks at each to answer a search by label. */
const NUMEROUS = ['Pod', 'ReplicaSet', 'ControllerRevision', 'Endpoints', 'EndpointSlice'];

/** Objects with nothing but their metadata. One broken API, such as a CRD whose converter is down, stops no search. */
async function headsOf(
  { cluster }: Survey,
  type: ResourceType,
  scope: { namespace?: string; labelSelector?: string },
): Promise<Listed> {
  const headOf = ({ apiVersion, kind, metadata }: Manifest): Manifest[] => [{ apiVersion, kind, metadata }];
  try {
    return await listAll(cluster, type, headOf, { ...scope, metadataOnly: true });
  } catch (error) {
    if (error instanceof ClusterError) return 'failing';
    throw error;
  }
}

/** Only the install's namespaces are searched for numerous kinds, and by one who may not list across the cluster. */
async function labelled(survey: Survey, type: ResourceType, namespaces: readonly string[]): Promise<Listed> {
  const everywhere = NUMEROUS.includes(type.kind)
    ? 'forbidden'
    : await headsOf(survey, type, { labelSelector: STAGE_LABEL });
  if (everywhere !== 'forbidden') return everywhere;
  const lists = await Promise.all(
    namespaces.map((namespace) => headsOf(survey, type, { namespace, labelSelector: STAGE_LABEL })),
  );
  const read = lists.filter((list) => typeof list !== 'string');
  return read.length > 0 ? read.flat() : 'forbidden';
}

function typesToSearch(served: ResourceType[], known: readonly Manifest[]): ResourceType[] {
  if (served.length > 0) return served.filter(({ kind }) => kind !== 'Event');
  const types = known.map(({ apiVersion, kind }) => typeOf(apiVersion, kind));
  return distinctBy(types, ({ apiVersion, kind }) => `${groupOf(apiVersion)}/${kind}`);
}

/** Values that turn on each built-in chart that is in the cluster, in the namespace that it is in. */
async function installedCharts({ cluster }: Survey): Promise<Tree[]> {
  const keys = [...new Set(KNOWN_CHARTS.map(({ label }) => label[0]))];
  const lists = keys.map((labelSelector) =>
    listAll(cluster, 'ServiceAccount', ({ metadata }) => [metadata], { labelSelector }),
  );
  const accounts = (await Promise.all(lists)).flatMap(readable);
  return KNOWN_CHARTS.flatMap(({ label: [key, value], values }) => {
    const namespace = accounts.find(({ labels }) => labels?.[key] === value)?.namespace;
    return namespace === undefined ? [] : [values(namespace)];
  });
}

/** An install that kubectl applied has no marks. Its objects count if their chart is among `ownCharts` or we rendered it. */
async function unmarkedIn(survey: Survey, catalog: Placed[], ownCharts: readonly string[]): Promise<Placed[]> {
  const answers = await Promise.all(catalog.map(({ object }) => survey.get(object)));
  const found = catalog.flatMap(({ stage, object: entry }, index) => {
    const object = answers[index];
    return typeof object === 'object' && !helmReleaseOf(object) && bearsLabelsOf(entry, object)
      ? [{ stage, object }]
      : [];
  });
  const charts = new Set([
    ...ownCharts,
    ...found.filter(({ object }) => wasRenderedHere(object)).map(({ stage }) => chartOf(stage)),
  ]);
  return found.filter(({ stage, object }) => charts.has(chartOf(stage)) && !markedStage(object));
}

/** Where the values' Secrets are not all at hand, a chart that is still installed keeps its own. */
export const mayBeOmitted = ({ stage, object }: Placed, stages: readonly StageObjects[]): boolean =>
  holdsSecretData(object) && stages.some(({ name }) => chartOf(name) === chartOf(stage));

export async function findLeftovers({ survey, stages, namespace }: Search): Promise<FoundLeftovers> {
  const needed = new Set(neededBy(stages).map(idOf));
  const isLeftOver = (object: Manifest): boolean => !needed.has(idOf(object));
  const [charts, served] = await Promise.all([installedCharts(survey), survey.types()]);
  const catalog = catalogOf([{ namespace }, ...charts], stages.length === 0);
  const known = [...catalog.map(({ object }) => object), ...manifestsOf(stages)];
  const namespaces = [...new Set(known.flatMap(({ metadata }) => metadata.namespace ?? []))];
  const types = typesToSearch(served, known);
  const [lists, unmarked] = await Promise.all([
    Promise.all(types.map((type) => labelled(survey, type, namespaces))),
    unmarkedIn(
      survey,
      catalog.filter(({ object }) => isLeftOver(object)),
      stages.map(({ name }) => chartOf(name)),
    ),
  ]);
  const heads = lists.flatMap((list) => (typeof list === 'string' ? [] : list));
  const objects = await Promise.all(heads.filter((head) => isLeftOver(head) && markedStage(head)).map(survey.get));
  const found = objects.flatMap((object) =>
    typeof object === 'string' ? [] : [{ stage: markedStage(object) ?? '', object }],
  );
  const kindsThatAre = (state: Listed): string[] =>
    types
      .filter((_, at) => lists[at] === state)
      .map(({ kind }) => kind)
      .sort();
  return {
    found: [...found, ...unmarked].filter(({ object }) => !object.metadata.deletionTimestamp),
    catalog,
    forbidden: kindsThatAre('forbidden'),
    failing: kindsThatAre('failing'),
  };
}

function definedBy({ spec: { group, names, versions } }: ManifestOf<'CustomResourceDefinition'>): ResourceType[] {
  const version = versions.findLast(({ served }) => served);
  return version ? [{ apiVersion: `${group}/${version.name}`, kind: names.kind, plural: names.plural }] : [];
}

/** The metadata of all that would go with a CRD or a Namespace. Undefined if it cannot all be listed. */
export async function contentsOf(survey: Survey, holder: Manifest): Promise<Manifest[] | undefined> {
  const isCrd = isKind(holder, 'CustomResourceDefinition');
  const types = isCrd ? definedBy(holder) : (await survey.types()).filter(({ isNamespaced }) => isNamespaced);
  const lists = await Promise.all(
    types.map((type) => headsOf(survey, type, { namespace: isCrd ? undefined : holder.metadata.name })),
  );
  const read = lists.filter((list) => typeof list !== 'string');
  if (read.length === 0 || read.length < lists.length) return undefined;
  // What has an owner in the same Namespace goes with that, which counts by itself.
  const isHere = ({ apiVersion, kind }: Omit<Reference, 'metadata'>): boolean =>
    types.some((type) => type.kind === kind && groupOf(type.apiVersion) === groupOf(apiVersion));
  return read
    .flat()
    .filter(({ metadata: { ownerReferences: owners = [] } }) => isCrd || owners.length === 0 || !owners.every(isHere));
}
