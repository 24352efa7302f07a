import { checkOptions } from '../options.js';
import type { Problem } from '../problems.js';
import { RENDER_FORMS, type RenderOptions, renderChecked, type Stage } from '../stages/render.js';
import { checkValues } from '../install/check.js';

/** What a tree is written from. */
export interface TreeSource {
  readonly stages: readonly Stage[];
  /** The folders of other stages are left as they are. */
  readonly selectors: readonly string[];
  readonly syncWaves: boolean;
  /** The control plane, then CNI and each extension that is enabled, selected or not. */
  readonly charts: readonly string[];
  readonly warnings: readonly Problem[];
}

export function treeSource(values: unknown, options: RenderOptions): TreeSource {
  checkOptions(options, RENDER_FORMS);
  const install = checkValues(values, options);
  return {
    stages: renderChecked(install, options),
    selectors: options.stages ?? ['all'],
    syncWaves: options.syncWaves ?? false,
    charts: install.parts.map(({ chart }) => chart.name),
    warnings: install.warnings,
  };
}
