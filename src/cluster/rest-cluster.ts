import type { Manifest } from '../manifest.js';
import { valueAt } from '../tree.js';
import type { Cluster, Page, Reference, Unread } from './cluster.js';

export interface ApiResponse {
  readonly status: number;
  /** Parsed from JSON, with Kubernetes' own field names. */
  readonly body: unknown;
}

/** Sends one request to the API server: a POST of `body` as JSON if there is one, and otherwise a GET. */
export type Send = (path: string, body?: object) => Promise<ApiResponse>;

interface ServedResource {
  readonly name: string;
  readonly kind: string;
}

const AT_ONCE = 32;
const UNREAD: Readonly<Record<number, Unread>> = { 403: 'forbidden', 404: 'missing' };

export const accessReview = (resourceAttributes: object): object => ({
  apiVersion: 'authorization.k8s.io/v1',
  kind: 'SelfSubjectAccessReview',
  spec: { resourceAttributes },
});

const rootOf = (apiVersion: string): string => `/${apiVersion.includes('/') ? 'apis' : 'api'}/${apiVersion}`;

const collectionOf = (apiVersion: string, plural: string, namespace?: string): string =>
  `${rootOf(apiVersion)}${namespace ? `/namespaces/${encodeURIComponent(namespace)}` : ''}/${plural}`;

const reasonOf = ({ status, body }: ApiResponse): string =>
  (valueAt(body, ['message']) as string | undefined) ?? `status ${status}`;

function bodyOf<T>(response: ApiResponse): T {
  if (response.status >= 300) throw new Error(`The API server answered: ${reasonOf(response)}`);
  return response.body as T;
}

async function inTurns<Item, Answer>(items: readonly Item[], ask: (item: Item) => Promise<Answer>): Promise<Answer[]> {
  const answers: Answer[] = [];
  for (let start = 0; start < items.length; start += AT_ONCE) {
    answers.push(...(await Promise.all(items.slice(start, start + AT_ONCE).map(ask))));
  }
  return answers;
}

/** A Cluster over any client that can send a request to the API server. */
export function restCluster(send: Send): Cluster {
  async function read<T>(path: string): Promise<T | Unread> {
    const response = await send(path);
    return UNREAD[response.status] ?? bodyOf<T>(response);
  }

  async function resources(apiVersion: string): Promise<ServedResource[]> {
    const response = await send(rootOf(apiVersion));
    if (response.status === 404) return [];
    return bodyOf<{ resources: ServedResource[] }>(response).resources.filter(({ name }) => !name.includes('/'));
  }

  async function get(references: readonly Reference[]): Promise<(Manifest | Unread)[]> {
    const apiVersions = [...new Set(references.map(({ apiVersion }) => apiVersion))];
    const served = await inTurns(apiVersions, resources);
    return inTurns(references, async ({ apiVersion, kind, metadata: { name, namespace } }) => {
      const plural = served[apiVersions.indexOf(apiVersion)]?.find((resource) => resource.kind === kind)?.name;
      return plural
        ? read<Manifest>(`${collectionOf(apiVersion, plural, namespace)}/${encodeURIComponent(name)}`)
        : 'missing';
    });
  }

  return {
    get,
    version: async () => bodyOf<{ gitVersion: string }>(await send('/version')).gitVersion,
    kinds: async (apiVersion) => (await resources(apiVersion)).map(({ kind }) => kind),
    list({ apiVersion, plural }, { namespace, labelSelector, limit, continue: next }) {
      const query = Object.entries({ limit, labelSelector, continue: next })
        .flatMap(([name, value]) => (value ? [`${name}=${encodeURIComponent(value)}`] : []))
        .join('&');
      return read<Page>(`${collectionOf(apiVersion, plural, namespace)}?${query}`);
    },
    may: (actions) =>
      inTurns(actions, async (action) => {
        const response = await send('/apis/authorization.k8s.io/v1/selfsubjectaccessreviews', accessReview(action));
        return valueAt(bodyOf(response), ['status', 'allowed']) === true;
      }),
    async tryPod(pod) {
      const response = await send(`${collectionOf('v1', 'pods', pod.metadata.namespace)}?dryRun=All`, pod);
      return response.status < 300 ? undefined : reasonOf(response);
    },
  };
}
