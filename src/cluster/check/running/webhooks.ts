// Whether the webhooks answer. One that fails open gives no error, so each is sent what it is sure to change or to refuse.
import type { MutatingWebhook } from 'kubernetes-types/admissionregistration/v1.js';
import { INJECT, PROXY } from '../../../base/linkerd-names.js';
import { entryOf, type Hook, hooksOf } from '../../../changes/failure-policy.js';
import { containersOf, isKind, ROLLING_KINDS, templateOf } from '../../../kubernetes/kinds.js';
import { type Manifest, nameOf, type ObjectMeta } from '../../../kubernetes/manifest.js';
import { labelsFor, rejectedLabel } from '../../../kubernetes/selectors.js';
import { bundleOf, pemIn, trusts } from '../../../kubernetes/webhooks.js';
import type { Stage } from '../../../render/stages/stage.js';
import { wantsProxy } from '../../../workloads/find/proxies.js';
import type { Survey } from '../../survey.js';
import { type Context, inspectEach } from '../context.js';
import { failed, type Finding, notChecked, type Result, resultOf, unreadable, warning } from '../report.js';
import { trialPod } from '../trial-pod.js';
import { countsOf } from './workloads.js';

interface Probe {
  readonly objectOf: (metadata: ObjectMeta, image?: string) => Manifest;
  /** Whether an admitted object shows the webhook's work. Unset for one that answers by refusing. */
  readonly isMutated?: (admitted: Manifest) => boolean;
  /** What is seen when it does not answer. */
  readonly symptom: string;
}

export const PROBES: Readonly<Record<Hook['service'], Probe>> = {
  'linkerd-proxy-injector': {
    objectOf: (metadata, image) => trialPod({ ...metadata, annotations: { [INJECT]: 'enabled' } }, 'trial', image),
    isMutated: (pod) => containersOf(templateOf(pod)).some(({ name }) => name === PROXY),
    symptom: 'came back without a proxy',
  },
  'tap-injector': {
    objectOf: (metadata, image) => trialPod({ ...metadata, annotations: { [INJECT]: 'disabled' } }, PROXY, image),
    isMutated: ({ metadata }) => metadata.annotations?.['viz.linkerd.io/tap-enabled'] !== undefined,
    symptom: 'came back without tap',
  },
  'linkerd-sp-validator': {
    objectOf: (metadata) => ({
      apiVersion: 'linkerd.io/v1alpha2',
      kind: 'ServiceProfile',
      metadata,
      spec: { routes: [{ name: 'trial', condition: { method: 'GET' }, timeout: 'never' }] },
    }),
    symptom: 'was admitted, though it is invalid',
  },
  'linkerd-policy-validator': {
    objectOf: (metadata) => ({
      apiVersion: 'policy.linkerd.io/v1alpha1',
      kind: 'NetworkAuthentication',
      metadata,
      spec: { networks: [] },
    }),
    symptom: 'was admitted, though it is invalid',
  },
};

/** In a refusal, as by pod security, these show that the injector had its turn. */
const ADDED_CONTAINER = /\blinkerd-(?:init|proxy|network-validator)(?![\w-])/;

/** A few of the namespaces for which a webhook is called: meshed ones first, as those are the ones that matter. */
function placesFor(entry: MutatingWebhook, namespaces: readonly ObjectMeta[]): ObjectMeta[] {
  const called = namespaces.filter(
    ({ name, labels, annotations = {}, deletionTimestamp }) =>
      !deletionTimestamp &&
      !rejectedLabel(entry.namespaceSelector, { ...labels, 'kubernetes.io/metadata.name': name }) &&
      // The injectors pass over all that is in such a one.
      ['enabled', 'ingress', 'disabled', ''].includes(annotations[INJECT] ?? '') &&
      annotations['viz.linkerd.io/disable-tap'] === undefined,
  );
  const meshed = called.filter(({ annotations }) => wantsProxy(annotations?.[INJECT]));
  const chosen = [...meshed.slice(0, 2), ...called.filter(({ name }) => name === 'default'), ...called.slice(0, 2)];
  return [...new Set(chosen)];
}

