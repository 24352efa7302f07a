// Changed copies of maps. They use loops, as spreading a map that js-yaml made takes several times as long.

import { isEmpty, isTree, type Path, type Tree, valueAt } from './tree.js';

function put(tree: Tree, key: string, value: unknown): void {
  if (key === '__proto__')
    Object.defineProperty(tree, key, { value, enumerable: true, writable: true, configurable: true });
  else tree[key] = value;
}

/** Of equal keys the later value wins, in the earlier place. */
export function joined(...trees: readonly Tree[]): Tree {
  const copy: Tree = {};
  for (const tree of trees) for (const key of Object.keys(tree)) put(copy, key, tree[key]);
  return copy;
}

/** A new key goes last, unless `before` names another that it is to precede. */
export function withEntry(tree: Tree, key: string, value: unknown, before?: string): Tree {
  const copy: Tree = {};
  for (const name of Object.keys(tree)) {
    if (name === before && !Object.hasOwn(tree, key)) put(copy, key, value);
    put(copy, name, tree[name]);
  }
  put(copy, key, value);
  return copy;
}

export function without(tree: Tree, keys: readonly string[]): Tree {
  if (!keys.some((key) => Object.hasOwn(tree, key))) return tree;
  const copy: Tree = {};
  for (const key of Object.keys(tree)) if (!keys.includes(key)) put(copy, key, tree[key]);
  return copy;
}

function replaced(old: unknown, path: Path, value: unknown, depth: number): unknown {
  if (depth === path.length) return value;
  const key = String(path[depth]);
  if (Array.isArray(old))
    return old.map((item, at) => (`${at}` === key ? replaced(item, path, value, depth + 1) : item));
  const tree = isTree(old) ? old : {};
  const child = Object.hasOwn(tree, key) ? tree[key] : undefined;
  const next = replaced(child, path, value, depth + 1);
  return next === child ? tree : withEntry(tree, key, next);
}

/** Makes the maps that the path lacks. */
export const withValueAt = <T extends object>(tree: T, path: Path, value: unknown): T =>
  replaced(tree, path, value, 0) as T;

/** A copy without the key or the item at a path. */
export function withoutValueAt<T extends object>(tree: T, path: Path): T {
  const [above, key] = [path.slice(0, -1), String(path.at(-1))];
  const parent = valueAt(tree, above);
  if (Array.isArray(parent))
    return withValueAt(
      tree,
      above,
      parent.filter((_, at) => `${at}` !== key),
    );
  return isTree(parent) ? withValueAt(tree, above, without(parent, [key])) : tree;
}

/** Removes the map at `path` if it is empty, then each map above it that this empties, until `stays` says so. */
export function withoutEmptyMaps(
  tree: Tree,
  path: readonly string[],
  stays: (path: readonly string[], tree: Tree) => boolean = () => false,
): Tree {
  const map = valueAt(tree, path);
  if (path.length === 0 || !isTree(map) || !isEmpty(map) || stays(path, tree)) return tree;
  return withoutEmptyMaps(withoutValueAt(tree, path), path.slice(0, -1), stays);
}
