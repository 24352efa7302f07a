import { chmodSync } from 'node:fs';
import { type BuildOptions, build } from 'esbuild';

const SHARED: BuildOptions = { bundle: true, platform: 'node', target: 'node20', logLevel: 'warning' };

/** The library's entries share chunks, so that there is one InputError, and leave their dependencies to npm. */
async function bundleLibrary(): Promise<void> {
  const entries = {
    index: 'src/index.ts',
    credentials: 'src/credentials/index.ts',
    check: 'src/check/index.ts',
    node: 'src/node/index.ts',
  };
  await build({
    ...SHARED,
    entryPoints: entries,
    outdir: 'dist',
    format: 'esm',
    splitting: true,
    chunkNames: 'chunks/[hash]',
    packages: 'external',
  });
}

/** The command line is CommonJS with its dependencies inside, which Node starts fastest. */
async function bundleCommandLine(): Promise<void> {
  const options: BuildOptions = {
    ...SHARED,
    outdir: 'dist/cli',
    outExtension: { '.js': '.cjs' },
    format: 'cjs',
    minify: true,
  };
  await Promise.all([
    build({ ...options, entryPoints: ['src/cli/main.ts'], banner: { js: '#!/usr/bin/env node' } }),
    build({ ...options, entryPoints: ['src/cli/program.ts'] }),
  ]);
  chmodSync('dist/cli/main.cjs', 0o755);
}

export async function bundle(): Promise<void> {
  await Promise.all([bundleLibrary(), bundleCommandLine()]);
}
