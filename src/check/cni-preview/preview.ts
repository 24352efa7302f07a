import { checkOptions } from '../../options.js';
import { outline } from '../../stages/outline.js';
import type { ValidateOptions } from '../../install/check.js';
import { VALIDATE_FORMS } from '../../install/option-forms.js';
import type { Layers } from '../../values/types.js';
import { type CniPreview, chainPlugin, type NetworkFiles } from './chain.js';
import { pluginEntryOf } from '../running/cni.js';
import { manifestsOf } from '../expected.js';

/** What the cni stage of these values does to a node's network configuration, whether or not they enable it yet. */
export function previewCni<Name extends string = never>(
  files: NetworkFiles,
  values: Layers<NoInfer<Name>> = [],
  options: Pick<ValidateOptions<Name>, 'extensions'> = {},
): CniPreview {
  checkOptions(options, { extensions: VALIDATE_FORMS.extensions });
  const { install, stages } = outline([values, { cniEnabled: true }].flat(), { ...options, stages: ['cni'] });
  const preview = chainPlugin(files, pluginEntryOf(manifestsOf(stages)));
  return { ...preview, problems: [...preview.problems, ...install.warnings] };
}
