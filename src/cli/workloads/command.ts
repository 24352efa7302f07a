import { boundedCache } from '../../base/once.js';
import { safeLine } from '../../base/problems.js';
import { editSection } from '../../base/yaml/edit.js';
import { removeLeftOverDrafts, rewriteFiles } from '../../node/rewrite-files.js';
import { titleOf, type Transformed, type WorkloadReport } from '../../workloads/find/subject.js';
import type { PassedOver, Run, Visited } from '../../workloads/run/run.js';
import type { Source } from '../../workloads/run/source.js';
import { withFlagNames } from '../flag-names.js';
import { jsonText, print, printNotice, printProblems, printSafeLines } from '../output.js';
import { Progress } from '../progress.js';
import { checkUsage, type WorkloadFlags } from './flags.js';
import { Printer } from './printer.js';
import { readSources } from './sources.js';

/** What a command does to its input. A preview prints what `takeShown` gives, in place of the input. */
export interface Work {
  readonly run: Run;
  readonly takeShown?: () => object[];
}

type Outcome = Omit<Transformed<never>, 'output'>;

export function runOver(sources: readonly Source[], run: Run, take: (visited: Visited) => void): Outcome {
  const progress = new Progress();
  const total = sources.reduce((sum, { text }) => sum + text.length, 0);
  let done = 0;
  run.overTexts(sources, (visited) => {
    take(visited);
    progress.show((done += visited.section.text.length) / total);
  });
  progress.clear();
  return run.finish();
}

const placeOf = ({ file = '', line }: PassedOver): string => (line === undefined ? file : `${file}:${line}`);

function printOutcome({ reports, warnings }: Outcome, passedOver: PassedOver[], { quiet }: WorkloadFlags): void {
  if (!quiet) {
    printNotice(passedOver.map((one) => `${safeLine(placeOf(one))}: passed over. ${one.reason}\n`).join(''));
    const reworded = boundedCache<string>(500);
    const lineOf = (one: WorkloadReport): string =>
      `${placeOf(one)}: ${titleOf(one)}: ${one.result}. ${reworded(one.reason, withFlagNames)}\n`;
    printSafeLines(reports.map(lineOf).join(''));
  }
  printProblems(warnings);
}

function printManifests({ run, takeShown }: Work, paths: readonly string[], flags: WorkloadFlags): number {
  const { sources, passedOver } = readSources(paths, {
    exclude: flags.exclude,
    purpose: takeShown ? 'preview' : 'print',
  });
  const printer = new Printer(flags.output, sources.length > 1 || sources[0]?.isFound === true);
  const outcome = runOver(sources, run, (visited) =>
    takeShown ? printer.addObjects(takeShown(), visited.source) : printer.add(visited),
  );
  printer.print();
  printOutcome(outcome, passedOver.concat(run.passedOver), flags);
  return 0;
}

function summaryOf(count: number, isWritten: boolean): string {
  const files = count === 0 ? 'No file' : count === 1 ? '1 file' : `${count} files`;
  if (isWritten) return `${files} changed.\n`;
  return `${files} would change.${count > 0 ? ' To make the change, give --write in place of --check.' : ''}\n`;
}

function editFiles({ run }: Work, paths: readonly string[], flags: WorkloadFlags): number {
  const { sources, passedOver } = readSources(paths, { exclude: flags.exclude, purpose: 'edit' });
  const texts = new Map<Source, string>();
  const changed = new Set<Source>();
  const outcome = runOver(sources, run, ({ source, section, values }) => {
    const text = editSection(section, values, source.file);
    if (text !== section.prefix + section.text) changed.add(source);
    texts.set(source, (texts.get(source) ?? '') + text);
  });
  const rewrites = [...changed].map((one) => ({ file: one.file ?? '', before: one.text, after: texts.get(one) ?? '' }));
  if (flags.write) {
    removeLeftOverDrafts(sources.flatMap(({ file }) => file ?? []));
    rewriteFiles(rewrites);
  }
  const files = [...new Set(rewrites.map(({ file }) => file))];
  printOutcome(outcome, passedOver.concat(run.passedOver), flags);
  print(
    flags.output === 'json' ? jsonText({ files, ...outcome }) : files.map((file) => `${safeLine(file)}\n`).join(''),
  );
  if (!flags.quiet || files.length > 0) printNotice(summaryOf(files.length, flags.write === true));
  return flags.check && files.length > 0 ? 1 : 0;
}

/** Prints and writes nothing until every file has been accepted. Gives the exit code. */
export function runOverWorkloads(paths: readonly string[], flags: WorkloadFlags, prepare: () => Work): number {
  checkUsage(paths, flags);
  return (flags.write || flags.check ? editFiles : printManifests)(prepare(), paths, flags);
}
