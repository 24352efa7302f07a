import Handlebars from 'handlebars/runtime.js';
import { once } from '../once.js';
import { InputError, refusal } from '../problems.js';
import { didYouMean } from '../suggest.js';
import { isTrue, type Tree } from '../tree.js';
import { HELPERS } from './helpers.js';
import { overridden } from './overridable.js';
import { WRITERS } from './writers.js';

/** All that a template's code can reach, beside Handlebars' own blocks and partials. */
interface Scope {
  readonly read: (parent: unknown, name: string, line: number) => unknown;
  readonly readOptional: (parent: unknown, name: string) => unknown;
  readonly plain: object;
  /** Passes a helper's last argument through, and notes the line for any error that the helper throws. */
  readonly at: (value: unknown, line: number) => unknown;
  readonly indent: (text: string, spaces: string) => string;
}

/** A precompiled template. */
export interface Template {
  readonly file: string;
  readonly specification: (scope: Scope) => unknown;
}

/** Renders one template, by its name in the set. `data` holds the names that templates write with an `@`. */
export type Renderer = (name: string, context: object, data: Tree) => string;

type Render = (context: unknown, options: object) => string;

const PLAIN = { ...HELPERS, ...WRITERS, isTrue };

/** Where the latest helper was called. Rendering is synchronous, so that is where a helper's error comes from. */
const latest = { file: '', line: 0 };

const readOptional: Scope['readOptional'] = (parent, name) =>
  typeof parent === 'object' && parent !== null && Object.hasOwn(parent, name) ? (parent as Tree)[name] : undefined;

const indent: Scope['indent'] = (text, spaces) =>
  text && `${spaces}${text.slice(0, -1).replaceAll('\n', `\n${spaces}`)}\n`;

function instantiate(environment: typeof Handlebars, { file, specification }: Template): Render {
  const read: Scope['read'] = (parent, name, line) => {
    if (parent == null) return undefined;
    if (Object.hasOwn(parent, name)) return (parent as Tree)[name];
    const known = typeof parent === 'object' ? Object.keys(parent) : [];
    throw refusal(`The template reads ${name}, which is not defined.${didYouMean(name, known)}`, { file, line });
  };
  const at: Scope['at'] = (value, line) => {
    latest.file = file;
    latest.line = line;
    return value;
  };
  return environment.template(specification({ read, readOptional, plain: PLAIN, at, indent }) as TemplateSpecification);
}

/** Any template of the set can use any other as a partial. Each is set up when it is first used. */
export function createRenderer(templates: Readonly<Record<string, Template>>): Renderer {
  const environment = Handlebars.create();
  const partials = environment.partials as Record<string, Render>;
  for (const [name, template] of Object.entries(templates)) {
    const render = once(() => instantiate(environment, template));
    partials[name] = (context, options) => render()(context, options);
  }
  environment.registerHelper('include', (name: string, context: object, { data }: { data: Tree }) =>
    renderer(name, context, data),
  );
  environment.registerHelper(
    'overridable',
    function (this: unknown, overrides: unknown, spaces: string, { fn }: { fn: (context: unknown) => string }) {
      return overridden(fn(this), overrides, spaces);
    },
  );
  const renderer: Renderer = (name, context, data) => {
    const render = partials[name];
    if (render === undefined) throw new Error(`There is no template named ${name}.`);
    try {
      return render(context, { data });
    } catch (error) {
      throw error instanceof InputError ? error : refusal((error as Error).message, latest);
    }
  };
  return renderer;
}
