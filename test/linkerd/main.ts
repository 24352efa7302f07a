// Runs the tests of this folder against Linkerd's own programs, in a network namespace that has only loopback.
import { existsSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { continueWithOnlyLoopback } from '../../bench/loopback-only.js';

const USAGE = `Usage: npm run test:linkerd -- FOLDER [OLDER-FOLDER...] [FILE.test.ts...]
Each folder holds the programs linkerd and controller of one release. The first is tested, and upgraded to from the others.`;

const given = process.argv.slice(2).map((path) => resolve(process.env.INIT_CWD ?? '.', path));
const files = given.filter((path) => path.endsWith('.test.ts'));
const folders = given.filter((path) => !files.includes(path));
const missing = folders.flatMap((folder) => [`${folder}/linkerd`, `${folder}/controller`]).find((f) => !existsSync(f));
if (folders.length === 0 || missing) {
  console.error(missing ? `${missing} does not exist.\n${USAGE}` : USAGE);
  process.exit(2);
}

const env = { ...process.env, LINKERD_FOLDERS: folders.join(delimiter) };
continueWithOnlyLoopback(['test/run.ts', ...(files.length > 0 ? files : ['test/linkerd'])], env);
