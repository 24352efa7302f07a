// The one comparer of a rendered object with a live one. It asks no server, which would take the right to write.
import { parseQuantity } from '../base/formats/units.js';
import { canonicalPem } from '../base/pki/pem.js';
import { asPkcs8 } from '../base/pki/private-key.js';
import { HIDDEN } from '../base/problems.js';
import { isEmpty, isTree, type Path, type Tree, valueAt } from '../base/tree.js';
import { isSame } from '../base/yaml/changes.js';
import { isBuiltIn } from './kinds.js';
import { keyingOf, type Owner, ownersOf, ownersWithin } from './managed-fields.js';
import { embeddedTree, type Manifest } from './manifest.js';
import { isDefault, isStamp, normalized } from './normalize.js';
import { caInjectionOf } from './webhooks.js';

export interface Difference {
  /** Indexes count in the rendered object, but for an item that only the live one has. */
  readonly at: Path;
  /** The same for people: `spec.template.spec.containers[tap].image`. It leads on into YAML that a ConfigMap holds. */
  readonly path: string;
  /** The side that lacks the field is undefined. A Secret's content stands as `HIDDEN`. */
  readonly rendered: unknown;
  readonly live: unknown;
  /** Whether the two do the same, and only read otherwise: in a tool's stamp, in wording, order or layout. */
  readonly isCosmetic: boolean;
  /** Who added the field to the live object, if that was not its installer. An apply leaves it there. */
  readonly addedBy?: string;
}

interface Place extends Pick<Difference, 'at' | 'path' | 'isCosmetic'> {
  readonly object: Manifest;
  /** The nearest field's name, which a list passes on to its items. */
  readonly key: string;
  /** Who owns the live field. Unset where that is not recorded. */
  readonly owners?: readonly Owner[];
  /** Whether the live object was last applied from this very one. */
  readonly isAsApplied: boolean;
  /** Within what an apply replaces whole, whoever added to it. */
  readonly isWhole?: true;
  /** Within text, such as a file in a ConfigMap, where the server drops nothing and adds nothing. */
  readonly isInText?: true;
}

/** Fields in which Kubernetes tells zero, false or an empty map from absence. */
const OPTIONAL =
  /^(?:runAs\w+|fsGroup|replicas|\w+HistoryLimit|backoffLimit|parallelism|(?:terminationGracePeriod|toleration)Seconds|ttlSecondsAfterFinished|(?:max|min)(?:Surge|Unavailable|Available|imum)|automountServiceAccountToken|allowPrivilegeEscalation|allocateLoadBalancerNodePorts|enableServiceLinks|hostUsers|emptyDir|(?:pod|label)Selector|status)$/;
/** Maps whose keys are the user's, and so mean something whatever their value. */
const OPEN_MAP = /^(?:labels|annotations|data|binaryData|matchLabels|nodeSelector|selector)$/;
const UNORDERED =
  /^(?:rules|subjects|verbs|resources|resourceNames|apiGroups|apiVersions|operations|matchExpressions|tolerations|required|enum|shortNames|categories)$/;
const MAPS_OF_QUANTITIES = ['limits', 'requests', 'hard', 'overhead', 'capacity'];
const QUANTITIES = ['sizeLimit', 'divisor', 'averageValue'];
const WORDING = ['description', 'deprecationWarning'];
const JSON_FLAG = /^(-[\w-]+=)(\{.*\})$/s;
/** The managers of a cluster's own controllers, and of cert-manager's. What they fill in is nobody's change. */
const CONTROLLERS = /^(?:(?:kube|cloud|openshift)-controller-manager|k3s|cert-manager-.*|cainjector)$/;

function within(place: Place, key: string | number, entry: string, label = key): Place {
  const isItem = typeof key === 'number';
  return {
    ...place,
    at: [...place.at, key],
    path: isItem ? `${place.path}[${label}]` : `${place.path}${place.path && '.'}${key}`,
    key: isItem ? place.key : key,
    owners: place.isWhole ? place.owners : place.owners && ownersWithin(place.owners, entry),
  };
}

/** A difference at this place, unless the API server or an admission webhook made it, as it would again. */
function differenceAt(place: Place, rendered: unknown, live: unknown, isCosmetic = false): Difference[] {
  const { at, path, owners, object } = place;
  const isSecret = object.kind === 'Secret' && at[0] === 'data';
  const shown = (value: unknown): unknown => (value == null ? undefined : isSecret ? HIDDEN : value);
  const difference = {
    at,
    path,
    rendered: shown(rendered),
    live: shown(live),
    isCosmetic: isCosmetic || place.isCosmetic,
  };
  // cert-manager fills it in.
  if (place.key === 'caBundle' && rendered == null && caInjectionOf(object)) return [];
  if (!owners) return [difference];
  // Whoever edits a field comes to own it, but admission does not. A Secret's content is not part of its digest.
  if (place.isAsApplied && !isSecret && owners.some(({ role }) => role === 'us')) return [];
  if (rendered != null || place.isWhole) return [difference];
  const other = owners.find(({ role, fields }) => role === 'other' && (isEmpty(fields) || fields['.']));
  if (!other) return owners.length > 0 ? [difference] : [];
  const isAnyones = at[0] === 'metadata' || isSecret || CONTROLLERS.test(other.manager);
  return isAnyones ? [] : [{ ...difference, addedBy: other.manager }];
}

