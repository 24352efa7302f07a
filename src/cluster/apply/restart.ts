// Gives new pods to the workloads whose proxies are outdated, a few at a time.
import { isDnsLabel } from '../../base/formats/names.js';
import { COMPONENT } from '../../base/linkerd-names.js';
import { checkOptions, type Forms, listOf } from '../../base/options.js';
import { InputError, type Problem, refuseErrors } from '../../base/problems.js';
import { distinctBy } from '../../base/tree.js';
import type { Mesh } from '../../changes/outdated.js';
import { caution, obstacle } from '../../changes/plan.js';
import { summarizePod } from '../../changes/pods.js';
import {
  planRestarts,
  reasonsText,
  type Restarting,
  type RestartPlan,
  type Restarts,
} from '../../changes/restart-plan.js';
import { restartGoals } from '../../changes/workloads.js';
import { groupOf, idOf, nameOf, pluralOf } from '../../kubernetes/manifest.js';
import { VALIDATE_FORMS } from '../../render/install/check.js';
import { FUNCTION, WAIT_FORMS } from '../check/run.js';
import { type Cluster, ClusterError, markingFailures, type WritableCluster } from '../cluster.js';
import { controlPlaneNamespace, LOCATE_FORMS, type LocateOptions, readMesh, requireConfig } from '../mesh.js';
import { surveyOf } from '../survey.js';
import { execute, type ExecuteOptions } from './execute.js';
import { podsLabelled } from './goals.js';
import { type Locked, withLock } from './lock.js';
import { awaitControlPlane } from './restart-gate.js';
import { usable } from './run.js';

export interface PlanRestartOptions extends LocateOptions {
  /** Only the workloads of these namespaces. Default: all. */
  readonly namespaces?: readonly string[] | undefined;
  /** The present time, which tells whether the certificates of an earlier issuer have ended. */
  readonly now?: Date | undefined;
}

export interface RestartOptions extends PlanRestartOptions, Pick<ExecuteOptions, 'wait' | 'onWait'> {
  /** How many workloads restart together. Default: 3. */
  readonly atOnce?: number | undefined;
  readonly onPlan?: ((plan: RestartPlan) => void) | undefined;
  /** Asked if there is anything to restart. Without it, the plan is carried out. */
  readonly confirm?: ((plan: RestartPlan) => boolean | Promise<boolean>) | undefined;
  /** Called as each few workloads begin to restart, with their names and the counts of those that are done and of all. */
  readonly onProgress?: ((workloads: string[], done: number, all: number) => void) | undefined;
}

export interface RestartOutcome extends RestartPlan {
  /** False if `confirm` declined. */
  readonly isCarriedOut: boolean;
  readonly warnings: Problem[];
}

const DEFAULT_AT_ONCE = 3;

const PLAN_FORMS: Forms<PlanRestartOptions> = {
  ...LOCATE_FORMS,
  namespaces: listOf("namespaces' names", (name) => typeof name === 'string' && isDnsLabel(name)),
  now: VALIDATE_FORMS.now,
};

export const RESTART_FORMS: Forms<RestartOptions> = {
  ...PLAN_FORMS,
  atOnce: ['a whole number from 1 up', (value) => Number.isInteger(value) && (value as number) > 0],
  wait: WAIT_FORMS.wait,
  onWait: FUNCTION,
  onPlan: FUNCTION,
  confirm: FUNCTION,
  onProgress: FUNCTION,
};

async function prepare(
  cluster: Cluster,
  namespace: string,
  { namespaces, now }: PlanRestartOptions,
): Promise<{ mesh: Mesh; plan: RestartPlan; turns: Restarts['turns'] }> {
  const survey = surveyOf(cluster);
  await requireConfig(survey, namespace);
  const [{ mesh, withheld }, target] = await Promise.all([readMesh(survey, namespace, namespaces), cluster.target?.()]);
  if (!mesh)
    throw new InputError([obstacle(`You may not read ${withheld[0]}. Name only the namespaces that are yours.`)]);
  const { turns, ...plan } = planRestarts(mesh, now, namespaces);
  return { mesh, plan: { ...(target && { target }), ...plan }, turns };
}

async function locate(cluster: Cluster, { linkerdNamespace }: LocateOptions): Promise<string> {
  // This goes first and alone, so that a login is asked for once.
  await cluster.version();
  return controlPlaneNamespace(surveyOf(cluster), linkerdNamespace);
}

