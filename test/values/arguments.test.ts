import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { inject, parseValues, presets, preview, render, uninject, validate } from '../../src/index.js';
import { checkTree, loadExtension, writeTree } from '../../src/node/index.js';
import { folderWith } from '../support/command-line.js';
import { problemsOf } from '../support/refusal.js';

const WRONG_OPTIONS = [
  [null, 'The options must be an object'],
  [['crds'], 'The options must be an object'],
  [{ stage: ['crds'] }, 'options.stage is not a known option. Did you mean stages?'],
  [{ stages: 'crds' }, "options.stages must be a list of stages' names"],
  [{ stages: [1] }, "options.stages must be a list of stages' names"],
  [{ now: new Date('never') }, 'options.now must be a valid Date.'],
  [{ now: 0 }, 'options.now must be a valid Date.'],
  [{ secrets: false }, 'options.secrets must be include or omit'],
  [{ syncWaves: 'false' }, 'options.syncWaves must be true or false.'],
  [{ kubeVersion: 1.4 }, 'options.kubeVersion must be a version in quotes'],
  [{ extensions: ['folder'] }, 'options.extensions must be a list of what loadExtension gives.'],
];

test('wrong options are refused by everything that renders', () => {
  for (const [options, phrase] of WRONG_OPTIONS) {
    const problems = validate({}, options);
    assert.is(problems.length, 1);
    assert.match(problems[0].message, phrase);
    assert.equal(
      problemsOf(() => render({}, options)),
      problems,
    );
    assert.match(problemsOf(() => writeTree(folderWith(), {}, options))[0].message, phrase);
  }
  assert.equal(validate({}, { stages: ['crds'], now: undefined, syncWaves: true }), []);
});

const WRONG_CALLS = [
  [() => inject('', 'manual'), 'The options must be an object'],
  [() => inject('', { manual: true }), 'options.manual is not a known option.'],
  [() => inject('', { mode: 'Manual' }), 'options.mode must be annotate or manual.'],
  [() => inject('', { annotations: new Map([['opaque-ports', '1']]) }), 'options.annotations must be a map'],
  [() => inject('my apps/web.yaml'), "The input is a file's name."],
  [() => uninject(['kind: Pod']), 'The input is an array that holds text.'],
  [() => uninject('', { mode: 'manual' }), 'options.mode is not a known option.'],
  [() => preview('', { proxy: {} }), 'options.proxy is not a known option.'],
  [() => parseValues(Buffer.from('a: 1')), "parseValues takes a file's text."],
  [() => parseValues('', {}), "parseValues takes the file's name as text."],
  [() => render('namespace: mesh'), 'Each layer of values must be a map'],
  [() => checkTree('', {}), "The folder's name must be text"],
  [() => loadExtension(), "The folder's name must be text"],
];

test('other wrong arguments are refused in words', () => {
  for (const [call, phrase] of WRONG_CALLS) assert.match(problemsOf(call)[0].message, phrase);
  assert.is(inject('file: web.yaml').output, 'file: web.yaml');
});

test('no caller can change a preset for the next', () => {
  assert.throws(() => (presets.ha.proxy.resources.cpu.request = '7'), /read only/);
  assert.throws(() => (presets.ha = {}), /read only/);
});

test.run();
