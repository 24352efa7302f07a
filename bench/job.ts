import type { Process } from './measure.js';

export interface Baseline {
  readonly name: string;
  /** Run one after another, and added up. */
  readonly runs: readonly Process[];
  /** Whether the ratio is how many times faster we are, or how many times the baseline's time we take. */
  readonly reads: 'faster' | 'times';
}

/** One row of the table. */
export interface Job {
  readonly name: string;
  /** Without a process, it is the call that is compared with the baseline. */
  readonly process?: () => Process;
  /** The same work through the library. */
  readonly call?: (index: number) => unknown;
  readonly calls?: number;
  readonly baseline: Baseline;
  readonly rounds?: number;
  readonly target?: string;
}

export const against = (name: string, ...runs: Process[]): Baseline => ({ name, runs, reads: 'faster' });

export const NODE: Baseline = { name: '`node -e 0`', runs: [{ argv: [process.execPath, '-e', '0'] }], reads: 'times' };

/** Saves a file in the benchmark's folder, and gives its name. Anything but text is saved as YAML. */
export type Save = (name: string, content: unknown) => string;

export interface Bench {
  /** Of linkerd/linkerd2. */
  readonly checkout: string;
  /** The folder that holds Linkerd's CLI. */
  readonly linkerd?: string;
  /** Where processes run, and the package is installed. */
  readonly folder: string;
  readonly save: Save;
}

/** Each bench/GROUP-jobs.ts. A job that measures itself is given as its finished row. */
export interface JobFile {
  readonly jobs: (bench: Bench) => Iterable<Job> | AsyncIterable<Job | string>;
}
