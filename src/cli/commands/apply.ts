import { formatProblem, gather, InputError, isError, type Problem } from '../../base/problems.js';
import { distinctBy } from '../../base/tree.js';
import { apply } from '../../cluster/apply/apply.js';
import { validate } from '../../render/stages/render.js';
import { CLUSTER_FLAGS_HELP, type ClusterFlags, clusterOf, connectionOf, withWaitTime } from '../cluster-flags.js';
import { namedOrAll, parseFlags, type Syntax } from '../command.js';
import { forAll } from '../fleet/all.js';
import { problemsOfLinks } from '../fleet/links.js';
import { APPLY_FLAGS, APPLY_FLAGS_HELP, diffOptionsOf, runWithPlan } from '../plan-run.js';
import { readValues } from '../read-values.js';
import { ALL_FLAG, VALUE_FLAGS, VALUE_FLAGS_HELP, type ValueFlags } from '../value-flags.js';

export const help = `Installs, changes or takes over Linkerd: shows the plan, checks it, and applies it stage by stage.
Then it deletes the objects that the values no longer produce. If it is interrupted, run it again.

Usage: linkerd-render apply [STAGE...] [FLAGS]

A STAGE is a stage's name, an extension's name, or core.

${APPLY_FLAGS_HELP}  --all                   every cluster of linkerd-render.yaml, in its order; it stops at the first failure

${CLUSTER_FLAGS_HELP}
${VALUE_FLAGS_HELP}
Examples:
  linkerd-render apply -f prod.yaml -f credentials.yaml --context prod
  linkerd-render apply -f prod.yaml -f credentials.yaml --set linkerdVersion=2.20 --restart
  linkerd-render apply components -f prod.yaml -f credentials.yaml --yes
`;

const FLAGS = { ...VALUE_FLAGS, ...APPLY_FLAGS, ...ALL_FLAG } as const;

export const syntax: Syntax = { flags: FLAGS, operands: 'stages' };

type Flags = ValueFlags & ClusterFlags & { readonly secrets?: 'include' | 'omit' };

/** Refuses what the files alone show, so that a slip in the last cluster does not leave a fleet half changed. */
function checkBeforeChanging(clusters: readonly Flags[], selectors: readonly string[]): void {
  const stages = namedOrAll(selectors);
  const problemsOf = (flags: Flags): Problem[] => {
    connectionOf(flags);
    const { layers, options } = readValues(flags);
    return [...validate(layers, { ...options, stages, secrets: flags.secrets }), ...problemsOfLinks(flags, clusters)];
  };
  const errors = clusters.map((flags) => gather(() => problemsOf(flags)).filter(isError));
  const refused = clusters.filter((_, index) => errors[index]?.length).map(({ cluster }) => cluster);
  if (refused.length === 0) return;
  const message = `No cluster was changed, because of these problems in ${refused.join(', ')}.`;
  const summary: Problem = { severity: 'error', code: 'invalid-input', path: '', message };
  throw new InputError([...distinctBy(errors.flat(), formatProblem), summary]);
}

export function run(args: string[]): Promise<number> {
  const { values: given, positionals } = parseFlags(withWaitTime(args), FLAGS);
  function applyTo(flags: typeof given): Promise<number> {
    const { layers, options } = readValues(flags);
    const planned = diffOptionsOf(flags, positionals, options);
    return runWithPlan('apply', flags, (running) => apply(clusterOf(flags), layers, { ...planned, ...running }));
  }
  if (!given.eachCluster) return applyTo(given);
  checkBeforeChanging(given.eachCluster, positionals);
  const isJson = given.output === 'json';
  return forAll(given.eachCluster, applyTo, {
    command: 'apply',
    verdicts: ['applied'],
    hasReports: true,
    stopsAtFailure: true,
    isJson,
  });
}
