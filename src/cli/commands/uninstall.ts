import { uninstall } from '../../cluster/apply/uninstall.js';
import { CLUSTER_FLAGS_HELP, clusterOf, withWaitTime } from '../cluster-flags.js';
import { namedOrAll, parseFlags, type Syntax } from '../command.js';
import { RUN_FLAGS, RUN_FLAGS_HELP, runWithPlan } from '../plan-run.js';
import { VALUE_FLAGS } from '../value-flags.js';

export const help = `Removes the install, or the named extensions. It keeps and lists anything that holds your own objects or data.
It needs no values, and ignores any that you give.

Usage: linkerd-render uninstall [EXTENSION...] [FLAGS]

${RUN_FLAGS_HELP}  --force                 go on although meshed pods still run

${CLUSTER_FLAGS_HELP}
Examples:
  linkerd-render uninstall viz
  linkerd-render uninstall --context staging --yes
`;

const FLAGS = { ...VALUE_FLAGS, ...RUN_FLAGS } as const;

export const syntax: Syntax = { flags: FLAGS, operands: 'extensions' };

export function run(args: string[]): Promise<number> {
  const { values: flags, positionals } = parseFlags(withWaitTime(args), FLAGS);
  const planned = {
    only: namedOrAll(positionals),
    deleteData: flags['delete-data'],
    force: flags.force,
  };
  return runWithPlan('uninstall', flags, (running) => uninstall(clusterOf(flags), { ...planned, ...running }));
}
