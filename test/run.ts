// Runs the test files under the given folders, or all but those that need outside tools or data.
// uvu's own command exits 0 when a hook throws, a test throws a string, or nothing ran; this one does not.
import { readdirSync, statSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { leftOut } from './support/shared.js';

const NEEDS_MORE_THAN_NODE = /^test[\\/](cluster|integration|helm|linkerd|flux)[\\/]/;

const filesIn = (path) =>
  statSync(path).isDirectory()
    ? readdirSync(path, { recursive: true, encoding: 'utf8' })
        .filter((name) => name.endsWith('.test.ts'))
        .sort()
        .map((name) => join(path, name))
    : [path];

const given = process.argv.slice(2);
const files =
  given.length > 0 ? given.flatMap(filesIn) : filesIn('test').filter((file) => !NEEDS_MORE_THAN_NODE.test(file));

const queue = [];
Object.assign(globalThis, { UVU_DEFER: 1, UVU_QUEUE: [queue], UVU_INDEX: 0 });
// Stays a failure unless the end is reached.
process.exitCode = 1;

let [passed, failed, withoutShared] = [0, 0, 0];
for (const file of files) {
  process.stdout.write(`${relative('.', file)} `);
  await import(pathToFileURL(resolve(file)).href);
  let ran = 0;
  for (const suite of queue.splice(0)) {
    const [errors, succeeded, skipped, total] = await suite();
    if (errors !== true) console.log(errors);
    else if (succeeded < total) console.log('  A hook failed, or a test threw something that is not an Error.');
    if (skipped > 0) console.log('  A test is skipped.');
    passed += succeeded;
    failed += total - succeeded + skipped;
    ran += total;
  }
  const names = leftOut.splice(0);
  if (names.length > 0) console.log(`  Skipped, as ../shared is absent:\n    ${names.join('\n    ')}`);
  withoutShared += names.length;
  if (ran + names.length === 0) {
    console.log('\n  No test ran. Is test.run() missing?');
    failed++;
  }
}
const skips = withoutShared > 0 ? `, ${withoutShared} skipped as ../shared is absent` : '';
console.log(`\n${passed} passed, ${failed} failed${skips}`);
process.exitCode = failed > 0 || passed + withoutShared === 0 ? 1 : 0;
