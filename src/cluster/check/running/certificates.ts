import { readCertificates } from '../../../base/pki/certificate.js';
import {
  checkAnchors,
  checkIssuer,
  checkWebhookCertificate,
  type Finding as Remark,
} from '../../../base/pki/checks.js';
import { canonicalPem } from '../../../base/pki/pem.js';
import { anchorsReference, issuerReference, manifestsOf } from '../../../changes/install.js';
import { phaseOf } from '../../../changes/stage-names.js';
import { issuerKeysIn } from '../../../changes/trust.js';
import { mountedBy, referenceOf } from '../../../kubernetes/kinds.js';
import { dataOf, idOf, type Manifest, nameOf } from '../../../kubernetes/manifest.js';
import { bundleOf, clientFor, pemIn } from '../../../kubernetes/webhooks.js';
import type { Webhook } from '../../../render/linkerd/install.js';
import type { Stage } from '../../../render/stages/stage.js';
import { type Context, inspectEach, lacking } from '../context.js';
import { failed, type Finding, notChecked, type Result, resultOf, unreadable, warning } from '../report.js';

/** cert-manager renews with a third of the lifetime left, unless told otherwise. */
const OVERDUE = 0.1;

interface Pair {
  readonly crtPEM: string;
  readonly keyPEM: string;
}

/** `subjects` name what stands in each field. */
const findingsOf = (remarks: Remark[], subjects: Partial<Record<Remark['field'], string>>): Finding[] =>
  remarks.map(({ field, severity, message }) =>
    (severity === 'error' ? failed : warning)(`${subjects[field]} ${message}`),
  );

/** A short-lived certificate is always near expiry, which is no news while its renewal is not overdue. */
function isRenewedInTime(secret: Manifest, crtPEM: string, now?: Date): boolean {
  const [leaf] = readCertificates(crtPEM).certificates;
  if (!now || !leaf || !secret.metadata.annotations?.['cert-manager.io/certificate-name']) return false;
  return leaf.notAfter - now.getTime() > OVERDUE * (leaf.notAfter - leaf.notBefore);
}

function secretFindings(
  secret: Manifest,
  keys: readonly string[],
  now: Date | undefined,
  check: (pair: Pair) => Remark[],
  caller = '',
): Finding[] {
  const [crtPEM = '', keyPEM = ''] = keys.map((key) => pemIn(secret, key));
  const name = nameOf(secret);
  if (crtPEM === '' || keyPEM === '') {
    return [
      failed(
        `${name} lacks a certificate or its key.`,
        'Apply this stage with its Secrets, or see to whatever delivers them.',
      ),
    ];
  }
  const isExcused = ({ field, severity, isAboutDates = false }: Remark): boolean =>
    isAboutDates && field === 'crtPEM' && severity === 'warning' && isRenewedInTime(secret, crtPEM, now);
  const remarks = check({ crtPEM, keyPEM }).filter((remark) => !isExcused(remark));
  return findingsOf(remarks, { crtPEM: name, keyPEM: `The key in ${name}`, caBundle: `The caBundle of ${caller}` });
}

function dated({ now }: Context, id: string, subject: string, findings: Finding[]): Result {
  const undated = now ? [] : [notChecked('Expiry is not known without the present time.', 'Give the option now.')];
  return resultOf(id, `${subject} valid, and not near expiry`, [...findings, ...undated]);
}

async function anchorCheck(context: Context): Promise<Result> {
  const findings = await inspectEach(context, [anchorsReference(context.namespace)], (found) => {
    const anchors = canonicalPem(dataOf(found, 'ca-bundle.crt'));
    if (anchors === '') return [failed(`${nameOf(found)} has no ca-bundle.crt.`, 'Put the trust anchors there.')];
    return findingsOf(checkAnchors(anchors, context), { anchors: nameOf(found) });
  });
  return dated(context, 'anchors', 'the trust anchors are', findings);
}

async function issuerCheck(context: Context): Promise<Result> {
  const { survey, namespace, now } = context;
  const findings = await inspectEach(context, [issuerReference(namespace)], async (secret) => {
    const roots = await survey.get(anchorsReference(namespace));
    const anchors = canonicalPem(dataOf(roots, 'ca-bundle.crt'));
    return [
      ...secretFindings(secret, issuerKeysIn(secret, context.values.identity.issuer.scheme), now, (pair) =>
        checkIssuer({ ...pair, anchors, proxy: context.release }, context),
      ),
      ...(typeof roots === 'string' ? [lacking(roots, nameOf(anchorsReference(namespace)))] : []),
    ];
  });
  return dated(context, 'issuer', 'the issuer is', findings);
}

async function webhookFindings(context: Context, webhook: Webhook): Promise<Finding[]> {
  const { survey, stages, now } = context;
  const rendered = manifestsOf(stages).find((manifest) => clientFor(manifest, webhook.service, webhook.namespace));
  if (!rendered) return [];
  const inspect = async (secret: Manifest): Promise<Finding[]> => {
    const live = await survey.get(rendered);
    // Until its stage is applied, the certificate is held to the bundle that it will be called with.
    const caBundle = bundleOf(
      clientFor(typeof live === 'string' ? rendered : live, webhook.service, webhook.namespace),
    );
    const check = (pair: Pair): Remark[] => checkWebhookCertificate({ ...pair, caBundle, host: webhook.host }, context);
    const findings = secretFindings(secret, ['tls.crt', 'tls.key'], now, check, nameOf(rendered));
    if (live === 'forbidden') return [...findings, unreadable(`the caBundle of ${nameOf(rendered)}`)];
    if (live === 'missing' || caBundle !== '') return findings;
    return [
      ...findings,
      failed(
        `${nameOf(rendered)} has no caBundle.`,
        "Set it in the values, or see that cert-manager's CA injector runs.",
      ),
    ];
  };
  const secret = referenceOf('Secret', webhook.secret, webhook.namespace);
  const [findings] = await Promise.all([inspectEach(context, [secret], inspect), survey.get(rendered)]);
  return findings;
}

/** The certificates that a stage's pods serve or sign with, and those that its objects tell the API server to trust. */
export function certificateChecks(context: Context, stage: Stage): Promise<Result>[] {
  const mounted = new Set(mountedBy(stage.manifests).map(idOf));
  const mounts = (secret: string, namespace: string): boolean =>
    mounted.has(idOf(referenceOf('Secret', secret, namespace)));
  const isActivated = (webhook: Webhook): boolean =>
    phaseOf(stage.name) === 'activation' &&
    stage.manifests.some((manifest) => clientFor(manifest, webhook.service, webhook.namespace));
  const webhooks = context.webhooks.filter(
    (webhook) => mounts(webhook.secret, webhook.namespace) || isActivated(webhook),
  );
  const webhookCheck = async (): Promise<Result> => {
    const findings = await Promise.all(webhooks.map((webhook) => webhookFindings(context, webhook)));
    return dated(context, 'webhook-certificates', "the webhooks' certificates are", findings.flat());
  };
  return [
    ...(mounted.has(idOf(issuerReference(context.namespace))) ? [anchorCheck(context), issuerCheck(context)] : []),
    ...(webhooks.length > 0 ? [webhookCheck()] : []),
  ];
}
