import { loadAll, type LoadOptions, type State } from 'js-yaml';
import { LIMITS } from '../limits.js';
import { oncePer } from '../once.js';
import { entriesOf, isMerge, keyOf, newNode, skipSpace, type YamlNode } from './nodes.js';
import { MERGE_TAG, SCHEMAS } from './schema.js';
import { columnOf, contentStart, countLines, endOf, isBracketed } from './spans.js';
import { asRefusal, BAD_KEY, CYCLE, SyntaxFault, TOO_DEEP, TOO_LARGE, TOO_MANY_ALIASES } from './syntax-error.js';

/**
 * `manifests` are read as kubectl reads them: of two equal keys the last wins, JSON objects may follow one another, and
 * an integer that a number cannot hold is a bigint. In `values` the first two are slips, and are refused.
 */
export type Dialect = 'values' | 'manifests';

const COLON = 0x3a;
const ALIAS_NAME = /\*([^ \t\r\n,[\]{}]+)/y;
/** Long text counts as many nodes, or a few aliases to it could still expand to gigabytes. */
const CHARACTERS_PER_NODE = 64;

/** Every node needs a separator, and counting those refuses a text long before parsing it would. */
export function hasMoreSeparatorsThan(limit: number, text: string): boolean {
  if (text.length <= limit) return false;
  const separator = /[\n,:?[{-]/g;
  let count = 0;
  while (count <= limit && separator.test(text)) count++;
  return count > limit;
}

/** The nodes in a node, and its levels of maps and lists, once aliases are expanded. It refuses too many levels. */
function measure({ target, kind, value, children, line }: YamlNode): { size: number; height: number } {
  if (target) return measureOnce(target);
  let size = 1 + (typeof value === 'string' ? Math.floor(value.length / CHARACTERS_PER_NODE) : 0);
  let height = kind === 'mapping' || kind === 'sequence' ? 1 : 0;
  for (const child of children) {
    const inner = measure(child);
    size += inner.size + (child.key ? measure(child.key).size : 0);
    height = Math.max(height, isMerge(child) ? inner.height : inner.height + 1);
  }
  if (height > LIMITS.nesting) throw new SyntaxFault(TOO_DEEP, line);
  return { size, height };
}

const measureOnce = oncePer(measure);

/** js-yaml misreads two texts that Kubernetes accepts. The next two functions correct its state when a node closes. */
type ParserState = Omit<State, 'kind'> & {
  kind: 'mapping' | 'sequence' | 'scalar' | null;
  anchor: string | null;
  tag: string | null;
  lineIndent: number;
};

/** Takes a lone `-` in brackets, as in `[-f, -]`, for text. The parser has found nothing there. */
function takeLoneDash(state: ParserState, text: string): void {
  if (!/^-[,\]}]/.test(text.slice(state.position, state.position + 2))) return;
  state.kind = 'scalar';
  state.result = '-';
  state.position++;
}

/** After a dash with no value, the parser adds the next dash to the same list even if it is indented less. This undoes that. */
function rewindTo(state: ParserState, text: string, dash: number): void {
  state.line -= countLines(state.input.slice(dash, state.position));
  state.position = dash;
  state.lineIndent = columnOf(text, dash);
  state.lineStart = dash - state.lineIndent;
}

const FEW_KEYS = 12;

/** For a small map, comparing each pair of keys costs less than an index of them. */
function mayRepeatKeys(entries: readonly YamlNode[]): boolean {
  if (entries.length > FEW_KEYS) return true;
  for (let index = 0; index < entries.length; index++) {
    const key = entries[index]?.key?.value;
    if (typeof key !== 'string') return true;
    for (let earlier = 0; earlier < index; earlier++) if (entries[earlier]?.key?.value === key) return true;
  }
  return false;
}

/** Marks each entry of a map that loses to a later one with the same key, and adds it to `shadowed`. */
function markShadowed(entries: readonly YamlNode[], shadowed: YamlNode[]): void {
  if (!mayRepeatKeys(entries)) return;
  const last = new Map(entries.map((entry) => [keyOf(entry), entry]));
  for (const entry of entries) {
    if (isMerge(entry) || last.get(keyOf(entry)) === entry) continue;
    entry.shadowed = true;
    shadowed.push(entry);
  }
}

