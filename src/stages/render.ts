import { rendererOf } from '../charts/renderer.js';
import { templateData } from '../install/template-data.js';
import type { ManifestOf } from '../manifest-kinds.js';
import type { StageName } from '../install/stage-names.js';
import { once } from '../once.js';
import { checkOptions, type Forms, oneOf } from '../options.js';
import { gather, type Problem } from '../problems.js';
import { type CheckedValues, checkValues, type ValidateOptions } from '../install/check.js';
import { VALIDATE_FORMS } from '../install/option-forms.js';
import type { Layers } from '../values/types.js';
import { manifestsIn, withoutSecretData, withSyncWave } from './documents.js';
import { inSharedNamespace } from './shared-namespace.js';
import type { PlannedStage, Role } from '../install/stage-plan.js';

export interface RenderOptions<Name extends string = string> extends ValidateOptions<Name> {
  /** Gives each object the Argo CD sync wave of its stage. Default: false. */
  readonly syncWaves?: boolean;
}

export const RENDER_FORMS: Forms<RenderOptions> = { ...VALIDATE_FORMS, syncWaves: oneOf(true, false) };

export interface Stage<Name extends string = string> {
  readonly name: StageName<Name>;
  readonly appliedBy: Role;
  /** Each object starts with a `---` line, so stages can be joined as they are. */
  readonly yaml: string;
  /** The objects of `yaml`, parsed when they are first asked for. */
  readonly manifests: ManifestOf[];
}

export interface Rendered<Name extends string = string> {
  /** In the order in which they are applied. Empty stages are left out. */
  readonly stages: Stage<Name>[];
  readonly warnings: Problem[];
}

/** A stage's templates by name, with the Namespace before whatever goes into it. */
function templatesOf({ chart, folder, part }: PlannedStage): string[] {
  const own = Object.keys(chart.templates()).filter((name) => name.startsWith(`${folder}/`));
  const first = `${folder}/namespace`;
  const certificates =
    folder === 'config' && part.webhooks.some(({ managed }) => managed) ? ['webhook-certificates'] : [];
  return [...own.filter((name) => name === first), ...own.filter((name) => name !== first), ...certificates];
}

function textOf(stage: PlannedStage, install: CheckedValues): string {
  const context = stage.chart.context(stage.part, install);
  const data = templateData(install, stage.chart, stage.part, context);
  let yaml = '';
  for (const name of templatesOf(stage)) {
    const text = rendererOf(stage.chart)(name, context, data);
    if (/\S/.test(text)) yaml += text.startsWith('---\n') ? text : `---\n${text}`;
  }
  return yaml;
}

function renderStage(stage: PlannedStage, install: CheckedValues, options: RenderOptions): Stage {
  let yaml =
    stage.sharers.length > 1 ? inSharedNamespace(stage, (one) => textOf(one, install)) : textOf(stage, install);
  if (options.secrets === 'omit') yaml = withoutSecretData(yaml);
  if (options.syncWaves) yaml = withSyncWave(yaml, stage.position);
  const manifests = once(() => manifestsIn(yaml) as ManifestOf[]);
  return {
    name: stage.name as Stage['name'],
    appliedBy: stage.appliedBy,
    yaml,
    get manifests() {
      return manifests();
    },
  };
}

/** The selected stages of values that have been checked with the same options. */
export const renderChecked = (install: CheckedValues, options: RenderOptions): Stage[] =>
  install.stages.map((stage) => renderStage(stage, install, options)).filter(({ yaml }) => yaml !== '');

/** Linkerd's manifests, stage by stage. Throws an InputError that holds every problem in the values. */
export function render<Name extends string = never>(
  values: Layers<NoInfer<Name>>,
  options: RenderOptions<Name> = {},
): Rendered<Name> {
  checkOptions(options, RENDER_FORMS);
  const install = checkValues(values, options);
  return { stages: renderChecked(install, options) as Stage<Name>[], warnings: install.warnings };
}

/** Every error and warning that `render` would find in the values. */
export function validate<Name extends string = never>(
  values: Layers<NoInfer<Name>>,
  options: ValidateOptions<Name> = {},
): Problem[] {
  return gather(() => {
    checkOptions(options, RENDER_FORMS);
    return checkValues(values, options).warnings;
  });
}
