// The three ways to have cert-manager sign something.
import { made } from '../../pki/fixtures.js';

export const MESH_ISSUER = { name: 'linkerd-identity-issuer', kind: 'ClusterIssuer' };
const request = btoa(made.issuer.csr);

const ofCertManager = (kind, namespace, spec) => ({
  path: `/apis/cert-manager.io/v1/namespaces/${namespace}/${kind.toLowerCase()}s`,
  object: { apiVersion: 'cert-manager.io/v1', kind, metadata: { generateName: 'wanted-' }, spec },
});

export const certificate = (namespace, issuerRef) =>
  ofCertManager('Certificate', namespace, { issuerRef, secretName: 'wanted', commonName: 'wanted' });

export const certificateRequest = (namespace, issuerRef) =>
  ofCertManager('CertificateRequest', namespace, { issuerRef, request });

export const signingRequest = (signerName) => ({
  path: '/apis/certificates.k8s.io/v1/certificatesigningrequests',
  object: { metadata: { generateName: 'wanted-' }, spec: { signerName, request, usages: ['client auth'] } },
});

export const create = ({ api }, { path, object }, query = '') => api('POST', path + query, object);

/** `allowed`, `denied` by our policy, or any other error's text. */
export const verdictOn = (writing) =>
  writing.then(
    () => 'allowed',
    ({ message }) => (/denied request: .* signs Linkerd's identities/.test(message) ? 'denied' : message),
  );

export const tryOut = (cluster, wanted) => verdictOn(create(cluster, wanted, '?dryRun=All'));
