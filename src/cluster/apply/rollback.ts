import { checkOptions, type Forms, LAYERS } from '../../base/options.js';
import { refusal } from '../../base/problems.js';
import { onlyPaths } from '../../changes/credential-places.js';
import { caution } from '../../changes/plan.js';
import { wayBackIn } from '../../changes/rollback.js';
import { mergeLayers } from '../../render/values/layers/merge.js';
import type { Layers } from '../../render/values/types.js';
import type { WritableCluster } from '../cluster.js';
import { currentCredentials, readRecords } from '../history.js';
import { controlPlaneNamespace, LOCATE_FORMS, type LocateOptions } from '../mesh.js';
import { surveyOf } from '../survey.js';
import { APPLY_FORMS, applyAs, type ApplyOptions, type ApplyOutcome } from './apply.js';
import { withLock } from './lock.js';
import { usable } from './run.js';

export interface RollbackOptions<Name extends string = string> extends ApplyOptions<Name>, LocateOptions {
  /** The number of the run whose values to apply. Default: the latest that succeeded with other values than the last. */
  readonly to?: number | undefined;
  /** Values that hold the credentials which the cluster no longer has, such as a removed extension's. Only those are used. */
  readonly credentials?: Layers<NoInfer<Name>> | undefined;
}

const FORMS: Forms<RollbackOptions> = {
  ...APPLY_FORMS,
  ...LOCATE_FORMS,
  to: ["a run's number", (value) => Number.isInteger(value) && (value as number) > 0],
  credentials: LAYERS,
};

/** Applies the values of an earlier run, with the certificates and keys that the cluster has now. It rejects as `apply` does. */
export async function rollback<Name extends string = never>(
  given: WritableCluster,
  options: RollbackOptions<Name> = {},
): Promise<ApplyOutcome> {
  checkOptions(options, FORMS);
  const { to, credentials = [], linkerdNamespace, ...applying } = options;
  const unlocked = usable(given);
  await unlocked.version();
  const namespace = await controlPlaneNamespace(surveyOf(unlocked), linkerdNamespace);
  return withLock(
    unlocked,
    { command: 'rollback', namespaces: [namespace], onWait: options.onWait },
    async (cluster) => {
      const { target, values, bundles, stages, extensions } = wayBackIn(await readRecords(cluster, namespace), to);
      const { run, applied } = target;
      const lacking = extensions.filter((name) => !options.extensions?.some((extension) => extension.name === name));
      if (lacking.length > 0)
        throw refusal(
          `Going back to run ${run.number} takes the extension ${lacking.join(' and ')}. Give it with the option \`extensions\`.`,
        );
      const paths = applied.credentials.map(({ path }) => path);
      const spares = onlyPaths(mergeLayers([credentials].flat()), paths);
      const layers = [values, bundles, spares, await currentCredentials(surveyOf(cluster), applied)];
      const outcome = await applyAs({ command: 'rollback', rollbackTo: run.number }, cluster, layers, {
        ...applying,
        stages: options.stages ?? stages,
        secrets: options.secrets ?? applied.secrets,
      });
      const reminder = caution(
        `The cluster has the values of run ${run.number}. Change your files to match, or the next apply undoes this.`,
      );
      return outcome.isCarriedOut ? { ...outcome, warnings: [...outcome.warnings, reminder] } : outcome;
    },
  );
}
