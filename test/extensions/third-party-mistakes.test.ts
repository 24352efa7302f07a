import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { formatProblem, render } from '../../src/index.js';
import { loadExtension } from '../../src/node/index.js';
import { folderWith, run } from '../support/command-line.js';
import { problemsOf } from '../support/refusal.js';
import { EXAMPLE, EXAMPLE_FILES, exampleWith } from './third-party-example.js';

/** What an author is told who loads the example with these files, and renders it. */
function complaints(files) {
  const folder = exampleWith(files);
  const use = () => render({ echo: { enabled: true } }, { extensions: [loadExtension(folder)], stages: ['echo'] });
  return problemsOf(use).map((problem) => formatProblem(problem).replace(`${folder}/`, ''));
}

const template = (line) => ['templates/components/more.hbs', `apiVersion: v1\n${line}\n`, 2];
const chart = (line) => ['Chart.yaml', `name: echo\nversion: 1.0.0\n${line}\n`, 3];
const named = (name) => ['Chart.yaml', `version: 1.0.0\nname: ${name}\n`, 2];
const schema = (value) => ['values.schema.yaml', `${EXAMPLE_FILES['values.schema.yaml']}  more: ${value}\n`, 7];

const MISTAKES = [
  [template('kind: "{{image}}"'), 'must be one whole YAML value'],
  [template('kind: {{{image}}}'), 'must be one whole YAML value'],
  [template('kind: {{imgae}}'), 'Did you mean image?'],
  [template('kind: {{@linkerd.clusterDomian}}'), 'Did you mean clusterDomain?'],
  [template('kind: {{@linkerd.identity.issuer.tls.keyPEM}}'), 'not set'],
  [template('kind: {{image.constructor}}'), 'not defined'],
  [template('kind: {{bas64 image}}'), 'Did you mean base64?'],
  [template('kind: {{str (image}}'), 'not valid Handlebars'],
  [template('{{> metdata name="a"}}'), 'Did you mean metadata?'],
  [template('{{> metadata name="a" lables=resources}}'), 'Did you mean labels?'],
  [template(' kind: Pod'), 'not valid YAML'],
  [['templates/partials/loop.hbs', 'a: b\n{{> loop}}\n', 2], 'leads back to itself'],
  [['templates/problems.hbs', '- path: echo\n  error: {{prot}}\n', 2], 'Did you mean port?'],

  [chart('libraryVersion: ">=9"'), 'holds this version of linkerd-render'],
  [chart('kubeVersion: recent'), 'must be a semver range'],
  [chart('lables: {}'), 'Did you mean labels?'],
  [chart('labels: {"a b": c}'), 'Kubernetes labels'],
  [chart('webhooks: {guard: {service: echo}}'), 'a service and a secret'],
  [chart('webhooks: {guard: {service: echo, secret: tls}}'), 'shared#/definitions/webhook'],
  [chart('name: again'), 'name'],
  ...['viz', 'linkerd-multicluster', 'cni', 'core', 'proxy', 'grafana', 'stage'].map((name) => [
    named(name),
    'is taken',
  ]),
  ...['Echo', 'x-ray', 'viz-config'].map((name) => [named(name), 'must be a DNS label']),

  [schema('{type: text}'), 'must be one of array, boolean'],
  [schema('{type: integer, minimum: low}'), 'must be number'],
  [schema('{$ref: "shared#/definitions/prot"}'), 'leads to no schema'],
  [schema('{properties: {again: {$ref: "#/definitions/gone"}}}'), 'leads to no schema'],
  [schema('{type: string, format: quantty}'), 'Did you mean quantity?'],
  [schema('{type: string, pattern: "("}'), 'Invalid regular expression'],
  [schema('{tpye: string}'), 'Did you mean type?'],
  [schema('{type: string, x-secrets: true}'), 'Did you mean x-secret?'],
  [schema('{type: string, x-conflict: refuse}'), 'x-conflict must be'],
  [schema('{anyOf: [{$ref: "shared#/definitions/privateKey"}]}'), 'has no effect there'],
  [schema('{type: string, x-inherits: proxy.logLvel}'), 'Did you mean proxy.logLevel?'],
  [schema('{type: string, x-inherits: .imag}'), 'Did you mean echo.image?'],
  [schema('{type: string, x-inherits: identity.issuer.tls.keyPEM}'), 'private key'],
  [['values.schema.json', '{\n  "properties": {\n    "port": {"type": "whole"}\n  }\n}\n', 3], 'must be one of'],

  [['values.yaml', 'port: 80\nreplicas: many\n', 2], 'must be a whole number'],
  [['values.yaml', 'port: 80\nimage: a b\n', 2], 'must be an image'],
  [['values-ha.yaml', 'port: 80\nreplicsa: 3\n', 2], 'Did you mean replicas?'],
];

for (const [[file, text, line], expected] of MISTAKES) {
  test(`${file}: ${text.trimEnd().split('\n')[line - 1].trim()}`, () => {
    const found = complaints({ [file]: text });
    assert.is(found.length, 1, found.join('\n'));
    assert.ok(found[0].startsWith(`${file}:${line}: `) && found[0].includes(expected), found[0]);
  });
}

test('mistakes in several files are reported at once', () => {
  const found = complaints({
    'Chart.yaml': 'name: echo\nversion: one\n',
    'values.schema.yaml': 'type: map\n',
    'templates/components/a.hbs': 'a: x{{port}}',
    'templates/components/b.hbs': 'b: {{nope port}}',
    'templates/service.yaml': '',
  });
  assert.equal(
    found.map((text) => text.split(': ')[0]),
    [
      'Chart.yaml:2',
      'values.schema.yaml:1',
      'templates/service.yaml',
      'templates/components/a.hbs:1',
      'templates/components/b.hbs:1',
    ],
  );
});

test("a JSON schema may hold annotations, $defs and other tools' keywords", () => {
  const document = {
    $schema: 'https://json-schema.org/draft/2020-12/schema',
    title: 'Values',
    $defs: { text: { type: 'string', minLength: 2, default: 'ab', examples: ['cd'], 'x-editor-widget': 'line' } },
    properties: { format: { $ref: '#/$defs/text' }, size: { anyOf: [{ type: 'integer' }, { const: 'auto' }] } },
  };
  const files = { 'values.schema.json': JSON.stringify(document), 'values.yaml': '' };
  const extensions = [loadExtension(folderWith({ ...files, 'Chart.yaml': 'name: tiny\nversion: 1.0.0' }))];
  const [problem] = problemsOf(() => render({ tiny: { format: 'a', size: 'auto' } }, { extensions, stages: [] }));
  assert.is(problem.path, 'tiny.format');
});

test('the command line refuses a wrong folder, or the same name twice, in one line', () => {
  const cwd = folderWith({ 'file.yaml': '' });
  const cases = {
    'gone: There is no such folder or installed package.': ['gone'],
    'file.yaml: There is no such folder or installed package.': ['file.yaml'],
    'An extension cannot be named echo, as that name is taken.': [EXAMPLE, exampleWith({})],
  };
  for (const [expected, folders] of Object.entries(cases)) {
    const flags = folders.flatMap((folder) => ['--extension', folder]);
    const { status, stdout, stderr } = run(['render', 'crds', ...flags], { cwd });
    assert.equal([status, stdout, stderr], [1, '', `${expected}\n`]);
  }
});

test.run();
