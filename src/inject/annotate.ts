import type { PodTemplates } from './workloads/kinds.js';
import { injectStep } from './inject-step.js';
import { Run } from './run/run.js';
import { requestedAnnotations } from './annotations/settings.js';

/** Annotating without values, which needs none of the charts' code. */
export function annotateRun(
  given: Readonly<Record<string, string>> | undefined,
  podTemplates: PodTemplates | undefined,
): Run {
  const { annotations, warnings } = requestedAnnotations(given);
  return new Run(injectStep({ annotations }), podTemplates, warnings);
}
