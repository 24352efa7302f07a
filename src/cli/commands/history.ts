import { formatHistory } from '../../changes/history.js';
import { history } from '../../cluster/history.js';
import { CLUSTER_FLAGS, CLUSTER_FLAGS_HELP, clusterOf, LOCATE_FLAG, LOCATE_FLAG_HELP } from '../cluster-flags.js';
import { outputFlag, parseFlags, refuseOperands, type Syntax } from '../command.js';
import { jsonText, print, printReport } from '../output.js';

export const help = `Lists the last ten runs of apply in a cluster: who ran each and when, how it ended, and the values that it changed.

Usage: linkerd-render history [FLAGS]

  -o, --output FORMAT     text (default) or json
${LOCATE_FLAG_HELP}
${CLUSTER_FLAGS_HELP}
Examples:
  linkerd-render history --context prod
`;

const FLAGS = { ...CLUSTER_FLAGS, ...LOCATE_FLAG, output: outputFlag('text', 'json') } as const;

export const syntax: Syntax = { flags: FLAGS };

export async function run(args: string[]): Promise<number> {
  const { values: flags, positionals } = parseFlags(args, FLAGS);
  refuseOperands(positionals);
  const runs = await history(clusterOf(flags), { linkerdNamespace: flags['linkerd-namespace'] });
  if (flags.output === 'json') print(jsonText(runs));
  else printReport(formatHistory(runs));
  return 0;
}
