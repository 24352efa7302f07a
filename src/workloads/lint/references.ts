// References and identities that lead to nothing.
import { isTree, type Path, type Tree, valueAt } from '../../base/tree.js';
import { backendOf, kindOf, parentOf, ROUTES, typeNamedBy, TYPES } from '../../render/policies/references.js';
import { parentTypesOf } from '../../render/policies/route-rules.js';
import { forEachAt, itemsOf, treeOf } from '../../render/policies/rules.js';
import { type Entry, type Inventory, type Namespace, report } from './inventory.js';

/** A place in an object, and how to read what stands there as a reference with a group, a kind and a name. */
type Place = readonly [place: string, read?: (value: never) => Tree];

const ACCOUNT = { kind: 'ServiceAccount' };
const IDENTITY = /^([^.*]+)\.([^.]+)\.(serviceaccount\.identity\.[^.]+\.)?/;

function accountIn(identity: unknown): Tree {
  const [, name, namespace, suffix] = IDENTITY.exec(String(identity)) ?? [];
  return { ...ACCOUNT, name, namespace, isMalformed: suffix === undefined };
}

function serviceIn(host: unknown): Tree {
  const [, name, namespace] = /^([^.]+)\.([^.]+)\.svc\./.exec(String(host)) ?? [];
  return { kind: 'Service', name, namespace };
}

const OF_ROUTES: Place[] = [
  ['spec.parentRefs.*', (parent) => parentOf(treeOf(parent))],
  ['spec.rules.*.backendRefs.*', (backend) => backendOf(treeOf(backend))],
];

const PLACES = new Map<string, readonly Place[]>([
  [TYPES.authorizationPolicy, [['spec.targetRef'], ['spec.requiredAuthenticationRefs.*']]],
  [TYPES.meshTls, [['spec.identityRefs.*'], ['spec.identities.*', accountIn]]],
  [TYPES.rateLimit, [['spec.targetRef'], ['spec.overrides.*.clientRefs.*']]],
  [
    TYPES.serverAuthorization,
    [
      ['spec.server.name', (name) => ({ group: 'policy.linkerd.io', kind: 'Server', name })],
      ['spec.client.meshTLS.serviceAccounts.*', (account) => ({ ...treeOf(account), ...ACCOUNT })],
      ['spec.client.meshTLS.identities.*', accountIn],
    ],
  ],
  [
    TYPES.serviceProfile,
    [
      ['metadata.name', serviceIn],
      ['spec.dstOverrides.*.authority', serviceIn],
    ],
  ],
  ...ROUTES.map((type) => [type, OF_ROUTES] as const),
]);

const placeOf = ({ name }: Namespace): string => (name ? `the namespace ${name}` : 'the input');

function checkAccount(entry: Entry, path: Path, { name, isMalformed }: Tree, home: Namespace): void {
  const account = String(name);
  const exists = home.accounts.has(account);
  // A name of another form may be that of a machine outside the cluster.
  if (isMalformed && exists) {
    const meant = `${account}.${home.name}.serviceaccount.identity.linkerd.cluster.local`;
    report(entry, 'unknown-identity', path, `No pod has this identity. With the default values, write ${meant}.`);
  } else if (!isMalformed && !exists && home.inventory.named(home.name, TYPES.serviceAccount, account).length === 0) {
    const advice = home.inventory.suggest(account, home.accounts) || ' Add it, or correct the name.';
    report(entry, 'unknown-identity', path, `There is no ServiceAccount ${account} in ${placeOf(home)}.${advice}`);
  }
}

function checkServicePort(entry: Entry, path: Path, { name, port }: Tree, services: readonly Entry[]): void {
  const ports = services.flatMap(({ object }) => itemsOf(treeOf(object.spec).ports).map((one) => treeOf(one).port));
  if (!port || ports.length === 0 || ports.includes(port)) return;
  const sentences = `The Service ${String(name)} has no port ${Number(port)}. Choose from ${[...new Set(ports)].join(', ')}.`;
  report(entry, 'unknown-port', [...path, 'port'], sentences);
}

function checkReference(entry: Entry, path: Path, reference: Tree, namespaces: ReadonlyMap<string, Namespace>): void {
  const { name, namespace } = reference;
  const type = typeNamedBy(reference);
  const at = isTree(valueAt(entry.object, path)) ? [...path, 'name'] : path;
  const home = namespaces.get(typeof namespace === 'string' ? namespace : entry.namespace);
  if (!home || !type || type === TYPES.namespace || typeof name !== 'string') return;
  if (type === TYPES.serviceAccount) return checkAccount(entry, at, reference, home);
  const found = home.inventory.named(home.name, type, name);
  if (found.length > 0) return type === TYPES.service ? checkServicePort(entry, path, reference, found) : undefined;
  const advice = adviceOn(home.inventory, home.name, type, name);
  report(entry, 'missing-reference', at, `There is no ${kindOf(type)} ${name} in ${placeOf(home)}.${advice}`);
}

function adviceOn(inventory: Inventory, namespace: string, type: string, name: string): string {
  // There are two kinds of HTTPRoute.
  const twin = ROUTES.find(
    (other) => kindOf(other) === kindOf(type) && inventory.named(namespace, other, name).length > 0,
  );
  if (twin) return ` The one of that name has the group ${twin.slice(kindOf(twin).length + 1)}.`;
  return inventory.suggestName(namespace, type, name) || ' Add it, or correct the name.';
}

export function checkReferences(entry: Entry, namespaces: ReadonlyMap<string, Namespace>): void {
  const places = entry.isSound ? PLACES.get(entry.type) : undefined;
  // A route that attaches only to Gateways is not the mesh's.
  if (!places || (places === OF_ROUTES && parentTypesOf(entry.object).length === 0)) return;
  for (const [place, read = treeOf] of places) {
    forEachAt(entry.object, place, (value, path) => checkReference(entry, path, read(value as never), namespaces));
  }
}
