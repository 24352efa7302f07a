import { writeSync } from 'node:fs';
import { escapeControls, formatProblem, type Problem, safeLine, safeText } from '../base/problems.js';
import { flagNamesInJson, withFlagNames } from './flag-names.js';

const CLEAR_LINE = '\r\x1b[K';

const PAUSE = new Int32Array(new SharedArrayBuffer(4));

/** Gives the error that stopped it, if any. Writing to the descriptor spares loading Node's streams. */
function writeAll(descriptor: number, text: string): NodeJS.ErrnoException | undefined {
  const bytes = Buffer.from(text);
  for (let offset = 0; offset < bytes.length; ) {
    try {
      offset += writeSync(descriptor, bytes, offset);
    } catch (thrown) {
      const error = thrown as NodeJS.ErrnoException;
      if (error.code !== 'EAGAIN') return error;
      // The parent handed over a non-blocking pipe, and it is full.
      Atomics.wait(PAUSE, 0, 0, 1);
    }
  }
  return undefined;
}

function writeResult(text: string, excusedCode?: string): void {
  const error = writeAll(1, text);
  if (!error || error.code === excusedCode) return;
  error.message = `Standard output cannot be written (${error.message.split(',')[0]}).`;
  throw error;
}

/** Writes data to standard output as it is. A reader that stops early, as `head` does, is not an error. */
export const print = (text: string): void => writeResult(text, 'EPIPE');

/** For what exists nowhere else, such as new keys: a reader that does not take it is an error. */
export const printWhole = (text: string): void => writeResult(text);

/** Writes to standard output what people read, such as a plan, with no private key or control character. */
export const printReport = (text: string): void => print(safeText(withFlagNames(text)));

/** Writes to standard error, which is for all but results. If that fails, there is nowhere left to say so. */
export const printNotice = (text: string): void => void writeAll(2, safeText(withFlagNames(text)));

/** The same for thousands of lines whose parts are safe and reworded already. */
export const printSafeLines = (text: string): void => void writeAll(2, text);

/** Replaces the terminal's present line. An empty text clears it. */
export const printStatus = (line: string): void => void writeAll(2, CLEAR_LINE + safeLine(line));

export function jsonText(value: unknown): string {
  const plain = JSON.stringify(value, undefined, 2);
  // A replacer is slow, and seldom needed.
  return `${escapeControls(withFlagNames(plain) === plain ? plain : JSON.stringify(value, flagNamesInJson, 2))}\n`;
}

export function printProblems(problems: readonly Problem[]): void {
  printNotice(problems.map((problem) => `${formatProblem(problem)}\n`).join(''));
}

/** Gives the exit code for wrong usage. */
export function printWrongUsage(message: string, command?: string): number {
  printNotice(`${safeLine(message)}\nSee linkerd-render ${command ? `${command} ` : ''}--help.\n`);
  return 2;
}

/** Gives the exit code for what nobody caught. What the system refused is no fault of ours, and needs no stack. */
export function printFailure(error: unknown): number {
  const isOurFault = error instanceof Error && !('syscall' in error);
  printNotice(`${isOurFault ? error.stack : String(error).replace(/^Error: /, '')}\n`);
  return 1;
}
