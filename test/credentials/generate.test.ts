import { createPrivateKey, X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer } from 'node:tls';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { generate } from '../../src/credentials/index.js';
import { render } from '../../src/index.js';
import { day, made } from '../pki/fixtures.js';
import { problemsOf } from '../support/refusal.js';
import { at, certificateAt, DAY, isIssuedBy, pathsOf, WEBHOOKS } from './support.js';

const now = day(1);
const ISSUER = 'identity.issuer.tls.crtPEM';
const WEBHOOK_PATHS = Object.keys(WEBHOOKS).map((key) => `${key}.crtPEM`);
const withIssuer = (tls) => ({ identity: { issuer: { tls } } });

/** Generates, and makes sure that the result renders after the values that it was made for. */
function generated(given, options = {}) {
  const result = generate(given, { now, ...options });
  assert.equal(render([...[given].flat(), result.values], { now }).warnings, []);
  return result;
}

test('empty values get an anchor, an issuer, and webhook certificates under one other CA', () => {
  const { values, made: paths, warnings } = generated({ namespace: 'mesh', identityTrustDomain: 'example.org' });
  assert.equal([paths.toSorted(), warnings], [[ISSUER, 'identityTrustAnchorsPEM', ...WEBHOOK_PATHS].toSorted(), []]);
  assert.ok(isIssuedBy(at(values, ISSUER), values.identityTrustAnchorsPEM));
  assert.is(certificateAt(values, ISSUER).subject, 'CN=identity.mesh.example.org');
  assert.is.not(values.proxyInjector.caBundle, values.identityTrustAnchorsPEM);
  for (const [key, service] of Object.entries(WEBHOOKS)) {
    const certificate = new X509Certificate(values[key].crtPEM);
    assert.equal([certificate.subjectAltName, certificate.ca], [`DNS:${service}.mesh.svc`, false]);
    assert.ok(certificate.checkPrivateKey(createPrivateKey(values[key].keyPEM)));
    assert.ok(isIssuedBy(values[key].crtPEM, values.proxyInjector.caBundle));
    assert.is(values[key].caBundle, values.proxyInjector.caBundle);
  }
  for (const path of paths)
    assert.is(certificateAt(values, path).publicKey.asymmetricKeyDetails.namedCurve, 'prime256v1');
});

test('a TLS client that trusts the caBundle accepts a webhook', async () => {
  const { crtPEM: cert, keyPEM: key, caBundle: ca } = generate().values.proxyInjector;
  const server = createServer({ cert, key }, (socket) => socket.end()).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  const client = connect({ host: '127.0.0.1', port, ca, servername: 'linkerd-proxy-injector.linkerd.svc' });
  try {
    await once(client, 'secureConnect');
    assert.ok(client.authorized);
  } finally {
    client.destroy();
    server.close();
  }
});

test("the CAs' keys stand in caKeys, and not in the values", () => {
  const { values, caKeys } = generated({});
  const keysIn = (text) =>
    text.match(/-----BEGIN PRIVATE KEY[^]*?END PRIVATE KEY-----/g).map((pem) => createPrivateKey(pem));
  const inValues = keysIn(JSON.stringify(values).replaceAll('\\n', '\n'));
  for (const path of ['identityTrustAnchorsPEM', 'proxyInjector.caBundle']) {
    const isItsKey = (key) => certificateAt(values, path).checkPrivateKey(key);
    assert.equal([keysIn(caKeys).some(isItsKey), inValues.some(isItsKey)], [true, false]);
  }
});

test('lifetimes follow the options, start an hour early, and can pass the year 2049', () => {
  const { values } = generated({}, { days: 90, caDays: 20_000 });
  const span = (path) => {
    const { validFrom, validTo } = certificateAt(values, path);
    return [Date.parse(validFrom) - now, Date.parse(validTo) - now];
  };
  assert.equal(span(ISSUER), [-DAY / 24, 90 * DAY]);
  assert.equal(span('identityTrustAnchorsPEM'), [-DAY / 24, 20_000 * DAY]);
  for (const days of [0, 1.5, Number.NaN, 1e9])
    assert.match(problemsOf(() => generate({}, { days }))[0].message, 'whole');
});

