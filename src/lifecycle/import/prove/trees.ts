import { isTree, type Path, type Tree } from '../../../tree.js';

/** A copy without the key or item at a path. */
export function without<T>(value: T, [step, ...rest]: Path): T {
  if (Array.isArray(value)) {
    const isStep = (index: number): boolean => index === Number(step);
    if (rest.length === 0) return value.filter((_, index) => !isStep(index)) as T;
    return value.map((item: unknown, index) => (isStep(index) ? without(item, rest) : item)) as T;
  }
  const entries = Object.entries(value as Tree).flatMap(([key, child]) => {
    if (key !== step) return [[key, child]];
    return rest.length === 0 ? [] : [[key, without(child, rest)]];
  });
  return Object.fromEntries(entries) as T;
}

/** The path that a problem names, whose keys may have dots of their own. Undefined if nothing stands there. */
export function pathIn(value: unknown, dotted: string): string[] | undefined {
  for (const [key, child] of Object.entries(typeof value === 'object' ? (value ?? {}) : {})) {
    if (child === undefined) continue;
    if (key === dotted) return [key];
    const rest = dotted.startsWith(`${key}.`) ? pathIn(child, dotted.slice(key.length + 1)) : undefined;
    if (rest) return [key, ...rest];
  }
  return undefined;
}

/** A copy without what `isBlank` holds for, nor the maps that this empties. */
export function pruned(tree: Tree, isBlank: (value: unknown) => boolean): Tree {
  const entries = Object.entries(tree).flatMap(([key, value]) => {
    const kept = isTree(value) ? pruned(value, isBlank) : value;
    return isBlank(kept) ? [] : [[key, kept]];
  });
  return Object.fromEntries(entries) as Tree;
}
