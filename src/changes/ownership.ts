// What belongs to an install: what `apply` has marked, and what Linkerd's charts are known to yield.
import { sha256 } from '../base/digest.js';
import { COMPONENT, CREATED_BY, EXTENSION } from '../base/linkerd-names.js';
import { boundedCache } from '../base/once.js';
import { distinctBy, type Tree } from '../base/tree.js';
import { conditionOf, isKind } from '../kubernetes/kinds.js';
import { isAdopted, wasMadeByUser } from '../kubernetes/managed-fields.js';
import { idOf, type Manifest, type ObjectMeta } from '../kubernetes/manifest.js';
import { withoutStringData } from '../kubernetes/normalize.js';
import { presets } from '../render/install/charts.js';
import { checkValues } from '../render/install/check.js';
import { renderChecked } from '../render/stages/render.js';
import { type Placed, placedIn, type Wanted } from './install.js';
import { phaseOf } from './stage-names.js';

/** On each object that `apply` has applied: the name of its stage. */
export const STAGE_LABEL = 'linkerd-render/stage';
/** A digest of the object's identity, a dot, and a digest of what was applied. A copy under another name fails the first. */
export const APPLIED = 'linkerd-render/applied';

const digestOf = (text: string): string => sha256(text).slice(0, 16);

/** The labels and annotations that claim an object, and vouch for this content if any is given. */
export const marksFor = (object: Manifest, stage: string, content?: unknown): Partial<ObjectMeta> => ({
  labels: { [STAGE_LABEL]: stage },
  annotations: { [APPLIED]: `${digestOf(idOf(object))}.${content ? digestOf(JSON.stringify(content)) : ''}` },
});

/** A rendered object as it is applied. */
export function marked({ status: _status, ...rendered }: Manifest, stage: string): Manifest {
  const object = withoutStringData(rendered);
  // The digest of a short password could be reversed by guessing.
  const content = isKind(object, 'Secret') ? { ...object, data: Object.keys(object.data ?? {}) } : object;
  const { labels, annotations } = marksFor(object, stage, content);
  const { metadata } = object;
  return {
    ...object,
    metadata: {
      ...metadata,
      labels: { ...metadata.labels, ...labels },
      annotations: { ...metadata.annotations, ...annotations },
    },
  };
}

/** The stage that this very object was applied in. */
export function markedStage(live: Manifest): string | undefined {
  const { labels, annotations } = live.metadata;
  const stage = labels?.[STAGE_LABEL];
  return stage && annotations?.[APPLIED]?.startsWith(`${digestOf(idOf(live))}.`) ? stage : undefined;
}

/** The Helm release that claims an object. */
export const helmReleaseOf = ({ metadata }: Manifest): string | undefined =>
  metadata.annotations?.['meta.helm.sh/release-name'];

export const wasRenderedHere = ({ metadata }: Manifest): boolean =>
  metadata.annotations?.[CREATED_BY]?.startsWith('linkerd-render') === true;

