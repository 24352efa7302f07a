// Takes clusters through the three steps in which a trust anchor is replaced, with the restarts between them.
import { checkOptions, type Forms, isText, LAYERS, listOf } from '../../base/options.js';
import { type Certificate, certificatesIn } from '../../base/pki/certificate.js';
import { chainsTo } from '../../base/pki/chain.js';
import { InputError, type Problem, refusal } from '../../base/problems.js';
import { distinctBy } from '../../base/tree.js';
import { installOf } from '../../changes/install.js';
import type { LeftAlone } from '../../changes/restart-plan.js';
import { type NextTrust, type Trust, trustFaultsOf, trustOf } from '../../changes/trust.js';
import type { Extension } from '../../render/engine/chart.js';
import type { Layers, Values } from '../../render/values/types.js';
import { FUNCTION } from '../check/run.js';
import { ClusterError, type WritableCluster } from '../cluster.js';
import { requireConfig } from '../mesh.js';
import { readProxies, readTrustObjects, surveyOf } from '../survey.js';
import { waitFor } from '../wait.js';
import { APPLY_FORMS, applyAs, type ApplyOptions } from './apply.js';
import { DEFAULT_WAIT } from './execute.js';
import { type Locked, withLock } from './lock.js';
import type { RestartOptions } from './restart.js';
import { RUN_FORMS, type RunOptions, usable } from './run.js';

/** One cluster of a rotation. */
export interface RotatingCluster {
  /** For messages, where there are several. */
  readonly name?: string | undefined;
  readonly cluster: WritableCluster;
  /** All the values of its install, as for `apply`. */
  readonly values: Layers<string>;
  /** What `rotate` gave for those values. Keep them until the rotation has ended, to give them again if it is cut short. */
  readonly steps: readonly [Values, Values, Values];
  readonly extensions?: readonly Extension[] | undefined;
}

export interface RotationOptions extends RunOptions, Pick<ApplyOptions, 'now'> {
  /** The options of the restarts after each step. */
  readonly restart?: Omit<RestartOptions, 'namespaces' | 'linkerdNamespace'> | undefined;
  /** Called as each step begins in each cluster. */
  readonly onStep?: ((step: number, name: string | undefined) => void) | undefined;
}

export interface RotationOutcome {
  /** False if a `confirm` declined. */
  readonly isCarriedOut: boolean;
  /** The workloads that still trust the old anchor too, as a restart would not help them. */
  readonly leftAlone: readonly LeftAlone[];
  readonly warnings: Problem[];
}

const FORMS: Forms<RotationOptions> = {
  ...RUN_FORMS,
  now: APPLY_FORMS.now,
  restart: APPLY_FORMS.restart,
  onStep: FUNCTION,
};

const CLUSTER_FORMS: Forms<RotatingCluster> = {
  name: ['a name', isText],
  cluster: ['a WritableCluster', () => true],
  values: LAYERS,
  steps: listOf('the three steps that rotate gives', (step) =>
    isText((step as Values | null)?.identityTrustAnchorsPEM),
  ),
  extensions: APPLY_FORMS.extensions,
};

interface Member extends RotatingCluster {
  readonly namespace: string;
}

const trustIn = ({ identityTrustAnchorsPEM, identity }: Values): Required<NextTrust> => ({
  anchors: certificatesIn(identityTrustAnchorsPEM ?? ''),
  issuer: certificatesIn(identity?.issuer?.tls?.crtPEM ?? ''),
});

/** The step that a cluster has begun, or is to begin. An earlier one would take back what its pods rely on. */
function stepOf({ anchors, issuer }: Trust, steps: RotatingCluster['steps']): number {
  const [first, last] = [trustIn(steps[0]), trustIn(steps[2])];
  const exceedsLast = (some: readonly Certificate[]): boolean => some.some((one) => !chainsTo([one], last.anchors));
  // After an expiry there is nothing to keep working, and all three are the last.
  if (!exceedsLast(first.anchors)) return 3;
  if (typeof issuer === 'string' || !chainsTo(issuer, last.anchors.slice(-1))) return 1;
  return exceedsLast(anchors) ? 2 : 3;
}

async function readTrust({ cluster, namespace }: Member, withProxies: boolean): Promise<Trust> {
  const survey = surveyOf(cluster);
  await requireConfig(survey, namespace);
  const [objects, proxies] = await Promise.all([
    readTrustObjects(survey, namespace),
    withProxies && readProxies(survey, namespace),
  ]);
  const trust = trustOf({ ...objects, ...proxies }, namespace);
  if (!trust) throw refusal(`The trust anchors in the namespace ${namespace} cannot be read.`, { code: 'cluster' });
  return trust;
}

