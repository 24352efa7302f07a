import { gather, isError, type Problem } from '../../base/problems.js';
import type { ValidateOptions } from '../../render/install/check.js';
import { validate } from '../../render/stages/render.js';
import { namedOrAll, outputFlag, parseFlags, type Syntax } from '../command.js';
import { forAll } from '../fleet/all.js';
import { problemsOfLinks } from '../fleet/links.js';
import { printNotice } from '../output.js';
import { printProblemsAs } from '../problem-formats.js';
import { readValues, validForOf } from '../read-values.js';
import { ALL_FLAG, SECRETS_FLAG, VALUE_FLAGS, VALUE_FLAGS_HELP, type ValueFlags } from '../value-flags.js';

export const help = `Reports every problem in the values, and renders nothing. Exits 1 if any is an error.

Usage: linkerd-render validate [STAGE...] [FLAGS]

If you name stages, the values need only the credentials that those stages use.

  --all                   every cluster of linkerd-render.yaml, and whether those that are linked agree
  -o, --output FORMAT     text (default), json, github (annotations on a pull request) or sarif
  --secrets MODE          include (default), or omit, which needs no private key
  --strict                also exit 1 on a warning
  --valid-for TIME        refuse a certificate that ends sooner than this, as in 30d, in place of the warning at 60 days

${VALUE_FLAGS_HELP}
Examples:
  linkerd-render validate -f prod.yaml -f credentials.yaml --kube-version 1.34
  linkerd-render validate -f prod.yaml -f credentials.yaml --strict --valid-for 30d
  linkerd-render validate crds -f prod.yaml -o json
`;

const FLAGS = {
  ...VALUE_FLAGS,
  ...ALL_FLAG,
  output: outputFlag('text', 'json', 'github', 'sarif'),
  secrets: SECRETS_FLAG,
  strict: { type: 'boolean' },
  'valid-for': { type: 'string' },
} as const;

export const syntax: Syntax = { flags: FLAGS, operands: 'stages' };

function problemsIn(flags: ValueFlags, wanted: Pick<ValidateOptions, 'stages' | 'secrets' | 'validFor'>): Problem[] {
  return gather(() => {
    const { layers, options } = readValues(flags);
    return validate(layers, { ...options, ...wanted });
  });
}

export async function run(args: string[]): Promise<number> {
  const { values: given, positionals } = parseFlags(args, FLAGS);
  const { eachCluster, strict, output } = given;
  const wanted = { stages: namedOrAll(positionals), validFor: validForOf(given['valid-for']) };
  // SARIF is one document, however many clusters there are.
  const forSarif: Problem[][] = [];
  function report(flags: typeof given): number {
    const ofLinks = eachCluster ? problemsOfLinks(flags, eachCluster) : [];
    const problems = [...problemsIn(flags, { ...wanted, secrets: flags.secrets }), ...ofLinks];
    // An annotation is read apart from the cluster's line.
    const isNamed = eachCluster && (output === 'github' || output === 'sarif');
    const shown = problems.map((one) => (isNamed ? { ...one, message: `${flags.cluster}: ${one.message}` } : one));
    if (output === 'sarif') forSarif.push(shown);
    else printProblemsAs(output, shown);
    return (strict ? problems.length > 0 : problems.some(isError)) ? 1 : 0;
  }
  const options = { command: 'validate', verdicts: ['valid', 'not valid'], isJson: output === 'json' };
  const code = eachCluster ? await forAll(eachCluster, report, options) : report(given);
  if (output === 'sarif') printProblemsAs(output, forSarif.flat());
  if (output === 'text' && code === 0 && !eachCluster) printNotice('The values are valid.\n');
  return code;
}
