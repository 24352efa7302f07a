// The API server must trust the old and the new certificate of a webhook for as long as any pod may serve either.
import type { WebhookClientConfig } from 'kubernetes-types/admissionregistration/v1.js';
import { isKind, ofKind, referenceOf } from '../kubernetes/kinds.js';
import type { ManifestOf } from '../kubernetes/manifest-kinds.js';
import { idOf, type Manifest, nameOf, type Reference } from '../kubernetes/manifest.js';
import {
  bundleFor,
  bundleOf,
  caInjectionOf,
  certificatesBeyond,
  clientsOf,
  failingOpen,
  isIssued,
  pemIn,
  trusts,
  widenedFields,
  writtenBy,
} from '../kubernetes/webhooks.js';
import { failClosedWebhooks } from '../render/stages/stage.js';
import { appliedAs, liveOf, manifestsOf, type Snapshot, type StageObjects, type Wanted } from './install.js';
import { getsNewPods } from './own-restarts.js';
import type { Goal, Part, Write } from './plan.js';
import { phaseOf } from './stage-names.js';
import { drainingOf, mountersOf, type Transition } from './transitions.js';

/** The Secret whose certificate a client's server presents. */
const secretOf = ({ webhooks }: Wanted, { service: called }: WebhookClientConfig): Reference | undefined =>
  webhooks
    .filter(({ service, namespace }) => service === called?.name && namespace === called.namespace)
    .map(({ secret, namespace }) => referenceOf('Secret', secret, namespace))[0];

const secretsOf = (after: Wanted, clients: readonly WebhookClientConfig[]): Reference[] =>
  clients.flatMap((client) => secretOf(after, client) ?? []);

/** The certificate in a Secret now, and once the selected stages are applied. Empty where it is not known. */
function servedCertificates(secret: Reference, before: Snapshot, after: Wanted): [now: string, next: string] {
  const live = liveOf(before, secret);
  return [pemIn(live, 'tls.crt'), pemIn(appliedAs(after, secret) ?? live, 'tls.crt')];
}

/** Why a server's old CA is still needed at the end of this run. */
function stillNeeded(client: WebhookClientConfig, before: Snapshot, after: Wanted): string | undefined {
  const secret = secretOf(after, client);
  if (!secret) return undefined;
  const [now, next] = servedCertificates(secret, before, after);
  if (now === '' || trusts(bundleOf(client), now)) return undefined;
  if (!trusts(bundleOf(client), next))
    return `also trusts its old CA until ${nameOf(secret)} holds the new certificate`;
  // Pods also load a new certificate without a restart, but nothing shows when.
  const restarts = mountersOf(after.stages, secret).every(
    (workload) => !liveOf(before, workload) || getsNewPods(workload, before, after),
  );
  return restarts
    ? undefined
    : `also trusts its old CA until the pods have loaded ${nameOf(secret)}, which may take two minutes`;
}

/** For a caller whose bundles are rendered: they are widened first, and narrowed last. */
export function renderedTrust(rendered: Manifest, live: Manifest, before: Snapshot, after: Wanted): Transition {
  const clients = clientsOf(rendered);
  const gains = clients.some((client) => certificatesBeyond(bundleOf(client), bundleFor(live, client)).length > 0);
  const losing = clients.filter((client) => certificatesBeyond(bundleFor(live, client), bundleOf(client)).length > 0);
  const injection = caInjectionOf(live);
  const widening: Write = {
    verb: 'patch',
    object: live,
    patch: {
      ...widenedFields(live, (client) => bundleFor(rendered, client)),
      // cert-manager would narrow it again.
      metadata: injection && { annotations: { [injection]: null } },
    },
  };
  const first = gains || injection ? [widening] : [];
  if (losing.length === 0) return { first };
  return {
    first,
    interim: { ...rendered, ...widenedFields(rendered, (client) => bundleFor(live, client)) },
    until: secretsOf(after, losing).flatMap((secret) => drainingOf(after, secret)),
    heldBack: losing.map((client) => stillNeeded(client, before, after)).find(Boolean),
  };
}

