// Writes a rewritten syntax tree as one JavaScript expression. Handlebars' own code and run time would take several
// times as long, both to load and to run.
import type { BlockNode, Expression, PartialNode, PathNode, Program, Statement } from './syntax.js';

/** The variables that a place in a template can see. Each list goes from the inside out. */
interface Names {
  readonly contexts: readonly string[];
  readonly data: readonly string[];
  /** Those that blocks declare with `as |x|`. */
  readonly declared: ReadonlyMap<string, string>;
}

/** Text of the template's enters the code only through this. */
const quoted = (value: unknown): string => JSON.stringify(value) ?? 'undefined';

class Generator {
  /** The functions of `Scope` that the code calls. */
  readonly used = new Set<string>();
  private readonly isTypeChecked: boolean;

  constructor(isTypeChecked: boolean) {
    this.isTypeChecked = isTypeChecked;
  }

  program(program: Program | undefined, names: Names): string {
    const pieces = (program?.body ?? []).map((node) => this.statement(node, names));
    return pieces.filter((piece) => piece !== '""').join(' + ') || '""';
  }

  private statement(node: Statement, names: Names): string {
    if (node.type === 'ContentStatement') return quoted(node.value);
    if (node.type === 'MustacheStatement') return this.helper((node.path as PathNode).original, node, names);
    if (node.type === 'BlockStatement') return this.block(node, names);
    if (node.type === 'PartialStatement' || node.type === 'PartialBlockStatement') return this.partial(node, names);
    return '""';
  }

  private call(name: string, ...args: string[]): string {
    this.used.add(name);
    return `$${name}(${args.join(', ')})`;
  }

  /** Notes the line for any error that the call throws, once its arguments, which may note lines too, are worked out. */
  private callAt({ loc }: Pick<Statement, 'loc'>, name: string, ...args: string[]): string {
    const last = args.at(-1);
    if (this.isTypeChecked || last === undefined) return this.call(name, ...args);
    return this.call(name, ...args.with(-1, this.call('at', last, `${loc.start.line}`)));
  }

  private helper(name: string, node: Pick<BlockNode, 'params' | 'loc'>, names: Names): string {
    const args = node.params.map((param) => this.expression(param, names));
    return name === 'include' ? this.call('partial', ...args, `${names.data[0]}`) : this.callAt(node, name, ...args);
  }

  private block(node: BlockNode, names: Names): string {
    const kind = node.path.original;
    const [value = '', spaces = ''] = node.params.map((param) => this.expression(param, names));
    const otherwise = this.program(node.inverse, names);
    if (kind === 'each' || kind === 'with') {
      const [context, data] = [`context${names.contexts.length}`, `data${names.contexts.length}`];
      const declared = (node.program?.blockParams ?? []).map(
        (name, index) => [name, index === 0 ? context : `${data}.key`] as const,
      );
      const body = this.program(node.program, {
        contexts: [context, ...names.contexts],
        data: [data, ...names.data],
        declared: new Map([...names.declared, ...declared]),
      });
      return `(${this.call(kind, value, `${names.data[0]}`, `(${context}, ${data}) => ${body}`)} ?? ${otherwise})`;
    }
    const body = this.program(node.program, names);
    if (kind === 'overridable') return this.callAt(node, 'overridden', body, value, spaces);
    return `(${kind === 'unless' ? '!' : ''}${this.call('isTrue', value)} ? ${body} : ${otherwise})`;
  }

  /** A partial sees what it is given, and no more. A block sees the names of the place where it is written. */
  private partial(node: PartialNode, names: Names): string {
    const name = (node.name as PathNode).original;
    const [given] = node.params.map((param) => this.expression(param, names));
    const named = node.hash?.pairs.map(({ key, value }) => `${quoted(key)}: ${this.expression(value, names)}`);
    const context = named ? `{${given ? `...${given}, ` : ''}${named.join(', ')}}` : (given ?? 'undefined');
    const block = node.program ? [`() => ${this.program(node.program, names)}`] : [];
    const text =
      name === '@partial-block'
        ? this.callAt(node, 'place', 'block')
        : this.call('partial', quoted(name), context, `${names.data[0]}`, ...block);
    return node.indent ? this.call('indent', text, quoted(node.indent)) : text;
  }

  private expression(node: Expression, names: Names): string {
    if (node.type === 'SubExpression') return this.helper(node.path.original, node, names);
    return node.type === 'PathExpression' ? this.path(node, names) : quoted(node.value);
  }

  private path({ parts, data, depth, original, loc }: PathNode, names: Names): string {
    const declared = data || /^(\.|this\b)/.test(original) ? undefined : names.declared.get(parts[0] ?? '');
    const start = declared ?? (data ? names.data : names.contexts)[depth] ?? 'undefined';
    return parts.slice(declared ? 1 : 0).reduce((parent, part) => {
      const name = quoted(part.replace(/\?$/, ''));
      if (this.isTypeChecked) return `${parent}?.[${name}]`;
      return part.endsWith('?')
        ? this.call('readOptional', parent, name)
        : this.call('read', parent, name, `${loc.start.line}`);
    }, start);
  }
}

/** The source of a `Template`'s `render`. Unless it `isTypeChecked`, it checks each name that it reads. */
export function generate(program: Program, isTypeChecked: boolean): string {
  const generator = new Generator(isTypeChecked);
  const body = generator.program(program, { contexts: ['context0'], data: ['data0'], declared: new Map() });
  return `({ ${[...generator.used].map((name) => `${name}: $${name}`).join(', ')} }, context0, data0, block) => ${body}`;
}
