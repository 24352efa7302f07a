import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { certificatesOf, generate, inspect, renew } from '../../src/credentials/index.js';
import { render } from '../../src/index.js';
import { day, made } from '../pki/fixtures.js';
import { problemsOf } from '../support/refusal.js';
import { at, certificateAt, isIssuedBy, pathsOf } from './support.js';

const ISSUER = 'identity.issuer.tls.crtPEM';
const { values, caKeys } = generate({}, { now: day(0) });

for (const webhookFailurePolicy of ['Ignore', 'Fail']) {
  test(`renewal changes only what a namespace admin applies (${webhookFailurePolicy})`, () => {
    const mine = [{ webhookFailurePolicy, viz: { enabled: true } }, values];
    const given = [...mine, generate(mine, { caKeys, now: day(0) }).values];
    const now = day(300);
    const before = render(given, { now }).stages;
    const after = render([...given, renew(given, { caKeys, now }).values], { now }).stages;
    assert.equal(
      after.filter(({ yaml }, index) => yaml !== before[index].yaml).map(({ name }) => name),
      after.filter(({ appliedBy }) => appliedBy === 'namespace-admin').map(({ name }) => name),
    );
  });
}

test("an extension's certificates count though nothing switches it on, unless it is switched off", () => {
  const now = day(1);
  const given = [values, generate([values, { viz: { enabled: true } }], { caKeys, now }).values];
  assert.equal(Object.keys(renew(given, { caKeys, now }).values.viz).sort(), ['tap', 'tapInjector']);
  assert.equal(Object.keys(certificatesOf(given).viz).sort(), ['tap', 'tapInjector']);
  assert.ok(inspect(given, { now }).certificates.some(({ paths }) => paths.includes('viz.tap.crtPEM')));
  assert.is(renew([...given, { viz: { enabled: false } }], { caKeys, now }).values.viz, undefined);
});

test('a key that stands where a certificate belongs is refused, and not passed on as one', () => {
  const { crtPEM, keyPEM } = values.proxyInjector;
  for (const pem of [crtPEM + keyPEM, btoa(keyPEM)]) {
    for (const key of ['crtPEM', 'caBundle']) {
      const problems = problemsOf(() => certificatesOf([values, { proxyInjector: { [key]: pem } }]));
      assert.equal(pathsOf(problems), [`proxyInjector.${key}`]);
    }
  }
});

test('every key is new, and valid at once on a clock that is 59 minutes behind', () => {
  const renewed = renew(values, { caKeys, now: day(300) });
  assert.is(renewed.made.length, 4);
  for (const path of renewed.made) {
    assert.not(certificateAt(renewed.values, path).publicKey.equals(certificateAt(values, path).publicKey));
  }
  assert.equal(render([values, renewed.values], { now: day(300 - 59 / 1440) }).warnings, []);
});

test('expired certificates can be inspected and renewed', () => {
  const now = day(400);
  const expired = (layers) => inspect(layers, { now }).certificates.filter(({ status }) => status === 'expired');
  assert.is(expired(values).length, 4);
  assert.is(expired([values, renew(values, { caKeys, now }).values]).length, 0);
});

test('no certificate outlives its CA, and an expired CA signs nothing', () => {
  const late = renew(values, { caKeys, now: day(3500) });
  assert.is(certificateAt(late.values, ISSUER).validTo, certificateAt(values, 'identityTrustAnchorsPEM').validTo);
  assert.equal(pathsOf(late.warnings), late.made);
  assert.equal(pathsOf(problemsOf(() => renew(values, { caKeys, now: day(3651) }))), late.made);
});

test('one kind can be renewed with only its own key', () => {
  const [anchorKey, webhookKey] = caKeys.split('\n\n');
  assert.equal(renew(values, { caKeys: anchorKey, only: 'issuer', now: day(1) }).made, [ISSUER]);
  assert.is(renew(values, { caKeys: webhookKey, only: 'webhooks', now: day(1) }).values.identity, undefined);
  assert.equal(pathsOf(problemsOf(() => renew(values, { caKeys: webhookKey, now: day(1) }))), [ISSUER]);
});

test('among two anchors the issuer keeps its own, unless only the key of the other is given', () => {
  const both = [values, { identityTrustAnchorsPEM: made.root.crt + values.identityTrustAnchorsPEM }];
  const [kept, moved] = [made.root.key + caKeys, made.root.key].map((keys) =>
    renew(both, { caKeys: keys, only: 'issuer', now: day(1) }),
  );
  assert.ok(isIssuedBy(at(kept.values, ISSUER), values.identityTrustAnchorsPEM));
  assert.ok(isIssuedBy(at(moved.values, ISSUER), made.root.crt));
  assert.equal([kept.warnings, pathsOf(moved.warnings)], [[], [ISSUER]]);
});

test('under an external CA only the anchor of the present issuer may sign', () => {
  const given = [values, { identityTrustAnchorsPEM: '', identity: { externalCA: true } }];
  const options = { only: 'issuer', now: day(1) };
  assert.ok(isIssuedBy(at(renew(given, { ...options, caKeys }).values, ISSUER), values.identityTrustAnchorsPEM));
  assert.equal(pathsOf(problemsOf(() => renew(given, { ...options, caKeys: made.root.crt + made.root.key }))), [
    ISSUER,
  ]);
});

const ownWebhook = (pair, caBundle) => [values, { proxyInjector: { crtPEM: pair.crt, keyPEM: pair.key, caBundle } }];

test('a renewed webhook certificate keeps its other names', () => {
  const renewed = renew(ownWebhook(made.injector, made.root.crt), { caKeys: caKeys + made.root.key, now: day(1) });
  const { subjectAltName } = certificateAt(renewed.values, 'proxyInjector.crtPEM');
  assert.is(subjectAltName, 'DNS:linkerd-proxy-injector.linkerd.svc, DNS:injector.example.com');
});

test('a certificate that is its own caBundle is refused, since the bundle would change', () => {
  for (const caBundle of ['', made.injector.crt, made.rsaRoot.crt + made.injector.crt]) {
    const [problem] = problemsOf(() => renew(ownWebhook(made.injector, caBundle), { caKeys, now: day(1) }));
    assert.match(problem.message, /^proxyInjector.crtPEM is its own caBundle/);
  }
});

test('external certificates are passed over, and missing ones refused', () => {
  const external = { identity: { issuer: { scheme: 'kubernetes.io/tls' } }, proxyInjector: { externalSecret: true } };
  const { made: paths } = renew([values, external], { caKeys, now: day(1) });
  assert.equal(paths.toSorted(), ['policyValidator.crtPEM', 'profileValidator.crtPEM']);
  assert.match(problemsOf(() => renew([values, external], { caKeys, only: 'issuer' }))[0].message, 'nothing to renew');
  assert.is(problemsOf(() => renew({}, { caKeys })).length, 4);
});

test.run();
