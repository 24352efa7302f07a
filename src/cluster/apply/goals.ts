// Whether what a step waits for holds.
import type { PodObject } from '../../changes/injected.js';
import { firstFew, type Goal } from '../../changes/plan.js';
import { usersObjects } from '../../changes/prune.js';
import { rolloutShortfall } from '../../changes/workloads.js';
import { conditionOf, isKind, ofKind, ROLLING_KINDS } from '../../kubernetes/kinds.js';
import { nameOf } from '../../kubernetes/manifest.js';
import { bundleOf, clientsOf, isIssued } from '../../kubernetes/webhooks.js';
import { failed, type Finding } from '../check/report.js';
import { conditionChecks } from '../check/running/objects.js';
import { webhookTrial } from '../check/running/webhooks.js';
import { readiness } from '../check/running/workloads.js';
import type { Cluster } from '../cluster.js';
import { contentsOf } from '../leftovers.js';
import { listAll, readable, type Survey } from '../survey.js';

type Of<Kind> = Extract<Goal, { kind: Kind }>;

async function unready(survey: Survey, { objects }: Of<'working'>): Promise<Finding[]> {
  const results = [...conditionChecks({ survey }, objects), readiness({ survey }, ofKind(objects, ...ROLLING_KINDS))];
  return (await Promise.all(results)).flatMap(({ findings }) => findings);
}

/** A workload that has been deleted meanwhile has nothing left to restart. */
async function unfinished(survey: Survey, { workload }: Of<'restarted'>): Promise<Finding[]> {
  const live = await survey.get(workload);
  if (typeof live === 'string') return live === 'missing' ? [] : [failed(`You may not read ${nameOf(workload)}.`)];
  if (isKind(live, ...ROLLING_KINDS)) return [...(await readiness({ survey }, [live])).findings];
  const shortfall = rolloutShortfall(live);
  return shortfall ? [failed(`${nameOf(live)} ${shortfall}.`)] : [];
}

/** None where pods may not be listed. */
export async function podsLabelled(cluster: Cluster, namespace: string, labels: object): Promise<PodObject[]> {
  const labelSelector = Object.entries(labels)
    .map((label) => label.join('='))
    .join();
  return readable(await listAll(cluster, 'Pod', (pod) => [pod], { namespace, labelSelector }));
}

/** A pod on a node that is down may never end, but it is not ready either. */
async function lingering({ cluster }: Survey, { namespace, labels, only }: Of<'drained'>): Promise<Finding[]> {
  return (await podsLabelled(cluster, namespace, labels))
    .filter((pod) => conditionOf(pod, 'Ready')?.status === 'True' && (!only || pod.metadata.deletionTimestamp))
    .map(({ metadata }) => failed(`Pod ${namespace}/${metadata.name} has yet to end.`));
}

async function newcomers(survey: Survey, { holder, going }: Of<'vacant'>): Promise<Finding[]> {
  const contents = await contentsOf(survey, holder);
  if (!contents) return [failed(`What ${nameOf(holder)} holds cannot be listed.`)];
  const names = usersObjects(contents, going);
  return names.length > 0 ? [failed(`${nameOf(holder)} now holds ${firstFew(names)}, and so is not deleted.`)] : [];
}

export async function shortOf(survey: Survey, goal: Goal): Promise<Finding[]> {
  switch (goal.kind) {
    case 'working':
      return unready(survey, goal);
    case 'drained':
      return lingering(survey, goal);
    case 'answering':
      return webhookTrial(survey, goal.hook);
    case 'vacant':
      return newcomers(survey, goal);
    case 'restarted':
      return unfinished(survey, goal);
    case 'gone':
      return (await survey.get(goal.object)) === 'missing'
        ? []
        : [failed(`${nameOf(goal.object)} is still being deleted.`)];
    case 'injected': {
      const live = await survey.get(goal.caller);
      const isInjected = typeof live === 'string' || clientsOf(live).every((client) => bundleOf(client) !== '');
      return isInjected
        ? []
        : [failed(`${nameOf(goal.caller)} has no caBundle.`, "See that cert-manager's CA injector runs.")];
    }
    case 'issued': {
      const live = await survey.get(goal.secret);
      const advice = `See: kubectl -n ${goal.secret.metadata.namespace} describe certificates`;
      return typeof live !== 'string' && isIssued(live)
        ? []
        : [failed(`cert-manager has yet to fill ${nameOf(goal.secret)}.`, advice)];
    }
  }
}
