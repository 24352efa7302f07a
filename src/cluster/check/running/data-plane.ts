import { INJECT } from '../../../base/linkerd-names.js';
import { boundedCache } from '../../../base/once.js';
import { attempt, type Problem } from '../../../base/problems.js';
import { entryOf, injectorOf } from '../../../changes/failure-policy.js';
import { anchorsReference, configReference, type RunningValues, valuesIn } from '../../../changes/install.js';
import { byWorkload, type Pod, RENEW_PROXIES, workloadText } from '../../../changes/pods.js';
import { planRestarts, reasonsText } from '../../../changes/restart-plan.js';
import { dataOf, nameOf, type Reference } from '../../../kubernetes/manifest.js';
import { rejectedLabel } from '../../../kubernetes/selectors.js';
import { certificatesBeyond } from '../../../kubernetes/webhooks.js';
import { wantsProxy } from '../../../workloads/find/proxies.js';
import { readMesh } from '../../mesh.js';
import { readable } from '../../survey.js';
import { readAddresses, uncovered } from '../addresses.js';
import { type Context, lacking } from '../context.js';
import { failed, type Finding, notChecked, type Result, resultOf, unreadable, warning } from '../report.js';
import { policyChecks } from './policies.js';
import { rotationCheck } from './rotation.js';

/** Says of a workload that some or all of its pods lack a proxy. */
export function withoutProxyText(workload: Reference, pods: readonly Pod[]): string {
  const bare = pods.filter(({ proxy }) => !proxy).length;
  return `${nameOf(workload)} has no proxy${bare < pods.length ? ` in ${bare} of its ${pods.length} pods` : ''}`;
}

/** The workloads with a running pod that asks for a proxy, itself or through its Namespace, and has none. */
async function unmeshedFindings(context: Context): Promise<Finding[]> {
  const [pods, listed] = await Promise.all([context.survey.pods(), context.survey.namespaces()]);
  if (pods === 'forbidden') return [unreadable('the pods of every namespace')];
  const namespaces = new Map(readable(listed).map((metadata) => [metadata.name, metadata]));
  const injector = injectorOf(context);
  const entry = injector && entryOf(injector.caller, injector);

  const lacksProxy = ({ proxy, isRunning, inject, namespace }: Pod): boolean =>
    !proxy && isRunning && wantsProxy(inject || namespaces.get(namespace)?.annotations?.[INJECT]);

  /** Why a restart would not help. */
  function whyNever({ obstacle, namespace, labels }: Pod): string | undefined {
    const home = namespaces.get(namespace);
    const label =
      rejectedLabel(entry?.objectSelector, labels) ??
      (home && rejectedLabel(entry?.namespaceSelector, { ...home.labels, 'kubernetes.io/metadata.name': namespace }));
    return obstacle ?? (label && `the injector's selectors leave it out by the label ${label}`);
  }

  const findings = byWorkload(pods).flatMap((own) => {
    const pod = own.find(lacksProxy);
    if (!pod) return [];
    const asks = `${withoutProxyText(pod.workload, own)}, though ${pod.inject ? 'it' : 'its Namespace'} asks for one`;
    const reason = whyNever(pod);
    if (!reason) return failed(`${asks}.`, 'Once the injector answers, run linkerd-render restart.');
    // A Namespace's annotation is not meant for a pod that cannot be meshed.
    const report = pod.inject ? failed : warning;
    return report(`${asks}, as ${reason}.`, `Give ${INJECT}: disabled to a pod that is to stay out of the mesh.`);
  });
  return listed === 'forbidden' ? [...findings, unreadable("the cluster's namespaces")] : findings;
}

/** Holds the cluster to the values that the control plane runs with, which the components stage holds to the user's. */
async function withRunningValues(
  context: Context,
  inspect: (values?: RunningValues) => Promise<Finding[]>,
): Promise<Finding[]> {
  const reference = configReference(context.namespace);
  const config = await context.survey.get(reference);
  return typeof config === 'string' ? [lacking(config, nameOf(reference))] : inspect(valuesIn(config));
}

async function uncoveredAddresses({ survey }: Context, values?: RunningValues): Promise<Finding[]> {
  const { addresses, unread } = await readAddresses(survey);
  return [...unread, ...(await uncovered(survey, values?.clusterNetworks ?? '', addresses))];
}

/** Looks at the proxy of each pod, and of each template that was injected by hand. */
async function inspectProxies(
  { survey }: Context,
  inspect: (proxy: NonNullable<Pod['proxy']>, workload: string) => Finding[],
): Promise<Finding[]> {
  const [pods, { templates, forbidden }] = await Promise.all([survey.pods(), survey.workloads()]);
  if (pods === 'forbidden') return [unreadable('the pods of every namespace')];
  return [
    ...[...pods, ...templates].flatMap((pod) => (pod.proxy ? inspect(pod.proxy, workloadText(pod)) : [])),
    ...forbidden.map((kind) => unreadable(`the ${kind}s of every namespace`)),
  ];
}

/** The list that `restart` shows. */
async function outdatedWorkloads({ survey, namespace, now }: Context): Promise<Finding[]> {
  const { mesh, withheld } = await readMesh(survey, namespace);
  const unreadableValues: Problem[] = [];
  const findings = attempt(unreadableValues, () => {
    const { restarts, leftAlone } = mesh ? planRestarts(mesh, now) : { restarts: [], leftAlone: [] };
    return [
      ...restarts.map((workload) => warning(reasonsText(workload), 'Run linkerd-render restart.')),
      ...leftAlone.map((workload) => warning(`${reasonsText(workload)} ${workload.why}`)),
    ];
  });
  return [...findings, ...withheld.map(unreadable), ...unreadableValues.map(({ message }) => notChecked(message))];
}

async function staleAnchors(context: Context): Promise<Finding[]> {
  const reference = anchorsReference(context.namespace);
  const roots = await context.survey.get(reference);
  if (typeof roots === 'string') return [lacking(roots, nameOf(reference))];
  const bundle = dataOf(roots, 'ca-bundle.crt');
  // Thousands of pods share a few bundles.
  const compared = boundedCache<[lacks: boolean, exceeds: boolean]>(64);
  return inspectProxies(context, ({ anchors = bundle }, workload) => {
    const [lacks, exceeds] = compared(anchors, () => [
      certificatesBeyond(bundle, anchors).length > 0,
      certificatesBeyond(anchors, bundle).length > 0,
    ]);
    if (lacks) return [failed(`${workload} lacks a current trust anchor.`, RENEW_PROXIES)];
    return exceeds ? [warning(`${workload} still trusts an anchor that was removed.`, RENEW_PROXIES)] : [];
  });
}

/** What concerns the whole mesh, and no one stage. */
export function dataPlaneChecks(context: Context): Promise<Result | undefined>[] {
  const check = async (id: string, title: string, findings: Promise<Finding[]>): Promise<Result> =>
    resultOf(id, title, await findings);
  return [
    check('injected', 'the pods that ask for a proxy have one', unmeshedFindings(context)),
    check(
      'cluster-networks',
      "clusterNetworks covers the cluster's pods and Services",
      withRunningValues(context, (values) => uncoveredAddresses(context, values)),
    ),
    check('pod-anchors', 'meshed pods carry the current trust anchors', staleAnchors(context)),
    rotationCheck(context),
    check(
      'proxy-versions',
      'meshed pods have the proxy that the injector would give them now',
      withRunningValues(context, () => outdatedWorkloads(context)),
    ),
    ...policyChecks(context),
  ];
}
