import { check } from '../../cluster/check/check.js';
import { checkPre } from '../../cluster/check/pre/check-pre.js';
import { formatReport } from '../../cluster/check/report.js';
import { isBlocking } from '../../cluster/check/run.js';
import {
  CLUSTER_FLAGS,
  CLUSTER_FLAGS_HELP,
  clusterOf,
  kubectlArguments,
  millisecondsOf,
  showStatus,
  showWait,
  withWaitTime,
} from '../cluster-flags.js';
import { namedOrAll, outputFlag, parseFlags, type Syntax, UsageError } from '../command.js';
import { forAll } from '../fleet/all.js';
import { jsonText, print, printProblems } from '../output.js';
import { readValues, validForOf, valueArguments } from '../read-values.js';
import { ALL_FLAG, SECRETS_FLAG, VALUE_FLAGS, VALUE_FLAGS_HELP } from '../value-flags.js';

export const help = `Checks a cluster against the values. It changes nothing there, and needs no credentials file.

Usage: linkerd-render check pre [STAGE...] [FLAGS]   checks that you can install, and prints the commands to run
       linkerd-render check [STAGE...] [FLAGS]       checks that the install works, or only the named stages

A STAGE is a stage's name, an extension's name, or core.

  --all                   every cluster of linkerd-render.yaml, one after another
  --wait [TIME]           check again until nothing fails, for at most this long (default 5m)
  --strict                also fail on a warning, and on what could not be checked
  --valid-for TIME        without pre: fail on a certificate that ends sooner than this, as in 30d
  --secrets omit          with pre: do not ask for the right to apply Secrets
  -o, --output FORMAT     text (default) or json

${CLUSTER_FLAGS_HELP}
${VALUE_FLAGS_HELP}
Examples:
  linkerd-render check pre -f prod.yaml --context prod
  linkerd-render check components -f prod.yaml --wait
  linkerd-render check -f prod.yaml -o json
`;

const FLAGS = {
  ...VALUE_FLAGS,
  ...ALL_FLAG,
  ...CLUSTER_FLAGS,
  wait: { type: 'string', default: '0' },
  strict: { type: 'boolean' },
  'valid-for': { type: 'string' },
  secrets: SECRETS_FLAG,
  output: outputFlag('text', 'json'),
} as const;

export const syntax: Syntax = {
  flags: FLAGS,
  operands: 'stages',
  actions: { pre: { flags: FLAGS, operands: 'stages' } },
};

type Flags = ReturnType<typeof parseFlags<typeof FLAGS>>['values'];

async function checkOne(flags: Flags, positionals: string[], wait: number, validFor?: string): Promise<number> {
  const cluster = clusterOf(flags);
  const { layers, options } = readValues(flags);
  const selectors = positionals.filter((selector) => selector !== 'pre');
  const shared = {
    stages: namedOrAll(selectors),
    extensions: options.extensions,
    now: options.now,
    wait,
    strict: flags.strict,
    onWait: showWait,
  };
  const report = positionals.includes('pre')
    ? await checkPre(cluster, layers, {
        ...shared,
        secrets: flags.secrets,
        valueArguments: valueArguments(flags, options),
        kubectlArguments: kubectlArguments(flags),
      })
    : await check(cluster, layers, { ...shared, validFor });
  if (wait > 0) showStatus('');
  printProblems(report.warnings);
  print(flags.output === 'json' ? jsonText(report) : formatReport(report));
  return isBlocking(report, flags.strict) ? 1 : 0;
}

export function run(args: string[]): Promise<number> {
  const { values: flags, positionals } = parseFlags(withWaitTime(args), FLAGS);
  const wait = millisecondsOf('--wait', flags.wait);
  const validFor = validForOf(flags['valid-for']);
  if (validFor && positionals.includes('pre'))
    throw new UsageError('--valid-for is for a running install. Before one, give it to validate.');
  const step = (one: Flags): Promise<number> => checkOne(one, positionals, wait, validFor);
  if (!flags.eachCluster) return step(flags);
  const isJson = flags.output === 'json';
  return forAll(flags.eachCluster, step, { command: 'check', verdicts: ['passed'], hasReports: true, isJson });
}
