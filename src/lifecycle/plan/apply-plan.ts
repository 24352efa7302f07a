import { anchorsReference, configReference } from '../../check/expected.js';
import type { Placed } from '../../check/leftovers/catalog.js';
import { isSelected, neededIds } from '../../check/leftovers/find.js';
import type { Write } from '../../cluster/cluster.js';
import { idOf } from '../../cluster/references.js';
import type { Manifest } from '../../manifest.js';
import type { Stage } from '../../stages/render.js';
import { isTrue, valueAt } from '../../tree.js';
import { injectionOf, writtenBy } from '../transitions/cert-manager.js';
import { openingLeftovers } from '../transitions/pod-security.js';
import { clientsOf, mountersOf, secretOf } from '../transitions/servers.js';
import { cautionsAbout } from './cautions.js';
import { obstaclesTo } from './guards.js';
import { successionOf } from './helm.js';
import { type Move, moveOf } from './moves.js';
import { type Change, caution, changeOf } from './plan.js';
import { deletionSteps, type PruneOptions, pruningOf } from './prune.js';
import { isApplied, liveOf, type Snapshot, type Wanted } from './snapshot.js';
import { deleting, type Goal, inWaves, type Procedure, type Step, stepOf } from './steps.js';

/** Within a stage, an object follows what it names. */
const WAVES = [
  'Namespace CustomResourceDefinition',
  '',
  'RoleBinding ClusterRoleBinding',
  'Deployment DaemonSet StatefulSet CronJob Job Pod',
  'MutatingWebhookConfiguration ValidatingWebhookConfiguration APIService',
];
/** The values in linkerd-config that the injector writes into a pod. */
const INJECTED =
  /^data\.values\.((?:proxy|proxyInit|networkValidator|debugContainer)\..*|linkerdVersion|cniEnabled|cluster(?:Domain|Networks)|disableIPv6|identityTrustDomain|identity\.serviceAccountTokenProjection)$/;

function meshRestartOf(changes: readonly Change[], { namespace }: Wanted): string[] {
  const fieldsOf = (id: string): Change['fields'] => changes.find(({ object }) => idOf(object) === id)?.fields ?? [];
  const settings = fieldsOf(idOf(configReference(namespace)))
    .filter(({ before, after }) => isTrue(before) || isTrue(after))
    .flatMap(({ path }) => INJECTED.exec(path)?.[1] ?? []);
  const anchors = fieldsOf(idOf(anchorsReference(namespace))).filter(
    ({ path, before, after }) => path.startsWith('data.') && before !== after,
  );
  return [...settings, ...anchors.map(() => 'identityTrustAnchorsPEM')];
}

/** A stage's servers are of no use to later stages until cert-manager has told the API server to trust them. */
function injections(stage: Stage, wanted: Wanted, snapshot: Snapshot): Goal[] {
  const isServedHere = (caller: Manifest): boolean =>
    clientsOf(caller)
      .flatMap((client) => secretOf(wanted, client) ?? [])
      .some((secret) => mountersOf(wanted, secret).some((mounters) => mounters.stage === stage));
  return wanted.stages.slice(0, wanted.stages.indexOf(stage) + 1).flatMap((earlier) =>
    earlier.manifests
      .filter((caller) => injectionOf(caller) && (isApplied(wanted, caller) || liveOf(snapshot, caller)))
      .filter((caller) => isServedHere(caller) || (earlier === stage && stage.name.endsWith('activation')))
      .map((caller): Goal => ({ kind: 'injected', caller })),
  );
}

function stageSteps(stage: Stage, moves: readonly Move[], wanted: Wanted, snapshot: Snapshot): Step[] {
  const own = moves.filter((move) => move.stage === stage.name);
  const handovers = moves.flatMap(({ stage: home, transition: { handover } }) => {
    const certificate = own.find(({ rendered }) => rendered === handover?.certificate);
    const isHere = handover?.certificate ? certificate !== undefined : home === stage.name;
    return handover && isHere ? [{ certificate, steps: handover.steps(certificate?.inStage ?? []) }] : [];
  });
  const direct = own.filter((move) => !handovers.some(({ certificate }) => certificate === move));
  const waves = inWaves(direct, ({ rendered }) => rendered.kind, WAVES).flatMap((wave) => [
    stepOf(
      stage.name,
      wave.flatMap(({ clearing }) => clearing),
    ),
    stepOf(
      stage.name,
      wave.flatMap(({ inStage }) => inStage),
    ),
  ]);
  const goals: Goal[] = [{ kind: 'working', stage, objects: stage.manifests }, ...injections(stage, wanted, snapshot)];
  const handing = handovers.flatMap(({ steps }) => steps.map((step) => ({ ...step, name: stage.name })));
  return [...waves, ...handing, stepOf(stage.name, [], goals)];
}

