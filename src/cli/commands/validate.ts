import type { ValidateOptions } from '../../install/check.js';
import { gather, isError, type Problem } from '../../problems.js';
import { validate } from '../../stages/render.js';
import { outputFlag, parseFlags, type Syntax } from '../command.js';
import { jsonText, print, printNotice, printProblems } from '../output.js';
import { readValues } from '../read-values.js';
import { SECRETS_FLAG, VALUE_FLAGS, VALUE_FLAGS_HELP, type ValueFlags } from '../value-flags.js';

export const help = `Reports every problem in the values, and renders nothing. Exits 1 if any is an error.

Usage: linkerd-render validate [STAGE...] [FLAGS]

With stages, only the credentials that those stages need are asked for.

  -o, --output FORMAT     text (default), or json for a list of problems on standard output
  --secrets MODE          include (default), or omit, which needs no private key

${VALUE_FLAGS_HELP}
Examples:
  linkerd-render validate -f prod.yaml -f credentials.yaml --kube-version 1.34
  linkerd-render validate crds -f prod.yaml -o json
`;

const FLAGS = { ...VALUE_FLAGS, output: outputFlag('text', 'json'), secrets: SECRETS_FLAG } as const;

export const syntax: Syntax = { flags: FLAGS, operands: 'stages' };

function problemsIn(flags: ValueFlags, stages: string[], secrets: ValidateOptions['secrets']): Problem[] {
  return gather(() => {
    const { layers, options } = readValues(flags);
    return validate(layers, { ...options, stages: stages.length > 0 ? stages : undefined, secrets });
  });
}

export function run(args: string[]): number {
  const { values: flags, positionals } = parseFlags(args, FLAGS);
  const problems = problemsIn(flags, positionals, flags.secrets);
  const isValid = !problems.some(isError);
  if (flags.output === 'json') print(jsonText(problems));
  else printProblems(problems);
  if (flags.output === 'text' && isValid) printNotice('The values are valid.\n');
  return isValid ? 0 : 1;
}
