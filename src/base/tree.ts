/** A parsed YAML or JSON mapping. */
export type Tree = Record<string, unknown>;

/** The keys and list indexes that lead to a place in a tree. */
export type Path = readonly (string | number)[];

export const isTree = (value: unknown): value is Tree =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Unset, or a string, list or map with nothing in it. Zero and false are not empty. */
export function isEmpty(value: unknown): boolean {
  if (value == null || value === '') return true;
  if (typeof value !== 'object') return false;
  if (Array.isArray(value)) return value.length === 0;
  for (const key in value) if ((value as Tree)[key] !== undefined) return false;
  return true;
}

/** Anything but false, 0 and what is empty. */
export const isTrue = (value: unknown): boolean => Boolean(value) && !isEmpty(value);

/** The value at a path. Only own keys count, so `constructor` is a key like any other. */
export function valueAt(root: unknown, path: Path): unknown {
  let value = root;
  for (const key of path) {
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, key)) return undefined;
    value = (value as Tree)[key];
  }
  return value;
}

/** The smallest tree that holds `value` at `path`. */
export function nest(path: readonly string[], value: unknown): Tree {
  return path.reduceRight((inner, key) => ({ [key]: inner }), value) as Tree;
}

export const distinctBy = <T>(items: readonly T[], key: (item: T) => string): T[] => [
  ...new Map(items.map((item) => [key(item), item])).values(),
];
