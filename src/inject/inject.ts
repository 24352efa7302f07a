import { type Forms, mapOf, oneOf } from '../options.js';
import { annotateRun } from './annotate.js';
import { checkArguments, INSTALL_FORMS, WORKLOAD_FORMS } from './run/arguments.js';
import { injectStep } from './inject-step.js';
import { proxyAdder } from './manual/manual.js';
import { checkInstall, type InstallOptions } from './run/install-options.js';
import type { Transformed } from './run/report.js';
import { Run } from './run/run.js';
import { requestedAnnotations } from './annotations/settings.js';
import { type SameKindAs, transform, type WorkloadOptions, type Workloads } from './run/transform.js';

export interface InjectOptions extends WorkloadOptions, InstallOptions {
  /** `annotate` leaves the proxy to the cluster's injector, and `manual` writes it. Default: `annotate`. */
  readonly mode?: 'annotate' | 'manual';
  /** Annotations to add, by key or by a short name such as `opaque-ports`. */
  readonly annotations?: Readonly<Record<string, string>>;
}

const FORMS: Forms<InjectOptions> = {
  mode: oneOf('annotate', 'manual'),
  annotations: mapOf('annotations to their values'),
  ...INSTALL_FORMS,
  ...WORKLOAD_FORMS,
};

export function injectRun({ mode = 'annotate', podTemplates, ...options }: InjectOptions): Run {
  if (mode === 'annotate' && options.values === undefined) return annotateRun(options.annotations, podTemplates);
  const { annotations, warnings } = requestedAnnotations(options.annotations);
  const checked = checkInstall(options, mode === 'manual');
  const addProxy = mode === 'manual' ? proxyAdder(checked.values) : undefined;
  return new Run(injectStep({ annotations, values: checked.values, addProxy }), podTemplates, [
    ...checked.warnings,
    ...warnings,
  ]);
}

/** Adds workloads to the mesh. Text keeps every byte that need not change. Throws an InputError for what is refused. */
export function inject<Input extends Workloads>(
  input: Input,
  options: InjectOptions = {},
): Transformed<SameKindAs<Input>> {
  checkArguments(input, options, FORMS);
  return transform(input, injectRun(options), options.file);
}
