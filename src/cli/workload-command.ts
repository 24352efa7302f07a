import type { PodTemplates } from '../inject/workloads/kinds.js';
import { type Report, titleOf } from '../inject/run/report.js';
import type { Run, Source } from '../inject/run/run.js';
import { displayName } from '../node/read-text.js';
import { attempt, type Problem, refuseErrors } from '../problems.js';
import { choice, UsageError } from './command.js';
import { readInput } from './input.js';
import { printNotice, printProblems } from './output.js';
import { Progress } from './progress.js';
import { workloadFiles } from './workload-files.js';
import { WorkloadOutput } from './workload-output.js';

/** The flags of inject, uninject and preview alike. */
export const WORKLOAD_FLAGS = {
  'pod-template': { type: 'string', multiple: true },
  output: { type: 'string', short: 'o' },
  quiet: { type: 'boolean', short: 'q' },
} as const;

export const WORKLOAD_FLAGS_HELP = `  --pod-template KIND.GROUP=PATH  treat another kind as a workload, as in CloneSet.apps.kruise.io=spec.template
  -o, --output yaml|json          the format to print
  -q, --quiet                     print warnings, but no line for each object`;

export interface WorkloadFlags {
  readonly 'pod-template'?: string[];
  readonly output?: string;
  readonly quiet?: boolean;
}

/** The values of a repeated `--flag KEY=VALUE`. */
export function pairs(flag: string, given: readonly string[] = []): Record<string, string> {
  const entries = given.map((pair): [string, string] => {
    const equals = pair.indexOf('=');
    if (equals < 1) throw new UsageError(`${flag} takes KEY=VALUE, not ${pair}.`);
    return [pair.slice(0, equals), pair.slice(equals + 1)];
  });
  return Object.fromEntries(entries);
}

export const podTemplatesIn = (flags: WorkloadFlags): PodTemplates => pairs('--pod-template', flags['pod-template']);

export function checkUsage(paths: readonly string[], flags: WorkloadFlags & { readonly values?: unknown }): void {
  if (paths.length === 0) {
    const hint = flags.values ? ' Workloads are named without -f, which gives values.' : '';
    throw new UsageError(`Name a file or a folder, or - for standard input.${hint}`);
  }
  choice('--output', flags.output, ['yaml', 'json']);
}

export function readSources(paths: readonly string[]): Source[] {
  const problems: Problem[] = [];
  const files = paths.flatMap((path) => attempt(problems, () => workloadFiles(path)));
  const sources = files.flatMap((file) =>
    attempt(problems, () => [{ text: readInput(file), file: displayName(file) }]),
  );
  refuseErrors(problems);
  return sources;
}

const reportLine = (report: Report): string => `${titleOf(report)}: ${report.result}. ${report.reason}\n`;

const LONG_RUN_CHARACTERS = 1_000_000;

/** V8's defaults suit programs that run for hours. Here its optimiser would still be busy when the work is done. */
function tuneForLongRun(): void {
  const { setFlagsFromString } = require('node:v8') as typeof import('node:v8');
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=200 --semi-space-growth-factor=16');
}

/** Prints nothing until every source has been accepted. A preview prints what `takeMade` gives, in place of the input. */
export function runOverSources(
  sources: readonly Source[],
  run: Run,
  flags: WorkloadFlags,
  takeMade?: () => object[],
): number {
  const output = new WorkloadOutput(flags.output, sources.length);
  const progress = new Progress();
  const total = sources.reduce((sum, { text }) => sum + text.length, 0);
  if (total > LONG_RUN_CHARACTERS) tuneForLongRun();
  let done = 0;
  for (const source of sources) {
    run.overText(source, (section, values) => {
      if (takeMade) output.addObjects(takeMade(), source);
      else output.addSection(section, values, source);
      progress.show((done += section.text.length) / total);
    });
  }
  progress.clear();
  const { reports, warnings } = run.finish();
  output.print();
  if (!flags.quiet) printNotice(reports.map(reportLine).join(''));
  printProblems(warnings);
  return 0;
}
