import { relative, resolve, sep } from 'node:path';
import type { Plugin } from 'rolldown';
import type { ESTree } from 'rolldown/utils';

/** The chunk that a module is the entry of: `stages-render` for src/stages/render.ts. */
export const chunkName = (file: string): string => relative('src', file).replace(/\.ts$/, '').replaceAll(sep, '-');

/** For each value that a module exports, its name if it is plainly a function. */
function exportedValues({ body }: ESTree.Program): (string | undefined)[] {
  return body.flatMap((statement) => {
    if (!statement.type.startsWith('Export') || ('exportKind' in statement && statement.exportKind === 'type'))
      return [];
    const declaration = statement.type === 'ExportNamedDeclaration' ? statement.declaration : undefined;
    if (declaration?.type === 'FunctionDeclaration') return [declaration.id?.name];
    if (declaration?.type !== 'VariableDeclaration') return [undefined];
    return declaration.declarations.map(({ id, init }) =>
      id.type === 'Identifier' && init?.type === 'ArrowFunctionExpression' ? id.name : undefined,
    );
  });
}

const STAND_IN = /^\0lazy:(\d+):(\d+)$/;

/**
 * Gives each importer of a lazy module a stand-in, whose functions `require` that module's chunk and pass the call on.
 * That is synchronous, and a user's bundler can follow it.
 */
export function lazyPlugin(modules: readonly string[]): Plugin {
  const files = modules.map((file) => resolve(file));
  let standIns = 0;
  return {
    name: 'lazy',
    resolveId: {
      filter: { id: { include: /^\./, exclude: /\.cjs$/ } },
      async handler(source, importer) {
        if (importer === undefined || importer.includes('node_modules')) return null;
        const resolved = await this.resolve(source, importer);
        const index = files.indexOf(resolved?.id ?? '');
        return index === -1 ? resolved : { id: `\0lazy:${index}:${standIns++}`, moduleSideEffects: false };
      },
    },
    load: {
      filter: { id: STAND_IN },
      async handler(id) {
        const file = files[Number(STAND_IN.exec(id)?.[1])] ?? '';
        const source = await this.fs.readFile(file, { encoding: 'utf8' });
        const names = exportedValues(this.parse(source, { lang: 'ts' }));
        const functions = names.map((name) => name && `export const ${name} = (...args) => load().${name}(...args);`);
        return `${names.includes(undefined) ? `export * from ${JSON.stringify(file)};` : ''}
          let chunk;
          const load = () => (chunk ??= require('./${chunkName(file)}.cjs'));
          ${functions.join('\n')}`;
      },
    },
  };
}
