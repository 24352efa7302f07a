import type { Manifest } from '../manifest.js';

/** A kind, with the name that it has in URLs and RBAC rules. */
export interface ResourceType {
  readonly apiVersion: string;
  readonly kind: string;
  readonly plural: string;
}

/** Enough of an object to find it. */
export interface Reference {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: { readonly name: string; readonly namespace?: string };
}

/** Why there is nothing to show. `missing` covers a kind that the cluster does not serve. */
export type Unread = 'missing' | 'forbidden';

export interface ListOptions {
  /** Every namespace, if unset. */
  readonly namespace?: string;
  /** Such as `owner=helm`. It only saves work: a client may ignore it. */
  readonly labelSelector?: string;
  readonly limit: number;
  /** From the page before. */
  readonly continue?: string;
}

export interface Page {
  readonly items: readonly object[];
  readonly metadata?: { readonly continue?: string };
}

/** The `resourceAttributes` of a SelfSubjectAccessReview. */
export interface Action {
  readonly verb: string;
  readonly group: string;
  readonly resource: string;
  readonly subresource?: string;
  readonly namespace?: string;
  readonly name?: string;
}

/** All that the checks ask of a cluster. Nothing here changes it. A method rejects when it gets no answer. */
export interface Cluster {
  /** The API server's `gitVersion`, such as v1.34.3. */
  version(): Promise<string>;
  /** The kinds served under an API group and version, such as gateway.networking.k8s.io/v1. */
  kinds(apiVersion: string): Promise<string[]>;
  /** An answer for each reference, in order. */
  get(references: readonly Reference[]): Promise<(Manifest | Unread)[]>;
  list(type: ResourceType, options: ListOptions): Promise<Page | Unread>;
  /** Whether the user may do each action, in order. */
  may(actions: readonly Action[]): Promise<boolean[]>;
  /** Creates a pod with dryRun=All. Gives the reason if it is refused. */
  tryPod(pod: Manifest): Promise<string | undefined>;
}
