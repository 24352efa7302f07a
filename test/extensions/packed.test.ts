import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { folderWith, run } from '../support/command-line.js';

function projectWith(place) {
  const project = folderWith();
  cpSync('examples/extension', join(project, place), { recursive: true });
  return project;
}

const renderEcho = (source, cwd) =>
  run(['render', 'echo', '--extension', source, '--set', 'echo.enabled=true'], { cwd });

test('an extension is found by its package, from any folder of the project, and none of its code runs', () => {
  const { stdout: expected } = renderEcho('examples/extension');
  assert.match(expected, 'kind: Deployment');
  for (const name of ['linkerd-echo', '@acme/linkerd-echo']) {
    const project = projectWith(`node_modules/${name}`);
    writeFileSync(join(project, 'node_modules', name, 'index.cjs'), 'process.exit(9)');
    // An output folder often has the extension's name.
    mkdirSync(join(project, 'clusters/linkerd-echo'), { recursive: true });
    assert.is(renderEcho(name, join(project, 'clusters')).stdout, expected);
  }
  assert.is(
    renderEcho('@acme/other', folderWith()).stderr,
    '@acme/other: There is no such folder or installed package.\n',
  );
});

test("packing can be repeated, and replaces no file of the author's", () => {
  const cwd = projectWith('.');
  const pack = () => run(['pack-extension', '.'], { cwd });
  assert.is(pack().status, 0);
  const first = readFileSync(join(cwd, 'index.cjs'), 'utf8');
  assert.is(pack().status, 0);
  assert.is(readFileSync(join(cwd, 'index.cjs'), 'utf8'), first);
  writeFileSync(join(cwd, 'index.d.cts'), 'mine');
  assert.match(pack().stderr, 'index.d.cts: This file was not written by pack-extension');
  assert.is(readFileSync(join(cwd, 'index.d.cts'), 'utf8'), 'mine');
});

test('an extension with a mistake is not packed', () => {
  const cwd = projectWith('.');
  writeFileSync(join(cwd, 'values.yaml'), 'replcas: 1\n');
  const { status, stderr } = run(['pack-extension', '.'], { cwd });
  assert.equal([status, existsSync(join(cwd, 'index.cjs'))], [1, false]);
  assert.match(stderr, 'values.yaml:1: replcas');
});

test.run();
