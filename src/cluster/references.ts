import type { Reference, ResourceType } from './cluster.js';

/** An object without all but what finds it. */
export const referenceTo = ({ apiVersion, kind, metadata: { name, namespace } }: Reference): Reference => ({
  apiVersion,
  kind,
  metadata: { name, namespace },
});

/** A reference to an object of the core API group. */
export const coreReference = (kind: string, name: string, namespace?: string): Reference => ({
  apiVersion: 'v1',
  kind,
  metadata: { name, namespace },
});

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

export const distinctBy = <T>(items: readonly T[], key: (item: T) => string): T[] => [
  ...new Map(items.map((item) => [key(item), item])).values(),
];
