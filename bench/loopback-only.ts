// Other projects' programs may call home, so they run in a network namespace that has only loopback.
import { spawnSync } from 'node:child_process';
import { networkInterfaces } from 'node:os';

export const withOnlyLoopback = (command: readonly string[]): [string, ...string[]] => [
  'unshare',
  '--map-root-user',
  '--net',
  'sh',
  '-c',
  'ip link set lo up && exec "$@"',
  'sh',
  ...command,
];

export const hasOnlyLoopback = (): boolean => Object.keys(networkInterfaces()).join() === 'lo';

/** Runs Node with these arguments in such a namespace, and exits as it does. */
export function continueWithOnlyLoopback(nodeArguments: readonly string[], env = process.env): never {
  const [program, ...args] = withOnlyLoopback([process.execPath, ...process.execArgv, ...nodeArguments]);
  const { status, error } = spawnSync(program, args, { stdio: 'inherit', env });
  if (error) throw error;
  process.exit(status ?? 1);
}
