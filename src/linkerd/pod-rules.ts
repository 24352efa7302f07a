// Rules on what the user adds to the pods of any chart.
import type { Labels, SpreadConstraint } from '../proxy/pod-metadata.js';
import { type Path, valueAt } from '../tree.js';
import { describe, error, warning } from '../values/fault.js';
import type { MaybeFault } from './module.js';

/** A warning for each of the user's annotations, which stand at `path`, that gives way to one which `pods` need. */
export const overruledAnnotations = (given: unknown, path: Path, needed: Labels, pods: string): MaybeFault[] =>
  Object.entries(needed).map(
    ([key, value]) =>
      (valueAt(given, [key]) ?? value) !== value &&
      warning([...path, key], `is ignored for ${pods}, which work only with ${describe(value)}.`),
  );

/** What the API server asks of the `topologySpreadConstraints` of the chart at `prefix`. */
export function spreadFaults(constraints: readonly SpreadConstraint[] | undefined, prefix: Path): MaybeFault[] {
  const seen = new Set<string>();
  return (constraints ?? []).map(
    ({ topologyKey, whenUnsatisfiable }, index) =>
      seen.size === seen.add(`${topologyKey} ${whenUnsatisfiable}`).size &&
      error(
        [...prefix, 'topologySpreadConstraints', index],
        'has the topologyKey and whenUnsatisfiable of an earlier one. Keep one of them.',
      ),
  );
}
