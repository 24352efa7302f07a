import { deepStrictEqual } from 'node:assert';
import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { InputError, inject, preview, uninject } from '../../src/index.js';
import { anyText } from '../support/arbitraries.js';
import { anySeed, commentsIn, runs, styled } from '../yaml/styles.js';
import { config, objectsIn, templateOf } from './samples.js';
import { ANCHORS } from './values.js';

const record = (fields, requiredKeys = []) => fc.record(fields, { requiredKeys }).map((value) => ({ ...value }));
const some = (item) => fc.array(item, { minLength: 1, maxLength: 2 });
const labels = fc.constantFrom({ app: 'web' }, { app: 'web', tier: 'on' });
const annotations = fc.constantFrom(
  { app: 'web' },
  { script: 'one\ntwo\n' },
  config({ 'opaque-ports': '25', 'proxy-await': 'disabled' }),
  config({ 'enable-debug-sidecar': 'true' }),
);
const container = record(
  {
    name: fc.constantFrom('app', 'helper'),
    ports: some(record({ containerPort: fc.constantFrom(80, 8080) }, ['containerPort'])),
    args: some(fc.constantFrom('run\n', 'kept\n\n', '--flag', 'yes')),
  },
  ['name'],
);
const podSpec = record(
  {
    initContainers: some(container),
    containers: some(container),
    volumes: some(fc.constant({ name: 'data', emptyDir: {} })),
    future: fc.constant(null),
  },
  ['containers'],
);
const template = record({ metadata: record({ annotations, labels }), spec: podSpec }, ['spec']);
const metadata = record({ name: fc.constant('web'), namespace: fc.constant('shop'), labels, annotations }, ['name']);

const workload = fc
  .tuple(fc.nat(4), metadata, template, labels, fc.boolean())
  .map(([kind, meta, pod, matchLabels, selectorFirst]) => {
    const spec = selectorFirst
      ? { selector: { matchLabels }, template: pod }
      : { template: pod, selector: { matchLabels } };
    return [
      { apiVersion: 'apps/v1', kind: 'Deployment', metadata: meta, spec },
      { apiVersion: 'batch/v1', kind: 'CronJob', metadata: meta, spec: { jobTemplate: { spec } } },
      { apiVersion: 'v1', kind: 'Pod', metadata: meta, spec: pod.spec },
      { apiVersion: 'v1', kind: 'Namespace', metadata: meta },
      { apiVersion: 'v1', kind: 'ConfigMap', metadata: meta, data: pod },
    ][kind];
  });
const document = fc.oneof(
  workload,
  workload,
  some(workload).map((items) => ({ apiVersion: 'v1', kind: 'List', items: [...items, items[0]] })),
);

const stream = some(fc.tuple(document, anySeed)).map((documents) =>
  documents
    .map(([value, seed]) => styled(value, seed))
    .reduce((text, next) => [text, text.endsWith('\n') ? '' : '\n', '---\n', next].join('')),
);
const anyValues = fc
  .constantFrom({}, { cniEnabled: true }, { proxy: { nativeSidecar: false } })
  .map((values) => [ANCHORS, values]);

/** Objects cannot tell `metadata: {}` that was there from one that uninject has emptied. */
const withoutEmptyMetadata = (objects) => JSON.parse(JSON.stringify(objects).replaceAll('"metadata":{},', ''));

function checkInjection(text, options) {
  const { output, reports } = inject(text, options);
  const fromObjects = inject(objectsIn(text), options);
  deepStrictEqual(objectsIn(output), fromObjects.output);
  deepStrictEqual(
    reports.map(({ result }) => result),
    fromObjects.reports.map(({ result }) => result),
  );
  assert.is(inject(output, options).output, output);
  return output;
}

test('annotating: text and objects agree, it is idempotent, and uninject gives back every byte', () => {
  const property = (text) => {
    const output = checkInjection(text, {});
    deepStrictEqual(commentsIn(output), commentsIn(text));
    assert.is(uninject(output).output, text);
  };
  fc.assert(fc.property(stream, property), runs(500));
});

test('manual mode: text and objects agree, it is idempotent, and uninject undoes it', () => {
  const property = (text, values, laterValues) => {
    const output = checkInjection(text, { mode: 'manual', values });
    const replaced = checkInjection(output, { mode: 'manual', values: laterValues });
    deepStrictEqual(objectsIn(replaced), inject(objectsIn(text), { mode: 'manual', values: laterValues }).output);
    const restored = uninject(replaced).output;
    const original = withoutEmptyMetadata(objectsIn(text));
    deepStrictEqual(withoutEmptyMetadata(objectsIn(restored)), original);
    deepStrictEqual(withoutEmptyMetadata(uninject(objectsIn(replaced)).output), original);
    deepStrictEqual(commentsIn(restored), commentsIn(text));
    if (text.includes('\r') && !/(?<!\r)\n/.test(text)) assert.not.match(replaced, /(?<!\r)\n/);
  };
  fc.assert(fc.property(stream, anyValues, anyValues, property), runs(60));
});

test('any text in an annotation stays that text', () => {
  const property = (text, value) => {
    const output = checkInjection(text, { annotations: { 'example.com/note': value } });
    const items = objectsIn(output).flatMap((object) => object.items ?? object);
    for (const item of items.filter(({ kind }) => kind !== 'ConfigMap')) {
      assert.is((item.spec ? templateOf(item) : item).metadata.annotations['example.com/note'], value);
    }
  };
  fc.assert(fc.property(stream, anyText, property), runs(200));
});

test('damaged text is refused in words, or edited as its objects would be', () => {
  const damage = fc.tuple(fc.nat(), fc.nat(12), fc.oneof(anyText, fc.constantFrom('', ' ', '\n', ': ', '[]', '\n- ')));
  const property = (clean, [at, length, inserted], mode) => {
    const text = clean.slice(0, at % clean.length) + inserted + clean.slice((at % clean.length) + length);
    try {
      const { output } = inject(text, { mode, values: ANCHORS });
      deepStrictEqual(objectsIn(output), inject(objectsIn(text), { mode, values: ANCHORS }).output);
      uninject(output);
      preview(text, { values: ANCHORS });
    } catch (error) {
      if (!(error instanceof InputError) || /cannot be edited/.test(error.message)) throw error;
    }
  };
  fc.assert(fc.property(stream, damage, fc.constantFrom('annotate', 'manual'), property), runs(200));
});

test.run();
