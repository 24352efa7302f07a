// The control plane's values and certificates, and those of every chart's webhooks.
import { canonicalPem } from '../../../base/pki/pem.js';
import { type Tree, valueAt } from '../../../base/tree.js';
import { anchorsReference } from '../../../changes/install.js';
import { referenceOf } from '../../../kubernetes/kinds.js';
import type { ManifestOf } from '../../../kubernetes/manifest-kinds.js';
import { dataOf, fromBase64, type Reference, secretText } from '../../../kubernetes/manifest.js';
import { clientsOf } from '../../../kubernetes/webhooks.js';
import { isRestrictedByDefault, issuerPolicyName } from '../../../render/linkerd/config.js';
import type { ValuesModule } from '../../../render/linkerd/install.js';
import { mergeTrees } from '../../../render/values/layers/merge.js';
import type { Reader } from './reader.js';

const ISSUER = 'linkerd-identity-issuer';
const IMAGES = [['controllerImage'], ['proxy', 'image', 'name'], ['debugContainer', 'image', 'name']];

/** The object that tells the API server whom to trust, by the key of each webhook's values. */
const REGISTRATIONS: Readonly<Record<string, Reference>> = {
  proxyInjector: referenceOf('MutatingWebhookConfiguration', 'linkerd-proxy-injector-webhook-config'),
  profileValidator: referenceOf('ValidatingWebhookConfiguration', 'linkerd-sp-validator-webhook-config'),
  policyValidator: referenceOf('ValidatingWebhookConfiguration', 'linkerd-policy-validator-webhook-config'),
  tap: referenceOf('APIService', 'v1alpha1.tap.linkerd.io'),
  tapInjector: referenceOf('MutatingWebhookConfiguration', 'linkerd-tap-injector-webhook-config'),
};

/** What was read, apart for the two files. */
export interface Read {
  readonly values: Tree;
  readonly credentials: Tree;
}

type Certificate = ManifestOf<'Certificate'>['spec'];

/** A Certificate that `certManager.enabled` rendered. One that the user made only fills a Secret. */
async function ownCertificate(reader: Reader, name: string, namespace: string): Promise<Certificate | undefined> {
  const certificate = await reader.named('Certificate', name, namespace);
  return reader.creatorOf(certificate).startsWith('linkerd-render') ? certificate?.spec : undefined;
}

async function readWebhook(
  reader: Reader,
  chart: ValuesModule,
  key: string,
  namespace: string,
  known: Tree,
): Promise<Read> {
  const { service, secret: name } = chart.webhooks[key] as ValuesModule['webhooks'][string];
  const wanted = referenceOf('Secret', name, namespace);
  const [secret, registration] = await Promise.all([reader.get(wanted), reader.get(REGISTRATIONS[key] as Reference)]);
  const stored = reader.annotationsOf(registration);
  const injectCaFrom = stored['cert-manager.io/inject-ca-from'];
  const injectCaFromSecret = stored['cert-manager.io/inject-ca-from-secret'];
  const caBundle = fromBase64(registration && clientsOf(registration)[0]?.caBundle);
  const unset = {
    externalSecret: false,
    crtPEM: '',
    keyPEM: '',
    caBundle: '',
    injectCaFrom: '',
    injectCaFromSecret: '',
  };

  if (injectCaFrom || injectCaFromSecret) {
    const isManaged = injectCaFrom === `${namespace}/${service}` && (await ownCertificate(reader, service, namespace));
    const injected = { externalSecret: true, injectCaFrom, injectCaFromSecret };
    return { values: { ...unset, ...(isManaged ? {} : injected) }, credentials: {} };
  }
  // Only the control plane records whether a Secret is someone else's.
  const isAnothers = !reader.isWithheld(wanted) && (!reader.creatorOf(wanted) || reader.hasOwner(wanted));
  if (valueAt(known, [key, 'externalSecret']) ?? isAnothers) {
    return { values: { ...unset, externalSecret: true, caBundle }, credentials: {} };
  }
  const crtPEM = secretText(secret, 'tls.crt');
  const isOwnRoot = canonicalPem(caBundle) === canonicalPem(crtPEM);
  return {
    values: unset,
    credentials: { crtPEM, keyPEM: secretText(secret, 'tls.key'), caBundle: isOwnRoot ? '' : caBundle },
  };
}

/** A chart's webhook certificates as they are served and trusted now. Those that Helm made stand in no values. */
export async function readWebhooks(reader: Reader, chart: ValuesModule, namespace: string, known: Tree): Promise<Read> {
  const keys = Object.keys(chart.webhooks);
  const read = await Promise.all(keys.map((key) => readWebhook(reader, chart, key, namespace, known)));
  const byKey = (part: keyof Read): Tree => Object.fromEntries(keys.map((key, index) => [key, read[index]?.[part]]));
  return { values: byKey('values'), credentials: byKey('credentials') };
}

/** The mirror that all of the control plane's images come from, if there is one. */
function registryOf(config: Tree): string | undefined {
  const registries = new Set(IMAGES.map((path) => /^(.*)\//.exec(valueAt(config, path) as string)?.[1]));
  return registries.size === 1 && !registries.has('cr.l5d.io/linkerd') ? [...registries][0] : undefined;
}

async function readCertManager(reader: Reader, namespace: string): Promise<Tree | undefined> {
  const [issuer, webhook] = await Promise.all(
    [ISSUER, 'linkerd-proxy-injector'].map((name) => ownCertificate(reader, name, namespace)),
  );
  if (!issuer) return undefined;
  const hasOwnCa = webhook?.issuerRef.name === 'linkerd-webhook-ca';
  const policy = await reader.named('ValidatingAdmissionPolicy', issuerPolicyName(namespace));
  return {
    enabled: true,
    issuerRef: issuer.issuerRef,
    issuerDuration: issuer.duration,
    issuerRenewBefore: issuer.renewBefore,
    // A policy that is not seen may only be unreadable, so it is never switched off.
    restrictIssuer: policy && !isRestrictedByDefault(issuer.issuerRef) ? true : undefined,
    webhookIssuerRef: hasOwnCa ? undefined : webhook?.issuerRef,
  };
}

/**
 * `config` is what `linkerd-config` holds: all root values, whoever installed them. Its certificates give way to those
 * in use, which may have been rotated since.
 */
export async function readControlPlane(reader: Reader, namespace: string, config: Tree): Promise<Read> {
  const holdsIssuer = valueAt(config, ['identity', 'issuer', 'scheme']) !== 'kubernetes.io/tls';
  const holdsAnchors = valueAt(config, ['identity', 'externalCA']) !== true;
  const [issuer, anchors, certManager] = await Promise.all([
    holdsIssuer ? reader.named('Secret', ISSUER, namespace) : undefined,
    holdsAnchors ? reader.get(anchorsReference(namespace)) : undefined,
    holdsIssuer ? undefined : readCertManager(reader, namespace),
  ]);
  const credentialsOf = (identityTrustAnchorsPEM: unknown, crtPEM: unknown, keyPEM: unknown): Tree => ({
    identityTrustAnchorsPEM,
    identity: { issuer: { tls: { crtPEM, keyPEM } } },
  });
  return {
    values: mergeTrees([
      { namespace },
      config,
      credentialsOf('', '', ''),
      { certManager, imageRegistry: registryOf(config) },
    ]),
    credentials: credentialsOf(
      dataOf(anchors, 'ca-bundle.crt') || config.identityTrustAnchorsPEM,
      secretText(issuer, 'crt.pem'),
      secretText(issuer, 'key.pem'),
    ),
  };
}
