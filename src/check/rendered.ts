import type { Stage } from '../stages/stage.js';
import { renderChecked } from '../stages/render.js';
import { checkValues, type ValidateOptions } from '../install/check.js';
import { type Expected, manifestsOf } from './expected.js';
import { idOf } from '../manifest.js';

/** Renders every stage with whatever credentials the values hold, which may be none. */
export function installOf(
  layers: unknown,
  options: ValidateOptions,
): Expected & { readonly selected: readonly Stage[] } {
  const lenient = { ...options, secrets: 'omit', needsCredentials: false } as const;
  const names = checkValues(layers, lenient).stages.map(({ name }) => name);
  const whole = checkValues(layers, { ...lenient, stages: undefined });
  const stages = renderChecked(whole, { secrets: options.secrets });
  return {
    ...whole,
    stages,
    objects: new Map(manifestsOf(stages).map((manifest) => [idOf(manifest), manifest])),
    selected: stages.filter(({ name }) => names.includes(name)),
    namespace: whole.values.namespace,
    hasAnchors: whole.values.identityTrustAnchorsPEM !== '',
  };
}
