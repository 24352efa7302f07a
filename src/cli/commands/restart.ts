import { isDnsLabel } from '../../base/formats/names.js';
import { formatRestartPlan } from '../../changes/restart-plan.js';
import { planRestart, restart } from '../../cluster/apply/restart.js';
import { restartOptionsOf } from '../asking.js';
import {
  CLUSTER_FLAGS,
  CLUSTER_FLAGS_HELP,
  clusterOf,
  LOCATE_FLAG,
  LOCATE_FLAG_HELP,
  showStatus,
  withWaitTime,
} from '../cluster-flags.js';
import { namedOrAll, parseFlags, type Syntax } from '../command.js';
import { jsonText, print, printNotice, printProblems, printReport } from '../output.js';
import { AT_ONCE_HELP, RESTART_FLAGS } from '../run-flags.js';
import { UsageError } from '../usage-error.js';

export const help = `Restarts each workload whose pods differ from what the injector would make now, and says why.
It takes a few at a time, and stops at the first that does not come back. It lists those that a restart would not help.

Usage: linkerd-render restart [NAMESPACE...] [FLAGS]

It needs no values. Without a NAMESPACE, it covers the whole cluster.

  --dry-run               only list the workloads
  -y, --yes               do not ask; needed where there is no terminal
${AT_ONCE_HELP}  --wait TIME             how long to wait for each workload (default 5m)
  -o, --output FORMAT     text (default) or json
${LOCATE_FLAG_HELP}
${CLUSTER_FLAGS_HELP}
Examples:
  linkerd-render restart --dry-run
  linkerd-render restart shop payments --at-once 1 --yes
`;

const FLAGS = { ...CLUSTER_FLAGS, ...RESTART_FLAGS, ...LOCATE_FLAG, 'dry-run': { type: 'boolean' } } as const;

export const syntax: Syntax = { flags: FLAGS };

export async function run(args: string[]): Promise<number> {
  const { values: flags, positionals } = parseFlags(withWaitTime(args), FLAGS);
  const misfit = positionals.find((name) => !isDnsLabel(name));
  if (misfit !== undefined) throw new UsageError(`${misfit} is not the name of a namespace.`);
  const [cluster, restarting, isJson] = [clusterOf(flags), restartOptionsOf(flags), flags.output === 'json'];
  const scope = {
    namespaces: namedOrAll(positionals),
    linkerdNamespace: flags['linkerd-namespace'],
    now: new Date(),
  };
  if (flags['dry-run']) {
    const plan = await planRestart(cluster, scope);
    if (isJson) print(jsonText(plan));
    else printReport(formatRestartPlan(plan));
    return 0;
  }
  const outcome = await restart(cluster, { ...scope, ...restarting }).finally(() => showStatus(''));
  if (isJson) print(jsonText(outcome));
  printProblems(outcome.warnings);
  if (outcome.restarts.length > 0) printNotice(outcome.isCarriedOut ? 'Done.\n' : 'Nothing was restarted.\n');
  return outcome.isCarriedOut ? 0 : 1;
}
