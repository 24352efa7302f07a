import { COMPONENT } from '../base/linkerd-names.js';
import { once } from '../base/once.js';
import { anchorsReference, configReference, issuerReference, type Snapshot, type Unread } from '../changes/install.js';
import { isDeadApiService } from '../changes/ownership.js';
import { type Pod, summarizePod, summarizeTemplate } from '../changes/pods.js';
import { summarizeWorkload, type Workload } from '../changes/workloads.js';
import { API_VERSIONS, type ObjectOf, type ReadKind, ROLLING_KINDS } from '../kubernetes/kinds.js';
import {
  idOf,
  type Manifest,
  type ObjectMeta,
  type Reference,
  referenceTo,
  type ResourceType,
  typeOf,
} from '../kubernetes/manifest.js';
import type { Action, Cluster, ListOptions, Page, ServedType } from './cluster.js';

/** With 500 to a page, reading 10,000 meshed pods takes more memory and no less time. */
const PAGE_SIZE = 250;
const MOST_RESTARTS = 2;

/** A kind by its name, or any other in full. */
type Listable = ReadKind | ResourceType;

const typeFor = (kind: Listable): ResourceType => (typeof kind === 'string' ? typeOf(API_VERSIONS[kind], kind) : kind);

/** Takes a list that the user may not read for an empty one. */
export const readable = <Item>(list: Item[] | 'forbidden'): Item[] => (list === 'forbidden' ? [] : list);

export interface Workloads {
  readonly restartable: Workload[];
  /** The pods that hand-injected workloads would start. */
  readonly templates: Pod[];
  /** The kinds that may not be read. */
  readonly forbidden: string[];
}

/** One look at a cluster. Checks ask for what they need; it is fetched once, together with what the others ask for. */
export interface Survey {
  readonly get: (reference: Reference) => Promise<Manifest | Unread>;
  may(action: Action): Promise<boolean>;
  /** Keeps only what `summarize` gives for each item. A kind that is not served has no items. */
  list<Kind extends Listable, Summary>(
    kind: Kind,
    summarize: (item: ObjectOf<Kind>) => Summary[],
  ): Promise<Summary[] | 'forbidden'>;
  /** The pods of a namespace, or of the whole cluster. */
  pods(namespace?: string): Promise<Pod[] | 'forbidden'>;
  /** The workloads of a namespace, or of the whole cluster. */
  workloads(namespace?: string): Promise<Workloads>;
  namespaces(): Promise<ObjectMeta[] | 'forbidden'>;
  /** Empty if the cluster cannot say. */
  types(): Promise<ServedType[]>;
  readonly cluster: Cluster;
}

function remembered<Key, Value>(idOfKey: (key: Key) => string, load: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<string, Value>();
  return (key) => {
    const id = idOfKey(key);
    if (!known.has(id)) known.set(id, load(key));
    return known.get(id) as Value;
  };
}

/** Questions that are asked before any is awaited go out in one call. */
function batched<Key, Value>(loadAll: (keys: Key[]) => Promise<Value[]>): (key: Key) => Promise<Value> {
  let waiting: Key[] = [];
  let answers: Promise<Value[]>;
  return async (key) => {
    const index = waiting.push(key) - 1;
    if (index === 0) {
      answers = Promise.resolve().then(() => {
        const keys = waiting;
        waiting = [];
        return loadAll(keys);
      });
    }
    return (await answers)[index] as Value;
  };
}

/** What `summarize` gives for each item of a list, page by page until there is `enough`. A kind that is not served has none. */
export async function listAll<Kind extends Listable, Summary>(
  cluster: Cluster,
  kind: Kind,
  summarize: (item: ObjectOf<Kind>) => Summary[],
  scope: Pick<ListOptions, 'namespace' | 'labelSelector' | 'fieldSelector' | 'metadataOnly'> = {},
  enough = Infinity,
): Promise<Summary[] | 'forbidden'> {
  const type = typeFor(kind);
  // The items of a built-in kind do not state their type.
  const typed = (item: object): ObjectOf<Kind> =>
    ({ ...item, apiVersion: type.apiVersion, kind: type.kind }) as ObjectOf<Kind>;
  let pages: Summary[][] = [];
  let next: string | undefined;
  for (let restarts = 0; ; ) {
    let page: Page | Unread;
    try {
      page = await cluster.list(type, { ...scope, limit: PAGE_SIZE, continue: next });
    } catch (error) {
      // A continue token expires with 410 Gone, which each client reports in its own way.
      if (!next || ++restarts > MOST_RESTARTS) throw error;
      [pages, next] = [[], undefined];
      continue;
    }
    if (page === 'forbidden') return page;
    if (page === 'missing') return [];
    // An empty list of metadata has null for its items.
    pages.push((page.items ?? []).flatMap((item) => summarize(typed(item))));
    next = page.metadata?.continue;
    if (!next || pages.reduce((count, { length }) => count + length, 0) >= enough) return pages.flat();
  }
}

