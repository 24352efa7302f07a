import { checkOptions, type Forms, isText } from '../../base/options.js';
import { didYouMean, refusal } from '../../base/problems.js';
import { distinctBy } from '../../base/tree.js';
import { PRUNE_FORMS } from '../../changes/prune.js';
import { chartOf } from '../../changes/stage-names.js';
import { type Installed, isAmong, planUninstall, type UninstallPlanOptions } from '../../changes/uninstall-plan.js';
import { idOf } from '../../kubernetes/manifest.js';
import type { WritableCluster } from '../cluster.js';
import { listRecords } from '../history.js';
import { findLeftovers } from '../leftovers.js';
import { controlPlaneNamespace } from '../mesh.js';
import { readable, surveyOf } from '../survey.js';
import { withLock } from './lock.js';
import { carryOut, type Outcome, RUN_FORMS, type RunOptions, usable } from './run.js';
import { dependentsOf, someMeshedPods } from './snapshot.js';

export interface UninstallOptions extends UninstallPlanOptions, RunOptions {}

const FORMS: Forms<UninstallOptions> = {
  only: [
    "a list of one or more extensions' names",
    (value) => Array.isArray(value) && value.length > 0 && value.every(isText),
  ],
  ...PRUNE_FORMS,
  ...RUN_FORMS,
};

const BUILT_IN = ['cni', 'viz', 'jaeger', 'multicluster'];

async function readInstalled(
  cluster: WritableCluster,
  namespace: string,
  only?: readonly string[],
): Promise<Installed> {
  const survey = surveyOf(cluster);
  const { found, forbidden, failing } = await findLeftovers({ survey, stages: [], namespace });
  const known = [...new Set([...BUILT_IN, ...found.map(({ stage }) => chartOf(stage))])].filter(
    (name) => name !== 'core',
  );
  const unknown = only?.find((name) => !known.includes(name));
  if (unknown !== undefined) {
    const hint =
      didYouMean(unknown, known) || ` Choose from ${known.join(', ')}, or name none to remove the whole install.`;
    throw refusal(`${unknown} is not an extension of this install.${hint}`, { code: 'invalid-option' });
  }
  const records = only ? [] : await listRecords(cluster, namespace);
  const leftovers = distinctBy(
    [...found, ...readable(records).map((object) => ({ stage: 'components', object }))],
    ({ object }) => idOf(object),
  );
  const own = found.map(({ object }) => object);
  const chosen = found.filter((one) => isAmong(only, one));
  const [dependents, meshedPods] = await Promise.all([
    dependentsOf(survey, chosen, []),
    only ? [] : someMeshedPods(survey, own),
  ]);
  return { leftovers, ...dependents, meshedPods, forbidden, failing };
}

/** Removes what linkerd-render installed. It rejects as `apply` does. */
export async function uninstall(given: WritableCluster, options: UninstallOptions = {}): Promise<Outcome> {
  checkOptions(options, FORMS);
  const unlocked = usable(given);
  await unlocked.version();
  const namespace = await controlPlaneNamespace(surveyOf(unlocked));
  return withLock(unlocked, { command: 'uninstall', namespaces: [namespace], onWait: options.onWait }, (cluster) =>
    carryOut(
      cluster,
      async () => planUninstall(await readInstalled(cluster, namespace, options.only), options),
      options,
    ),
  );
}
