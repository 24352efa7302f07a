import { InputError, refusal } from '../problems.js';
import { environment, PLAIN_HELPERS } from './generator.js';
import { BLOCKS, type PartialUse, Rewriter } from './rewrite.js';
import type { Program } from './syntax.js';

export interface CompiledTemplate {
  readonly file: string;
  /** The source of a `Template`'s specification. */
  readonly code: string;
  readonly reads: readonly string[];
  readonly partials: readonly PartialUse[];
}

const OPTIONS = {
  knownHelpersOnly: true,
  knownHelpers: Object.fromEntries([...PLAIN_HELPERS, ...BLOCKS, 'include'].map((name) => [name, true])),
  explicitPartialContext: true,
  assumeObjects: true,
};

/** Handlebars reports a syntax error as a line number, an excerpt, a pointer and what it expected. */
function syntaxError(error: Error & { lineNumber?: number }, file: string): InputError {
  const line = error.lineNumber ?? Number(/on line (\d+)/.exec(error.message)?.[1] ?? 1);
  const reason = error.message.split('\n').findLast((part) => !/^-*\^$/.test(part));
  return refusal(`This is not valid Handlebars: ${reason}`, { file, line });
}

/** Handlebars' own types leave the kind of each node loose. */
export const parse = (source: string): Program & hbs.AST.Program =>
  environment.parseWithoutProcessing(source) as Program & hbs.AST.Program;

/** `isTypeChecked` says that the compiler has checked every name that the template reads, so its code need not. */
export function compileTemplate(text: string, file: string, isTypeChecked = false): CompiledTemplate {
  const lines = `${text
    .replace(/^\uFEFF/, '')
    .replaceAll('\r\n', '\n')
    .trimEnd()}\n`;
  // Handlebars leaves the indentation of a tag in the output when it closes an `else if`.
  const source = lines.replace(/^[ \t]+(?=\{\{(\/|else\b))/gm, '');
  const options = { ...OPTIONS, isTypeChecked };
  const rewriter = new Rewriter(source, file);
  try {
    const program = parse(source);
    rewriter.rewrite(program);
    const specification = environment.precompile(program, options) as string;
    return {
      file,
      code: `({ read, readOptional, plain, at, indent }) => (${specification})`,
      reads: [...rewriter.reads],
      partials: rewriter.partials,
    };
  } catch (error) {
    throw error instanceof InputError ? error : syntaxError(error as Error, file);
  }
}