/** The Secret of the CA that will sign a Certificate, where the stages hold its Issuer. */
function signerOf(
  { apiVersion, metadata: { namespace }, spec }: ManifestOf<'Certificate'>,
  { objects }: Wanted,
): Reference | undefined {
  const { kind = 'Issuer', name } = spec.issuerRef;
  const issuer = objects.get(idOf({ apiVersion, kind, metadata: { name, namespace } }));
  return isKind(issuer, 'Issuer') && issuer.spec.ca
    ? referenceOf('Secret', issuer.spec.ca.secretName, namespace)
    : undefined;
}

/** For a caller whose bundles cert-manager fills in. It replaces them and the certificate at once, under running pods. */
export function injectedTrust(
  rendered: Manifest,
  live: Manifest | undefined,
  before: Snapshot,
  after: Wanted,
): Transition {
  if (!live || clientsOf(live).some((client) => bundleOf(client) === '')) {
    const failsClosed = failClosedWebhooks(rendered).length > 0;
    return failsClosed ? { interim: failingOpen(rendered), until: [{ kind: 'injected', caller: rendered }] } : {};
  }
  const [secret] = secretsOf(after, clientsOf(rendered));
  if (caInjectionOf(live) || !secret) return {};

  const certificate = ofKind(manifestsOf(after.selected), 'Certificate').find(
    (one) => idOf(writtenBy(one) ?? one) === idOf(secret),
  );
  const signer = certificate && signerOf(certificate, after);
  const trusting = (source: Reference): Part[] => [
    { goals: [{ kind: 'issued', secret: source }] },
    { writes: [{ verb: 'trust', object: live, secret: source }] },
  ];
  const rolls = mountersOf(after.stages, secret).every((workload) => appliedAs(after, workload));
  const isHeld = !rolls && !isIssued(liveOf(before, secret));
  return {
    interim: 'nothing',
    until: drainingOf(after, secret),
    heldBack: isHeld ? `is left to cert-manager once the pods serve its certificate from ${nameOf(secret)}` : undefined,
    handover: {
      certificate,
      parts: (writes) => [...(signer ? trusting(signer) : []), { writes }, ...trusting(secret)],
    },
  };
}

/** A stage's servers are of no use to later stages until cert-manager has told the API server to trust them. */
export function injectionGoals(stage: StageObjects, before: Snapshot, after: Wanted): Goal[] {
  const isServedHere = (caller: Manifest): boolean =>
    secretsOf(after, clientsOf(caller)).some((secret) => mountersOf([stage], secret).length > 0);
  return after.stages.slice(0, after.stages.indexOf(stage) + 1).flatMap((earlier) =>
    earlier.manifests
      .filter((caller) => caInjectionOf(caller) && (appliedAs(after, caller) ?? liveOf(before, caller)))
      .filter((caller) => isServedHere(caller) || (earlier === stage && phaseOf(stage.name) === 'activation'))
      .map((caller): Goal => ({ kind: 'injected', caller })),
  );
}

/** New certificates that the API server would not trust, as their callers are in a stage that is not applied. */
export function untrustedCertificates(before: Snapshot, after: Wanted): string[] {
  const others = after.stages.filter((stage) => !after.selected.includes(stage));
  return manifestsOf(others).flatMap((caller) =>
    clientsOf(caller).flatMap((client) => {
      const [secret, live] = [secretOf(after, client), before.objects.get(idOf(caller))];
      if (!secret || !live || live === 'missing') return [];
      const [now, next] = servedCertificates(secret, before, after);
      // One who may not read the caller can still see that both certificates stand under the values' bundle.
      const isTrusted = live === 'forbidden' ? trusts(bundleOf(client), now) : trusts(bundleFor(live, client), next);
      if (now === '' || now === next || isTrusted) return [];
      return live === 'forbidden'
        ? `${nameOf(secret)} moves to another CA, and you may not read ${nameOf(caller)} to see that it is trusted. Have a cluster admin run apply, or put both CAs in this webhook's caBundle and have them apply their stages first.`
        : `${nameOf(caller)} does not trust the new certificate in ${nameOf(secret)}. Apply its stage too, or first.`;
    }),
  );
}
