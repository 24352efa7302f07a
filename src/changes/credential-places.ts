// An install's credentials, apart from its other values: where they stand in the values, and where in the cluster.
import { withoutEmptyMaps, withoutValueAt } from '../base/copies.js';
import { nest, type Tree, valueAt } from '../base/tree.js';
import { ofKind, referenceOf } from '../kubernetes/kinds.js';
import { dataOf, idOf, type Manifest, type Reference, referenceTo, secretText } from '../kubernetes/manifest.js';
import { bundleOf, clientFor } from '../kubernetes/webhooks.js';
import type { Extension } from '../render/engine/chart.js';
import { CHARTS_WITH_VALUES } from '../render/install/charts.js';
import { mergeTrees } from '../render/values/layers/merge.js';
import { anchorsReference, type Expected, issuerReference } from './install.js';

/** A value, and the object that holds it: under a `key` of its data, or as the caBundle for a `service`. */
export interface CredentialPlace {
  readonly path: readonly string[];
  readonly object: Reference;
  readonly key?: string;
  readonly service?: { readonly name: string; readonly namespace: string };
}

const ANCHORS = ['identityTrustAnchorsPEM'];
const ISSUER = ['identity', 'issuer', 'tls'];
const KUBECONFIGS = ['multicluster', 'kubeconfigs'];

export const LINK_SECRET_TYPE = 'mirror.linkerd.io/remote-kubeconfig';

export const linkOf = ({ metadata }: Reference): string => metadata.name.replace(/^cluster-credentials-/, '');

/** The paths of all certificates and keys, those of charts that are switched off too. */
export function certificatePaths(extensions: readonly Extension[] = []): string[][] {
  const [controlPlane, ...others] = [...CHARTS_WITH_VALUES, ...extensions];
  const webhooks = [
    ...Object.keys(controlPlane.webhooks).map((key) => [key]),
    ...others.flatMap(({ name, webhooks }) => Object.keys(webhooks).map((key) => [name, key])),
  ];
  return [
    ANCHORS,
    ...[ISSUER, ...webhooks].flatMap((path) => ['crtPEM', 'keyPEM'].map((key) => [...path, key])),
    ...webhooks.map((path) => [...path, 'caBundle']),
  ];
}

export const onlyPaths = (values: Tree, paths: readonly (readonly string[])[]): Tree =>
  mergeTrees(paths.filter((path) => valueAt(values, path)).map((path) => nest(path, valueAt(values, path))));

/** A copy without what stands at these paths, nor the maps that this empties. */
export const withoutPaths = (values: Tree, paths: readonly (readonly string[])[]): Tree =>
  paths.reduce(
    (rest, path) =>
      valueAt(rest, path) === undefined ? rest : withoutEmptyMaps(withoutValueAt(rest, path), path.slice(0, -1)),
    values,
  );

/** Merged values without certificates, keys and links' kubeconfigs. */
export function withoutCredentials(values: Tree, extensions?: readonly Extension[]): Tree {
  const links = Object.keys(valueAt(values, ['multicluster', 'links']) ?? {});
  const ofLinks = links.map((index) => ['multicluster', 'links', index, 'kubeconfig']);
  return withoutPaths(values, [...certificatePaths(extensions), KUBECONFIGS, ...ofLinks]);
}

/** Where the cluster holds each credential that the install takes from its values. */
export function credentialPlacesOf({ values, webhooks, objects, extraIds, namespace }: Expected): CredentialPlace[] {
  const manifests = [...objects.values()];
  const pair = (path: readonly string[], object: Reference, crt: string, key: string): CredentialPlace[] => [
    { path: [...path, 'crtPEM'], object, key: crt },
    { path: [...path, 'keyPEM'], object, key },
  ];
  const ofWebhooks = webhooks.flatMap((webhook) => {
    const [path, service] = [webhook.path.map(String), { name: webhook.service, namespace: webhook.namespace }];
    const secret = referenceOf('Secret', webhook.secret, webhook.namespace);
    const hasBundle = !webhook.externalSecret || webhook.caBundle !== '';
    const caller = hasBundle && manifests.find((object) => clientFor(object, service.name, service.namespace));
    return [
      ...(webhook.externalSecret ? [] : pair(path, secret, 'tls.crt', 'tls.key')),
      ...(caller ? [{ path: [...path, 'caBundle'], object: referenceTo(caller), service }] : []),
    ];
  });
  const ofLinks = ofKind(manifests, 'Secret')
    .filter((secret) => secret.type === LINK_SECRET_TYPE && !extraIds.has(idOf(secret)))
    .map((secret) => ({ path: [...KUBECONFIGS, linkOf(secret)], object: referenceTo(secret), key: 'kubeconfig' }));
  const hasAnchors = !values.identity.externalCA || values.identityTrustAnchorsPEM !== '';
  const hasIssuer = values.identity.issuer.scheme === 'linkerd.io/tls';
  return [
    ...(hasAnchors ? [{ path: ANCHORS, object: anchorsReference(namespace), key: 'ca-bundle.crt' }] : []),
    ...(hasIssuer ? pair(ISSUER, issuerReference(namespace), 'crt.pem', 'key.pem') : []),
    ...ofWebhooks,
    ...ofLinks,
  ];
}

function textAt({ key = '', service }: CredentialPlace, live: Manifest): string {
  if (service) return bundleOf(clientFor(live, service.name, service.namespace));
  return live.kind === 'Secret' ? secretText(live, key) : dataOf(live, key);
}

/** What the places hold, as values. `objects` has each place's live object, or why it was not read. */
export function credentialsAt(places: readonly CredentialPlace[], objects: readonly (Manifest | string)[]): Tree {
  const found = places.flatMap((place, index) => {
    const live = objects[index];
    const text = typeof live === 'object' ? textAt(place, live) : '';
    return text ? [nest(place.path, text)] : [];
  });
  return mergeTrees(found);
}
