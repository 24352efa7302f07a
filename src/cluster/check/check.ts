import { checkOptions, type Forms } from '../../base/options.js';
import { configReference, installOf, valuesIn } from '../../changes/install.js';
import { phaseOf } from '../../changes/stage-names.js';
import { VALIDATE_FORMS, type ValidateOptions } from '../../render/install/check.js';
import { datesOf } from '../../render/install/credential-faults.js';
import { NEWEST, releaseAfter, releaseName } from '../../render/linkerd/releases.js';
import type { Layers } from '../../render/values/types.js';
import type { Cluster } from '../cluster.js';
import type { Context } from './context.js';
import { gatewayApiCheck } from './kubernetes.js';
import { type Report, type Result, resultOf } from './report.js';
import { runChecks, WAIT_FORMS, type WaitOptions } from './run.js';
import { certificateChecks } from './running/certificates.js';
import { cniChecks } from './running/cni.js';
import { dataPlaneChecks } from './running/data-plane.js';
import { linkChecks } from './running/links.js';
import { leftoverCheck, objectChecks } from './running/objects.js';
import { webhookChecks } from './running/webhooks.js';
import { workloadChecks } from './running/workloads.js';

export interface CheckOptions<Name extends string = string>
  extends Pick<ValidateOptions<Name>, 'stages' | 'extensions' | 'validFor'>,
    WaitOptions {
  /** The time at which certificates must be valid. Without it, dates are reported as not checked. */
  readonly now?: Date;
}

const FORMS: Forms<CheckOptions> = {
  stages: VALIDATE_FORMS.stages,
  extensions: VALIDATE_FORMS.extensions,
  now: VALIDATE_FORMS.now,
  validFor: VALIDATE_FORMS.validFor,
  ...WAIT_FORMS,
};

/**
 * Says when this package renders a newer release than the cluster runs. The result passes, since a new version of this
 * package must not make a healthy cluster fail a strict check.
 */
async function newerReleaseCheck({ survey, namespace }: Context): Promise<Result | undefined> {
  const config = await survey.get(configReference(namespace));
  const running = typeof config === 'string' ? undefined : valuesIn(config)?.linkerdVersion;
  const next = typeof running === 'string' ? releaseAfter(running) : undefined;
  if (!next) return undefined;
  const firstStep = next === NEWEST ? '' : `, to be reached by way of ${releaseName(next)}`;
  const title = `the cluster runs ${running}, and this package also renders the newer ${NEWEST.tag}${firstStep}`;
  return resultOf('newer-release', title, []);
}

const STAGE_CHECKS = [objectChecks, workloadChecks, certificateChecks, webhookChecks, cniChecks, linkChecks];

/** Whether the selected stages are in the cluster, as rendered and at work. Rejects only if the values or options are refused. */
export async function check<Name extends string = never>(
  cluster: Cluster,
  values: Layers<NoInfer<Name>> = [],
  options: CheckOptions<Name> = {},
): Promise<Report> {
  checkOptions(options, FORMS);
  const { stages, extensions } = options;
  const dates = datesOf(options.now, options.validFor);
  const install = installOf(values, { stages, extensions });
  const runsMesh = install.selected.some(({ name }) => phaseOf(name) === 'components');
  const report = await runChecks(cluster, { ...install, ...dates }, options, (context) => [
    { name: 'kubernetes', checks: runsMesh ? [gatewayApiCheck(context), newerReleaseCheck(context)] : [] },
    ...install.selected.map((stage) => ({
      name: stage.name,
      checks: STAGE_CHECKS.flatMap((checks) => checks(context, stage)),
    })),
    { name: 'leftovers', checks: [leftoverCheck(context, stages)] },
    { name: 'data-plane', checks: runsMesh ? dataPlaneChecks(context) : [] },
  ]);
  if (install.selected.length > 0) return report;
  return {
    ...report,
    steps: [{ summary: 'With these values that stage is empty, so there is nothing more to check.', commands: [] }],
  };
}
