// When a webhook fails closed: not before it is known to answer, and for as long as the injector's pods are replaced.
import type { MutatingWebhook } from 'kubernetes-types/admissionregistration/v1.js';
import { oncePer } from '../base/once.js';
import { containersOf, isKind, mayAllStop, referenceOf, ROLLING_KINDS, templateOf } from '../kubernetes/kinds.js';
import { idOf, type Manifest, type Reference } from '../kubernetes/manifest.js';
import { rejectedLabel } from '../kubernetes/selectors.js';
import { webhooksIn } from '../kubernetes/webhooks.js';
import { appliedAs, liveOf, placedIn, type Snapshot, type Wanted } from './install.js';
import { getsNewPods } from './own-restarts.js';
import type { Operation, Write } from './plan.js';

export type FailurePolicy = 'Fail' | 'Ignore';

/** The Services of the webhooks whose answer to a dry run is known. */
const SERVICES = [
  'linkerd-proxy-injector',
  'linkerd-sp-validator',
  'linkerd-policy-validator',
  'tap-injector',
] as const;

/** A webhook that can be tried. */
export interface Hook {
  readonly service: (typeof SERVICES)[number];
  /** Its rendered configuration, and the rendered workload that serves it. */
  readonly caller: Manifest;
  readonly server: Manifest;
  readonly secret: Reference;
  /** The pods' own, which the API server dials. */
  readonly port: number | string;
  /** The first stage after which it can answer. */
  readonly stage: string;
}

/** The entry of a webhook configuration that calls this Service. */
export const entryOf = (
  caller: Manifest | undefined,
  { service }: Pick<Hook, 'service'>,
): MutatingWebhook | undefined =>
  webhooksIn(caller).find(({ clientConfig }) => clientConfig?.service?.name === service);

export const failsClosed = (caller: Manifest | undefined, hook: Hook): boolean =>
  caller !== undefined && entryOf(caller, hook)?.failurePolicy !== 'Ignore';

const entriesWith = (caller: Manifest, hook: Hook, failurePolicy: FailurePolicy): MutatingWebhook[] =>
  webhooksIn(caller).map((entry) => (entry === entryOf(caller, hook) ? { ...entry, failurePolicy } : entry));

export const settingPolicy = (hook: Hook, policy: FailurePolicy): Operation => ({
  verb: 'set-policy',
  object: hook.caller,
  hook,
  policy,
});

export const policyPatch = (live: Manifest, hook: Hook, policy: FailurePolicy): Write => ({
  verb: 'patch',
  object: live,
  patch: { webhooks: entriesWith(live, hook, policy) },
});

export const hooksOf = oncePer(({ stages, objects, webhooks }: Wanted): Hook[] => {
  const placed = placedIn(stages);
  return webhooks.flatMap(({ service: name, namespace, secret }) => {
    const service = SERVICES.find((known) => known === name);
    const front = objects.get(idOf(referenceOf('Service', name, namespace)));
    if (!service || !isKind(front, 'Service')) return [];
    const isServer = (object: Manifest): boolean =>
      isKind(object, ...ROLLING_KINDS) &&
      object.metadata.namespace === namespace &&
      !rejectedLabel({ matchLabels: front.spec?.selector }, templateOf(object)?.metadata?.labels);
    const caller = placed.find(({ object }) => entryOf(object, { service }));
    const server = placed.find(({ object }) => isServer(object));
    if (!caller || !server) return [];
    const target = front.spec?.ports?.[0]?.targetPort ?? 443;
    const ports = containersOf(templateOf(server.object)).flatMap(({ ports = [] }) => ports);
    return {
      service,
      caller: caller.object,
      server: server.object,
      secret: referenceOf('Secret', secret, namespace),
      port: ports.find((port) => port.name === target)?.containerPort ?? target,
      stage: (placed.indexOf(caller) > placed.indexOf(server) ? caller : server).stage,
    };
  });
});

export const injectorOf = (install: Wanted): Hook | undefined =>
  hooksOf(install).find(({ service }) => service === 'linkerd-proxy-injector');

/** Whether this run lets a webhook fail closed that did not before. */
export const isClosing = (hook: Hook, before: Snapshot, after: Wanted): boolean =>
  failsClosed(appliedAs(after, hook.caller), hook) && !failsClosed(liveOf(before, hook.caller), hook);

/**
 * The injector's webhook, if the run replaces its pods one by one while it would fail open. The API server does not repeat
 * a call that an ending pod drops, and that leaves a pod without a proxy for good. A controller does repeat a refused one.
 */
export function exposedInjector(before: Snapshot, after: Wanted): Hook | undefined {
  const hook = injectorOf(after);
  if (!hook) return undefined;
  const caller = liveOf(before, hook.caller);
  const isExposed =
    caller &&
    appliedAs(after, hook.caller) &&
    !(failsClosed(caller, hook) && failsClosed(hook.caller, hook)) &&
    !mayAllStop(hook.server) &&
    getsNewPods(hook.server, before, after);
  return isExposed ? hook : undefined;
}

/** The injector's webhook, if it is to fail closed from `prepare` on. */
export const heldInjector = (before: Snapshot, after: Wanted): Hook | undefined =>
  before.canCloseInjector ? exposedInjector(before, after) : undefined;

/** What a stage applies first in place of a webhook configuration, if that is to have another policy for a while. */
export function withInterimPolicy(caller: Manifest, before: Snapshot, after: Wanted): Manifest | undefined {
  const hook = hooksOf(after).find((one) => idOf(one.caller) === idOf(caller));
  if (!hook) return undefined;
  const isHeld = hook === heldInjector(before, after);
  const differs = failsClosed(caller, hook) ? !isHeld && isClosing(hook, before, after) : isHeld;
  return differs ? { ...caller, webhooks: entriesWith(caller, hook, isHeld ? 'Fail' : 'Ignore') } : undefined;
}
