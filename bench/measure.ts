import { spawnSync } from 'node:child_process';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { project } from './installed.js';

/** A program with its arguments, and a file for its standard input. */
export interface Process {
  readonly argv: readonly string[];
  readonly input?: string;
  readonly env?: NodeJS.ProcessEnv;
}

export const ours = (line: string, input?: string): Process => ({
  argv: [process.execPath, join(project(), 'node_modules/.bin/linkerd-render'), ...line.split(' ')],
  input,
});

export const median = (samples: readonly number[]): number =>
  samples.toSorted((a, b) => a - b)[samples.length >> 1] ?? NaN;

/** Runs processes in one folder, each with its output going to a file. */
export class Stopwatch {
  private readonly folder: string;
  private readonly env: NodeJS.ProcessEnv;

  constructor(folder: string) {
    this.folder = folder;
    // Nothing else is passed on: NODE_EXTRA_CA_CERTS alone would triple Node's start-up.
    this.env = { PATH: process.env.PATH, HOME: folder, KUBECONFIG: join(folder, 'no-kubeconfig') };
  }

  /** Wall time in milliseconds. */
  run({ argv: [program = '', ...args], input, env }: Process): number {
    const files = [join(this.folder, 'stdout'), join(this.folder, 'stderr')] as const;
    const stdio = [
      input ? openSync(join(this.folder, input), 'r') : ('ignore' as const),
      ...files.map((file) => openSync(file, 'w')),
    ];
    const start = performance.now();
    const { status, error } = spawnSync(program, args, { cwd: this.folder, env: { ...this.env, ...env }, stdio });
    const elapsed = performance.now() - start;
    for (const descriptor of stdio) if (descriptor !== 'ignore') closeSync(descriptor);
    if (status !== 0)
      throw new Error(
        `${program} ${args.join(' ')} failed: ${error?.message ?? readFileSync(files[1], 'utf8').slice(0, 2000)}`,
      );
    return elapsed;
  }

  /** Runs each side in turn, round after round, so that a slow spell of the machine falls on both. */
  pairs(own: () => Process, other: readonly Process[], rounds: number): { own: number; other: number; ratio: number } {
    const samples = Array.from({ length: rounds + 1 }, () => ({
      own: this.run(own()),
      other: other.reduce((sum, one) => sum + this.run(one), 0),
    })).slice(1);
    const middle = (pick: (sample: (typeof samples)[number]) => number): number => median(samples.map(pick));
    return { own: middle((s) => s.own), other: middle((s) => s.other), ratio: middle((s) => s.other / s.own) };
  }

  /** The peak resident memory of a Node process, in megabytes. */
  peakMemory({ argv: [node = '', ...args], input, env }: Process): number {
    this.run({ argv: [node, '--require', resolve('bench/peak-memory.cjs'), ...args], input, env });
    return Number(readFileSync(join(this.folder, 'peak-memory'), 'utf8')) / 1e6;
  }
}

/** The mean time of a warm call, in milliseconds, garbage collection included. Each call gets a number of its own. */
export async function warmCall(call: (index: number) => unknown, count: number): Promise<number> {
  for (let index = 0; index < count; index++) await call(index);
  const start = performance.now();
  for (let index = count; index < 2 * count; index++) await call(index);
  return (performance.now() - start) / count;
}
