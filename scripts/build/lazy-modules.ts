import { readdirSync } from 'node:fs';

const filesIn = (folder: string): string[] => readdirSync(folder).map((name) => `${folder}/${name}`);

/**
 * Modules that the package loads when one of their functions is first called, together with whatever only they import.
 * The source imports them like any other. Importing anything but a function from one loads it at once.
 */
export const lazyModules = (): string[] => [
  'src/cli/omitted-secrets.ts',
  'src/cli/read-values.ts',
  'src/cli/tree.ts',
  'src/compiler/compile-extension.ts',
  'src/formats/semver-range.ts',
  'src/cli/workloads/exclude.ts',
  'src/cli/workloads/long-run.ts',
  'src/cli/workloads/packing.ts',
  'src/generated/partials.ts',
  ...filesIn('src/generated/templates'),
  ...filesIn('src/generated/values'),
  'src/inject/inject.ts',
  'src/inject/preview/preview.ts',
  'src/inject/uninject.ts',
  ...['jaeger', 'multicluster', 'viz'].flatMap((chart) => [
    `src/linkerd/${chart}/context.ts`,
    `src/linkerd/${chart}/rules.ts`,
  ]),
  'src/linkerd/cni-rules.ts',
  'src/node/load-extension.ts',
  'src/stages/customize/customize.ts',
  'src/stages/commands.ts',
  'src/stages/images.ts',
  'src/stages/render.ts',
  'src/stages/shared-namespace.ts',
  'src/stages/third-party-stage.ts',
  'src/stages/secrets.ts',
  'src/stages/sync-waves.ts',
  'src/values/kubernetes/faults.ts',
];

/** The program loads these by the command's name. */
export const commandModules = (): string[] => filesIn('src/cli/commands');

/**
 * Each file that Node loads has a cost, so what is always needed together is one chunk. A chunk takes all that its
 * modules import, but for what an earlier one took.
 */
export const SHARED_CHUNKS: Readonly<Record<string, readonly string[]>> = {
  problems: ['src/problems.ts'],
  // Annotating needs these, and nothing else of a render's.
  base: [
    'src/formats/formats.ts',
    'src/linkerd/releases/tags.ts',
    'src/options.ts',
    'src/proxy/derived.ts',
    'src/yaml/read.ts',
    'src/yaml/write.ts',
  ],
  render: [
    'src/install/presets.ts',
    'src/stages/render.ts',
    'src/stages/selection.ts',
    'src/stages/stage.ts',
    'src/values/layers/parse.ts',
    'src/values/schema/validate.ts',
  ],
  cli: ['src/cli/command.ts', 'src/cli/input.ts', 'src/cli/output.ts', 'src/cli/value-flags.ts'],
};

/** The chunks of which a render calls most functions. */
export const EAGER_CHUNKS = /^(base|stages-render|generated-partials|generated-templates-.*)$/;
