import { scriptFor } from '../../render/stages/commands.js';
import { render } from '../../render/stages/render.js';
import { atOnceWarnings, canApplyAtOnce, NOT_AT_ONCE, type Stage } from '../../render/stages/stage.js';
import { namedOrAll, outputFlag, parseFlags, type Syntax, UsageError } from '../command.js';
import { renderAll } from '../fleet/render-all.js';
import { printOmittedSecrets } from '../omitted-secrets.js';
import { jsonText, print, printNotice, printProblems } from '../output.js';
import { contextArguments, readValues, valueArguments } from '../read-values.js';
import { outputTree } from '../tree.js';
import { ALL_FLAG, SECRETS_FLAG, VALUE_FLAGS, VALUE_FLAGS_HELP } from '../value-flags.js';

export const help = `Prints the manifests of the named stages, or of the whole install, or writes them as a kustomize tree.

Usage: linkerd-render render [STAGE...] [FLAGS]

A STAGE is crds, config, cni, components or activation; an extension, or one of its stages; core; or all.
If linkerd-render.yaml gives the cluster an out folder, it writes there, unless you name a stage or give -o json or
--secrets only.

  --all                   write the tree of every cluster of linkerd-render.yaml; with --out, to DIR/NAME
  -o, --output FORMAT     yaml (default), or json for one List
  --out DIR               write a kustomize folder for each stage, and remove the files that it no longer needs
  --check                 with --out: change nothing, and exit 1 if the folder differs
  --flux SOURCE           with --out: also write Flux's Kustomizations, for the GitRepository [NAMESPACE/]NAME
  --sync-waves            give each object an Argo CD sync wave
  --secrets MODE          include (default); omit, which needs no private key; or only, for a pipe into SOPS or kubeseal

${VALUE_FLAGS_HELP}
Examples:
  linkerd-render render -f credentials.yaml | kubectl apply -f -
  linkerd-render render crds config -f credentials.yaml --preset ha > for-the-cluster-admin.yaml
  linkerd-render render components -f credentials.yaml --set proxy.logLevel=debug
  linkerd-render render -f prod.yaml --secrets omit --out clusters/prod/linkerd --flux flux-system
  linkerd-render render --all --check
`;

const FLAGS = {
  ...VALUE_FLAGS,
  ...ALL_FLAG,
  output: outputFlag('yaml', 'json'),
  out: { type: 'string', offer: 'folders' },
  check: { type: 'boolean' },
  flux: { type: 'string' },
  secrets: { ...SECRETS_FLAG, choices: [...SECRETS_FLAG.choices, 'only'] },
  'sync-waves': { type: 'boolean' },
} as const;

export const syntax: Syntax = { flags: FLAGS, operands: 'stages' };

const asJson = (stages: Stage[]): string =>
  jsonText({ apiVersion: 'v1', kind: 'List', items: stages.flatMap(({ manifests }) => manifests) });

type Flags = ReturnType<typeof parseFlags<typeof FLAGS>>['values'];

function checkTreeFlags({ out, output, secrets, flux, 'sync-waves': syncWaves, all }: Flags): void {
  const flag = all ? '--all' : '--out';
  if (out === '' || out === '-') throw new UsageError('--out takes a folder. Leave it out to print the manifests.');
  if (output === 'json') throw new UsageError(`${flag} writes YAML. Leave out -o json.`);
  if (secrets === 'only') throw new UsageError(`--secrets only prints the Secrets, for a pipe. Leave out ${flag}.`);
  if (flux !== undefined && syncWaves) throw new UsageError('--sync-waves is for Argo CD. Leave it out with --flux.');
}

function printStages(flags: Flags, selectors: string[] | undefined): number {
  const { secrets, 'sync-waves': syncWaves = flags.chosen?.cluster.syncWaves } = flags;
  if (flags.check) throw new UsageError('--check needs --out DIR, the folder to compare.');
  if (flags.flux !== undefined) throw new UsageError('--flux needs --out DIR, the folder that Flux is to read.');
  const { layers, options } = readValues(flags);
  const { stages, omittedSecrets, warnings } = render(layers, { ...options, stages: selectors, secrets, syncWaves });
  const isAppliedAtOnce = !syncWaves && secrets !== 'only';
  if (isAppliedAtOnce && selectors === undefined && !canApplyAtOnce(stages.map(({ name }) => name))) {
    printNotice(`${NOT_AT_ONCE} Name a stage (or all), use apply or --out DIR, or run this script:\n\n`);
    printNotice(scriptFor(stages, valueArguments(flags, options), contextArguments(flags)));
    return 1;
  }
  const advice = 'Use linkerd-render apply, or the script that linkerd-render stages prints.';
  printProblems([...warnings, ...(isAppliedAtOnce ? atOnceWarnings(stages, advice) : [])]);
  if (omittedSecrets) printOmittedSecrets(omittedSecrets);
  if (stages.length === 0) {
    const what = secrets === 'only' ? 'no Secret' : 'nothing';
    printNotice(`With these values there is ${what} in ${selectors?.join(' or ') ?? 'the install'}.\n`);
  }
  print(flags.output === 'json' ? asJson(stages) : stages.map(({ yaml }) => yaml).join(''));
  return 0;
}

export function run(args: string[]): number | Promise<number> {
  const { values: flags, positionals } = parseFlags(args, FLAGS);
  const selectors = namedOrAll(positionals);
  const asksToPrint = !flags.check && (selectors !== undefined || flags.output === 'json' || flags.secrets === 'only');
  const out = flags.out ?? (asksToPrint ? undefined : flags.chosen?.cluster.out);
  if (out !== undefined || flags.all) checkTreeFlags(flags);
  if (flags.eachCluster) return renderAll(flags.eachCluster, selectors);
  return out === undefined ? printStages(flags, selectors) : outputTree(out, flags, selectors);
}
