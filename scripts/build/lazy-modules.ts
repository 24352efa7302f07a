import { readdirSync } from 'node:fs';

const filesIn = (folder: string): string[] => readdirSync(folder).map((name) => `${folder}/${name}`);

/**
 * Modules that the package loads when one of their functions is first called, together with whatever only they import.
 * The source imports them like any other. Importing anything but a function from one loads it at once.
 */
export const lazyModules = (): string[] => [
  'src/cli/fleet/choose.ts',
  'src/cli/fleet/render-all.ts',
  'src/cli/apply-credentials.ts',
  'src/cli/omitted-secrets.ts',
  'src/cli/rotation-files.ts',
  'src/cli/read-values.ts',
  'src/cli/tree.ts',
  'src/render/compiler/compile-extension.ts',
  'src/base/formats/semver-range.ts',
  'src/cli/workloads/exclude.ts',
  'src/cli/workloads/packing.ts',
  'src/generated/partials.ts',
  ...filesIn('src/generated/templates'),
  ...filesIn('src/generated/values'),
  'src/workloads/inject.ts',
  'src/workloads/lint/added-objects.ts',
  'src/workloads/lint/lint.ts',
  'src/render/policies/faults.ts',
  'src/workloads/preview/preview.ts',
  ...['jaeger', 'multicluster', 'viz'].flatMap((chart) => [
    `src/render/linkerd/${chart}/context.ts`,
    `src/render/linkerd/${chart}/rules.ts`,
  ]),
  'src/render/linkerd/cni-rules.ts',
  'src/kubernetes/patching/patterns.ts',
  'src/node/load-extension.ts',
  'src/render/stages/customize/customize.ts',
  'src/render/stages/commands.ts',
  'src/render/stages/images.ts',
  'src/render/stages/pin-images.ts',
  'src/render/linkerd/release-list.ts',
  'src/render/stages/render.ts',
  'src/render/stages/shared-namespace.ts',
  'src/render/stages/third-party-objects.ts',
  'src/render/stages/secrets.ts',
  'src/render/stages/gitops-marks.ts',
  'src/render/values/kubernetes-value.ts',
];

/** The program loads these by the command's name. */
export const commandModules = (): string[] => filesIn('src/cli/commands');

/**
 * Each file that Node loads has a cost, so what is always needed together is one chunk. A chunk takes all that its
 * modules import, but for what an earlier one took.
 */
export const SHARED_CHUNKS: Readonly<Record<string, readonly string[]>> = {
  problems: ['src/base/problems.ts'],
  // Annotating needs these, and nothing else of a render's.
  base: [
    'src/base/formats/formats.ts',
    'src/render/linkerd/releases.ts',
    'src/base/linkerd-names.ts',
    'src/base/options.ts',
    'src/base/yaml/read.ts',
    'src/base/yaml/write.ts',
  ],
  render: [
    'src/render/install/charts.ts',
    'src/render/stages/render.ts',
    'src/render/stages/stage.ts',
    'src/render/values/layers/parse.ts',
    'src/render/values/schema/validate.ts',
  ],
  cli: ['src/cli/command.ts', 'src/cli/input.ts', 'src/cli/output.ts', 'src/cli/value-flags.ts'],
  workloads: ['src/workloads/inject-step.ts', 'src/base/yaml/edit.ts'],
};
