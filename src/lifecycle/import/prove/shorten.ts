import { idOf } from '../../../cluster/references.js';
import { attempt } from '../../../problems.js';
import { isEmpty, isTree, type Path, type Tree, valueAt } from '../../../tree.js';
import type { Comparison, Prove } from './proof.js';
import { without } from './trees.js';

/** Lists whose items are values in their own right. Any other is kept or dropped whole. */
const ITEMIZED = ['links', 'controllers'];

/** The release must outlast a new default, and a Secret that is someone else's must stay so. */
const isPinned = (path: Path, value: unknown): boolean =>
  path.join() === 'linkerdVersion' ||
  (path.at(-1) === 'externalSecret' && value === true) ||
  (typeof value === 'object' && Object.entries(value ?? {}).some(([key, child]) => isPinned([...path, key], child)));

const faultsOf = ({ rendered, live, mismatches }: Comparison): string[] =>
  live ? mismatches.map((one) => JSON.stringify([idOf(rendered), one.path, one.rendered])) : [idOf(rendered)];

const liveCount = (comparisons: readonly Comparison[]): number => comparisons.filter(({ live }) => live).length;

/** Without what only repeats a default, or is empty where there is none. */
function beyond(defaults: unknown, value: unknown, path: Path): unknown {
  const isRepeated = JSON.stringify(value) === JSON.stringify(defaults) || (isEmpty(defaults) && isEmpty(value));
  if (isRepeated && !isPinned(path, value)) return undefined;
  if (!isTree(value) || !isTree(defaults)) return value;
  const entries = Object.entries(value).map(([key, child]) => [
    key,
    beyond(valueAt(defaults, [key]), child, [...path, key]),
  ]);
  return Object.fromEntries(entries.filter(([, child]) => child !== undefined));
}

/** Drops each value that the cluster's objects can be rendered as well without, in the order of the keys. */
export function shorten(full: Tree, defaults: Tree, prove: Prove): Tree {
  let values = full;
  const first = prove(full);
  let faults = new Set(first.flatMap(faultsOf));

  function take(shorter: Tree): boolean {
    const tried = attempt([], () => prove(shorter));
    const left = tried.flatMap(faultsOf);
    if (liveCount(tried) < liveCount(first) || !left.every((fault) => faults.has(fault))) return false;
    [values, faults] = [shorter, new Set(left)];
    return true;
  }
  const drop = (path: Path): boolean => !isPinned(path, valueAt(values, path)) && take(without(values, path));

  function visit(path: Path): void {
    const value = valueAt(values, path);
    const isItemized = Array.isArray(value) && ITEMIZED.includes(path.at(-1) as string);
    const steps = isItemized ? [...value.keys()].reverse() : Object.keys(isTree(value) ? value : {});
    for (const step of steps) if (!drop([...path, step])) visit([...path, step]);
  }

  // This nearly always holds, and spares a trial for each of several hundred values.
  take(beyond(defaults, full, []) as Tree);
  // A value may have been needed only to undo one that was dropped after it.
  for (let before; before !== values; ) {
    before = values;
    visit([]);
  }
  return values;
}
