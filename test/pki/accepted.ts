import { made } from './fixtures.js';

const identity = (anchors, issuer, { above = [], keyPEM = issuer.key } = {}) => ({
  identityTrustAnchorsPEM: anchors.map(({ crt }) => crt).join(''),
  identity: { issuer: { tls: { crtPEM: [issuer, ...above].map(({ crt }) => crt).join(''), keyPEM } } },
});

const webhooks = (crtPEM, keyPEM, caBundle) =>
  Object.fromEntries(
    ['proxyInjector', 'profileValidator', 'policyValidator'].map((key) => [key, { crtPEM, keyPEM, caBundle }]),
  );

/**
 * Each kind of key and chain that is accepted, as a layer over credentials for the default namespace. `cliObjects` says
 * that it draws a warning, and `since` names the first release that takes it.
 */
export const ACCEPTED_CREDENTIALS = [
  { name: 'a P-256 anchor', values: identity([made.root], made.plainIssuer) },
  { name: 'an issuer that is the anchor', values: identity([made.root], made.root) },
  { name: 'an RSA-2048 anchor', values: identity([made.rsaRoot], made.underRsa) },
  { name: 'a version 1 anchor', values: identity([made.version1Root], made.underVersion1) },
  { name: 'two anchors of one name', values: identity([made.impostor, made.root], made.plainIssuer) },
  { name: 'extended key usages', values: identity([made.serverRoot], made.underServerRoot) },
  { name: 'RSA webhooks in PKCS#1', values: webhooks(made.rsaWebhooks.crt, made.rsaWebhooks.pkcs1, made.rsaRoot.crt) },
  { name: 'self-signed P-384 webhooks in SEC1', values: webhooks(made.p384Webhooks.crt, made.p384Webhooks.sec1, '') },
  ...[
    { name: 'a SHA-384 signature', values: identity([made.root], made.sha384Issuer) },
    { name: 'an ECDSA-SHA512 signature', values: identity([made.root], made.sha512Issuer), since: '2.20' },
    { name: 'an RSA-3072 anchor', values: identity([made.rsa3072Root], made.underRsa3072) },
    { name: 'an RSA-4096 anchor with SHA-512', values: identity([made.rsa4096Root], made.underRsa4096) },
    { name: 'a P-521 anchor', values: identity([made.p521Root], made.underP521) },
    { name: 'an Ed25519 anchor', values: identity([made.edRoot], made.underEd) },
    { name: 'an anchor that signed only itself with RSA-PSS', values: identity([made.pssRoot], made.underPssRoot) },
    {
      name: 'a P-384 anchor, and a key in SEC1',
      values: identity([made.p384Root], made.underP384, { keyPEM: made.underP384.sec1 }),
    },
    {
      name: 'an RSA intermediate',
      values: identity([made.p384Root], made.underRsaMiddle, { above: [made.rsaMiddle] }),
    },
  ].map((kind) => ({ ...kind, cliObjects: true })),
];
