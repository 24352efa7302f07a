import { spawnSync } from 'node:child_process';
import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { COMMAND, folderWith, run } from '../support/command-line.js';
import { CREDENTIALS, CREDENTIALS_FILE } from '../support/credentials.js';

const ARGS = ['render', 'components', '-f', CREDENTIALS_FILE];
const EXPECTED = run(ARGS, { env: {} }).stdout;

function expectToRender(env) {
  const { status, stdout, stderr } = run(ARGS, { env });
  assert.equal([status, stdout === EXPECTED, stderr], [0, true, '']);
}

const rootIn = (home) => join(home, '.cache/linkerd-render');
const entriesIn = (folder) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((name) => join(folder, name))
    .filter((file) => statSync(file).isFile());
const timesOf = (files) => files.map((file) => statSync(file).mtimeMs);

function warmHome() {
  const HOME = folderWith();
  expectToRender({ HOME });
  const entries = entriesIn(rootIn(HOME));
  assert.ok(entries.length > 0);
  for (const file of entries) utimesSync(file, 1, 1);
  return { HOME, entries };
}

test('the first run leaves a private cache without the input, and the next one takes all of it', () => {
  const { HOME, entries } = warmHome();
  assert.match(EXPECTED, 'linkerd-identity');
  for (const path of [rootIn(HOME), ...entries]) assert.is(statSync(path).mode & 0o077, 0, path);
  const key = CREDENTIALS.identity.issuer.tls.keyPEM.split('\n')[1];
  assert.not.ok(entries.some((file) => readFileSync(file).includes(key)));
  expectToRender({ HOME });
  assert.equal([...new Set(timesOf(entries))], [1000]);
});

test("a long inject, which changes V8's flags, fills the cache as any run does", () => {
  const HOME = folderWith();
  const pod = '---\napiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec: {containers: [{name: a}]}\n';
  const inject = (input) => assert.is(run(['inject', '-'], { input, env: { HOME } }).status, 0);
  const long = `${pod}# ${'x'.repeat(2e6)}\n`;
  inject(long);
  const entries = entriesIn(rootIn(HOME));
  for (const file of entries) utimesSync(file, 1, 1);
  inject(long);
  inject(pod);
  assert.equal([...new Set(timesOf(entries))], [1000]);
});

const DAMAGE = {
  empty: () => '',
  'cut short': (bytes) => bytes.subarray(0, -100),
  'zeroed at its end': (bytes) => bytes.fill(0, bytes.length >> 1),
  'changed in one bit': (bytes) => bytes.fill(bytes.at(-200) ^ 1, bytes.length - 200, bytes.length - 199),
};
for (const [name, damage] of Object.entries(DAMAGE)) {
  test(`an entry that is ${name} is replaced`, () => {
    const { HOME, entries } = warmHome();
    for (const file of entries) {
      writeFileSync(file, damage(readFileSync(file)));
      utimesSync(file, 1, 1);
    }
    expectToRender({ HOME });
    assert.not.ok(timesOf(entries).includes(1000));
  });
}

test('a program that has changed, even to text of the same length, does not run as it was', () => {
  const [HOME, dist] = [folderWith(), folderWith()];
  for (const part of ['cli', 'lib']) cpSync(join(dirname(COMMAND), '..', part), join(dist, part), { recursive: true });
  const render = () => spawnSync(process.execPath, [join(dist, 'cli/main.cjs'), ...ARGS], { env: { HOME } }).stdout;
  assert.ok(render().includes('kind: Deployment'));
  for (const file of entriesIn(join(dist, 'lib')))
    writeFileSync(file, readFileSync(file, 'utf8').replaceAll('kind: Deployment', 'kind: DEPLOYMENT'));
  assert.ok(render().includes('kind: DEPLOYMENT'));
});

test('a folder that others may write to, or a link, is left alone', () => {
  const { HOME, entries } = warmHome();
  chmodSync(rootIn(HOME), 0o777);
  writeFileSync(entries[0], '');
  expectToRender({ HOME });
  assert.is(statSync(entries[0]).size, 0);

  const [XDG_CACHE_HOME, target] = [folderWith(), folderWith()];
  symlinkSync(target, join(XDG_CACHE_HOME, 'linkerd-render'));
  expectToRender({ XDG_CACHE_HOME });
  assert.equal(readdirSync(target), []);
});

test('with no place for a cache, or with it turned off, the command runs and makes nothing', () => {
  const HOME = folderWith({ file: '' });
  expectToRender({ HOME: join(HOME, 'missing') });
  expectToRender({ HOME: join(HOME, 'file') });
  expectToRender({ HOME, NODE_DISABLE_COMPILE_CACHE: '1' });
  assert.equal(readdirSync(HOME), ['file']);
});

test('only the newest versions are kept', () => {
  const HOME = folderWith();
  const versions = [1, 2, 3, 4, 5].map((age) => join(rootIn(HOME), `0.0.${age}`));
  versions.forEach((folder, index) => {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    utimesSync(folder, index + 1, index + 1);
  });
  expectToRender({ HOME });
  assert.equal(versions.map(existsSync), [false, false, false, true, true]);
  assert.is(readdirSync(rootIn(HOME)).length, 3);
});

test.run();
