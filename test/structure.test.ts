import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path/posix';
import { test } from 'uvu';
import * as assert from 'uvu/assert';

/** In the order of the table on the maintainers' page, such as `base` and `render/values`. */
const LISTED = [
  ...readFileSync('docs/maintaining.md', 'utf8')
    .split('## The build')[0]
    .matchAll(/^\| `([\w/]+)` \|/gm),
].map(([, folder]) => folder);

const FILES = readdirSync('src', { recursive: true, encoding: 'utf8' })
  .map((file) => file.replaceAll('\\', '/'))
  .filter((file) => file.endsWith('.ts') && file.includes('/') && !file.startsWith('generated/'));

const importsOf = (file) =>
  [...readFileSync(`src/${file}`, 'utf8').matchAll(/ from '(\.[^']+)'/g)]
    .map(([, path]) => join(dirname(file), path))
    .filter((target) => !target.startsWith('generated/'));

const placeOf = (file) => LISTED.findLastIndex((folder) => file.startsWith(`${folder}/`));

test("each folder of src is on the maintainers' page, and imports only from those above it there", () => {
  assert.equal(
    FILES.filter((file) => placeOf(file) < 0),
    [],
  );
  assert.equal(
    LISTED.filter((folder) => !FILES.some((file) => file.startsWith(`${folder}/`))),
    [],
  );
  // An entry of the package hands on what the folders below it define.
  const upward = FILES.filter((file) => !file.endsWith('/index.ts')).flatMap((file) =>
    importsOf(file)
      .filter((target) => placeOf(target) > placeOf(file))
      .map((target) => `${file} imports ${target}`),
  );
  assert.equal(upward, []);
});

test('no two folders at any depth import each other, unless one holds the other', () => {
  const edges = new Set(
    FILES.flatMap((file) => importsOf(file).map((target) => `${dirname(file)}/ ${dirname(target)}/`)),
  );
  const mutual = [...edges].filter((edge) => {
    const [from, to] = edge.split(' ');
    return !from.startsWith(to) && !to.startsWith(from) && edges.has(`${to} ${from}`);
  });
  assert.equal(mutual, []);
});

test('each file or folder of the project that a page names is there', () => {
  const pages = ['README.md', 'CONTRIBUTING.md', ...readdirSync('docs').map((page) => `docs/${page}`)];
  const named = pages
    .filter((page) => page.endsWith('.md'))
    .flatMap((page) => [...readFileSync(page, 'utf8').matchAll(/`((?:src|test|scripts|bench)\/[\w./-]*)`/g)])
    .map(([, path]) => path);
  assert.ok(named.length > 10);
  assert.equal(
    named.filter((path) => !existsSync(path)),
    [],
  );
});

test.run();
