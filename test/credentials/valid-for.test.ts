import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { generate } from '../../src/credentials/index.js';
import { render, validate } from '../../src/index.js';
import { day, made } from '../pki/fixtures.js';
import { run } from '../support/command-line.js';
import { problemsOf } from '../support/refusal.js';

const { values } = generate({}, { now: day(0) });
const verdicts = (layers, options) => validate(layers, options).map(({ severity, path }) => `${severity} ${path}`);
const severities = (options) => [...new Set(validate(values, options).map(({ severity }) => severity))];

test('validFor refuses what ends sooner, and takes the place of the warning', () => {
  assert.equal(severities({ now: day(320) }), ['warning']);
  assert.equal(severities({ now: day(335), validFor: '30d', strict: true }), []);
  assert.equal(severities({ now: day(335), validFor: '30d1s' }), ['error']);
  assert.match(validate(values, { now: day(1), validFor: '1y' })[0].message, 'in under 1y');
});

test('it holds for anchors and intermediates too', () => {
  const options = { now: day(1), validFor: '300d' };
  const identityTrustAnchorsPEM = values.identityTrustAnchorsPEM + made.shortRoot.crt;
  assert.equal(verdicts([values, { identityTrustAnchorsPEM }], options), ['error identityTrustAnchorsPEM']);
  const tls = { crtPEM: made.underMiddle.crt + made.middle.crt, keyPEM: made.underMiddle.key };
  const chained = [values, { identityTrustAnchorsPEM: made.root.crt, identity: { issuer: { tls } } }];
  assert.equal(verdicts(chained, options), ['error identity.issuer.tls.crtPEM']);
  assert.equal(verdicts(chained, { now: day(190) }), ['warning identity.issuer.tls.crtPEM']);
});

test('strict makes a warning an error', () => {
  assert.equal(severities({ now: day(320), strict: true }), ['error']);
  assert.is(problemsOf(() => render(values, { now: day(320), strict: true })).length, 4);
});

test('validFor that could not be checked is refused', () => {
  for (const options of [{ validFor: '30d' }, { now: day(1), validFor: 30 }, { now: day(1), validFor: '30' }]) {
    assert.equal(
      validate(values, options).map(({ code }) => code),
      ['invalid-option'],
    );
  }
});

test('the command exits 1 on either', () => {
  const input = JSON.stringify(generate({}, { days: 45 }).values);
  const status = (flags) => run(`validate -f - ${flags}`.trim().split(' '), { input }).status;
  assert.equal(
    ['', '--strict', '--valid-for 50d', '--strict --valid-for 30d', '--valid-for soon'].map(status),
    [0, 1, 1, 0, 2],
  );
});

test.run();
