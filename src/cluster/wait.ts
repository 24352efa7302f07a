/* oxlint-disable no-restricted-imports, no-restricted-globals -- waiting is the one job here that needs a clock */
import { setTimeout as sleep } from 'node:timers/promises';

const FIRST_PAUSE = 50;
const LONGEST_PAUSE = 2000;

interface Waiting<Outcome> {
  /** Milliseconds. With none, there is one attempt. */
  readonly patience: number;
  /** In words, what an outcome leaves to be waited for. Undefined ends the wait. */
  readonly lacks: (outcome: Outcome) => string | undefined;
  readonly onWait?: (what: string, millisecondsLeft: number) => void;
}

/** Tries until nothing is lacking or the time is up, and gives the last outcome. */
export async function waitFor<Outcome>(
  attempt: (millisecondsPassed: number) => Promise<Outcome>,
  { patience, lacks, onWait }: Waiting<Outcome>,
): Promise<Outcome> {
  const start = performance.now();
  for (let pause = FIRST_PAUSE; ; pause = Math.min(pause * 1.5, LONGEST_PAUSE)) {
    const before = performance.now();
    const outcome = await attempt(before - start);
    const lacking = lacks(outcome);
    const left = patience - (performance.now() - start);
    if (lacking === undefined || left <= 0) return outcome;
    onWait?.(lacking, left);
    // A large or slow cluster gets as long a rest as it took to answer.
    await sleep(Math.min(Math.max(pause, performance.now() - before), left));
  }
}

export const later = (time: Date, milliseconds: number): Date => new Date(time.getTime() + Math.floor(milliseconds));
