// The programs that main.ts was given, by release.
import { execFileSync } from 'node:child_process';
import { delimiter } from 'node:path';
import { hasOnlyLoopback } from '../../../bench/loopback-only.js';
import { execute } from '../../cluster/support/processes.js';
import { folderWith } from '../../support/command-line.js';

const { LINKERD_FOLDERS } = process.env;
if (!LINKERD_FOLDERS || !hasOnlyLoopback()) {
  throw new Error('Run these tests with `npm run test:linkerd -- FOLDER`, which leaves them only loopback.');
}

const NO_CLUSTER = { HOME: folderWith() };
const printed = (program, ...args) => execFileSync(program, args, { encoding: 'utf8', env: NO_CLUSTER }).trim();

function releaseIn(folder) {
  const release = printed(`${folder}/linkerd`, 'version', '--client', '--short');
  const other = printed(`${folder}/controller`, 'identity', '-version');
  if (other !== release) throw new Error(`In ${folder}, linkerd is ${release} and controller is ${other}.`);
  return release;
}

const FOLDERS = new Map(LINKERD_FOLDERS.split(delimiter).map((folder) => [releaseIn(folder), folder]));

export const [RELEASE, ...OLDER_RELEASES] = FOLDERS.keys();
console.log(`(Linkerd ${[...FOLDERS.keys()].join(', ')})`);

/** Runs Linkerd's CLI. It sees no cluster unless `env` is a cluster's. */
export const linkerd = (args, { release = RELEASE, env = NO_CLUSTER, input } = {}) =>
  execute(`${FOLDERS.get(release)}/linkerd`, args, { env, input });

/** The heartbeat is in the same program, and calls home. */
const RUN = ['identity', 'proxy-injector', 'sp-validator', 'destination'];

/** The program that a container's image starts, if it is one that is run here. */
export function programOf({ image, command, args = [] }) {
  const release = /\/controller:(.+)$/.exec(image)?.[1];
  if (!release || command || !RUN.includes(args[0])) return undefined;
  if (!FOLDERS.has(release)) throw new Error(`No folder holds the programs of ${image}.`);
  return `${FOLDERS.get(release)}/controller`;
}
