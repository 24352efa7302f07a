import { X509Certificate } from 'node:crypto';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { presets, render, validate } from '../../src/index.js';
import { WEBHOOKS } from '../credentials/support.js';
import { CREDENTIALS } from '../support/credentials.js';
import { find, podOf } from '../support/install.js';
import { EVERYTHING } from './everything.js';
import { holdsPrivateKey } from './support.js';

const ANCHORS = { identityTrustAnchorsPEM: CREDENTIALS.identityTrustAnchorsPEM };
const stagesOf = (...layers) => render([presets.certManager, ANCHORS, ...layers]).stages;
const objectsOf = (...layers) => stagesOf(...layers).flatMap(({ manifests }) => manifests);
const ofKind = (objects, wanted) => objects.filter(({ kind }) => kind === wanted);
const idOf = ({ metadata }, name = metadata.name) => `${metadata.namespace}/${name}`;

const INSTALLS = {
  'the core': [],
  HA: [presets.ha],
  'every extension': [EVERYTHING],
  'HA in other namespaces': [presets.ha, EVERYTHING, { namespace: 'mesh', viz: { namespace: 'dashboards' } }],
  'values that still hold keys': [EVERYTHING, CREDENTIALS],
};

for (const [name, layers] of Object.entries(INSTALLS)) {
  test(`${name}: no key is rendered, and each mounted Secret has a Certificate in an earlier stage`, () => {
    const issued = new Set();
    for (const { yaml, manifests } of stagesOf(...layers)) {
      assert.not.ok(holdsPrivateKey(yaml));
      for (const workload of manifests.filter(podOf)) {
        const secrets = (podOf(workload).spec.volumes ?? []).flatMap(({ secret }) => secret?.secretName ?? []);
        for (const secret of secrets) assert.ok(issued.has(idOf(workload, secret)), secret);
      }
      for (const certificate of ofKind(manifests, 'Certificate'))
        issued.add(idOf(certificate, certificate.spec.secretName));
    }
  });

  test(`${name}: the API server gets each webhook's CA from the Certificate that names its Service`, () => {
    const objects = objectsOf(...layers);
    const callers = objects.filter(({ kind }) => /WebhookConfiguration$|^APIService$/.test(kind));
    assert.ok(callers.length >= 3);
    for (const { metadata, webhooks, spec } of callers) {
      const from = metadata.annotations['cert-manager.io/inject-ca-from'];
      const certificate = ofKind(objects, 'Certificate').find((one) => idOf(one) === from);
      for (const { service, caBundle } of webhooks?.map(({ clientConfig }) => clientConfig) ?? [spec]) {
        assert.is(caBundle, undefined);
        assert.equal(certificate.spec.dnsNames, [`${service.name}.${service.namespace}.svc`]);
      }
      const issuer = ofKind(objects, 'Issuer').find(
        (one) => idOf(one) === idOf(certificate, certificate.spec.issuerRef.name),
      );
      const ca = ofKind(objects, 'Certificate').find(
        (one) => idOf(one, one.spec.secretName) === idOf(issuer, issuer.spec.ca.secretName),
      );
      assert.equal([ca.spec.isCA, ca.spec.privateKey.rotationPolicy], [true, 'Never']);
    }
  });
}

test('keys are P-256 in PKCS#8, and identity reads its issuer from a TLS Secret', () => {
  const objects = objectsOf(EVERYTHING);
  for (const { spec } of ofKind(objects, 'Certificate')) {
    const { algorithm, size, encoding } = spec.privateKey;
    assert.equal([algorithm, size, encoding], ['ECDSA', 256, 'PKCS8']);
    assert.ok(spec.usages.includes(spec.isCA ? 'cert sign' : 'server auth'));
  }
  assert.ok(find(objects, 'Certificate', 'linkerd-identity-issuer').spec.isCA);
  assert.match(JSON.stringify(find(objects, 'Deployment', 'linkerd-identity')), '-identity-scheme=kubernetes.io/tls');
});

test('no certificate that credentials made has the names of a Certificate, or cert-manager would keep it', () => {
  const objects = objectsOf();
  for (const [key, service] of Object.entries(WEBHOOKS)) {
    const { commonName } = find(objects, 'Certificate', service).spec;
    const { subject, subjectAltName } = new X509Certificate(CREDENTIALS[key].crtPEM);
    assert.ok(
      commonName && ![subject, ...subjectAltName.split(', ')].some((name) => name.split(/[=:]/)[1] === commonName),
    );
  }
});

test('a named webhook issuer replaces the CAs, and is a ClusterIssuer unless told otherwise', () => {
  const objects = objectsOf(EVERYTHING, { certManager: { webhookIssuerRef: { name: 'webhooks' } } });
  assert.equal(ofKind(objects, 'Issuer'), []);
  assert.equal(find(objects, 'Certificate', 'tap').spec.issuerRef, { kind: 'ClusterIssuer', name: 'webhooks' });
});

test('a webhook whose Secret comes from elsewhere gets no Certificate', () => {
  const objects = objectsOf({ proxyInjector: { externalSecret: true, injectCaFrom: 'linkerd/own' } });
  assert.not.ok(ofKind(objects, 'Certificate').some(({ metadata }) => metadata.name === 'linkerd-proxy-injector'));
  assert.is(
    ofKind(objects, 'MutatingWebhookConfiguration')[0].metadata.annotations['cert-manager.io/inject-ca-from'],
    'linkerd/own',
  );
});

test('the default ClusterIssuer is kept to the namespaces that need it, and any other only on request', () => {
  const allowedBy = (certManager) =>
    ofKind(objectsOf(EVERYTHING, { certManager }), 'ValidatingAdmissionPolicy').map(({ spec }) =>
      spec.validations[0].message.replace(/.* from /, ''),
    );
  const shared = { name: 'shared' };
  assert.equal(allowedBy({}), ['linkerd.']);
  assert.equal(allowedBy({ issuerRef: shared, restrictIssuer: true }), ['linkerd.']);
  assert.equal(allowedBy({ webhookIssuerRef: shared }), ['linkerd.']);
  assert.equal(allowedBy({ webhookIssuerRef: { name: 'linkerd-identity-issuer' } }), ['linkerd, linkerd-viz.']);
  for (const open of [{ issuerRef: shared }, { issuerRef: { kind: 'Issuer' } }, { restrictIssuer: false }]) {
    assert.equal(allowedBy(open), []);
  }
});

test('a Kubernetes without admission policies is refused, and not left open in silence', () => {
  const refused = (kubeVersion, certManager = {}) =>
    validate([presets.certManager, ANCHORS, { linkerdVersion: 'edge-25.10.7', certManager }], { kubeVersion }).map(
      ({ path }) => path,
    );
  assert.equal(refused('1.29'), ['certManager.restrictIssuer']);
  assert.equal([refused('1.30'), refused('1.23', { issuerRef: { kind: 'Issuer' } })], [[], []]);
});

test('with trust anchors from elsewhere too, no certificate is needed in the values', () => {
  const { stages } = render([presets.certManager, { identity: { externalCA: true } }]);
  assert.not.match(stages.map(({ yaml }) => yaml).join(''), 'BEGIN CERTIFICATE');
});

test.run();
