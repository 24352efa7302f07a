import { withoutValueAt, withValueAt } from '../../base/copies.js';
import { attempt } from '../../base/problems.js';
import { isEmpty, isTree, type Path, type Tree, valueAt } from '../../base/tree.js';
import { idOf } from '../../kubernetes/manifest.js';
import { imagesOf } from '../../render/stages/object-images.js';
import type { Comparison, Prove } from './proof.js';

/** Lists whose items are values in their own right. Any other is kept or dropped whole. */
const isItemized = (path: Path, value: unknown): value is Tree[] =>
  Array.isArray(value) && ['links', 'controllers'].includes(path.at(-1) as string);

/** Kept even if not needed today: the release, whose default will move, and the mark on a Secret that is someone else's. */
const isPinned = (path: Path, value: unknown): boolean =>
  path.join() === 'linkerdVersion' ||
  (path.at(-1) === 'externalSecret' && value === true) ||
  (typeof value === 'object' && Object.entries(value ?? {}).some(([key, child]) => isPinned([...path, key], child)));

const faultsOf = ({ rendered, live, differences }: Comparison): string[] =>
  live ? differences.map((one) => JSON.stringify([idOf(rendered), one.path, one.rendered])) : [idOf(rendered)];

const liveCount = (comparisons: readonly Comparison[]): number => comparisons.filter(({ live }) => live).length;

/** Without what only repeats a default, or is empty where there is none. */
function nonDefault(defaults: unknown, value: unknown, path: Path): unknown {
  if (isItemized(path, value)) return value.map((item, index) => nonDefault(undefined, item, [...path, index]));
  if (!isTree(value) || isEmpty(value)) {
    const isRepeated = JSON.stringify(value) === JSON.stringify(defaults) || (isEmpty(defaults) && isEmpty(value));
    return isRepeated && !isPinned(path, value) ? undefined : value;
  }
  const entries = Object.entries(value).flatMap(([key, child]) => {
    const kept = nonDefault(valueAt(defaults, [key]), child, [...path, key]);
    return kept === undefined ? [] : [[key, kept]];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** Drops each value that the cluster's objects can be rendered as well without, in the order of the keys. */
export function shorten(full: Tree, defaults: Tree, prove: Prove): Tree {
  let values = full;
  const first = prove(full);
  let faults = new Set(first.flatMap(faultsOf));

  /** Takes these values if they fit the cluster as well. */
  function tryInstead(shorter: Tree): boolean {
    const tried = attempt([], () => prove(shorter));
    const left = tried.flatMap(faultsOf);
    if (liveCount(tried) < liveCount(first) || !left.every((fault) => faults.has(fault))) return false;
    [values, faults] = [shorter, new Set(left)];
    return true;
  }

  function visit(path: Path): void {
    const given = valueAt(values, path);
    if (!isPinned(path, given) && tryInstead(withoutValueAt(values, path))) return;
    // This nearly always holds, and spares a trial for each of several hundred values.
    const trimmed = nonDefault(valueAt(defaults, path), given, path);
    if (trimmed && JSON.stringify(trimmed) !== JSON.stringify(given)) tryInstead(withValueAt(values, path, trimmed));
    const value = valueAt(values, path);
    const steps = isItemized(path, value) ? [...value.keys()].reverse() : Object.keys(isTree(value) ? value : {});
    for (const step of steps) visit([...path, step]);
  }

  // Repeats until nothing changes, as dropping one value may make an earlier one needless.
  for (let before; before !== values; ) {
    before = values;
    visit([]);
  }
  return values;
}

const DIGEST = /@(sha256:[\da-f]{64})$/;

const countDifferences = (comparisons: readonly Comparison[]): number =>
  comparisons.flatMap(({ differences }) => differences).length;

/**
 * The values with `imageDigests` in place of a digest in each image's version, if every image of the install has one
 * and the result fits the cluster as well. A digest in a version would keep the old image after an upgrade.
 */
export function withImageDigests(values: Tree, prove: Prove): Tree | undefined {
  const before = prove(values);
  const images = before.flatMap(({ live }) => (live ? imagesOf(live) : [])).sort();
  if (images.length === 0 || !images.every((image) => DIGEST.test(image))) return undefined;
  const plain = JSON.parse(JSON.stringify(values), (_, value: unknown) =>
    typeof value === 'string' ? value.replace(DIGEST, '') : value,
  ) as Tree;
  const imageDigests = Object.fromEntries(images.map((image) => image.split('@') as [string, string]));
  const pinned = { ...plain, imageDigests };
  const after = attempt([], () => prove(pinned));
  return after.length > 0 && countDifferences(after) <= countDifferences(before) ? pinned : undefined;
}