test('a namespace too long for a common name still gives the right host', () => {
  const namespace = 'n'.repeat(63);
  assert.ok(
    certificateAt(generated({ namespace }).values, WEBHOOK_PATHS[0]).checkHost(
      `${WEBHOOKS.proxyInjector}.${namespace}.svc`,
    ),
  );
});

test('complete values get nothing', () => {
  assert.equal(generated(generated({}).values), { values: {}, made: [], warnings: [], caKeys: '' });
});

test('an issuer of your own is left alone', () => {
  const given = {
    identityTrustAnchorsPEM: made.root.crt,
    ...withIssuer({ crtPEM: made.issuer.crt, keyPEM: made.issuer.key }),
  };
  assert.equal(Object.keys(generated(given).values).toSorted(), Object.keys(WEBHOOKS).toSorted());
});

for (const name of ['root', 'rsaRoot', 'version1Root']) {
  test(`the key of your own anchor (${name}) signs the issuer`, () => {
    const { values } = generated(
      { identityTrustAnchorsPEM: made.impostor.crt + made[name].crt },
      { caKeys: made[name].key },
    );
    assert.is(values.identityTrustAnchorsPEM, undefined);
    assert.ok(isIssuedBy(at(values, ISSUER), made[name].crt));
  });
}

test('an intermediate signs the issuer, follows it in crtPEM, and bounds its life', () => {
  const { values, warnings } = generated(
    { identityTrustAnchorsPEM: made.root.crt },
    { caKeys: made.middle.key + made.middle.crt },
  );
  assert.ok(at(values, ISSUER).endsWith(made.middle.crt));
  assert.is(certificateAt(values, ISSUER).validTo, new X509Certificate(made.middle.crt).validTo);
  assert.equal(pathsOf(warnings), [ISSUER]);
});

test('a second cluster shares the anchor in the CA keys, in whatever order they stand', () => {
  const first = generated({});
  const second = generated({}, { caKeys: first.caKeys.split('\n\n').toReversed().join('\r\n') });
  assert.is(second.values.identityTrustAnchorsPEM, first.values.identityTrustAnchorsPEM);
  assert.is.not(at(second.values, ISSUER), at(first.values, ISSUER));
  assert.is(second.caKeys, '');
});

test('CA keys that are given twice are one anchor', () => {
  const { values, caKeys } = generated({});
  assert.is(generated({}, { caKeys: caKeys + caKeys }).values.identityTrustAnchorsPEM, values.identityTrustAnchorsPEM);
});

test("a P-384 anchor signs, with a warning about Linkerd's CLI", () => {
  const { values, warnings } = generate({}, { now, caKeys: made.p384Root.crt + made.p384Root.key });
  assert.ok(isIssuedBy(at(values, ISSUER), made.p384Root.crt));
  assert.equal(pathsOf(warnings), ['identityTrustAnchorsPEM']);
});

test('a webhook that comes later shares the CA if its key is given, and otherwise gets another', () => {
  const early = { policyValidator: { externalSecret: true, injectCaFrom: 'certs/policy' } };
  const first = generated(early);
  assert.is(first.values.policyValidator, undefined);
  const shared = generated(first.values, { caKeys: first.caKeys });
  assert.equal([shared.made, shared.caKeys], [['policyValidator.crtPEM'], '']);
  assert.is(shared.values.policyValidator.caBundle, first.values.proxyInjector.caBundle);
  const apart = generated(first.values);
  assert.ok(apart.caKeys.includes(apart.values.policyValidator.caBundle));
  assert.equal(pathsOf(apart.warnings), ['policyValidator.caBundle']);
});

test('a given caBundle is kept and signs, and its CA never becomes the trust anchor', () => {
  for (const caKeys of [made.root.key, made.root.key + made.root.crt]) {
    const { values } = generated({ proxyInjector: { caBundle: made.root.crt } }, { caKeys });
    assert.is(values.proxyInjector.caBundle, undefined);
    assert.ok(isIssuedBy(values.proxyInjector.crtPEM, made.root.crt));
    assert.is(certificateAt(values, 'identityTrustAnchorsPEM').subject, 'CN=root.linkerd.cluster.local');
  }
});