/** A resource cannot be tried against a CRD that is about to change. */
function trialsOf(moves: readonly Move[]): Write[] {
  const redefined = moves
    .filter(({ rendered, change }) => rendered.kind === 'CustomResourceDefinition' && change?.fields.length)
    .map(({ rendered }) => valueAt(rendered, ['spec', 'names', 'kind']));
  return moves.flatMap(({ rendered, trials }) => (redefined.includes(rendered.kind) ? [] : trials));
}

export interface PlanOptions extends PruneOptions {
  readonly stages?: readonly string[];
}

/** What it takes to bring the cluster to the selected stages. A pure function. */
export function planApply(wanted: Wanted, snapshot: Snapshot, options: PlanOptions): Procedure {
  const moves = wanted.selected.flatMap(({ name, manifests }) =>
    manifests.map((object) => moveOf(object, name, wanted, snapshot)),
  );
  const helm = successionOf(wanted, snapshot);
  const isChosen = ({ stage }: Placed): boolean => isSelected(stage, options.stages);
  const { deleted, kept, adoptions } = pruningOf(snapshot, isChosen, neededIds(wanted.stages), options);
  // A Certificate would overwrite the Secret that takes its place, so it goes before the stages.
  const rivals = deleted.filter(({ object }) => wanted.objects.has(idOf(writtenBy(object) ?? object)));
  const removed = [...deleted, ...helm.records];

  const settling = moves.filter(({ atEnd }) => atEnd.length > 0);
  const steps = [
    stepOf('prepare', [...helm.pointing, ...adoptions]),
    stepOf(
      'prepare',
      moves.flatMap(({ takeover }) => takeover),
    ),
    stepOf(
      'prepare',
      moves.flatMap(({ transition }) => transition.first ?? []),
    ),
    stepOf(
      'prepare',
      rivals.map(({ object }) => deleting(object)),
    ),
    stepOf('prepare', openingLeftovers(snapshot.leftovers.filter(isChosen), wanted, snapshot)),
    ...wanted.selected.flatMap((stage) => stageSteps(stage, moves, wanted, snapshot)),
    stepOf(
      'settle',
      [],
      settling.flatMap(({ transition }) => transition.until ?? []),
    ),
    stepOf(
      'settle',
      settling.flatMap(({ atEnd }) => atEnd),
    ),
    ...deletionSteps(deleted.filter((one) => !rivals.includes(one))),
    stepOf(
      'prune',
      helm.records.map(({ object }) => deleting(object)),
    ),
    stepOf('prune', helm.unpointing),
  ];

  const changes = [
    ...moves.flatMap(({ change }) => change ?? []),
    ...removed.map(({ stage, object }) => changeOf('delete', stage, object)),
  ];
  const order = [...wanted.stages, ...removed.map(({ stage }) => ({ name: stage }))].map(({ name }) => name);
  const placeOf = ({ stage }: Change): number => order.indexOf(stage);
  const unlisted = snapshot.failing.map((kind) =>
    caution(`The cluster failed to list every ${kind}, so none is pruned.`),
  );
  return {
    plan: {
      changes: changes.sort((one, other) => placeOf(one) - placeOf(other)),
      kept,
      meshRestart: meshRestartOf(changes, wanted),
      obstacles: obstaclesTo(wanted, snapshot, options.force),
      warnings: [...wanted.warnings, ...helm.warnings, ...cautionsAbout(moves, wanted), ...unlisted],
    },
    steps,
    trials: [...trialsOf(moves), ...removed.map(({ object }) => deleting(object))],
  };
}
