// Whether admission lets pods have their traffic redirected: by linkerd-init with NET_ADMIN, or by the CNI plugin.
import { INJECT, POD_SECURITY } from '../../../base/linkerd-names.js';
import { once } from '../../../base/once.js';
import { InputError } from '../../../base/problems.js';
import { type Expected, installOf, manifestsOf } from '../../../changes/install.js';
import { containersOf, ofKind, referenceOf, templateOf } from '../../../kubernetes/kinds.js';
import type { Manifest, ObjectMeta } from '../../../kubernetes/manifest.js';
import type { ValidateOptions } from '../../../render/install/check.js';
import type { Stage } from '../../../render/stages/stage.js';
import { wantsProxy } from '../../../workloads/find/proxies.js';
import type { Context } from '../context.js';
import { failed, type Finding, notChecked, type Result, resultOf, unreadable, warning } from '../report.js';
import { trialPod } from '../trial-pod.js';

const USE_CNI = "Set cniEnabled: true, so that a node plugin does linkerd-init's work, or have the policy allow it.";
const BOTH_BARRED =
  'Both NET_ADMIN and the CNI plugin are barred, and Linkerd needs one of them. Have the policy allow one. On GKE Autopilot, update the cluster with --workload-policies=allow-net-admin, and leave cniEnabled off.';

const probePod = (namespace: string, image: string | undefined, add: readonly string[]): Manifest =>
  trialPod({ name: 'linkerd-render-net-admin-probe', namespace }, 'probe', image, add);

function labelFindings({ name, labels }: ObjectMeta): Finding[] {
  const level = labels?.[POD_SECURITY] ?? 'privileged';
  return level === 'privileged'
    ? []
    : [failed(`Namespace ${name} enforces the ${level} level, which bars NET_ADMIN.`, USE_CNI)];
}

/** The namespace itself, or one that stands in for it until it is there. */
async function trialNamespace({ survey }: Context, name: string): Promise<string> {
  return typeof (await survey.get(referenceOf('Namespace', name))) === 'object' ? name : 'default';
}

/** Creates a pod as a dry run, since labels do not show all policies. A refusal is a failure only if a plain pod is admitted. */
async function trial({ survey }: Context, pod: Manifest): Promise<Finding | undefined> {
  const { namespace = 'default' } = pod.metadata;
  if (!(await survey.may({ verb: 'create', group: '', resource: 'pods', namespace }))) {
    return notChecked(`You may not try out a pod in ${namespace}.`, 'Ask someone who may to run this check.');
  }
  const refusal = await survey.cluster.tryPod(pod);
  if (refusal === undefined) return undefined;
  const plainRefusal = await survey.cluster.tryPod(probePod(namespace, containersOf(templateOf(pod))[0]?.image, []));
  return plainRefusal === undefined
    ? failed(`A trial pod is refused in ${namespace}: ${refusal}`)
    : notChecked(`Even a pod that asks for nothing is refused in ${namespace}: ${plainRefusal}`);
}

async function admissionFindings(
  context: Context,
  image: string | undefined,
  add: readonly string[],
  isRelabelled: (namespace: Manifest) => boolean,
): Promise<Finding[]> {
  const home = await context.survey.get(referenceOf('Namespace', context.namespace));
  const labelled = typeof home === 'string' ? [] : labelFindings(home.metadata);
  if (typeof home !== 'string' && labelled.length > 0) return isRelabelled(home) ? [] : labelled;
  const namespace = await trialNamespace(context, context.namespace);
  const found = await trial(context, probePod(namespace, image, add));
  if (found?.status !== 'failed') return found ? [found] : [];
  // The control plane's namespace will be labelled privileged, which lifts a level but no other policy.
  if (namespace !== context.namespace && found.message.includes('violates PodSecurity')) {
    const advice = `Label each namespace that you mesh ${POD_SECURITY}=privileged, or set cniEnabled: true.`;
    return [
      warning(
        'The control plane can run, but pod security bars NET_ADMIN in the default namespace, and maybe in yours.',
        advice,
      ),
    ];
  }
  return [failed(found.message, USE_CNI)];
}

async function meshedNamespaceFindings({ survey }: Context): Promise<Finding[]> {
  const namespaces = await survey.namespaces();
  if (namespaces === 'forbidden') return [unreadable("the cluster's namespaces")];
  return namespaces.filter(({ annotations }) => wantsProxy(annotations?.[INJECT])).flatMap(labelFindings);
}