/** Follows js-yaml's events to learn where each node stands. It runs for every node, so it allocates little. */
class Composer {
  readonly roots: YamlNode[] = [];
  aliases: YamlNode[] = [];
  shadowed: YamlNode[] = [];
  private readonly anchors = new Map<string, YamlNode>();
  /** For each node that is open: its position, its line, and how many nodes were `finished` then. */
  private readonly opened: number[] = [];
  /** The nodes whose parent is still open, up to `count`. */
  private readonly finished: YamlNode[] = [];
  private count = 0;
  private mayBeTooDeep = false;

  constructor(
    private readonly text: string,
    private readonly firstLine: number,
    /** How many more nodes aliases may add. */
    public allowance: number,
    private readonly dialect: Dialect,
  ) {}

  read(): void {
    if (hasMoreSeparatorsThan(LIMITS.documentSeparators, this.text)) throw new SyntaxFault(TOO_LARGE, this.firstLine);
    loadAll(this.text, null, {
      schema: SCHEMAS[this.dialect](),
      // As in JSON, a later key replaces an equal one.
      json: this.dialect === 'manifests',
      // js-yaml counts scalars as a level, and some nodes twice.
      maxDepth: LIMITS.nesting + 3,
      maxTotalMergeKeys: LIMITS.expandedNodes,
      listener: (event, state) => {
        if (event === 'close') this.close(state as ParserState);
        else this.open(state);
      },
    } as LoadOptions);
    // An alias without a target stands inside its own anchor. This is checked last, as `readAgainFrom` may discard one.
    const cycle = this.aliases.find(({ target }) => !target);
    if (cycle) throw new SyntaxFault(CYCLE, cycle.line);
    if (this.mayBeTooDeep || this.aliases.length > 0) this.roots.forEach(measure);
  }

  private open(state: State): void {
    // js-yaml ends its input with `+= '\0'`. V8 reads the same text about 5% faster once it is one flat string.
    if (this.opened.length + this.roots.length === 0) state.input = [state.input.slice(0, -1), '\0'].join('');
    this.opened.push(state.position, state.line + this.firstLine, this.count);
    // The length is never below the depth: an open node takes three places, and is at most two levels, as in `[a: 1]`.
    if (this.opened.length > LIMITS.nesting) this.mayBeTooDeep = true;
  }

  private close(state: ParserState): void {
    const { opened, finished } = this;
    const from = opened.pop() as number;
    const line = opened.pop() as number;
    const open = opened.pop() as number;
    const only = this.count === from + 1 ? finished[from] : undefined;
    // The parser first tries a node as the key of a block map, and keeps it if no colon follows.
    const node =
      only && only.kind !== 'empty' && Object.is(only.value, state.result) ? only : this.node(state, open, line, from);
    node.open = open;
    node.line = line;
    if (state.anchor !== null) this.anchors.set(state.anchor, node);
    this.count = from;
    if (opened.length > 0) finished[this.count++] = node;
    else this.roots.push(node);
  }

  private node(state: ParserState, open: number, line: number, from: number): YamlNode {
    if (state.kind === null && open === state.position) takeLoneDash(state, this.text);
    const value: unknown = state.result;
    if (state.kind === null) return this.aliasOrEmpty(value, open, state.position, line);
    const node = newNode(state.kind, value, open, state.position, line);
    if (state.kind === 'mapping') return this.fillMap(node, from, this.count);
    if (state.kind === 'sequence') return this.fillList(node, from, state);
    if (state.tag === MERGE_TAG) node.merges = true;
    return node;
  }

  private aliasOrEmpty(value: unknown, open: number, close: number, line: number): YamlNode {
    ALIAS_NAME.lastIndex = skipSpace(this.text, open);
    const name = ALIAS_NAME.lastIndex < close ? ALIAS_NAME.exec(this.text)?.[1] : undefined;
    if (name === undefined) return newNode('empty', value, open, close, line);
    const alias = newNode('alias', value, open, close, line);
    this.aliases.push(alias);
    const target = this.anchors.get(name);
    if (!target || !Object.is(target.value, value)) return alias;
    this.allowance -= measureOnce(target).size;
    if (this.allowance < 0) throw new SyntaxFault(TOO_MANY_ALIASES, line);
    target.aliased = true;
    alias.target = target;
    return alias;
  }

