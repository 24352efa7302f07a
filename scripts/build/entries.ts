import { readFileSync, writeFileSync } from 'node:fs';
import { posix } from 'node:path';

/** One of the library's entries. package.json's `exports` is the list of them. */
export interface Entry {
  /** Of its files in dist/ and dist/lib/. */
  readonly name: string;
  /** Its module's path within src/, and within dist/types/, without an extension. */
  readonly module: string;
}

interface Conditions {
  readonly require: { readonly types: string; readonly default: string };
}

export function readEntries(): Entry[] {
  const { exports } = JSON.parse(readFileSync('package.json', 'utf8')) as {
    exports: Record<string, Conditions | string>;
  };
  return Object.values(exports)
    .filter((target) => typeof target !== 'string')
    .map(({ require }) => ({
      name: posix.basename(require.default, '.cjs'),
      module: posix.relative('dist/types', require.types).replace(/\.d\.ts$/, ''),
    }));
}

/**
 * The code and its types are CommonJS. `import` gets a few lines that hand them on, so that both ways share one copy,
 * and one InputError. `exports` has the names that it takes from each chunk.
 */
export function writeEsmEntry({ name, module }: Entry, exports: Readonly<Record<string, readonly string[]>>): void {
  const lines = Object.entries(exports)
    .filter(([, names]) => names.length > 0)
    .map(([chunk, names]) => `export { ${names.join(', ')} } from './lib/${chunk}.cjs';\n`);
  writeFileSync(`dist/${name}.js`, lines.join(''));
  writeFileSync(`dist/${name}.d.ts`, `export * from './types/${module}.js';\n`);
}