/** Whether a field's value means the same as none. */
function isBlank(value: unknown, parent: Place, key: string): boolean {
  if (value == null) return true;
  if (parent.isInText || OPTIONAL.test(key) || OPEN_MAP.test(parent.key)) return false;
  // The server stores a custom resource as it was given.
  return isEmpty(value) || (!value && isBuiltIn(parent.object));
}

function isCosmeticField({ at, key: map, object }: Place, key: string, value: unknown): boolean {
  if (map === 'labels' || map === 'annotations') return isStamp(key, at.length > 2);
  return object.kind === 'CustomResourceDefinition' && WORDING.includes(key) && typeof value === 'string';
}

function mapDifferences(rendered: Tree, live: Tree, place: Place): Difference[] {
  const { kind } = place.object;
  return Object.keys({ ...rendered, ...live }).flatMap((key) => {
    const [ours, theirs] = [valueAt(rendered, [key]), valueAt(live, [key])];
    if (isSame(ours, theirs)) return [];
    const isUnset = (map: Tree, other: unknown): boolean =>
      isBlank(other, place, key) &&
      (isBlank(valueAt(map, [key]), place, key) || (!place.isInText && isDefault(kind, place.key, map, key)));
    if (isUnset(rendered, theirs) || isUnset(live, ours)) return [];
    const inner = within(place, key, `f:${key}`);
    return differences(
      ours,
      theirs,
      isCosmeticField(place, key, ours ?? theirs) ? { ...inner, isCosmetic: true } : inner,
    );
  });
}

/** A map that one side lacks is one difference, unless its fields differ in who added them or in what they mean. */
function lackingMap(rendered: Tree | undefined, live: Tree | undefined, place: Place): Difference[] {
  const inner = mapDifferences(rendered ?? {}, live ?? {}, place);
  if (inner.length === 0) return place.isInText || OPTIONAL.test(place.key) ? differenceAt(place, rendered, live) : [];
  const isUniform = inner.every(({ isCosmetic, addedBy }) => !isCosmetic && addedBy === inner[0]?.addedBy);
  const staysApart = !isUniform || place.isInText || OPEN_MAP.test(place.key) || place.key === 'metadata';
  return staysApart ? inner : [{ ...inner[0], at: place.at, path: place.path, rendered, live, isCosmetic: false }];
}

const nameOfItem = (item: unknown): string | undefined =>
  ['mountPath', 'name', 'job_name'].map((key) => valueAt(item, [key])).find((name) => typeof name === 'string');

type Partners = (number | undefined)[];

/** For each rendered item, the index of its partner among the live ones. Each test in turn pairs up those that are left. */
function pairUp(count: number, others: number, tests: ((item: number, other: number) => boolean)[]): Partners {
  const partners = Array.from<number | undefined>({ length: count });
  const unpaired = Array.from({ length: others }, (_, other) => other);
  for (const fits of tests) {
    for (const item of partners.keys()) {
      const found = partners[item] === undefined ? unpaired.findIndex((other) => fits(item, other)) : -1;
      if (found >= 0) partners[item] = unpaired.splice(found, 1)[0];
    }
  }
  return partners;
}

const isInOrder = (partners: Partners): boolean =>
  partners.filter((one) => one !== undefined).every((one, index, all) => one > (all[index - 1] ?? -1));

/** In the order in which JSON patches can be made: changes within items, removals from the end, and then additions. */
function listDifferences(rendered: readonly unknown[], live: readonly unknown[], given: Place): Difference[] {
  const entryOf = given.owners && !given.isWhole ? keyingOf(given.owners) : undefined;
  const place: Place = entryOf ? given : { ...given, isWhole: true };
  const isNamed =
    [...rendered, ...live].every(nameOfItem) && new Set(rendered.map(nameOfItem)).size === rendered.length;
  const idOfItem = entryOf ?? (isNamed ? nameOfItem : undefined);
  const placeOf = (item: unknown, index: number): Place =>
    within(place, index, entryOf?.(item) ?? '', isNamed ? nameOfItem(item) : index);

  const [ourIds = [], theirIds = []] = [rendered, live].map((items) => items.map((item) => idOfItem?.(item)));
  // Helm may give a variable twice, and then the later counts.
  const isSameItem = (item: number, other: number): boolean =>
    ourIds[item] === theirIds[other] && !theirIds.includes(theirIds[other], other + 1);
  const isEqual = (item: number, other: number): boolean =>
    differences(rendered[item], live[other], { ...place, owners: undefined }).every(({ isCosmetic }) => isCosmetic);
  const partners = pairUp(rendered.length, live.length, idOfItem ? [isSameItem] : [isEqual, () => true]);

  const orderMatters = idOfItem ? place.key === 'initContainers' : !UNORDERED.test(place.key);
  // To move an item of a keyed list is not to own it.
  const whole = { ...place, isAsApplied: place.isAsApplied && !(entryOf && orderMatters) };
  if (orderMatters && !isInOrder(partners)) return differenceAt(whole, rendered, live);
  const paired = new Set(partners);
  return [
    ...rendered.flatMap((item, index) =>
      partners[index] === undefined ? [] : differences(item, live[partners[index]], placeOf(item, index)),
    ),
    ...rendered
      .flatMap((item, index) =>
        partners[index] === undefined ? differenceAt(placeOf(item, index), item, undefined) : [],
      )
      .reverse(),
    ...live.flatMap((item, index) =>
      paired.has(index)
        ? []
        : differenceAt(placeOf(item, index), undefined, item, idOfItem && ourIds.includes(theirIds[index])),
    ),
    ...(isInOrder(partners) ? [] : differenceAt(place, rendered, live, true)),
  ];
}