const where = ({ name }: Member): string => (name ? ` in ${name}` : '');

/** Waits until no cluster has a proxy that this step would cut off, in its own cluster or across a link. */
async function awaitSafety(
  members: readonly Member[],
  step: number,
  { wait = DEFAULT_WAIT, onWait, now }: RotationOptions,
): Promise<void> {
  const faultsIn = async (member: Member): Promise<string[]> =>
    trustFaultsOf(await readTrust(member, true), trustIn(member.steps[step - 1] as Values), now).map(
      ({ message, advice }) => `Step ${step} is not yet safe${where(member)}: ${message} ${advice}`,
    );
  const look = async (): Promise<string[]> => (await Promise.all(members.map(faultsIn))).flat();
  const faults = await waitFor(look, { patience: wait, lacks: ([first]) => first, onWait });
  const state = `The mesh works at step ${step - 1}, and can stay there. Run the same command again to go on.`;
  if (faults.length > 0) throw new ClusterError([...faults, state].join('\n'));
}

/** Asks until the answer is once yes, since the later steps follow from the first. */
function askingOnce<Plan>(confirm?: (plan: Plan) => boolean | Promise<boolean>): (plan: Plan) => Promise<boolean> {
  let isAgreed = confirm === undefined;
  return async (plan) => (isAgreed ||= (await confirm?.(plan)) === true);
}

async function takeSteps(members: readonly Member[], options: RotationOptions): Promise<RotationOutcome> {
  const { onStep, restart, ...applying } = options;
  const runs = await Promise.all(
    members.map(async (member) => ({
      member,
      firstStep: stepOf(await readTrust(member, false), member.steps),
      confirm: askingOnce(options.confirm),
      restart: { ...restart, confirm: askingOnce(restart?.confirm) },
    })),
  );
  const [leftAlone, warnings]: [LeftAlone[], Problem[]] = [[], []];
  let hasChanged = false;
  for (let step = Math.min(...runs.map(({ firstStep }) => firstStep)); step <= 3; step++) {
    if (hasChanged) await awaitSafety(members, step, options);
    for (const { member, confirm, restart } of runs.filter(({ firstStep }) => firstStep <= step)) {
      const { name, cluster, values, steps, extensions } = member;
      onStep?.(step, name);
      const layers = [...[values].flat(), steps[step - 1]];
      const outcome = await applyAs({ command: 'credentials rotate' }, cluster, layers, {
        ...applying,
        extensions,
        confirm,
        restart,
      }).catch((error: unknown) => {
        // An InputError says that nothing was changed.
        throw hasChanged && error instanceof InputError
          ? new ClusterError(`Step ${step} was refused${where(member)}.\n${error.message}`)
          : error;
      });
      hasChanged = true;
      warnings.push(...outcome.warnings, ...(outcome.restart?.warnings ?? []));
      if (!outcome.restart?.isCarriedOut) return { isCarriedOut: false, leftAlone, warnings };
      if (step === 3) leftAlone.push(...outcome.restart.leftAlone);
    }
  }
  return { isCarriedOut: true, leftAlone, warnings: distinctBy(warnings, ({ message }) => message) };
}

function memberOf(given: RotatingCluster): Member {
  checkOptions(given, CLUSTER_FORMS);
  const { namespace, values } = installOf(given.values, { extensions: given.extensions });
  if (values.identity.issuer.scheme !== 'linkerd.io/tls')
    throw refusal('Another tool makes the issuer, and must move it in step 2. Apply the steps one at a time.');
  if (given.steps?.length !== 3)
    throw refusal('A rotation has the three steps that rotate gives.', { code: 'invalid-option' });
  return { ...given, cluster: usable(given.cluster), namespace };
}

/**
 * Replaces the trust anchor of one cluster, or of all that are linked. Each step is finished in all of them before the next
 * begins in any. Called again with the same steps, it carries on where the clusters are.
 */
export async function applyRotation(
  clusters: RotatingCluster | readonly RotatingCluster[],
  options: RotationOptions = {},
): Promise<RotationOutcome> {
  checkOptions(options, FORMS);
  const members = [clusters].flat().map(memberOf);
  async function lockFrom(index: number, locked: Member[]): Promise<RotationOutcome> {
    const member = members[index];
    if (!member) return takeSteps(locked, options);
    await member.cluster.version();
    const lock = { command: 'credentials rotate', namespaces: [member.namespace], onWait: options.onWait };
    return withLock(member.cluster, lock, (cluster: Locked) =>
      lockFrom(index + 1, [...locked, { ...member, cluster }]),
    );
  }
  return lockFrom(0, []);
}
