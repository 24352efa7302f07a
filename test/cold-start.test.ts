// A cold start costs what it loads. If one of these fails, see whether the new code belongs in
// scripts/build/lazy-modules.ts before changing the list or the budget.
import { spawnSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { folderWith, run } from './support/command-line.js';

const CREDENTIALS_FILE = join(folderWith(), 'credentials.yaml');
run(['credentials', '--out', CREDENTIALS_FILE]);

/** The chunks that a script loads to render these stages. */
function loadedByScript(stages, values = {}) {
  const script = `const { parseValues, render } = require('linkerd-render');
    const credentials = parseValues(require('node:fs').readFileSync(${JSON.stringify(CREDENTIALS_FILE)}, 'utf8'));
    render([credentials, ${JSON.stringify(values)}], { stages: ${JSON.stringify(stages)}, kubeVersion: '1.34' });
    console.log(JSON.stringify(Object.keys(require.cache)));`;
  const { stdout, stderr } = spawnSync(process.execPath, ['--input-type=commonjs', '-e', script], { encoding: 'utf8' });
  assert.is(stderr, '');
  return JSON.parse(stdout)
    .map((file) => basename(file, '.cjs'))
    .sort();
}

/** The command's cache has an entry for each chunk that it loaded. */
function loadedByCommand(args, input = '') {
  const XDG_CACHE_HOME = folderWith();
  assert.is(run(args, { input, env: { XDG_CACHE_HOME } }).status, 0);
  const entries = readdirSync(XDG_CACHE_HOME, { recursive: true, encoding: 'utf8' }).map((file) => basename(file));
  return entries.flatMap((name) => (name.startsWith(`${args[0]}.`) ? [name.slice(args[0].length + 1)] : [])).sort();
}

function expectUnder(kilobytes, chunks) {
  const size = chunks.reduce((sum, name) => sum + statSync(join('dist/lib', `${name}.cjs`)).size, 0) / 1000;
  assert.ok(size > 0 && size < kilobytes, `${size} kB in ${chunks.join(', ')}`);
}

const CONTROL_PLANE = [
  'base',
  'generated-partials',
  'generated-templates-config',
  'generated-templates-control-plane',
  'generated-values-control-plane',
  'base-problems',
  'render-stages-render',
  'rolldown-runtime',
];

test('a script that renders the control plane loads these chunks, and no others', () => {
  const loaded = loadedByScript(['config', 'components']);
  assert.equal(loaded, [...CONTROL_PLANE, 'index'].sort());
  expectUnder(300, loaded);
});

test('the command adds only its own', () => {
  const loaded = loadedByCommand(['render', 'config', 'components', '-f', CREDENTIALS_FILE]);
  assert.equal(loaded, [...CONTROL_PLANE, 'cli', 'cli-commands-render', 'cli-program', 'cli-read-values'].sort());
  expectUnder(325, loaded);
});

test("a stage loads no other chart's templates, nor the values of a chart that is not named", () => {
  const generated = (...args) => loadedByScript(...args).filter((name) => /^generated-(templates|values)/.test(name));
  assert.equal(generated(['crds']), ['generated-templates-crds', 'generated-values-control-plane']);
  assert.equal(generated(['jaeger'], { jaeger: { enabled: true } }), [
    'generated-templates-jaeger',
    'generated-values-control-plane',
    'generated-values-jaeger',
  ]);
});

test('annotating loads nothing of a render', () => {
  const pod = 'apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec: {containers: [{name: a}]}\n';
  const loaded = loadedByCommand(['inject', '-'], pod);
  assert.equal(
    loaded.filter((name) => /^generated|render/.test(name)),
    [],
  );
  expectUnder(170, loaded);
});

test.run();
