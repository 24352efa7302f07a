import { setFlagsFromString } from 'node:v8';

/** V8's defaults suit programs that run for hours. Here its optimiser would still be busy when the work is done. */
export function tuneForLongRun(): void {
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=200 --semi-space-growth-factor=16');
}
