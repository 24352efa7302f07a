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
import { manifestsIn } from './documents.js';
import { type OmittedSecret, secretsIn, siftSecrets } from './secrets.js';
import { withSyncWaves } from './sync-waves.js';
import { inSharedNamespace } from './shared-namespace.js';
import type { PlannedStage, Role } from '../install/stage-plan.js';

export interface RenderOptions<Name extends string = string> extends Omit<ValidateOptions<Name>, 'secrets'> {
  /** `omit` leaves out the Secrets that hold data, and so needs no private key. `only` leaves out all else. */
  readonly secrets?: ValidateOptions['secrets'] | 'only';
  /** Gives each object an Argo CD sync wave, and marks those that must never be pruned. Default: false. */
  readonly syncWaves?: boolean;
}

export const RENDER_FORMS: Forms<RenderOptions> = {
  ...VALIDATE_FORMS,
  secrets: oneOf('include', 'omit', 'only'),
  syncWaves: oneOf(true, false),
};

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
  /** With `secrets: 'omit'`, the Secrets that were left out. */
  readonly omittedSecrets?: OmittedSecret[];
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

interface Draft extends PlannedStage {
  readonly yaml: string;
}

function draftOf(stage: PlannedStage, install: CheckedValues): Draft {
  const yaml =
    stage.sharers.length > 1 ? inSharedNamespace(stage, (one) => textOf(one, install)) : textOf(stage, install);
  return { ...stage, yaml };
}

function stageOf({ name, appliedBy, yaml }: Draft): Stage {
  const manifests = once(() => manifestsIn(yaml) as ManifestOf[]);
  return {
    name: name as Stage['name'],
    appliedBy,
    yaml,
    get manifests() {
      return manifests();
    },
  };
}

/** Renders values that have been checked with the same options. */
export function renderInstall(install: CheckedValues, { secrets = 'include', syncWaves }: RenderOptions): Rendered {
  const drafts = install.stages.map((stage) => draftOf(stage, install));
  const inWaves = syncWaves ? withSyncWaves(drafts) : drafts;
  const sifted =
    secrets === 'include' ? inWaves : inWaves.map((draft) => ({ ...draft, yaml: siftSecrets(draft.yaml, secrets) }));
  return {
    stages: sifted.filter(({ yaml }) => yaml !== '').map(stageOf),
    ...(secrets === 'omit' && { omittedSecrets: drafts.flatMap(secretsIn) }),
    warnings: install.warnings,
  };
}

export const renderChecked = (install: CheckedValues, options: RenderOptions): Stage[] =>
  renderInstall(install, options).stages;

function checkForRender(values: unknown, options: RenderOptions): CheckedValues {
  checkOptions(options, RENDER_FORMS);
  return checkValues(values, { ...options, secrets: options.secrets === 'omit' ? 'omit' : 'include' });
}

/** Linkerd's manifests, stage by stage. Throws an InputError that holds every problem in the values. */
export function render<Name extends string = never>(
  values: Layers<NoInfer<Name>>,
  options: RenderOptions<Name> = {},
): Rendered<Name> {
  return renderInstall(checkForRender(values, options), options) as Rendered<Name>;
}

/** Every error and warning that `render` would find in the values. */
export function validate<Name extends string = never>(
  values: Layers<NoInfer<Name>>,
  options: ValidateOptions<Name> = {},
): Problem[] {
  return gather(() => checkForRender(values, options).warnings);
}
