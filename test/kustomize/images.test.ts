import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { images, inject, presets, render } from '../../src/index.js';
import { loadExtension } from '../../src/node/index.js';
import { folderWith, run } from '../support/command-line.js';
import { credentialsFor } from '../support/credentials.js';
import { EVERYTHING, EXTENSIONS } from './everything.js';
import { extensionFiles, WEB } from './support.js';

const MIRROR = { imageRegistry: 'registry.example:5000/mesh' };
const repositoryOf = (image) => image.replace(/:[^:/]*$/, '');

test('with everything on, a mirror leaves no default registry, and the list is complete', () => {
  const layers = [presets.ha, EVERYTHING, MIRROR, credentialsFor(EVERYTHING)];
  const { stages } = render(layers);
  for (const { name } of EXTENSIONS)
    assert.ok(
      stages.some((stage) => stage.name === `${name}-components`),
      name,
    );
  const debugged = inject(JSON.stringify(WEB), {
    mode: 'manual',
    values: layers,
    annotations: { 'enable-debug-sidecar': 'true' },
  });
  const text = stages.map(({ yaml }) => yaml).join('');
  const listed = images([presets.ha, EVERYTHING, MIRROR]).images;
  assert.equal(
    listed.map(({ source }) => source).sort((a, b) => (a < b ? -1 : 1)),
    images(EVERYTHING).images.map(({ image }) => image),
  );
  for (const { image, source } of listed) {
    assert.is(image, `${MIRROR.imageRegistry}/${source.split('/').at(-1)}`);
    assert.not.ok((text + debugged.output).includes(repositoryOf(source)), source);
  }
  assert.not.match(text, /cr\.l5d\.io|ghcr\.io|gcr\.io|registry\.k8s\.io|docker\.io/);
  const used = [...(text + debugged.output).matchAll(/\bimage"?: ?"?([^\s"{,}]+)/g)].map(([, image]) => image);
  assert.equal(
    [...new Set(used)].filter((image) => image !== 'web:1').sort(),
    listed.map(({ image }) => image),
  );
});

test("an image that the user has set stays, and one with only the user's tag moves", () => {
  const values = {
    ...MIRROR,
    linkerdVersion: 'v1',
    controllerImage: 'own.example/controller',
    proxy: { image: { version: 'v2' } },
  };
  assert.equal(images(values).images, [
    { image: 'own.example/controller:v1' },
    { image: 'registry.example:5000/mesh/debug:v1', source: 'cr.l5d.io/linkerd/debug:v1' },
    { image: 'registry.example:5000/mesh/proxy:v2', source: 'cr.l5d.io/linkerd/proxy:v2' },
  ]);
});

test("a third party's images move too, with a warning where two become one", () => {
  const pod =
    'apiVersion: v1\nkind: Pod\n{{> metadata name="probe"}}\nspec:\n  containers:\n  - name: a\n    image: {{a}}\n  - name: b\n    image: {{b}}\n';
  const schema = '{a: {type: string, format: image-reference}, b: {type: string, format: image-reference}}';
  const extensions = [
    loadExtension(folderWith(extensionFiles(pod, schema, '{a: "a.example/agent:1", b: "b.example/agent:1"}'))),
  ];
  const result = images({ ...MIRROR, probe: { enabled: true } }, { extensions, stages: ['probe'] });
  const image = `${MIRROR.imageRegistry}/agent:1`;
  assert.equal(result.images, [
    { image, source: 'a.example/agent:1' },
    { image, source: 'b.example/agent:1' },
  ]);
  assert.match(result.warnings[0].message, 'moves both a.example/agent:1 and b.example/agent:1');
});

test('the command prints images, or each source beside its mirror', () => {
  const flags = ['--set', 'linkerdVersion=v1,imageRegistry=r.example/m,controllerImage=own.example/c'];
  assert.is(run(['images', ...flags]).stdout, 'own.example/c:v1\nr.example/m/debug:v1\nr.example/m/proxy:v1\n');
  const { stdout, stderr } = run(['images', '--sources', ...flags]);
  assert.is(
    stdout,
    'cr.l5d.io/linkerd/debug:v1 r.example/m/debug:v1\ncr.l5d.io/linkerd/proxy:v1 r.example/m/proxy:v1\n',
  );
  assert.match(stderr, 'own.example/c:v1 is left out');
  assert.equal(JSON.parse(run(['images', '-o', 'json']).stdout), images({}).images);
  assert.is(run(['images', 'crds']).stdout, '');
  assert.is(run(['images', '--sources']).status, 1);
});

test.run();
