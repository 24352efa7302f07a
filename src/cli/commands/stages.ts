import { checkValues } from '../../render/install/check.js';
import { scriptFor, stepsFor } from '../../render/stages/commands.js';
import { renderChecked } from '../../render/stages/render.js';
import { namedOrAll, outputFlag, parseFlags, type Syntax } from '../command.js';
import { jsonText, print, printProblems } from '../output.js';
import { contextArguments, readValues, valueArguments } from '../read-values.js';
import { SECRETS_FLAG, VALUE_FLAGS, VALUE_FLAGS_HELP } from '../value-flags.js';

export const help = `Lists the install's stages in order, with who applies each and the commands to run. Needs no credentials.

Usage: linkerd-render stages [STAGE...] [FLAGS]

  -o, --output FORMAT     text (default), which is a script for sh that stops at the first failure, or json
  --secrets MODE          include (default), or omit, which the script passes on to render

${VALUE_FLAGS_HELP}
Examples:
  linkerd-render stages -f credentials.yaml --preset ha > install.sh
  linkerd-render stages --set cniEnabled=true,viz.enabled=true -o json
`;

const FLAGS = { ...VALUE_FLAGS, output: outputFlag('text', 'json'), secrets: SECRETS_FLAG } as const;

export const syntax: Syntax = { flags: FLAGS, operands: 'stages' };

export function run(args: string[]): number {
  const { values: flags, positionals } = parseFlags(args, FLAGS);
  const { layers, options } = readValues(flags);
  const selectors = namedOrAll(positionals);
  const install = checkValues(layers, { ...options, stages: selectors, needsCredentials: false });
  const stages = renderChecked(install, { secrets: flags.secrets });
  const given = [valueArguments(flags, options), contextArguments(flags)] as const;
  printProblems(install.warnings);
  print(flags.output === 'json' ? jsonText(stepsFor(stages, ...given)) : scriptFor(stages, ...given));
  return 0;
}
