// What a server-side apply would do to an object, worked out without asking the server, which would need write access.
import { embeddedTree } from '../../check/expected.js';
import { isNamed, isSameQuantity } from '../../check/running/drift.js';
import { isEmpty, isTree, type Tree, valueAt } from '../../tree.js';
import type { FieldSet } from './ownership.js';
import { isServerDefault } from './server-defaults.js';

export interface FieldChange {
  /** Such as `spec.template.spec.containers[identity].image`. It leads on into YAML that a ConfigMap holds. */
  readonly path: string;
  /** Unset where the field is added. */
  readonly before?: unknown;
  /** Unset where the field is removed. */
  readonly after?: unknown;
}

export interface Place {
  readonly path: string;
  readonly ours?: FieldSet;
  readonly anyones?: FieldSet;
  /** Set within what an apply replaces whole. `text` is YAML in a ConfigMap, to which the server adds nothing. */
  readonly whole?: 'object' | 'text';
  /** What was last applied by us: nothing, something else, or this very object. */
  readonly applied: 'never' | 'other' | 'same';
}

type Pair = [rendered: unknown, live: unknown, place: Place];

const isLeaf = (set: FieldSet | undefined): boolean => Object.keys(set ?? {}).every((key) => key === '.');

const within = (place: Place, path: string, key: string): Place =>
  place.whole ? { ...place, path } : { ...place, path, ours: place.ours?.[key], anyones: place.anyones?.[key] };

/** Whether a live field that is not rendered stays as it is, or comes back. */
function stays(key: string, live: unknown, parent: Place, { ours }: Place): boolean {
  const { whole, applied, path } = parent;
  if (whole === 'text') return false;
  if (isEmpty(live) || (!whole && !ours)) return true;
  // In what we applied whole, and nobody has touched since, all that is not rendered is the server's.
  if (whole && ours && applied === 'same') return true;
  return (whole !== undefined || applied === 'never') && isServerDefault(path, key, live);
}

function mapChanges(rendered: Tree, live: Tree, place: Place): FieldChange[] {
  return Object.keys({ ...rendered, ...live }).flatMap((key) => {
    const [wanted, found] = [valueAt(rendered, [key]), valueAt(live, [key])];
    const at = within(place, place.path === '' ? key : `${place.path}.${key}`, `f:${key}`);
    return wanted == null && stays(key, found, place, at) ? [] : fieldChanges(wanted, found, at);
  });
}

/** The entries of a keyed list, such as `k:{"port":80,"protocol":"TCP"}`, with the fields that make each key. */
const keysOf = ({ whole, anyones = {} }: Place): [string, Tree][] =>
  Object.keys(whole ? {} : anyones).flatMap((key) => (key.startsWith('k:') ? [[key, JSON.parse(key.slice(2))]] : []));

function listChanges(rendered: readonly unknown[], live: readonly unknown[], given: Place): FieldChange[] {
  const keys = keysOf(given);
  const place: Place = keys.length > 0 ? given : { ...given, whole: given.whole ?? 'object' };
  // A key's field that the item leaves out, such as the protocol, has its default.
  const keyOf = (item: unknown): string =>
    keys.find(([, fields]) =>
      Object.entries(fields).every(([name, value]) => (valueAt(item, [name]) ?? 'TCP') === value),
    )?.[0] ?? '';
  const byName = isNamed(rendered) && isNamed(live);
  const at = (item: unknown, index: number): Place =>
    within(place, `${place.path}[${byName ? String((item as Tree).name) : index}]`, keyOf(item));

  const spare = new Set(live.keys());
  const partners = new Map<number, number>();
  function pairUp(fits: (item: unknown, found: unknown, index: number) => boolean): void {
    for (const [index, item] of rendered.entries()) {
      const partner = partners.has(index) ? undefined : [...spare].find((other) => fits(item, live[other], index));
      if (partner !== undefined && spare.delete(partner)) partners.set(index, partner);
    }
  }
  if (keys.length > 0) pairUp((item, found) => keyOf(item) !== '' && keyOf(item) === keyOf(found));
  else if (byName) pairUp((item, found) => (item as Tree).name === (found as Tree).name);
  else {
    pairUp((item, found, index) => fieldChanges(item, found, at(item, index)).length === 0);
    pairUp(() => true);
  }

  const pairs = rendered.map((item, index): Pair => [item, live[partners.get(index) ?? -1], at(item, index)]);
  const removed = [...spare].map((index): Pair => [undefined, live[index], at(live[index], index)]);
  const changes = [...pairs, ...removed.filter(([, , { whole, ours }]) => whole ?? ours)].flatMap(
    ([after, before, to]) =>
      after === undefined || before === undefined
        ? [{ path: to.path, before, after }]
        : fieldChanges(after, before, to),
  );
  const order = [...rendered.keys()].flatMap((index) => partners.get(index) ?? []);
  if (changes.length > 0 || order.every((partner, index) => partner >= (order[index - 1] ?? 0))) return changes;
  const names = (items: readonly unknown[]): unknown[] => items.map((item) => (byName ? (item as Tree).name : item));
  return [{ path: place.path, before: names(live), after: names(rendered) }];
}

function textChanges(rendered: string, live: string, place: Place): FieldChange[] {
  const [wanted, found] = [rendered, live].map(embeddedTree);
  const changes = wanted && found ? mapChanges(wanted, found, { ...place, whole: 'text' }) : [];
  return changes.length > 0 ? changes : [{ path: place.path, before: live, after: rendered }];
}

/** The API server drops what is empty, and many a zero. It still records that we applied it. */
const isDropped = (rendered: unknown, { whole, ours, applied }: Place): boolean =>
  whole !== 'text' && (isEmpty(rendered) || (!rendered && (whole ?? ours ?? applied === 'never') !== false));

export function fieldChanges(rendered: unknown, live: unknown, place: Place): FieldChange[] {
  const { path, whole, anyones } = place;
  if ((rendered ?? null) === (live ?? null) || (live == null && isDropped(rendered, place))) return [];
  const [wanted, found] = [rendered ?? emptyLike(live), live ?? emptyLike(rendered)];
  if (isTree(wanted) && isTree(found)) {
    const isAtomic = !whole && path !== '' && anyones !== undefined && isEmpty(anyones);
    return mapChanges(wanted, found, isAtomic ? { ...place, whole: 'object' } : place);
  }
  if (Array.isArray(wanted) && Array.isArray(live) && (rendered != null || !isLeaf(anyones))) {
    return listChanges(wanted, live, place);
  }
  if (isSameQuantity(path, rendered, live)) return [];
  if (!whole && path.startsWith('data.') && typeof rendered === 'string' && typeof live === 'string') {
    return textChanges(rendered, live, place);
  }
  return [{ path, before: live ?? undefined, after: rendered ?? undefined }];
}

const emptyLike = (value: unknown): unknown => (isTree(value) ? {} : Array.isArray(value) ? [] : undefined);
