import { check } from '../../check/check.js';
import { formatReport } from '../../check/report/format.js';
import { checkPre } from '../../check/pre/check-pre.js';
import type { Report, Result } from '../../check/report/report.js';
import { connectionFlags, NO_KUBECTL } from '../../node/kubectl-process.js';
import { kubectlCluster } from '../../node/kubectl.js';
import { parseDuration } from '../../formats/units.js';
import { outputFlag, parseFlags, type Syntax, UsageError } from '../command.js';
import { jsonText, print, printProblems } from '../output.js';
import { readValues, valueArguments } from '../read-values.js';
import { SECRETS_FLAG, VALUE_FLAGS, VALUE_FLAGS_HELP } from '../value-flags.js';
import { waitFor } from '../wait.js';

export const help = `Checks a cluster against the values. It changes nothing there, and needs no credentials file.

Usage: linkerd-render check pre [STAGE...] [FLAGS]   before applying: ends with the commands for you to run
       linkerd-render check [STAGE...] [FLAGS]       after applying: with no stage, all that applies

A STAGE is a stage's name, an extension's name, or core.

  --kubeconfig FILE       as for kubectl, which must be on PATH
  --context NAME
  --as USER, --as-group GROUP
  --request-timeout TIME  how long one run of kubectl may take (default 30s)
  --wait [TIME]           check again until nothing fails, for at most this long (default 5m)
  --strict                also fail on a warning, and on what could not be checked
  --secrets omit          with pre: the Secrets reach the cluster another way
  -o, --output FORMAT     text (default) or json

${VALUE_FLAGS_HELP}
Examples:
  linkerd-render check pre -f prod.yaml --context prod
  linkerd-render check components -f prod.yaml --wait
  linkerd-render check -f prod.yaml -o json
`;

const TEXT = { type: 'string' } as const;
const FLAGS = {
  ...VALUE_FLAGS,
  kubeconfig: { ...TEXT, offer: 'files' },
  context: TEXT,
  as: TEXT,
  'as-group': { ...TEXT, multiple: true },
  'request-timeout': { ...TEXT, default: '30s' },
  wait: { ...TEXT, default: '0' },
  strict: { type: 'boolean' },
  secrets: SECRETS_FLAG,
  output: outputFlag('text', 'json'),
} as const;

export const syntax: Syntax = {
  flags: FLAGS,
  operands: 'stages',
  actions: { pre: { flags: FLAGS, operands: 'stages' } },
};

/** A timer holds no more than this. */
const LONGEST_TIME = 2 ** 31 - 1;

function millisecondsOf(flag: string, text: string): number {
  const milliseconds = parseDuration(text);
  if (milliseconds === undefined) throw new UsageError(`${flag} takes a time such as 90s or 5m, not ${text}.`);
  return Math.min(milliseconds, LONGEST_TIME);
}

/** No stage's name starts with a digit, so what follows --wait can be told from its time. */
const withWaitTime = (args: string[]): string[] =>
  args.map((arg, index) => (arg === '--wait' && !/^\d/.test(args[index + 1] ?? '') ? '--wait=5m' : arg));

export async function run(args: string[]): Promise<number> {
  const { values: flags, positionals } = parseFlags(withWaitTime(args), FLAGS);
  const patience = millisecondsOf('--wait', flags.wait);
  // As for kubectl, a time-out of zero is none.
  const timeout = millisecondsOf('--request-timeout', flags['request-timeout']) || LONGEST_TIME;
  const connection = {
    kubeconfig: flags.kubeconfig,
    context: flags.context,
    as: flags.as,
    asGroups: flags['as-group'],
  };
  const cluster = kubectlCluster({ ...connection, timeout });

  const { layers, options } = readValues(flags);
  const { extensions } = options;
  const selectors = positionals.filter((selector) => selector !== 'pre');
  const stages = selectors.length > 0 ? selectors : undefined;
  const repeated = {
    valueArguments: valueArguments(flags, options),
    kubectlArguments: connectionFlags(connection),
  };
  const attempt = (): Promise<Report> =>
    positionals.includes('pre')
      ? checkPre(cluster, layers, { stages, extensions, secrets: flags.secrets, ...repeated })
      : check(cluster, layers, { stages, extensions, now: new Date() });

  const stands = ({ status }: Result): boolean => (flags.strict ? status !== 'passed' : status === 'failed');
  const mayPass = ({ findings }: Result): boolean => !findings.some(({ message }) => message.startsWith(NO_KUBECTL));
  const report = await waitFor(attempt, (result) => stands(result) && mayPass(result), patience);
  printProblems(report.warnings);
  print(flags.output === 'json' ? jsonText(report) : formatReport(report));
  return report.sections.some(({ results }) => results.some(stands)) ? 1 : 0;
}
