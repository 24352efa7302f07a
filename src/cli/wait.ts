import { printStatus } from './output.js';

/** No stage's name starts with a digit, so what follows --wait can be told from its time. */
export const withWaitTime = (args: string[]): string[] =>
  args.map((arg, index) => (arg === '--wait' && !/^\d/.test(args[index + 1] ?? '') ? '--wait=5m' : arg));

/** On a terminal, a line that the next one replaces. An empty text clears it. */
export function showStatus(line: string): void {
  if (process.stderr.isTTY) printStatus(line.slice(0, (process.stderr.columns || 80) - 1));
}

export const showWait = (what: string, millisecondsLeft: number): void =>
  showStatus(`Waiting up to ${Math.ceil(millisecondsLeft / 1000)} s more: ${what}`);
