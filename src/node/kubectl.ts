import type { Action, Cluster, Reference, Unread } from '../cluster/cluster.js';
import { groupOf, idOf, pluralOf } from '../cluster/references.js';
import { accessReview, type ApiResponse, restCluster } from '../cluster/rest-cluster.js';
import type { Manifest } from '../manifest.js';
import { failureOf, type KubectlOptions, runKubectl } from './kubectl-process.js';

const FORBIDDEN = /^Error from server \(Forbidden\): (?!.* cannot impersonate )/;
const UNKNOWN_KIND = /no matches for kind /;
/** kubectl prints no status code. The last row is any other answer that the server itself gave. */
const STATUSES: readonly (readonly [RegExp, number])[] = [
  [FORBIDDEN, 403],
  [/^Error from server \(NotFound\): /, 404],
  [/^(?=The .* is invalid)/, 422],
  [/^Error from server(?: \(\w+\))?: (?!.* cannot impersonate )/, 500],
];

function parse<T>(output: string): T {
  try {
    return JSON.parse(output) as T;
  } catch {
    // The parser's message would quote the output, which may hold a Secret.
    throw failureOf(['the answer is not JSON, so this may not be a Kubernetes API server']);
  }
}

async function send(options: KubectlOptions, path: string, body?: object): Promise<ApiResponse> {
  const args = body ? ['create', `--raw=${path}`, '--filename=-'] : ['get', `--raw=${path}`];
  const { succeeded, output, errors } = await runKubectl(args, body ? [body] : [], options);
  if (succeeded) return { status: 200, body: parse(output) };
  for (const [pattern, status] of STATUSES) {
    const first = errors.findIndex((error) => pattern.test(error));
    if (first >= 0) return { status, body: { message: errors.slice(first).join(' ').replace(pattern, '') } };
  }
  throw failureOf(errors);
}

async function may(options: KubectlOptions, actions: readonly Action[]): Promise<boolean[]> {
  if (actions.length === 0) return [];
  const args = ['create', '--filename=-', '--validate=false', '--output=jsonpath={.status.allowed},'];
  const { succeeded, output, errors } = await runKubectl(args, actions.map(accessReview), options);
  if (!succeeded) throw failureOf(errors);
  return output.split(',', actions.length).map((answer) => answer === 'true');
}

const reading = ({ apiVersion, kind, metadata }: Reference): Action => ({
  verb: 'get',
  group: groupOf(apiVersion),
  resource: pluralOf(kind),
  ...metadata,
});

async function get(options: KubectlOptions, references: readonly Reference[]): Promise<(Manifest | Unread)[]> {
  if (references.length === 0) return [];
  const args = ['get', '--filename=-', '--ignore-not-found', '--output=json'];
  const { succeeded, output, errors } = await runKubectl(args, references, options);
  const unexpected = errors.filter((error) => !FORBIDDEN.test(error) && !UNKNOWN_KIND.test(error));
  if (!succeeded && (errors.length === 0 || unexpected.length > 0)) throw failureOf(unexpected);
  const items = output === '' ? [] : parse<{ items: Manifest[] }>(output).items;
  const answers = new Map<string, Manifest | Unread>(items.map((item) => [idOf(item), item]));
  if (errors.some((error) => FORBIDDEN.test(error))) {
    // Which objects were withheld is asked of the API, since an authorizer words its refusals as it likes.
    const absent = references.filter((reference) => !answers.has(idOf(reference)));
    const allowed = await may(options, absent.map(reading));
    absent.forEach((reference, index) => answers.set(idOf(reference), allowed[index] ? 'missing' : 'forbidden'));
  }
  return references.map((reference) => answers.get(idOf(reference)) ?? 'missing');
}

/** A Cluster that runs the kubectl on PATH, and so logs in as kubectl does. One run serves a whole batch. */
export const kubectlCluster = (options: KubectlOptions = {}): Cluster => ({
  ...restCluster((path, body) => send(options, path, body)),
  get: (references) => get(options, references),
  may: (actions) => may(options, actions),
});
