// Webhook configurations and APIServices: the callers, which tell the API server whom to call and whom to trust.
import type { MutatingWebhook, WebhookClientConfig } from 'kubernetes-types/admissionregistration/v1.js';
import { certificatesIn } from '../base/pki/certificate.js';
import { chainsTo } from '../base/pki/chain.js';
import { canonicalPem, pemBlocks, pemText } from '../base/pki/pem.js';
import type { Tree } from '../base/tree.js';
import { isKind, referenceOf, WEBHOOK_KINDS } from './kinds.js';
import { fromBase64, type Manifest, type Reference, secretText } from './manifest.js';

export const webhooksIn = (caller: Manifest | undefined): MutatingWebhook[] =>
  isKind(caller, ...WEBHOOK_KINDS) ? (caller.webhooks ?? []) : [];

/** The parts of a caller that name a server and hold its caBundle. Any other object has none. */
export const clientsOf = (object: Manifest): WebhookClientConfig[] =>
  (isKind(object, 'APIService') ? [object.spec] : webhooksIn(object).map(({ clientConfig }) => clientConfig)).filter(
    Boolean,
  );

export const clientFor = (caller: Manifest, name?: string, namespace?: string): WebhookClientConfig | undefined =>
  clientsOf(caller).find(({ service }) => service?.name === name && service?.namespace === namespace);

export const bundleOf = (client: WebhookClientConfig | undefined): string => canonicalPem(fromBase64(client?.caBundle));

/** The caller's bundle for the server that `client` names. */
export const bundleFor = (caller: Manifest, { service }: WebhookClientConfig): string =>
  bundleOf(clientFor(caller, service?.name, service?.namespace));

export const pemIn = (secret: Manifest | undefined, key: string): string => canonicalPem(secretText(secret, key));

/** The certificates of `bundle` that `other` lacks, however each is laid out. */
export function certificatesBeyond(bundle: string, other: string): string[] {
  const bodyOf = ({ body }: { body: string }): string => body.replace(/\s/g, '');
  const known = new Set(pemBlocks(other)?.map(bodyOf));
  return (pemBlocks(bundle) ?? []).filter((block) => !known.has(bodyOf(block))).map(pemText);
}

export const trusts = (bundle: string, crtPEM: string): boolean =>
  chainsTo(certificatesIn(crtPEM), certificatesIn(bundle));

/** The fields of a caller in which each server's bundle also holds what `more` gives. */
export function widenedFields(caller: Manifest, more: (client: WebhookClientConfig) => string): Tree {
  const widened = (client: WebhookClientConfig): WebhookClientConfig => {
    const added = certificatesBeyond(more(client), bundleOf(client)).join('');
    return added ? { ...client, caBundle: Buffer.from(bundleOf(client) + added).toString('base64') } : client;
  };
  return isKind(caller, 'APIService')
    ? { spec: widened(caller.spec) }
    : { webhooks: webhooksIn(caller).map((hook) => ({ ...hook, clientConfig: widened(hook.clientConfig) })) };
}

export const failingOpen = (caller: Manifest): Manifest => ({
  ...caller,
  webhooks: webhooksIn(caller).map((hook) => ({ ...hook, failurePolicy: 'Ignore' })),
});

/** The annotation that asks cert-manager to fill in a caller's bundles. */
export const caInjectionOf = ({ metadata }: Manifest): string | undefined =>
  Object.keys(metadata.annotations ?? {}).find((key) => key.startsWith('cert-manager.io/inject-ca-from'));

/** The Secret that an object has cert-manager write, if it is a Certificate. */
export const writtenBy = (object: Manifest): Reference | undefined =>
  isKind(object, 'Certificate') ? referenceOf('Secret', object.spec?.secretName, object.metadata.namespace) : undefined;

/** Whether cert-manager has filled a Secret. */
export const isIssued = (secret: Manifest | undefined): boolean =>
  trusts(pemIn(secret, 'ca.crt'), pemIn(secret, 'tls.crt'));
