import { treeSource } from '../../kustomize/source.js';
import { refusal } from '../../problems.js';
import { scriptFor } from '../../stages/commands.js';
import { atOnceWarnings, canApplyAtOnce, NOT_AT_ONCE } from '../../stages/selection.js';
import { render, type Stage } from '../../stages/render.js';
import { outputFlag, parseFlags, type Syntax, UsageError } from '../command.js';
import { jsonText, print, printNotice, printProblems } from '../output.js';
import { outputTree } from '../tree.js';
import { readValues, valueArguments } from '../read-values.js';
import { SECRETS_FLAG, VALUE_FLAGS, VALUE_FLAGS_HELP } from '../value-flags.js';

export const help = `Prints the manifests of the named stages, or of the whole install, or writes them as a kustomize tree.

Usage: linkerd-render render [STAGE...] [FLAGS]

A STAGE is crds, config, cni, components or activation; an extension, or one of its stages; core; or all.

  -o, --output FORMAT     yaml (default), or json for one List
  --out DIR               write a folder for each stage, and remove the files of an earlier run that are stale
  --check                 with --out: change nothing, and exit 1 if the folder differs
  --secrets MODE          include (default), or omit, which needs no private key
  --sync-waves            give each object its stage's Argo CD sync wave

${VALUE_FLAGS_HELP}
Examples:
  linkerd-render render -f credentials.yaml | kubectl apply -f -
  linkerd-render render crds config -f credentials.yaml --preset ha > for-the-cluster-admin.yaml
  linkerd-render render components -f credentials.yaml --set proxy.logLevel=debug
  linkerd-render render -f prod.yaml --secrets omit --out clusters/prod/linkerd
`;

const FLAGS = {
  ...VALUE_FLAGS,
  output: outputFlag('yaml', 'json'),
  out: { type: 'string', offer: 'folders' },
  check: { type: 'boolean' },
  secrets: SECRETS_FLAG,
  'sync-waves': { type: 'boolean' },
} as const;

export const syntax: Syntax = { flags: FLAGS, operands: 'stages' };

const asJson = (stages: Stage[]): string =>
  jsonText({ apiVersion: 'v1', kind: 'List', items: stages.flatMap(({ manifests }) => manifests) });

export function run(args: string[]): number {
  const { values: flags, positionals } = parseFlags(args, FLAGS);
  const syncWaves = flags['sync-waves'];
  const { out, secrets, check = false } = flags;
  if (check && out === undefined) throw new UsageError('--check needs --out DIR, the folder to compare.');
  if (out === '' || out === '-') throw new UsageError('--out takes a folder. Leave it out to print the manifests.');
  if (out !== undefined && flags.output === 'json') throw new UsageError('--out writes YAML. Leave out -o json.');
  const { layers, options } = readValues(flags);
  const selectors = positionals.length > 0 ? positionals : undefined;
  const renderOptions = { ...options, stages: selectors, secrets, syncWaves };
  if (out !== undefined) return outputTree(out, treeSource(layers, renderOptions), check);
  const { stages, warnings } = render(layers, renderOptions);
  if (selectors === undefined && !syncWaves && !canApplyAtOnce(stages.map(({ name }) => name))) {
    printProblems(
      refusal(`${NOT_AT_ONCE} Name a stage (or all), use apply or --out DIR, or run this script:`).problems,
    );
    printNotice(`\n${scriptFor(stages, valueArguments(flags, options))}`);
    return 1;
  }
  const advice = 'Use linkerd-render apply, or the script that linkerd-render stages prints.';
  printProblems([...warnings, ...(syncWaves ? [] : atOnceWarnings(stages, advice))]);
  if (stages.length === 0) printNotice(`With these values there is nothing in ${positionals.join(' or ')}.\n`);
  print(flags.output === 'json' ? asJson(stages) : stages.map(({ yaml }) => yaml).join(''));
  return 0;
}
