import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { folderWith } from './support/command-line.js';

const { resolve } = createRequire(import.meta.url);
const IMPORTS = `import { test } from ${JSON.stringify(resolve('uvu'))};
  import { needsShared } from ${JSON.stringify(resolve('./support/shared.ts'))};`;

/** Runs a test file in a project of its own, which has `beside` next to it. */
function runOn(body, beside = {}) {
  const files = body === undefined ? { 'project/empty': '' } : { 'project/a.test.ts': `${IMPORTS} ${body}` };
  const cwd = `${folderWith({ ...files, ...beside, 'project/package.json': '{"type": "module"}' })}/project`;
  return spawnSync(process.execPath, ['--import', resolve('tsx'), resolve('./run.ts'), '.'], { cwd, encoding: 'utf8' });
}
const statusOf = (body, beside) => runOn(body, beside).status;

test('the test command passes a sound file, and fails wherever uvu alone would not', () => {
  assert.is(statusOf('test("a", () => {}); test.run();'), 0);
  assert.is(statusOf(undefined), 1);
  assert.is(statusOf('test("a", () => {});'), 1);
  assert.is(statusOf('test.before(() => { throw new Error("x"); }); test("a", () => {}); test.run();'), 1);
  assert.is(statusOf('test("a", () => { throw "x"; }); test.run();'), 1);
});

test('only the absence of ../shared excuses a skip, and the skipped tests are named', () => {
  const failing = 'needsShared(test)("reads a case", () => { throw new Error("x"); }); test.run();';
  const { status, stdout } = runOn(failing);
  assert.is(status, 0);
  assert.match(stdout, /shared is absent:\n +reads a case\n/);
  assert.is(statusOf(failing, { 'shared/README.md': '' }), 1);
  assert.is(statusOf('test("a", () => {}); test.skip("b", () => {}); test.run();'), 1);
});

test.run();
