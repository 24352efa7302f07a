import { join, resolve } from 'node:path';
import { writeYaml } from '../../base/yaml/write.js';
import { formatImport } from '../../cluster/import/format.js';
import { importInstall } from '../../cluster/import/import.js';
import { CLUSTER_NAME, CLUSTER_NAME_RULE } from '../../gitops/fleet/fields.js';
import { createPrivateFiles } from '../../node/create-private-files.js';
import { commandLine } from '../../render/stages/commands.js';
import { CLUSTER_FLAGS, clusterOf, CONNECTION_HELP, kubectlArguments } from '../cluster-flags.js';
import { parseFlags, refuseOperands, type Syntax, UsageError } from '../command.js';
import { fleetFor, isListed, nameFromContext } from '../fleet/imported.js';
import { printNotice, printProblems } from '../output.js';

export const help = `Writes the values and credentials of the Linkerd that runs in a cluster, whoever installed it. It changes nothing there.

Usage: linkerd-render import --out DIR [FLAGS]

  --out DIR               the folder for values.yaml, credentials.yaml, which git is told to ignore, and linkerd-render.yaml
  --cluster NAME          the cluster's name in linkerd-render.yaml (default: from its context)
  -n, --namespace NAME    the control plane's namespace (default: wherever linkerd-config is)

${CONNECTION_HELP}
Examples:
  linkerd-render import --out mesh --context prod
  cd mesh && linkerd-render diff
  linkerd-render apply
`;

const { 'no-fleet': _, ...CONNECTION_FLAGS } = CLUSTER_FLAGS;
const FLAGS = {
  ...CONNECTION_FLAGS,
  out: { type: 'string', offer: 'folders' },
  namespace: { type: 'string', short: 'n' },
} as const;

export const syntax: Syntax = { flags: FLAGS };

const SECRECY = '# Private keys and other secrets: keep this file out of version control.\n';

export async function run(args: string[]): Promise<number> {
  const { values: flags, positionals } = parseFlags(args, FLAGS, ({ cluster }) => isListed(cluster));
  refuseOperands(positionals, 'Name the folder with --out.');
  if (!flags.out) throw new UsageError('--out DIR is needed, to say where the files go.');
  if (flags.cluster !== undefined && !CLUSTER_NAME.test(flags.cluster))
    throw new UsageError(`--cluster takes a name of ${CLUSTER_NAME_RULE}.`);
  const imported = await importInstall(clusterOf(flags), { namespace: flags.namespace, now: new Date() });

  const [values, credentials] = [join(flags.out, 'values.yaml'), join(flags.out, 'credentials.yaml')];
  const { context, server } = imported.target ?? {};
  const name = flags.cluster ?? nameFromContext(context);
  const fleet = fleetFor(flags.out, name, context, [values, credentials]);
  createPrivateFiles([
    { file: values, text: writeYaml(imported.values) },
    { file: credentials, text: SECRECY + writeYaml(imported.credentials), isSecret: true },
    ...('created' in fleet ? [fleet.created] : []),
  ]);
  const kubeconfig = flags.kubeconfig && resolve(flags.kubeconfig);
  const diff = ['linkerd-render', 'diff', ...kubectlArguments({ ...flags, kubeconfig, context: undefined })];
  const next =
    'created' in fleet
      ? `${fleet.created.file} binds them to the cluster.\nNext: ${commandLine('cd', flags.out)} && ${commandLine(...diff)}`
      : `${fleet.advice}\nNext: ${commandLine(...diff, '--cluster', name)}`;
  if (server) printNotice(`Read ${context ? `the context ${context} (${server})` : server}.\n`);
  printNotice(`Wrote ${values} and ${credentials}.\n`);
  printProblems(imported.warnings);
  printNotice(`${formatImport(imported)}\n${next}\n`);
  return 0;
}