export const hasLinkerdLabel = ({ metadata }: Manifest): boolean =>
  Object.keys(metadata.labels ?? {}).some((key) => /(?:^|\.)linkerd\.io\//.test(key));

/** Whether we may write a rendered object over the live one of the same name. */
export function mayTakeOver(live: Manifest, { extraIds }: Wanted): boolean {
  if (markedStage(live) || isAdopted(live) || wasRenderedHere(live)) return true;
  if (extraIds.has(idOf(live))) return false;
  // A chart's Deployment `prometheus` may meet the user's own. A link's token is known by its type.
  const isLinkerds =
    hasLinkerdLabel(live) || live.metadata.annotations?.[CREATED_BY] || live.metadata.name.includes('linkerd');
  return (
    Boolean(isLinkerds) ||
    isKind(live, 'Namespace') ||
    (isKind(live, 'Secret') && /\.linkerd\.io\//.test(live.type ?? ''))
  );
}

/** Whether an object was the user's before the install. Such a one is never deleted. */
export const isUsersOwn = (live: Manifest): boolean =>
  isAdopted(live) ||
  (isKind(live, 'Namespace') && (wasMadeByUser(live) || /^(?:default|kube-.*)$/.test(live.metadata.name)));

interface KnownChart {
  /** That of its ServiceAccounts. */
  readonly label: readonly [key: string, value: string];
  /** Values that turn on all of its objects. */
  readonly values: (namespace: string) => Tree;
}

export const KNOWN_CHARTS: readonly KnownChart[] = [
  { label: [COMPONENT, 'identity'], values: (namespace) => ({ namespace }) },
  { label: ['linkerd.io/cni-resource', 'true'], values: (namespace) => ({ cniEnabled: true, cni: { namespace } }) },
  {
    label: [EXTENSION, 'viz'],
    values: (namespace) => ({ viz: { enabled: true, namespace, prometheus: { persistence: { size: '1Gi' } } } }),
  },
  { label: [EXTENSION, 'jaeger'], values: (namespace) => ({ jaeger: { enabled: true, namespace } }) },
  {
    label: [EXTENSION, 'multicluster'],
    values: (namespace) => ({ multicluster: { enabled: true, namespace } }),
  },
];

const CORE_OPTIONS = { podMonitor: { enabled: true }, configReaders: [{ name: 'any', namespace: 'any' }] };

function renderCatalog(charts: readonly Tree[], withCrds: boolean): Placed[] {
  const layers = [presets.ha, CORE_OPTIONS, ...charts];
  const rendered = (values: unknown[], isWanted: (stage: string) => boolean): Placed[] => {
    const install = checkValues(values, { needsCredentials: false });
    return placedIn(renderChecked({ ...install, stages: install.stages.filter(({ name }) => isWanted(name)) }, {}));
  };
  const all = [
    ...rendered([...layers, presets.certManager], (stage) => phaseOf(stage) === 'config'),
    ...rendered(layers, (stage) => withCrds || stage !== 'crds'),
  ];
  return distinctBy(all, ({ object }) => idOf(object));
}

/** `check --wait` and `apply` ask again and again, and most clusters of a fleet have the same charts. */
const catalogs = boundedCache<readonly Placed[]>(16);

/** Every object that can come of the charts which these layers turn on, but for those that are named by a value. */
export const catalogOf = (charts: readonly Tree[], withCrds: boolean): readonly Placed[] =>
  catalogs(JSON.stringify([charts, withCrds]), () => renderCatalog(charts, withCrds));

/** Whether a live object has the labels, as well as the name, of an entry of the catalog. */
export function bearsLabelsOf(entry: Manifest, live: Manifest): boolean {
  const { labels = {}, annotations = {} } = entry.metadata;
  return (
    Object.entries(labels).every(
      ([key, value]) => !key.startsWith('linkerd.io/') || live.metadata.labels?.[key] === value,
    ) &&
    (annotations[CREATED_BY] === undefined || live.metadata.annotations?.[CREATED_BY] !== undefined)
  );
}

/** What Linkerd's multicluster chart yields for each link. */
const OF_A_LINK: Readonly<Record<string, RegExp>> = {
  ClusterRoleBinding: /^linkerd-multicluster-controller-/,
  ClusterRole: /^linkerd-multicluster-controller-/,
  Deployment: /^controller-/,
  PodDisruptionBudget: /^controller-/,
  Role: /^controller-read-remote-creds-/,
  RoleBinding: /^controller-read-remote-creds-/,
  Service: /^probe-/,
  ServiceAccount: /^controller-/,
};

/** The stage of an object of a Helm release, if one of Linkerd's charts is known to yield it. */
export function stageInCharts(live: Manifest, catalog: readonly Placed[]): string | undefined {
  // A wrapper chart may have Certificates under the names that the preset uses. Linkerd's charts have none.
  if (isKind(live, 'Certificate', 'Issuer')) return undefined;
  const entry = catalog.find(({ object }) => idOf(object) === idOf(live));
  if (entry) return bearsLabelsOf(entry.object, live) ? entry.stage : undefined;
  const isOfLink =
    live.metadata.labels?.[EXTENSION] === 'multicluster' && OF_A_LINK[live.kind]?.test(live.metadata.name);
  return isOfLink ? 'multicluster-components' : undefined;
}

export const isDeadApiService = (live: Manifest | undefined): boolean =>
  isKind(live, 'APIService') && conditionOf(live, 'Available')?.status === 'False';

export const isOurApiService = (live: Manifest): boolean =>
  !isAdopted(live) && (markedStage(live) !== undefined || live.metadata.name.endsWith('.tap.linkerd.io'));