test('an extension that is enabled later gets only its own certificates', () => {
  const first = generated({});
  const viz = { viz: { enabled: true, namespace: 'graphs' } };
  const { values } = generated([first.values, viz], { caKeys: first.caKeys });
  assert.equal(Object.keys(values), ['viz']);
  assert.is(certificateAt(values, 'viz.tap.crtPEM').subjectAltName, 'DNS:tap.graphs.svc');
  assert.ok(isIssuedBy(values.viz.tapInjector.crtPEM, first.values.proxyInjector.caBundle));
});

test('an external issuer is not made, nor an external anchor', () => {
  const issuer = { scheme: 'kubernetes.io/tls' };
  const anchored = generated({ identity: { issuer } });
  assert.equal([anchored.values.identity, pathsOf(anchored.warnings)], [undefined, ['identityTrustAnchorsPEM']]);
  assert.equal(generated({ identity: { issuer, externalCA: true } }).made.toSorted(), WEBHOOK_PATHS.toSorted());
  const { values } = generated({ identity: { externalCA: true } }, { caKeys: made.root.crt + made.root.key });
  assert.is(values.identityTrustAnchorsPEM, undefined);
  assert.ok(isIssuedBy(at(values, ISSUER), made.root.crt));
});

const REFUSED = {
  'an anchor without its key': [{ identityTrustAnchorsPEM: made.root.crt }, made.rsaRoot.key, ISSUER],
  'an external anchor without its key': [{ identity: { externalCA: true } }, undefined, ISSUER],
  'an issuer without its anchor': [
    withIssuer({ crtPEM: made.issuer.crt, keyPEM: made.issuer.key }),
    undefined,
    'identityTrustAnchorsPEM',
  ],
  'a CA key without its certificate': [{}, made.root.key, 'identityTrustAnchorsPEM'],
  'a CA that may have no CA under it': [
    { identityTrustAnchorsPEM: made.root.crt },
    made.issuer.key + made.issuer.crt,
    ISSUER,
  ],
  'a root that Linkerd would refuse': [{}, made.rsa1024Root.key + made.rsa1024Root.crt, 'identityTrustAnchorsPEM'],
  'two anchors in the CA keys': [
    {},
    generate({}, { now }).caKeys + generate({}, { now }).caKeys,
    'identityTrustAnchorsPEM',
  ],
  'the keys of two anchors of the values': [
    { identityTrustAnchorsPEM: made.root.crt + made.rsaRoot.crt },
    made.root.key + made.rsaRoot.key,
    ISSUER,
  ],
  'a root that did not sign the given issuer': [
    withIssuer({ crtPEM: made.issuer.crt, keyPEM: made.issuer.key }),
    made.rsaRoot.key + made.rsaRoot.crt,
    ISSUER,
  ],
  'an anchor that is not PEM': [{ identityTrustAnchorsPEM: 'ca.crt' }, undefined, 'identityTrustAnchorsPEM'],
  'a certificate for another name': [
    { proxyInjector: { crtPEM: made.hook.crt, keyPEM: made.hook.key } },
    undefined,
    'proxyInjector.crtPEM',
  ],
  'half a pair': [{ proxyInjector: { keyPEM: made.hook.key } }, undefined, 'proxyInjector.crtPEM'],
  'a caBundle without its key': [{ proxyInjector: { caBundle: made.root.crt } }, undefined, 'proxyInjector.crtPEM'],
  'an encrypted CA key': [{}, made.issuer.encryptedSec1, ''],
  'empty CA keys': [{}, '', ''],
  'an unknown value': [{ namespce: 'mesh' }, undefined, 'namespce'],
};
for (const [name, [given, caKeys, path]] of Object.entries(REFUSED)) {
  test(`refuses ${name}`, () => {
    const errors = problemsOf(() => generate(given, { now, caKeys })).filter(({ severity }) => severity === 'error');
    assert.equal(pathsOf(errors), [path]);
  });
}

test('a new anchor for a cluster with links is a warning, and a shared one is not', () => {
  const linked = { multicluster: { enabled: true, links: [{ name: 'east', gateway: { address: '192.0.2.7' } }] } };
  assert.equal(pathsOf(generate(linked).warnings), ['identityTrustAnchorsPEM']);
  assert.equal(generate(linked, { caKeys: generate().caKeys }).warnings, []);
});

test.run();
