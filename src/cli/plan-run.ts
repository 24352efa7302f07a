// What the commands that plan a change, and carry it out, share.
import { formatPlan } from '../changes/format.js';
import type { Plan } from '../changes/plan.js';
import type { ApplyOptions, ApplyOutcome, DiffOptions } from '../cluster/apply/apply.js';
import type { RunOptions } from '../cluster/apply/run.js';
import { ask, restartOptionsOf, waitOptionsOf } from './asking.js';
import { CLUSTER_FLAGS, showStatus } from './cluster-flags.js';
import { namedOrAll, outputFlag, reportFailure } from './command.js';
import { jsonText, print, printNotice, printProblems } from './output.js';
import type { GivenValues } from './read-values.js';
import { ASKING_FLAGS, type AskingFlags, AT_ONCE_HELP, RESTART_FLAGS, type RestartFlags } from './run-flags.js';
import { SECRETS_FLAG } from './value-flags.js';

export const PLAN_FLAGS = {
  ...CLUSTER_FLAGS,
  'delete-data': { type: 'boolean' },
  force: { type: 'boolean' },
  output: outputFlag('text', 'json'),
} as const;

export const RUN_FLAGS = { ...PLAN_FLAGS, ...ASKING_FLAGS } as const;

export const APPLY_FLAGS = {
  ...RUN_FLAGS,
  ...RESTART_FLAGS,
  secrets: SECRETS_FLAG,
  restart: { type: 'boolean' },
} as const;

export const PLAN_FLAGS_HELP = `  --delete-data           also delete CRDs, Namespaces and volume claims that hold your objects or data
  -o, --output FORMAT     text (default) or json
`;

export const RUN_FLAGS_HELP = `  -y, --yes               do not ask; needed where there is no terminal
  --wait TIME             how long to wait for each stage (default 5m)
${PLAN_FLAGS_HELP}`;

export const APPLY_FLAGS_HELP = `  --restart               then restart the workloads whose proxies are outdated, as the restart command does
${AT_ONCE_HELP}${RUN_FLAGS_HELP}  --force                 go on even if proxies may refuse each other, a release is skipped, or check pre fails
  --secrets omit          do not write or delete the install's Secrets, because another tool delivers them
`;

export const diffOptionsOf = (
  flags: Pick<DiffOptions, 'secrets' | 'force'> & { readonly 'delete-data'?: boolean },
  selectors: string[],
  { extensions, now }: GivenValues['options'],
): DiffOptions => ({
  stages: namedOrAll(selectors),
  extensions,
  now,
  secrets: flags.secrets,
  deleteData: flags['delete-data'],
  force: flags.force,
});

export function printPlan(plan: Plan, output?: string): void {
  const colour = process.stdout.isTTY && process.stdout.hasColors();
  print(output === 'json' ? jsonText(plan) : formatPlan(plan, { colour }));
  printProblems(plan.warnings);
}

/** Shows each plan, asks, and shows progress. `onShown` is told of each plan. */
export function runOptionsOf(flags: AskingFlags, onShown?: (plan: Plan) => void): RunOptions {
  return {
    ...waitOptionsOf(flags),
    confirm: flags.yes ? undefined : (plan) => ask('Carry out this plan', plan),
    onPlan(plan) {
      onShown?.(plan);
      showStatus('');
      if (flags.output !== 'json') return printPlan(plan);
      // The JSON comes last, with the outcome.
      if (!flags.yes) printNotice(formatPlan(plan));
      printProblems(plan.warnings);
    },
    onProgress(part, objects) {
      showStatus('');
      if (objects > 0) printNotice(`${part}: ${objects} ${objects === 1 ? 'object' : 'objects'}\n`);
    },
  };
}

/** Carries out one plan, with the restarts after it if the flags ask for them, and gives the exit code. */
export async function runWithPlan(
  command: string,
  flags: RestartFlags & { readonly restart?: boolean },
  run: (options: RunOptions & Pick<ApplyOptions, 'restart'>) => Promise<ApplyOutcome>,
): Promise<number> {
  const isJson = flags.output === 'json';
  let shown: Partial<Plan> = {};
  const options = {
    ...runOptionsOf(flags, (plan) => (shown = plan)),
    ...(flags.restart && { restart: restartOptionsOf(flags) }),
  };
  try {
    const outcome = await run(options).finally(() => showStatus(''));
    const { isCarriedOut, warnings, restart } = outcome;
    if (isJson) print(jsonText(outcome));
    printProblems([...warnings.slice(shown.warnings?.length), ...(restart?.warnings ?? [])]);
    if (!isCarriedOut) printNotice('Nothing was changed.\n');
    else if (restart?.isCarriedOut === false) printNotice('The plan was carried out, and nothing was restarted.\n');
    else
      printNotice(outcome.meshRestart.length > 0 && !restart ? 'Done. Next, run linkerd-render restart.\n' : 'Done.\n');
    return (restart ?? outcome).isCarriedOut ? 0 : 1;
  } catch (error) {
    return reportFailure(
      error,
      command,
      isJson ? (problems) => ({ ...shown, isCarriedOut: false, problems }) : undefined,
    );
  }
}
