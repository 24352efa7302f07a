import { oncePer } from '../once.js';
import type { Path } from '../tree.js';

/** A YAML node, and where it stands in the text of its document. */
export interface YamlNode {
  readonly kind: 'mapping' | 'sequence' | 'scalar' | 'alias' | 'empty';
  readonly value: unknown;
  /** Where the parser began to look for it. Space, comments, an anchor and a tag may come first. */
  open: number;
  /** Where the parser stopped, which may be as late as the next token. */
  close: number;
  /** The line of `open`, from 1, in the whole stream. */
  line: number;
  /** A list's items, or a map's values, each with its `key`. */
  children: readonly YamlNode[];
  key: YamlNode | undefined;
  /** Set on the key `<<`, and on a map that has that key. */
  merges?: true;
  /** What an alias stands for. */
  target?: YamlNode;
  /** Whether an alias stands for this node. */
  aliased?: true;
  /** Set on an entry that loses to a later one with the same key. */
  shadowed?: true;
}

const NO_NODES: readonly YamlNode[] = [];

/** The optional fields are left out, as few nodes have any and a long input has millions. */
export function newNode(kind: YamlNode['kind'], value: unknown, open: number, close: number, line: number): YamlNode {
  return { kind, value, open, close, line, children: NO_NODES, key: undefined };
}

const SPACE = 0x20;
const HASH = 0x23;
const LINE_FEED = 0x0a;
const RETURN = 0x0d;

/** The first position from `position` on that is neither space nor a comment. */
export function skipSpace(text: string, position: number): number {
  let end = position;
  for (let inComment = false; end < text.length; end++) {
    const code = text.charCodeAt(end);
    if (code === HASH) inComment = true;
    else if (code === LINE_FEED || code === RETURN) inComment = false;
    else if (code > SPACE && !inComment) break;
  }
  return end;
}

export function keyOf(entry: YamlNode): string {
  const key = entry.key?.value;
  return typeof key === 'string' ? key : String(key);
}

export const isMerge = (entry: YamlNode): boolean => entry.key?.merges === true;

/** The maps that the entry `<<: ...` brings in, the strongest first. */
export function mergedMaps(entry: YamlNode): YamlNode[] {
  const source = entry.target ?? entry;
  return (source.kind === 'sequence' ? source.children : [source]).map((map) => map.target ?? map);
}

/** A map's entries by key, merged ones included. As in Kubernetes, what stands later wins, even a merge. */
export const entriesOf = oncePer((map: YamlNode): ReadonlyMap<string, YamlNode> => {
  const entries = new Map<string, YamlNode>();
  for (const entry of map.children) {
    if (!isMerge(entry)) entries.set(keyOf(entry), entry);
    else for (const source of mergedMaps(entry).reverse()) for (const pair of entriesOf(source)) entries.set(...pair);
  }
  return entries;
});

const LONGEST_UNINDEXED = 16;

function entryAt(map: YamlNode, key: string): YamlNode | undefined {
  if (map.merges || map.children.length > LONGEST_UNINDEXED) return entriesOf(map).get(key);
  return map.children.findLast((entry) => keyOf(entry) === key);
}

/** The node at the longest part of `path` that exists, through aliases and merge keys, and that part's length. */
export function deepestNode(root: YamlNode, path: Path): { node: YamlNode; depth: number } {
  let node = root;
  let depth = 0;
  for (const step of path) {
    const parent = node.target ?? node;
    const child = parent.kind === 'mapping' ? entryAt(parent, String(step)) : parent.children[Number(step)];
    if (!child) break;
    node = child;
    depth++;
  }
  return { node, depth };
}

/** The line of a node's key, or of the node itself where it has none. */
export const lineOf = (node: YamlNode): number => (node.key ?? node).line;

/** A line of PEM is 64 characters long, so none can be named here. */
export const standsTwice = (key = ''): string =>
  `${/^[\w./-]{1,63}$/.test(key) ? `The key ${key}` : 'A key'} stands twice in one map`;
