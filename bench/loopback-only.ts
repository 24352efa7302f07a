/** A command that runs `command` in a new network namespace that has only loopback, so that it cannot call home. */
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
