// Whom the policies of a namespace let in at each Server and route.
import type { LabelSelector } from 'kubernetes-types/meta/v1.js';
import { addTo } from '../../base/groups.js';
import { memoOfShortText } from '../../base/once.js';
import type { Tree } from '../../base/tree.js';
import { wholeTextTest } from '../../kubernetes/patching/patterns.js';
import { IDENTITIES } from '../../render/policies/policy-rules.js';
import { HTTP_ROUTES, parentOf, typeNamedBy, TYPES } from '../../render/policies/references.js';
import { forEachAt, itemsOf, treeOf } from '../../render/policies/rules.js';
import { type Entry, type Namespace, report, soundIn } from './inventory.js';
import { selectionAmong } from './selection.js';
import type { Server } from './servers.js';

/** Each lets in more than the one before. The kubelet has no identity, so a probe needs the last. */
export const [NOBODY, IDENTIFIED, ANYONE] = [0, 1, 2];

export function grantedByDefault(policy: unknown = 'all-unauthenticated'): number {
  if (policy === 'deny') return NOBODY;
  return String(policy).endsWith('-authenticated') ? IDENTIFIED : ANYONE;
}

export class Grants {
  /** By the type and name of the target. */
  private readonly granted = new Map<string, number>();
  private readonly routes = new Map<unknown, Entry[]>();

  constructor(namespace: Namespace) {
    for (const { object } of soundIn(namespace, TYPES.authorizationPolicy)) {
      const { targetRef, requiredAuthenticationRefs: required } = object.spec;
      const type = typeNamedBy(targetRef);
      const needsIdentity = required.some((reference) => IDENTITIES.includes(typeNamedBy(reference) ?? ''));
      this.grant(type === TYPES.namespace ? type : `${type}/${targetRef.name}`, needsIdentity ? IDENTIFIED : ANYONE);
    }
    this.addServerAuthorizations(namespace);
    for (const type of [...HTTP_ROUTES, TYPES.grpcRoute]) {
      for (const route of namespace.inventory.all(namespace.name, type)) {
        forEachAt(route.object, 'spec.parentRefs.*', (given) => {
          const parent = parentOf(treeOf(given));
          if (typeNamedBy(parent) === TYPES.server) addTo(this.routes, parent.name, route);
        });
      }
    }
  }

  /** For every request to a Server, or for those that take one of its routes. */
  at({ name, object }: Server, route?: Entry): number {
    const targets = [TYPES.namespace, `${TYPES.server}/${name}`, route && `${route.type}/${route.name}`];
    const byPolicies = targets.map((target) => this.granted.get(target ?? '') ?? NOBODY);
    return Math.max(grantedByDefault(object.spec.accessPolicy ?? 'deny'), ...byPolicies);
  }

  routesOf({ name }: Server): readonly Entry[] {
    return this.routes.get(name) ?? [];
  }

  private grant(target: string, level: number): void {
    this.granted.set(target, Math.max(level, this.granted.get(target) ?? NOBODY));
  }

  private addServerAuthorizations(namespace: Namespace): void {
    const servers = namespace.inventory.all(namespace.name, TYPES.server);
    const select = selectionAmong(servers, ({ object }) => treeOf(treeOf(object.metadata).labels));
    for (const authorization of soundIn(namespace, TYPES.serverAuthorization)) {
      const { server, client } = authorization.object.spec;
      const names = server.selector ? select(server.selector as LabelSelector).map(({ name }) => name) : [server.name];
      for (const name of names) this.grant(`${TYPES.server}/${name}`, client.unauthenticated ? ANYONE : IDENTIFIED);
      if (names.length === 0)
        report(
          authorization,
          'empty-selector',
          ['spec', 'server', 'selector'],
          "It selects no Server. Give it a Server's own labels.",
        );
    }
  }
}

const regexTest = memoOfShortText(wholeTextTest);

function matchesProbe({ path, method }: Tree, request: string): boolean {
  const { type, value = '/' } = treeOf(path);
  const [wanted, prefix] = [String(value), String(value).replace(/\/*$/, '/')];
  if (method != null && method !== 'GET') return false;
  if (type === 'RegularExpression') return regexTest(wanted)?.(request) ?? true;
  return type === 'Exact' ? request === wanted : `${request}/`.startsWith(prefix);
}

/** A route without rules, and a rule without matches, take every request. Headers and queries are assumed to match. */
export function takesProbe({ object }: Entry, request: string): boolean {
  const orAll = (list: unknown): Tree[] => (itemsOf(list).length > 0 ? itemsOf(list).map(treeOf) : [{}]);
  return orAll(treeOf(object.spec).rules).some(({ matches }) =>
    orAll(matches).some((match) => matchesProbe(match, request)),
  );
}