/** No result where no rendered pod asks for NET_ADMIN, as with the CNI plugin. */
async function netAdminCheck(context: Context, stages: readonly Stage[]): Promise<Result | undefined> {
  const init = manifestsOf(context.stages)
    .flatMap((manifest) => containersOf(templateOf(manifest)))
    .find(({ securityContext }) => securityContext?.capabilities?.add?.includes('NET_ADMIN'));
  if (!init) return undefined;
  const add = init.securityContext?.capabilities?.add ?? [];
  // An install that leaves the CNI plugin lifts the level that it set itself.
  const isRelabelled = ({ metadata }: Manifest): boolean =>
    metadata.labels?.['linkerd.io/is-control-plane'] === 'true' && stages.some(({ name }) => name === 'config');
  const findings = await Promise.all([
    admissionFindings(context, init.image, add, isRelabelled),
    meshedNamespaceFindings(context),
  ]);
  return resultOf('net-admin', 'pod security allows NET_ADMIN', findings.flat());
}

async function cniPodFinding(context: Context): Promise<Finding | undefined> {
  const [daemonSet] = ofKind(manifestsOf(context.stages.filter(({ name }) => name === 'cni')), 'DaemonSet');
  const { metadata, spec } = templateOf(daemonSet) ?? {};
  const home = daemonSet?.metadata.namespace ?? 'default';
  const namespace = await trialNamespace(context, home);
  const found = await trial(context, {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { ...metadata, name: 'linkerd-render-cni-probe', namespace },
    // The account and the class may be still to come.
    spec: { ...spec, serviceAccountName: undefined, priorityClassName: undefined },
  });
  if (found?.status !== 'failed') return found;
  // Its stage labels the plugin's namespace privileged, and another namespace's quota says nothing of it.
  if (found.message.includes('violates PodSecurity') || (namespace !== home && found.message.includes('quota')))
    return notChecked(`The plugin's pod cannot be tried before its namespace, ${home}, is there and privileged.`);
  const exemption = namespace === home ? '' : ` If it exempts the namespace ${home}, create that first.`;
  return failed(found.message, `Have the policy allow the plugin's pod, or set cniEnabled: false.${exemption}`);
}

export type WithCni = () => Expected | undefined;

/** The same install with the CNI plugin, unless its values are then refused, as a patch of linkerd-init is. */
export const installWithCni = (values: unknown, { stages, ...options }: ValidateOptions): WithCni =>
  once(() => {
    try {
      return installOf([values, { cniEnabled: true }].flat(), { ...options, stages: stages && ['cni', ...stages] });
    } catch (error) {
      if (error instanceof InputError) return undefined;
      throw error;
    }
  });

const withAdvice = (advice: string, finding: Finding): Finding =>
  finding.status === 'failed' ? { ...finding, advice } : finding;

interface Redirection {
  readonly netAdmin?: Result;
  readonly cniPod?: Result;
  /** The install that the findings recommend, which has the CNI plugin if only NET_ADMIN is barred. */
  readonly recommended: Context;
}

/** Tries linkerd-init or the CNI plugin, as the values say. If that one is barred, the other is tried before it is recommended. */
export async function redirection(context: Context, stages: readonly Stage[], withCni: WithCni): Promise<Redirection> {
  const cniResult = (found?: Finding): Result =>
    resultOf('cni-pod', "admission allows the CNI plugin's pod", found ? [found] : []);
  if (context.values.cniEnabled) {
    if (!stages.some(({ name }) => name === 'cni')) return { recommended: context };
    const found = await cniPodFinding(context);
    if (found?.status !== 'failed') return { cniPod: cniResult(found), recommended: context };
    const [anyContainer] = manifestsOf(context.stages).flatMap((manifest) => containersOf(templateOf(manifest)));
    const other = await admissionFindings(context, anyContainer?.image, ['NET_ADMIN', 'NET_RAW'], () => true);
    const isBarredToo = other.some(({ status }) => status === 'failed');
    return { cniPod: cniResult(isBarredToo ? withAdvice(BOTH_BARRED, found) : found), recommended: context };
  }
  const netAdmin = await netAdminCheck(context, stages);
  if (netAdmin?.status !== 'failed') return { netAdmin, recommended: context };
  const install = withCni();
  if (!install) {
    const untried = notChecked('These values are refused with cniEnabled: true.', 'Set it, and see why.');
    return { netAdmin, cniPod: cniResult(untried), recommended: context };
  }
  const other = { ...context, ...install };
  const found = await cniPodFinding(other);
  if (found?.status !== 'failed') return { netAdmin, cniPod: cniResult(found), recommended: other };
  return {
    netAdmin: { ...netAdmin, findings: netAdmin.findings.map((one) => withAdvice(BOTH_BARRED, one)) },
    cniPod: cniResult(withAdvice(BOTH_BARRED, found)),
    recommended: context,
  };
}