async function likelyCause(survey: Survey, hook: Hook, entry: MutatingWebhook, said = ''): Promise<string> {
  const [server, secret] = await Promise.all([survey.get(hook.server), survey.get(hook.secret)]);
  const name = nameOf(hook.server);
  if (typeof server === 'object' ? isKind(server, ...ROLLING_KINDS) && !countsOf(server).ready : server === 'missing')
    return `${name} has no ready pod to answer on port ${hook.port}.`;
  const isDistrusted = typeof secret === 'object' && !trusts(bundleOf(entry.clientConfig), pemIn(secret, 'tls.crt'));
  if (isDistrusted || said.includes('x509'))
    return `The API server does not trust the certificate on port ${hook.port}. Hold ${nameOf(hook.secret)} to the caBundle of ${nameOf(hook.caller)}.`;
  return `Most likely a firewall, as a private GKE cluster has, or a network policy keeps the API server from port ${hook.port} of the pods of ${name}. Open that port to it.`;
}

/** At most a warning if the webhook answers. */
async function tryIn(survey: Survey, hook: Hook, entry: MutatingWebhook, home: ObjectMeta): Promise<Finding[]> {
  const namespace = home.name;
  const { objectOf, isMutated, symptom } = PROBES[hook.service];
  const object = objectOf(
    { name: 'linkerd-render-trial', namespace, labels: labelsFor(entry.objectSelector) },
    templateOf(hook.server)?.spec?.containers.find(({ name }) => name !== PROXY)?.image,
  );
  const trial = `A dry run of a ${object.kind} in ${namespace}`;
  const answer = await survey.cluster.tryCreate?.(object);
  if (!answer) return [notChecked(`This client cannot try out ${hook.service}, as it has no tryCreate.`)];
  if ('admitted' in answer) {
    if (isMutated?.(answer.admitted)) return [];
    if (entry.matchConditions?.length) return [notChecked(`${trial} ${symptom}, maybe for its matchConditions.`)];
    return [failed(`${hook.service} does not answer. ${trial} ${symptom}.`, await likelyCause(survey, hook, entry))];
  }
  const { message } = answer.refusal;
  const refused = `${trial} was refused: ${message}`;
  if (message.includes(`failed calling webhook "${entry.name}"`))
    return [failed(`${hook.service} does not answer. ${refused}`, await likelyCause(survey, hook, entry, message))];
  if (message.includes(`admission webhook "${entry.name}" denied`))
    return isMutated ? [failed(`${hook.service} fails. ${refused}`, `See the log of ${nameOf(hook.server)}.`)] : [];
  if (hook.service === 'linkerd-proxy-injector' && ADDED_CONTAINER.test(message)) {
    const advice = 'Have the policy admit meshed pods there. With cniEnabled: true, they need no NET_ADMIN.';
    return wantsProxy(home.annotations?.[INJECT]) ? [warning(`${hook.service} answers. ${refused}`, advice)] : [];
  }
  return [notChecked(`${hook.service} could not be tried. ${refused}`)];
}

/** What stands against the live webhook's answering, by a dry run in the first namespace in which that shows anything. */
export async function webhookTrial(survey: Survey, hook: Hook): Promise<Finding[]> {
  const listing = survey.namespaces();
  const inspect = async (caller: Manifest): Promise<Finding[]> => {
    const [entry, namespaces] = [entryOf(caller, hook), await listing];
    if (!entry) return [failed(`${nameOf(caller)} does not call ${hook.service}.`, 'Apply its stage again.')];
    if (namespaces === 'forbidden') return [unreadable("the cluster's namespaces")];
    let untried: Finding[] | undefined;
    for (const namespace of placesFor(entry, namespaces)) {
      const findings = await tryIn(survey, hook, entry, namespace);
      if (findings[0]?.status !== 'not-checked') return findings;
      untried ??= findings;
    }
    return untried ?? [notChecked(`${hook.service} is not called for any namespace yet.`)];
  };
  const [findings] = await Promise.all([inspectEach({ survey }, [hook.caller], inspect), listing]);
  return findings;
}

export function webhookChecks(context: Context, stage: Stage): Promise<Result>[] {
  const trials = hooksOf(context).flatMap((hook) =>
    hook.stage === stage.name ? webhookTrial(context.survey, hook) : [],
  );
  const result = async (): Promise<Result> =>
    resultOf('webhooks-answer', 'the webhooks answer', (await Promise.all(trials)).flat());
  return trials.length > 0 ? [result()] : [];
}
