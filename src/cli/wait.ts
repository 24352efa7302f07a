import { setTimeout as sleep } from 'node:timers/promises';
import type { Report, Result } from '../check/report/report.js';
import { printStatus } from './output.js';

const LONGEST_PAUSE = 5000;

function showProgress(section: string, { title }: Result, millisecondsLeft: number): void {
  const line = `Waiting up to ${Math.ceil(millisecondsLeft / 1000)} s more, until ${section}: ${title}`;
  printStatus(line.slice(0, (process.stderr.columns || 80) - 1));
}

/** Checks again until no result `stands` in the way or the time is up, and gives the last report. */
export async function waitFor(
  attempt: () => Promise<Report>,
  stands: (result: Result) => boolean,
  milliseconds: number,
): Promise<Report> {
  const deadline = performance.now() + milliseconds;
  for (let pause = 500; ; pause = Math.min(pause * 2, LONGEST_PAUSE)) {
    const report = await attempt();
    const section = report.sections.find(({ results }) => results.some(stands));
    const obstacle = section?.results.find(stands);
    const left = deadline - performance.now();
    if (!section || !obstacle || left <= 0) {
      if (milliseconds > 0 && process.stderr.isTTY) printStatus('');
      return report;
    }
    if (process.stderr.isTTY) showProgress(section.name, obstacle, left);
    await sleep(Math.min(pause, left));
  }
}
