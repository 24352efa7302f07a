import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { PRELUDE, TemplateTranslator } from '../../scripts/build/template-checks.js';
import { PARTIAL_ARGUMENTS } from '../../src/generated/extension-format.js';
import { folderWith } from '../support/command-line.js';

const ROOT = '{name: string; note?: string; pod: {ports: {port: number}[]}}';
const PARTIALS = { port: 'port: {{own.port}}\nname: {{optional label?}}\n', wrapper: 'a:\n  {{> @partial-block}}\n' };

/** Each template, and the line and word of its mistake. */
const TEMPLATES = {
  right: [
    'a: {{name}}\n{{#if note}}\nb: {{str "x" note}}\n{{/if}}\n{{#each pod.ports}}\n{{> port own=this label=../name}}\n{{/each}}',
  ],
  value: ['a: {{name}}\nb: {{nmae}}', 2, 'nmae'],
  condition: ['a: 1\n{{#if noet}}\nb: 1\n{{/if}}', 2, 'noet'],
  list: ['{{#each pod.prots}}\n- 1\n{{/each}}', 1, 'prots'],
  item: ['{{#each pod.ports}}\n- {{prot}}\n{{/each}}', 2, 'prot'],
  helper: ['a: {{optional (merge pod (map a=nmae))}}', 1, 'nmae'],
  data: ['a: {{@chart.nmae}}', 1, 'nmae'],
  argument: ['a: 1\n{{> port own=pod}}', 2, "'port'"],
  missing: ['{{> port label=name}}', 1, "'own'"],
  block: ['{{#> wrapper}}\nb: {{nmae}}\n{{/wrapper}}', 2, 'nmae'],
  unset: ['a: {{str "x" note}}', 1, 'undefined'],
};

test('a misspelt name, or a value that may be unset, does not compile', () => {
  const codeOf = (text) => new TemplateTranslator().translate('own', { ...PARTIALS, own: text });
  const files = Object.entries(TEMPLATES).map(([name, [text]]) => [
    `${name}.ts`,
    `export function check(root: ${ROOT}, data: {chart: {name: string}}) {${codeOf(text)}\n}\n${PRELUDE}`,
  ]);
  const cwd = folderWith({ ...Object.fromEntries(files), 'tsconfig.json': '{"compilerOptions": {"strict": true}}' });
  const tsc = resolve('node_modules/typescript/bin/tsc');
  const { stdout } = spawnSync(process.execPath, [tsc, '--noEmit', '--pretty', 'false'], { cwd, encoding: 'utf8' });
  for (const [name, [, line, word]] of Object.entries(TEMPLATES)) {
    const errors = stdout.split('\n').filter((text) => text.startsWith(`${name}.ts(`));
    assert.is(errors.length, line ? 1 : 0, `${name}: ${stdout}`);
    if (line) assert.match(errors[0], new RegExp(`\\(${line},.*${word}`));
  }
});

test('an optional argument that no template gives, and a partial that none uses, are named', () => {
  const translator = new TemplateTranslator();
  translator.translate('own', { ...PARTIALS, own: '{{> port own=pod}}' });
  assert.equal(translator.argumentsNeverGiven(), ['port.label']);
  assert.equal(translator.unproven(PARTIALS), ['No template uses the partial wrapper.']);
});

test('no line of a built-in template is over 120 columns', () => {
  const templates = readdirSync('charts', { recursive: true, encoding: 'utf8' }).filter((file) =>
    file.endsWith('.hbs'),
  );
  assert.ok(templates.length > 100);
  assert.equal(
    templates.filter((file) => /^.{121}/m.test(readFileSync(`charts/${file}`, 'utf8'))),
    [],
  );
});

test('the manual gives the arguments that each shared partial takes', () => {
  const manual = readFileSync('docs/templates.md', 'utf8').split('## Shared partials')[1];
  const rows = [...manual.matchAll(/^\| `([\w-]+)` \|(.*?)\|/gm)];
  assert.ok(rows.length >= 20);
  for (const [, name, cell] of rows) assert.equal(new Set(cell.match(/\w+/g)), new Set(PARTIAL_ARGUMENTS[name]), name);
});

test.run();
