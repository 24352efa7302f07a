import { isTree, type Tree, valueAt } from '../base/tree.js';
import { readYaml } from '../base/yaml/read.js';
import type * as Meta from 'kubernetes-types/meta/v1.js';

export interface ObjectMeta
  extends Pick<
    Meta.ObjectMeta,
    'uid' | 'generation' | 'creationTimestamp' | 'deletionTimestamp' | 'ownerReferences' | 'managedFields'
  > {
  name: string;
  namespace?: string;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  [field: string]: unknown;
}

/** A Kubernetes object. */
export interface Manifest {
  apiVersion: string;
  kind: string;
  metadata: ObjectMeta;
  [field: string]: unknown;
}

/** Enough of an object to find it. */
export interface Reference {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: { readonly name: string; readonly namespace?: string };
}

export const groupOf = (apiVersion: string): string => apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));

/** The same for every version of an object. */
export const idOf = ({ apiVersion, kind, metadata }: Reference): string =>
  [groupOf(apiVersion), kind, metadata.namespace, metadata.name].join('/');

/** Such as `Deployment linkerd/linkerd-identity`. */
export const nameOf = ({ kind, metadata: { namespace, name } }: Reference): string =>
  `${kind} ${namespace ? `${namespace}/` : ''}${name}`;

/** An object without all but what finds it. */
export const referenceTo = ({ apiVersion, kind, metadata: { name, namespace } }: Reference): Reference => ({
  apiVersion,
  kind,
  metadata: { name, namespace },
});

/** A kind, with the name that it has in URLs and RBAC rules. */
export interface ResourceType {
  readonly apiVersion: string;
  readonly kind: string;
  readonly plural: string;
}

/** Kubernetes' convention, which only a CRD can depart from. */
export function pluralOf(kind: string): string {
  const word = kind.toLowerCase();
  if (word === 'endpoints') return word;
  return word.endsWith('s') ? `${word}es` : `${word.replace(/(?<=[^aeiou])y$/, 'ie')}s`;
}

export const typeOf = (apiVersion: string, kind: string): ResourceType => ({
  apiVersion,
  kind,
  plural: pluralOf(kind),
});

/** The text under a key of a ConfigMap or a Secret, as it is stored. Empty if there is none. */
export function dataOf(object: Manifest | string | undefined, key: string): string {
  const text = valueAt(object, ['data', key]);
  return typeof text === 'string' ? text : '';
}

export const fromBase64 = (text = ''): string => Buffer.from(text, 'base64').toString();

export const secretText = (secret: Manifest | string | undefined, key: string): string =>
  fromBase64(dataOf(secret, key));

/** A mapping that a ConfigMap holds as YAML or JSON text. Undefined if it holds anything else. */
export function embeddedTree(text: string): Tree | undefined {
  try {
    const documents = readYaml(text);
    return documents.length === 1 && isTree(documents[0]) ? documents[0] : undefined;
  } catch {
    return undefined;
  }
}
