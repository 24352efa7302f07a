import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { generate, inspect, renew, rotate } from '../../src/credentials/index.js';
import { presets, render, validate } from '../../src/index.js';
import { day, made } from '../pki/fixtures.js';
import { folderWith, run } from '../support/command-line.js';
import { problemsOf } from '../support/refusal.js';
import { at, isIssuedBy, pathsOf } from './support.js';

const ISSUER = 'identity.issuer.tls.crtPEM';
const ANCHORS = 'identityTrustAnchorsPEM';
const now = day(1);
const viz = { viz: { enabled: true } };
const { values, caKeys } = generate(viz, { now: day(0) });
const old = values[ANCHORS];

test('the steps trust both anchors, move the issuer, and drop the old anchor', () => {
  const { steps, caKeys: nextKeys, warnings } = rotate(values, { now });
  const next = steps[2][ANCHORS];
  assert.equal([steps.map((step) => step[ANCHORS]), warnings], [[old + next, old + next, next], []]);
  assert.equal(
    steps.map((step) => [old, next].map((anchor) => isIssuedBy(at(step, ISSUER), anchor))),
    [
      [true, false],
      [false, true],
      [false, true],
    ],
  );
  assert.is(at(steps[1], ISSUER), at(steps[2], ISSUER));
  assert.ok(nextKeys.includes(next));
  assert.is(renew(steps[2], { caKeys: caKeys + nextKeys, now }).made.length, 6);
});

test('each step renders the same after the old credentials as in their place, and changes only components', () => {
  const stagesOf = (...layers) => render([viz, ...layers], { now, strict: true }).stages;
  const before = stagesOf(values);
  for (const step of rotate(values, { now }).steps) {
    const stages = stagesOf(step);
    assert.equal(stages, stagesOf(values, step));
    assert.equal(
      stages.filter(({ yaml }, index) => yaml !== before[index].yaml).map(({ name }) => name),
      ['components'],
    );
  }
});

test('the anchors of each rotation have distinct names, even on one day', () => {
  let present = values;
  for (let count = 0; count < 3; count++) {
    const { steps } = rotate(present, { now });
    const anchors = inspect(steps[0], { now }).certificates.filter(({ role }) => role === 'trust anchor');
    assert.is(new Set(anchors.map(({ subject }) => subject)).size, 2);
    assert.match(anchors[1].subject, /^CN=root-\d{4}-\d\d-\d\d(-2)?\.linkerd\.cluster\.local$/);
    present = steps[2];
  }
});

test('a linked cluster moves to the same anchor, with an issuer of its own', () => {
  const east = rotate(values, { now });
  const west = rotate(generate({}, { caKeys, now }).values, { now, to: east.caKeys });
  assert.equal([west.steps[0][ANCHORS], west.caKeys], [east.steps[0][ANCHORS], '']);
  assert.is.not(at(west.steps[1], ISSUER), at(east.steps[1], ISSUER));
  assert.equal(validate(west.steps[2], { now }), []);
});

test('an anchor that the issuer is not under stays, with a warning', () => {
  const { steps, warnings } = rotate([values, { [ANCHORS]: made.root.crt + old }], { now });
  assert.ok(steps[2][ANCHORS].startsWith(made.root.crt) && !steps[2][ANCHORS].includes(old));
  assert.equal(pathsOf(warnings), [ANCHORS]);
});

test('under cert-manager the steps hold no key, and the next anchor needs none', () => {
  const { steps, warnings } = rotate([presets.certManager, values], { now, to: made.rsaRoot.crt });
  assert.equal(
    steps,
    [old + made.rsaRoot.crt, old + made.rsaRoot.crt, made.rsaRoot.crt].map((pem) => ({ [ANCHORS]: pem })),
  );
  assert.match(warnings.at(-1).message, 'For step 2, have whatever fills the Secret linkerd/linkerd-identity-issuer');
});

test('an anchor that has expired is replaced by going straight to step 3', () => {
  const late = { now: day(4000), stages: ['components'] };
  const errors = validate(rotate(values, { now: late.now }).steps[2], late).map(({ path }) => path);
  assert.not(errors.some((path) => path.startsWith('identity')));
});

const REFUSED = {
  'no credentials': [{}, undefined, /no trust anchor and issuer/],
  'anchors that another tool writes': [[values, { identity: { externalCA: true } }], undefined, /another tool/],
  'the anchor in use': [values, caKeys, /the one in use/],
  'two next anchors': [values, made.root.crt + made.rsaRoot.crt, /holds 2 /],
  'a key alone': [values, made.root.key, /holds none/],
  'an anchor without its key': [values, made.root.crt, /without the key of CN=root/],
  'an anchor that proxies cannot use': [values, made.rsa1024Root.crt + made.rsa1024Root.key, /RSA-1024/],
  'two anchors and no issuer': [[presets.certManager, { [ANCHORS]: old + made.root.crt }], undefined, /under way/],
};
for (const [name, [given, to, expected]] of Object.entries(REFUSED)) {
  test(`refuses ${name}`, () => {
    assert.match(
      problemsOf(() => rotate(given, { now, to })).find(({ severity }) => severity === 'error').message,
      expected,
    );
  });
}

test('the command writes the steps and the key into a new folder, once', () => {
  const cwd = folderWith();
  const shell = (line) => run(line.split(' '), { cwd });
  shell('credentials --out c.yaml');
  assert.is(shell('credentials rotate -f c.yaml --out next').status, 0);
  const files = () =>
    readdirSync(join(cwd, 'next'))
      .sort()
      .map((name) => [name, readFileSync(join(cwd, 'next', name), 'utf8')]);
  const written = files();
  assert.equal(
    written.map(([name]) => name),
    ['.gitignore', 'ca-keys.pem', 'step-1.yaml', 'step-2.yaml', 'step-3.yaml'],
  );
  assert.is(shell('validate --strict -f next/step-3.yaml').status, 0);
  assert.equal([shell('credentials rotate -f c.yaml --out next --ca-keys-out k.pem').status, files()], [1, written]);
  assert.not(readdirSync(cwd).includes('k.pem'));
});

test.run();