/** What `restart` would do. It changes nothing. */
export async function planRestart(given: Cluster, options: PlanRestartOptions = {}): Promise<RestartPlan> {
  checkOptions(options, PLAN_FORMS);
  const cluster = markingFailures(given);
  return (await prepare(cluster, await locate(cluster, options), options)).plan;
}

async function requireRights(cluster: Cluster, workloads: readonly Restarting[]): Promise<void> {
  const actions = workloads.map(({ reference: { apiVersion, kind, metadata } }) => ({
    verb: 'patch',
    group: groupOf(apiVersion),
    resource: pluralOf(kind),
    namespace: metadata.namespace,
  }));
  const distinct = distinctBy(actions, JSON.stringify);
  const allowed = await cluster.may(distinct);
  const lacking = distinct.filter((_, index) => !allowed[index]);
  refuseErrors(
    lacking.map(({ resource, namespace }) => obstacle(`You may not change ${resource} in the namespace ${namespace}.`)),
  );
}

/** Stops the run if a workload's new pods are still outdated. Another webhook may have its own say in their settings. */
async function verify(cluster: Cluster, mesh: Mesh, batch: readonly Restarting[]): Promise<Problem[]> {
  const lists = await Promise.all(batch.map(({ pod, selector }) => podsLabelled(cluster, pod.namespace, selector)));
  const pods = lists
    .flat()
    .flatMap(summarizePod)
    .filter(({ workload }) => batch.some(({ pod }) => idOf(pod.workload) === idOf(workload)));
  const { restarts } = planRestarts({ ...mesh, pods, templates: [] });
  const having = (...kinds: string[]): string[] =>
    restarts.filter(({ reasons }) => reasons.some(({ kind }) => kinds.includes(kind))).map(reasonsText);
  const [wrong] = having('no-proxy', 'version', 'anchors');
  if (wrong)
    throw new ClusterError(
      `After its restart, ${wrong}\nNo other workload was restarted after it. Run linkerd-render check.`,
    );
  return having('settings').map((text) =>
    caution(`After its restart, ${text} Another admission webhook may set them.`),
  );
}

const batchesOf = <Item>(items: readonly Item[], size: number): Item[][] =>
  Array.from({ length: Math.ceil(items.length / size) }, (_, index) => items.slice(index * size, (index + 1) * size));

/** `restart`, within a run that holds the lock. */
export async function restartLocked(
  cluster: Locked,
  namespace: string,
  options: RestartOptions,
): Promise<RestartOutcome> {
  const { atOnce = DEFAULT_AT_ONCE, wait, onWait } = options;
  const { mesh, plan, turns } = await prepare(cluster, namespace, options);
  options.onPlan?.(plan);
  await requireRights(cluster, turns.flat());
  if (plan.restarts.length > 0 && (await options.confirm?.(plan)) === false)
    return { ...plan, isCarriedOut: false, warnings: [] };

  const warnings: Problem[] = [];
  let done = 0;
  for (const batch of turns.flatMap((turn) => batchesOf(turn, atOnce))) {
    const names = batch.map(({ reference }) => nameOf(reference));
    const injected = batch.filter(({ pod }) => !pod.labels[COMPONENT]).map(({ pod }) => pod);
    if (injected.length > 0) await awaitControlPlane(cluster, namespace, injected, { wait, onWait });
    options.onProgress?.(names, done, plan.restarts.length);
    const writes = batch.map(({ reference }) => ({ verb: 'restart', object: reference }) as const);
    await execute(
      cluster,
      { steps: [{ name: 'restart', writes, goals: batch.flatMap(restartGoals) }] },
      { wait, onWait },
    );
    warnings.push(...(await verify(cluster, mesh, batch)));
    done += batch.length;
  }
  return { ...plan, isCarriedOut: true, warnings };
}

/** Restarts each workload whose pods differ from what the injector would make now. It stops at the first that does not come back. */
export async function restart(given: WritableCluster, options: RestartOptions = {}): Promise<RestartOutcome> {
  checkOptions(options, RESTART_FORMS);
  const cluster = usable(given);
  const namespace = await locate(cluster, options);
  const lock = { command: 'restart', namespaces: [namespace, ...(options.namespaces ?? [])], onWait: options.onWait };
  return withLock(cluster, lock, (locked) => restartLocked(locked, namespace, options));
}
