import Handlebars from 'handlebars';
import { HELPERS } from './helpers.js';
import { WRITERS } from './writers.js';

/** The part of Handlebars' code generator that is built on here. Code is a string, or a list of pieces of code. */
interface Generator {
  compiler: unknown;
  options: { isTypeChecked: boolean };
  source: {
    currentLocation: { start: { line: number } };
    functionCall(name: string, method: '', args: unknown[]): unknown;
  };
  nameLookup(parent: unknown, name: string, type: string): unknown;
  invokeKnownHelper(count: number, name: string): void;
  invokePartial(isDynamic: boolean, name: string, indent: string): void;
  append(): void;
  appendEscaped(): void;
  setupParams(name: string, count: number, params: unknown[]): { hash?: unknown; fn?: unknown; data?: unknown };
  objectLiteral(entries: object): unknown;
  quotedString(text: string): string;
  push(code: unknown): void;
  popStack(): unknown;
  pushSource(code: unknown): void;
  appendToBuffer(code: unknown): unknown;
}

export const environment = Handlebars.create() as typeof Handlebars & { JavaScriptCompiler: new () => Generator };

/** The helpers that are plain functions, and so need none of what Handlebars passes to its own. */
export const PLAIN_HELPERS = [...Object.keys(HELPERS), ...Object.keys(WRITERS), 'isTrue'];

/** Generates code that is strict, knows its line, and is far smaller and faster than stock. `Scope` is all it can reach. */
class StrictGenerator extends environment.JavaScriptCompiler {
  override compiler = StrictGenerator;

  private get line(): string {
    return String(this.source.currentLocation.start.line);
  }

  private call(name: string, ...args: unknown[]): unknown {
    return this.source.functionCall(name, '', args);
  }

  override nameLookup(parent: unknown, name: string, type: string): unknown {
    const quoted = this.quotedString(name.replace(/\?$/, ''));
    if (type === 'helper' || type === 'partial') return [parent, '[', quoted, ']'];
    if (this.options.isTypeChecked) return [parent, '?.[', quoted, ']'];
    return name.endsWith('?')
      ? this.call('readOptional', parent, quoted)
      : this.call('read', parent, quoted, this.line);
  }

  override invokeKnownHelper(count: number, name: string): void {
    if (!PLAIN_HELPERS.includes(name)) return super.invokeKnownHelper(count, name);
    const params: unknown[] = [];
    this.setupParams(name, count, params);
    // The line is noted once the arguments are worked out, as they may note lines of their own.
    const last = params.pop();
    this.push(this.call(`plain.${name}`, ...params, ...(last === undefined ? [] : [this.call('at', last, this.line)])));
  }

  /** A partial's named arguments are its whole context, so they need not be copied onto another. */
  override invokePartial(_isDynamic: boolean, name: string, indent: string): void {
    const params: unknown[] = [];
    // Handlebars spells an absent piece of code as the word undefined, and leaves it out of a literal.
    const { hash, fn = 'undefined', data } = this.setupParams(name, 1, params);
    const [given] = params;
    const context =
      String(hash) === 'undefined' ? given : String(given) === 'undefined' ? hash : ['{...', given, ', ...', hash, '}'];
    const options = this.objectLiteral({
      name: this.quotedString(name),
      fn,
      data,
      helpers: 'helpers',
      partials: 'partials',
    });
    const text = this.call('container.invokePartial', this.nameLookup('partials', name, 'partial'), context, options);
    this.push(indent ? this.call('indent', text, this.quotedString(indent)) : text);
  }

  /** Blocks, partials and writers always give text, which is already quoted for YAML. */
  override append(): void {
    this.pushSource(this.appendToBuffer(this.popStack()));
  }

  override appendEscaped(): void {
    this.append();
  }
}
environment.JavaScriptCompiler = StrictGenerator;
