import { INJECT } from '../../../base/linkerd-names.js';
import { entryOf, injectorOf } from '../../../changes/failure-policy.js';
import { byWorkload, type Pod } from '../../../changes/pods.js';
import { nameOf, type Reference } from '../../../kubernetes/manifest.js';
import { rejectedLabel } from '../../../kubernetes/selectors.js';
import { wantsProxy } from '../../../workloads/find/proxies.js';
import { readable } from '../../survey.js';
import type { Context } from '../context.js';
import { failed, type Finding, unreadable, warning } from '../report.js';

/** Says of a workload that some or all of its pods lack a proxy. */
export function withoutProxyText(workload: Reference, pods: readonly Pod[]): string {
  const bare = pods.filter(({ proxy }) => !proxy).length;
  return `${nameOf(workload)} has no proxy${bare < pods.length ? ` in ${bare} of its ${pods.length} pods` : ''}`;
}

/** The workloads with a running pod that asks for a proxy, itself or through its Namespace, and has none. */
export async function unmeshedFindings(context: Context): Promise<Finding[]> {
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