  private isBeforeColon({ close }: YamlNode): boolean {
    return this.text.charCodeAt(close) === COLON || this.text.charCodeAt(skipSpace(this.text, close)) === COLON;
  }

  private fillMap(map: YamlNode, from: number, to: number): YamlNode {
    const { finished } = this;
    let end = from;
    for (let index = from; index < to; index++) {
      const key = finished[index] as YamlNode;
      const given = index + 1 < to && this.isBeforeColon(key) ? finished[++index] : undefined;
      // At the end of a document the parser looks for one more key.
      if (!given && key.kind === 'empty') continue;
      if (typeof key.value === 'object') throw new SyntaxFault(BAD_KEY, key.line);
      const entry = given ?? newNode('empty', null, key.close, key.close, key.line);
      entry.key = key;
      finished[end++] = entry;
      if (key.merges) map.merges = true;
    }
    map.children = finished.slice(from, end);
    if (this.dialect === 'manifests') markShadowed(map.children, this.shadowed);
    // js-yaml lets a key win over a later merge. Kubernetes does not.
    if (map.merges) for (const [key, { value }] of entriesOf(map)) Object.defineProperty(map.value, key, { value });
    return map;
  }

  private fillList(list: YamlNode, from: number, state: ParserState): YamlNode {
    const values = list.value as unknown[];
    const inner = this.finished.slice(from, this.count);
    const hasNodePerItem =
      inner.length === values.length && inner.every((item, at) => Object.is(item.value, values[at]));
    if (hasNodePerItem) list.children = inner;
    else
      list.children = isBracketed(this.text, list) ? this.flowItems(values, from) : this.blockItems(list, inner, state);
    return list;
  }

  /** The parser reports two nodes for a pair such as `[a: 1]`. */
  private flowItems(values: readonly unknown[], from: number): YamlNode[] {
    let index = from;
    return values.map((value) => {
      const start = index++;
      const first = this.finished[start] as YamlNode;
      if (Object.is(first.value, value)) return first;
      const { close } = this.isBeforeColon(first) ? (this.finished[index++] as YamlNode) : first;
      return this.fillMap(newNode('mapping', value, first.open, close, first.line), start, index);
    });
  }

  /** The parser reports no node for a bare dash. */
  private blockItems(list: YamlNode, inner: readonly YamlNode[], state: ParserState): YamlNode[] {
    const { text } = this;
    const values = list.value as unknown[];
    const items: YamlNode[] = [];
    let [index, dash] = [0, contentStart(text, list)];
    for (const column = columnOf(text, dash); items.length < values.length && columnOf(text, dash) === column; ) {
      const isBare = inner[index]?.open !== skipSpace(text, dash + 1);
      const item = isBare ? newNode('empty', null, dash + 1, dash + 1, list.line) : (inner[index++] as YamlNode);
      items.push(item);
      dash = skipSpace(text, endOf(text, item));
    }
    if (items.length < values.length) this.readAgainFrom(dash, list, state);
    values.length = items.length;
    return items;
  }

  private readAgainFrom(dash: number, list: YamlNode, state: ParserState): void {
    // Reading again counts against the limit, as such lists within one another would double the work at each level.
    this.allowance -= (state.position - dash) / CHARACTERS_PER_NODE + 1;
    if (this.allowance < 0) throw new SyntaxFault(TOO_DEEP, list.line);
    rewindTo(state, this.text, dash);
    list.close = dash;
    this.aliases = this.aliases.filter(({ open }) => open < dash);
    this.shadowed = this.shadowed.filter(({ open }) => open < dash);
  }
}

/** The nodes of a text, and how many more nodes the aliases of later texts may add. */
export type Composed = Pick<Composer, 'roots' | 'aliases' | 'shadowed' | 'allowance'>;

/** Reads any YAML that starts on `line`, or refuses it. */
export function compose(text: string, line: number, allowance: number, dialect: Dialect, file?: string): Composed {
  const composer = new Composer(text, line, allowance, dialect);
  try {
    composer.read();
  } catch (error) {
    throw asRefusal(error, line, file);
  }
  return composer;
}
