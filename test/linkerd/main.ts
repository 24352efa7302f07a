// Runs the tests of this folder against Linkerd's own programs, in a network namespace that has only loopback.
import { existsSync, readdirSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { continueWithOnlyLoopback } from '../../bench/loopback-only.js';

const USAGE = `Usage: npm run test:linkerd -- FOLDER [OLDER-FOLDER...] [CERT-MANAGER-FOLDER] [FILE.test.ts...]
Each folder holds the programs linkerd and controller of one release. The first is tested, and upgraded to from the others.
cert-manager's folder holds its programs controller and cainjector, and its release's cert-manager.crds.yaml.`;

const given = process.argv.slice(2).map((path) => resolve(process.env.INIT_CWD ?? '.', path));
const files = given.filter((path) => path.endsWith('.test.ts'));
const certManager = given.find((path) => existsSync(`${path}/cainjector`));
const folders = given.filter((path) => !files.includes(path) && path !== certManager);
const missing = folders.flatMap((folder) => [`${folder}/linkerd`, `${folder}/controller`]).find((f) => !existsSync(f));
if (folders.length === 0 || missing) {
  console.error(missing ? `${missing} does not exist.\n${USAGE}` : USAGE);
  process.exit(2);
}

if (!certManager && files.length === 0) console.log("(cert-manager's tests are left out: no folder holds cainjector.)");
const all = readdirSync('test/linkerd')
  .filter((name) => name.endsWith('.test.ts') && (certManager || !name.startsWith('cert-manager')))
  .map((name) => `test/linkerd/${name}`);

const env = { ...process.env, LINKERD_FOLDERS: folders.join(delimiter), CERT_MANAGER_FOLDER: certManager };
continueWithOnlyLoopback(['test/run.ts', ...(files.length > 0 ? files : all)], env);
