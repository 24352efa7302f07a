import { InputError, refusal } from '../problems.js';
import { didYouMean } from '../suggest.js';
import { isTrue, type Tree } from '../tree.js';
import { HELPERS } from './helpers.js';
import { overridden } from './overridable.js';
import { WRITERS } from './writers.js';

/** The body of a partial block. */
type Block = () => string;
type Body = (context: unknown, data: Tree) => string;

/** A compiled template. Its code can reach nothing but `scope`. */
export interface Template {
  readonly file: string;
  readonly render: (scope: object, context: unknown, data: Tree, block?: Block) => string;
}

/** Renders one template, by its name in the set. `data` holds the names that templates write with an `@`. */
export type Renderer = (name: string, context: object, data: Tree) => string;

/** The place that is being rendered. Rendering is synchronous, so that is where an error comes from. */
const current: { file?: string; line?: number } = {};

function within(file: string | undefined, render: Block): string {
  const outer = current.file;
  current.file = file;
  const text = render();
  current.file = outer;
  return text;
}

function read(parent: unknown, name: string, line: number): unknown {
  if (parent == null) return undefined;
  if (Object.hasOwn(parent, name)) return (parent as Tree)[name];
  const known = typeof parent === 'object' ? Object.keys(parent) : [];
  throw refusal(`The template reads ${name}, which is not defined.${didYouMean(name, known)}`, { ...current, line });
}

/** Like `with`, it gives undefined where the block's `else` applies. */
function each(collection: unknown, data: Tree, body: Body): string | undefined {
  const keys = typeof collection === 'object' && collection !== null ? Object.keys(collection) : [];
  if (keys.length === 0) return undefined;
  const isList = Array.isArray(collection);
  return keys.reduce((text, key, index) => {
    const position = { key: isList ? index : key, index, first: index === 0, last: index === keys.length - 1 };
    return text + body((collection as Tree)[key], { ...data, ...position });
  }, '');
}

/** What generated code calls, beside `partial`. */
const SCOPE = {
  ...HELPERS,
  ...WRITERS,
  isTrue,
  overridden,
  read,
  readOptional: (parent: unknown, name: string): unknown =>
    typeof parent === 'object' && parent !== null && Object.hasOwn(parent, name) ? (parent as Tree)[name] : undefined,
  each,
  with: (value: unknown, data: Tree, body: Body): string | undefined => (isTrue(value) ? body(value, data) : undefined),
  indent: (text: string, spaces: string): string =>
    text && `${spaces}${text.slice(0, -1).replaceAll('\n', `\n${spaces}`)}\n`,
  at(value: unknown, line: number): unknown {
    current.line = line;
    return value;
  },
  place(block: Block | undefined): string {
    if (block === undefined) throw new Error('This partial places a block. Use it as {{#> NAME}} ... {{/NAME}}.');
    return block();
  },
};

/** Any template of the set can use any other as a partial. */
export function createRenderer(templates: Readonly<Record<string, Template>>): Renderer {
  function partial(name: string, context: unknown, data: Tree, block?: Block): string {
    const template = templates[name];
    if (template === undefined) throw new Error(`There is no template named ${name}.`);
    const caller = current.file;
    return within(template.file, () => template.render(scope, context, data, block && (() => within(caller, block))));
  }
  const scope = { ...SCOPE, partial };
  return (name, context, data) => {
    current.line = undefined;
    try {
      return partial(name, context, data);
    } catch (error) {
      throw error instanceof InputError ? error : refusal((error as Error).message, current);
    }
  };
}
