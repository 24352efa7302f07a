import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { presets, render } from '../../src/index.js';
import { checkTree, writeTree } from '../../src/node/index.js';
import { EVERYTHING } from '../kustomize/everything.js';
import { filesIn, holdsPrivateKey, sorted, unmarked } from '../kustomize/support.js';
import { attempt, build, cloneOf, commitAll, tool } from '../kustomize/tools.js';
import { folderWith } from '../support/command-line.js';
import { CREDENTIALS, credentialsFor } from '../support/credentials.js';

const TRAPS = { commonLabels: { a: 'yes', b: '0644', c: '1e3' }, podAnnotations: { d: 'one\n---\n two: #\n' } };
const LAYERS = [presets.ha, EVERYTHING, TRAPS, credentialsFor(EVERYTHING)];
const allOf = (layers, options) => sorted(render(layers, options).stages.flatMap(({ manifests }) => manifests));

test('kustomize builds each folder to the objects of its stage', () => {
  const folder = folderWith();
  writeTree(folder, LAYERS);
  for (const { name, manifests } of render(LAYERS).stages)
    assert.equal(sorted(build(join(folder, name)).map(unmarked)), sorted(manifests), name);
});

test('the root builds to the whole install, with definitions first and webhooks last', () => {
  const folder = folderWith();
  writeTree(folder, [presets.ha, CREDENTIALS]);
  const built = build(folder);
  assert.equal(sorted(built.map(unmarked)), allOf([presets.ha, CREDENTIALS]));
  const kinds = built.map(({ kind }) => kind);
  assert.is(kinds[0], 'Namespace');
  assert.ok(kinds.lastIndexOf('CustomResourceDefinition') < kinds.indexOf('Deployment'));
  assert.ok(kinds.lastIndexOf('Deployment') < kinds.indexOf('MutatingWebhookConfiguration'));
});

test('git takes no private key, and the clone is no drift but does not build', () => {
  const folder = folderWith();
  writeTree(folder, LAYERS);
  commitAll(folder);
  assert.not.ok(holdsPrivateKey(tool(folder, 'git', 'show')));
  const clone = cloneOf(folder);
  assert.equal(checkTree(clone, LAYERS).changes, []);
  assert.match(attempt(clone, 'kustomize', 'build', 'components').stderr, 'secrets/secret_');
  writeTree(clone, LAYERS);
  assert.is(tool(clone, 'git', 'status', '--porcelain'), '');
});

test("after a pull of another's switch to omit, the keys left behind stay ignored until the next run removes them", () => {
  const origin = folderWith();
  writeTree(origin, CREDENTIALS);
  commitAll(origin);
  const clone = cloneOf(origin);
  writeTree(clone, CREDENTIALS);
  writeTree(origin, CREDENTIALS, { secrets: 'omit' });
  commitAll(origin);
  tool(clone, 'git', 'pull', '--quiet');
  assert.is(tool(clone, 'git', 'status', '--porcelain'), '');
  assert.is(writeTree(clone, CREDENTIALS, { secrets: 'omit' }).changes.length, 5);
});

test('a clone with converted line ends builds the same objects, and is no drift', () => {
  const options = { secrets: 'omit', syncWaves: true } as const;
  const folder = folderWith();
  writeTree(folder, LAYERS, options);
  commitAll(folder);
  const clone = cloneOf(folder, '--config', 'core.autocrlf=true');
  assert.match(filesIn(clone)['kustomization.yaml'], '\r\n');
  assert.equal(sorted(build(clone)), allOf(LAYERS, options));
  assert.equal(checkTree(clone, LAYERS, options).changes, []);
});

test.run();