/** Whether two texts say the same: PEM in another layout, a file with other blank lines, or a flag with the same JSON. */
function isSameText(rendered: string, live: string, place: Place): boolean {
  if (rendered.startsWith('-----BEGIN')) return asPkcs8(canonicalPem(rendered)) === asPkcs8(canonicalPem(live));
  const [ours, theirs] = [rendered, live].map((text) => JSON_FLAG.exec(text));
  if (!ours || !theirs)
    return rendered === live || (rendered.trimEnd().includes('\n') && rendered.trimEnd() === live.trimEnd());
  const [one, other] = [ours, theirs].map(([, , json = '']) => embeddedTree(json) ?? json);
  return ours[1] === theirs[1] && differences(one, other, { ...place, owners: undefined }).length === 0;
}

function isQuantity({ at, key, isInText }: Place): boolean {
  const map = String(at.at(-2));
  if (isInText || OPEN_MAP.test(map)) return false;
  return MAPS_OF_QUANTITIES.includes(map) || QUANTITIES.includes(key) || (map === 'target' && key === 'value');
}

function scalarDifferences(rendered: unknown, live: unknown, place: Place): Difference[] {
  const { at, key, object, isInText } = place;
  const texts = [rendered, live].map(String);
  const [one, other] = isQuantity(place) ? texts.map(parseQuantity) : [];
  // The API server rewrites a quantity in its own form.
  if (one !== undefined && one === other) return [];
  const isData = at[0] === 'data' && !isInText;
  const [ours, theirs] = isData && object.kind === 'ConfigMap' ? texts.map(embeddedTree) : [];
  if (ours && theirs) {
    const inner = mapDifferences(ours, theirs, { ...place, isInText: true, isWhole: true });
    return inner.length > 0 ? inner : differenceAt(place, rendered, live, true);
  }
  const isEncoded = !isInText && (key === 'caBundle' || (isData && object.kind === 'Secret'));
  const [first = '', second = ''] = isEncoded
    ? texts.map((text) => Buffer.from(text, 'base64').toString('latin1'))
    : texts;
  return differenceAt(place, rendered, live, isSameText(first, second, place));
}

function differences(rendered: unknown, live: unknown, place: Place): Difference[] {
  if ((rendered ?? null) === (live ?? null)) return [];
  const [ours, theirs] = [rendered ?? undefined, live ?? undefined];
  if (isTree(ours) && isTree(theirs)) {
    const isAtomic = place.owners?.length && place.owners.every(({ fields }) => isEmpty(fields));
    return mapDifferences(ours, theirs, isAtomic ? { ...place, isWhole: true } : place);
  }
  if (isTree(ours) && theirs === undefined) return lackingMap(ours, undefined, place);
  if (isTree(theirs) && ours === undefined) return lackingMap(undefined, theirs, place);
  if (Array.isArray(ours) && Array.isArray(theirs)) return listDifferences(ours, theirs, place);
  // Each item of a keyed list has an owner of its own.
  if (Array.isArray(theirs) && ours === undefined && !place.isWhole && keyingOf(place.owners ?? []))
    return listDifferences([], theirs, place);
  const areScalars = [ours, theirs].every((value) => value !== undefined && typeof value !== 'object');
  return areScalars ? scalarDifferences(ours, theirs, place) : differenceAt(place, ours, theirs);
}

/** Where a live object is not as rendered. `isAsApplied` says that it was last applied from this very object. */
export function compare(rendered: Manifest, live: Manifest, isAsApplied = false): Difference[] {
  const owners = live.metadata.managedFields?.length ? ownersOf(live) : undefined;
  const root: Place = { at: [], path: '', key: '', isCosmetic: false, object: rendered, owners, isAsApplied };
  // It may have been read at another version of its API, or under a name with a namespace that its kind ignores.
  const { apiVersion, metadata } = rendered;
  const found = { ...live, apiVersion, metadata: { ...live.metadata, namespace: metadata.namespace } };
  return mapDifferences(normalized(rendered, live), normalized(found), root);
}