/** The workloads that may start a pod long after they were written. */
const TEMPLATED = [...ROLLING_KINDS, 'CronJob'] as const;

async function readWorkloads(cluster: Cluster, namespace?: string): Promise<Workloads> {
  const summarize = (workload: Manifest): Omit<Workloads, 'forbidden'>[] => [
    { restartable: summarizeWorkload(workload), templates: summarizeTemplate(workload) },
  ];
  const lists = await Promise.all(TEMPLATED.map((kind) => listAll(cluster, kind, summarize, { namespace })));
  const found = lists.flatMap(readable);
  return {
    restartable: found.flatMap(({ restartable }) => restartable),
    templates: found.flatMap(({ templates }) => templates),
    forbidden: TEMPLATED.filter((_, index) => lists[index] === 'forbidden'),
  };
}

export function surveyOf(cluster: Cluster): Survey {
  let wantsAllPods = false;
  const pods: Survey['pods'] = remembered(
    (namespace: string | undefined) => namespace ?? '',
    async (namespace) => {
      wantsAllPods ||= namespace === undefined;
      const all = namespace !== undefined && wantsAllPods ? await pods() : 'forbidden';
      if (all === 'forbidden') return listAll(cluster, 'Pod', summarizePod, { namespace });
      return all.filter((pod) => pod.namespace === namespace);
    },
  );

  const getAll = (references: Reference[]): Promise<(Manifest | Unread)[]> => cluster.get(references.map(referenceTo));
  const mayAll = (actions: Action[]): Promise<boolean[]> => cluster.may(actions);
  return {
    get: remembered(idOf, batched(getAll)),
    may: remembered<Action, Promise<boolean>>(JSON.stringify, batched(mayAll)),
    list: (kind, summarize) => listAll(cluster, kind, summarize),
    pods,
    workloads: remembered(
      (namespace: string | undefined) => namespace ?? '',
      (namespace) => readWorkloads(cluster, namespace),
    ),
    namespaces: once(() => listAll(cluster, 'Namespace', ({ metadata }) => [metadata], { metadataOnly: true })),
    types: once(async () => (await cluster.types?.()) ?? []),
    cluster,
  };
}

/** The Deployment linkerd-identity's ReplicaSets, which show its earlier settings. */
export async function readIdentityRevisions({ cluster }: Survey, namespace: string): Promise<Manifest[]> {
  const ofIdentity = (item: Manifest): Manifest[] => (item.metadata.labels?.[COMPONENT] === 'identity' ? [item] : []);
  const scope = { namespace, labelSelector: `${COMPONENT}=identity` };
  return readable(await listAll(cluster, 'ReplicaSet', ofIdentity, scope));
}

/** Every pod and hand-injected template, and identity's earlier settings. */
export async function readProxies(
  survey: Survey,
  namespace: string,
): Promise<Pick<Snapshot, 'pods' | 'templates' | 'identityRevisions'>> {
  const [pods, { templates }, identityRevisions] = await Promise.all([
    survey.pods(),
    survey.workloads(),
    readIdentityRevisions(survey, namespace),
  ]);
  return { pods, templates, identityRevisions };
}

export const readDeadApiServices = async (survey: Survey): Promise<Manifest[]> =>
  readable(await survey.list('APIService', (item) => (isDeadApiService(item) ? [item] : [])));

/** The objects that say who trusts what. */
export async function readTrustObjects(survey: Survey, namespace: string): Promise<Pick<Snapshot, 'objects'>> {
  const references = [anchorsReference, issuerReference, configReference].map((reference) => reference(namespace));
  return {
    objects: new Map(await Promise.all(references.map(async (one) => [idOf(one), await survey.get(one)] as const))),
  };
}
