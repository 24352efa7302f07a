// A restart while the control plane is down would take a workload out of the mesh, or leave it without a ready pod.
import { COMPONENT } from '../../base/linkerd-names.js';
import { parseTime } from '../../base/pki/certificate.js';
import { distinctBy } from '../../base/tree.js';
import { anchorsReference, configReference } from '../../changes/install.js';
import type { Pod } from '../../changes/pods.js';
import { MOUNT_DELAY } from '../../changes/trust.js';
import { dataChangedAt } from '../../kubernetes/managed-fields.js';
import { PROBES } from '../check/running/webhooks.js';
import { type Cluster, ClusterError } from '../cluster.js';
import { type Survey, surveyOf } from '../survey.js';
import { clock, waitFor } from '../wait.js';
import { DEFAULT_WAIT, type ExecuteOptions } from './execute.js';

const COMPONENTS = ['identity', 'destination', 'proxy-injector'];

async function controlPlaneFault(survey: Survey, namespace: string): Promise<string | undefined> {
  const [pods, ...sources] = await Promise.all([
    survey.pods(namespace),
    survey.get(configReference(namespace)),
    survey.get(anchorsReference(namespace)),
  ]);
  const readyPods = (component: string): Pod[] | undefined =>
    pods === 'forbidden'
      ? undefined
      : pods.filter(({ labels, trouble }) => labels[COMPONENT] === component && !trouble);
  const down = COMPONENTS.find((component) => readyPods(component)?.length === 0);
  if (down) return `linkerd-${down} has no ready pod.`;
  const storedAt = Math.max(...sources.map((source) => (typeof source === 'object' ? dataChangedAt(source) : 0)));
  const hasStartedSince = readyPods('proxy-injector')?.every(({ createdAt = '' }) => parseTime(createdAt) >= storedAt);
  return hasStartedSince || clock() > storedAt + MOUNT_DELAY
    ? undefined
    : 'The injector may take two minutes to load the values that have just changed.';
}

/** A dry run that is refused for another cause, such as the user's rights, shows nothing. */
async function injectionFault(cluster: Cluster, { namespace, labels, ownSpec }: Pod): Promise<string | undefined> {
  const { objectOf, isMutated, symptom } = PROBES['linkerd-proxy-injector'];
  const answer = await cluster.tryCreate?.(
    objectOf({ name: 'linkerd-render-trial', namespace, labels }, ownSpec.containers[0]?.image),
  );
  const trial = `The injector does not answer. A dry run of a pod in ${namespace}`;
  if (answer && 'admitted' in answer) return isMutated?.(answer.admitted) ? undefined : `${trial} ${symptom}.`;
  const message = answer?.refusal.message;
  return message?.includes('failed calling webhook') ? `${trial} was refused: ${message}` : undefined;
}

/** Waits until the successors of these pods would get a current proxy, and a certificate for it. */
export async function awaitControlPlane(
  cluster: Cluster,
  namespace: string,
  pods: readonly Pod[],
  { wait = DEFAULT_WAIT, onWait }: ExecuteOptions,
): Promise<void> {
  const injected = distinctBy(
    pods.filter(({ proxy }) => !proxy?.isManual),
    (pod) => pod.namespace,
  );
  async function look(): Promise<string | undefined> {
    const faults = [
      controlPlaneFault(surveyOf(cluster), namespace),
      ...injected.map((pod) => injectionFault(cluster, pod)),
    ];
    return (await Promise.all(faults)).find(Boolean);
  }
  const fault = await waitFor(look, { patience: wait, lacks: (found) => found, onWait });
  if (fault)
    throw new ClusterError(
      `${fault}\nNo more workloads were restarted. Run linkerd-render check, and then this again.`,
    );
}
