import { setFlagsFromString } from 'node:v8';

const flags = (inlined: number, growth: number): string =>
  `--max-inlined-bytecode-size-cumulative=${inlined} --semi-space-growth-factor=${growth}`;

/** V8's defaults suit programs that run for hours. Here its optimiser would still be busy when the work is done. */
export function asLongRun(work: () => void): void {
  setFlagsFromString(flags(450, 16));
  work();
  // Back to the defaults, as a new process takes no bytecode that was cached under other flags.
  setFlagsFromString(flags(920, 2));
}
