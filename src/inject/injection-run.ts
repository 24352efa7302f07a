import type { Problem } from '../problems.js';
import { requestedAnnotations } from './annotations/settings.js';
import { type Injection, injectStep } from './inject-step.js';
import { Run } from './run/run.js';
import type { PodTemplates } from './workloads/named-kinds.js';
import { Namespaces } from './workloads/namespaces.js';
import { DEFAULT_VALUES } from './workloads/pod-checks.js';

interface Request {
  readonly annotations?: Readonly<Record<string, string>>;
  readonly podTemplates?: PodTemplates;
}

/** What inject takes from an install's values. */
interface Install extends Pick<Injection, 'values' | 'addProxy'> {
  readonly warnings: readonly Problem[];
}

/** Without an install this only annotates, and needs none of the charts' code. */
export function injectionRun(
  request: Request,
  { values, addProxy, warnings }: Install = { values: DEFAULT_VALUES, warnings: [] },
): Run {
  const { annotations, warnings: ofAnnotations } = requestedAnnotations(request.annotations);
  const namespaces = new Namespaces();
  const step = injectStep({ annotations, values, namespaces, addProxy });
  return new Run(step, { podTemplates: request.podTemplates, namespaces, warnings: [...warnings, ...ofAnnotations] });
}
