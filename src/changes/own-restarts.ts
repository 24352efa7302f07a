// The install's own workloads that need new pods, because something that they read only at their start is to change.
import { COMPONENT } from '../base/linkerd-names.js';
import { oncePer } from '../base/once.js';
import { chainsTo } from '../base/pki/chain.js';
import { containersOf, isKind, ofKind, referenceOf, ROLLING_KINDS, templateOf } from '../kubernetes/kinds.js';
import { idOf, type Manifest, nameOf, type Reference } from '../kubernetes/manifest.js';
import { LINK_SECRET_TYPE, linkOf } from './credential-places.js';
import { differencesOf, driftOf, isInjected, restartsFor, valueNamedBy } from './drift.js';
import {
  anchorsReference,
  appliedAs,
  configReference,
  configValues,
  issuerReference,
  liveOf,
  placedIn,
  type Snapshot,
  type Wanted,
} from './install.js';
import { type Change, changeOf, type Part, patchingMetadata, type Write } from './plan.js';
import { selectorOf } from './pods.js';
import { withStoredDigest } from './transitions.js';
import { anchorsIn, issuerIn, nextTrustOf } from './trust.js';
import { RESTART_DUE, restartGoals } from './workloads.js';

export interface OwnRestart {
  readonly workload: Manifest;
  /** The workload's own stage, and the one in which it restarts, which may be a later one. */
  readonly home: string;
  readonly stage: string;
  /** The Secrets and ConfigMaps that it is to read anew, by name. */
  readonly reads: readonly string[];
  /** False where the pods would catch up by themselves in time. */
  readonly isNeeded: boolean;
}

type Before = Pick<Snapshot, 'objects'>;

/** What a pod's variables come from, and what it mounts single files of. A kubelet renews only whole volumes. */
function podSources(workload: Manifest): Reference[] {
  const template = templateOf(workload);
  const containers = containersOf(template);
  const variables = containers.flatMap(({ env = [] }) => env.flatMap(({ valueFrom }) => valueFrom ?? []));
  const environments = containers.flatMap(({ envFrom = [] }) => envFrom);
  const singleFiles = containers.flatMap(({ volumeMounts = [] }) => volumeMounts.filter(({ subPath }) => subPath));
  const volumes = (template?.spec?.volumes ?? []).filter((one) => singleFiles.some(({ name }) => name === one.name));
  const named = (kind: 'ConfigMap' | 'Secret', names: (string | undefined)[]): Reference[] =>
    [...new Set(names)].flatMap((name) => (name ? referenceOf(kind, name, workload.metadata.namespace) : []));
  return [
    ...named('ConfigMap', [
      ...variables.map(({ configMapKeyRef }) => configMapKeyRef?.name),
      ...environments.map(({ configMapRef }) => configMapRef?.name),
      ...volumes.map(({ configMap }) => configMap?.name),
    ]),
    ...named('Secret', [
      ...variables.map(({ secretKeyRef }) => secretKeyRef?.name),
      ...environments.map(({ secretRef }) => secretRef?.name),
      ...volumes.map(({ secret }) => secret?.secretName),
    ]),
  ];
}

const isComponent = (workload: Manifest, ...names: string[]): boolean =>
  names.includes(templateOf(workload)?.metadata?.labels?.[COMPONENT] ?? '');

/** A link's controller and the destination controller each fetch a copy of its kubeconfig, once. */
const linkSources = (workload: Manifest, { objects }: Wanted): Reference[] =>
  ofKind([...objects.values()], 'Secret').filter(
    (secret) =>
      secret.type === LINK_SECRET_TYPE &&
      secret.metadata.namespace === workload.metadata.namespace &&
      (isComponent(workload, 'destination') || workload.metadata.name === `controller-${linkOf(secret)}`),
  );

/** The Secrets and ConfigMaps whose changes a workload's running pods never see. */
const startSources = (workload: Manifest, after: Wanted): Reference[] => [
  ...podSources(workload),
  ...linkSources(workload, after),
];

/** Whether the selected stages change the content of a Secret or a ConfigMap that is there. */
function contentChanges(source: Reference, before: Before, after: Wanted): boolean {
  const [rendered, live] = [appliedAs(after, source), liveOf(before, source)];
  const differences = rendered && live ? driftOf(rendered, live) : [];
  return differences.some((difference) => {
    const value = valueNamedBy(source, difference);
    return value === undefined ? /^(?:data|binaryData)$/.test(String(difference.at[0])) : isInjected(value);
  });
}

function issuerMoves(before: Before, after: Wanted): boolean {
  const next = nextTrustOf(before, after)?.issuer;
  const present = issuerIn(liveOf(before, issuerReference(after.namespace)), configValues(before, after).running);
  const inUse = anchorsIn(liveOf(before, anchorsReference(after.namespace))).filter((one) => chainsTo(present, [one]));
  return next !== undefined && !chainsTo(next, inUse);
}

const rollsAnyway = (workload: Manifest, live: Manifest, after: Wanted): boolean =>
  appliedAs(after, workload) !== undefined &&
  restartsFor(workload, differencesOf(withStoredDigest(workload, live), live));

function findRestarts(before: Before, after: Wanted): OwnRestart[] {
  const placeOf = (object: Reference): number =>
    after.selected.findIndex(({ manifests }) => manifests.some((one) => idOf(one) === idOf(object)));
  const hasNewIssuer = issuerMoves(before, after);
  return placedIn(after.stages).flatMap(({ stage: home, object: workload }) => {
    const live = isKind(workload, ...ROLLING_KINDS) ? liveOf(before, workload) : undefined;
    if (!live) return [];
    // A running injector would see the change only a minute or two later, and make outdated pods until then.
    const config = isComponent(workload, 'proxy-injector') ? [configReference(after.namespace)] : [];
    const readOnce = startSources(workload, after);
    const sources = [...readOnce, ...config];
    const isTakenByRollout = (source: Reference): boolean =>
      placeOf(source) <= placeOf(workload) && rollsAnyway(workload, live, after);
    const changing = sources.filter((source) => contentChanges(source, before, after) && !isTakenByRollout(source));
    // The control plane's proxies must hold certificates from the new issuer before the old anchor can go.
    if (hasNewIssuer && isComponent(workload, 'identity', 'destination', 'proxy-injector'))
      changing.push(issuerReference(after.namespace));
    const owed = live.metadata.annotations?.[RESTART_DUE]?.split(', ') ?? [];
    const reads = [...new Set([...owed, ...changing.map(nameOf)])];
    const stage =
      after.selected[Math.max(...[workload, ...changing, ...(owed.length > 0 ? sources : [])].map(placeOf))];
    const isNeeded = changing.some((source) => readOnce.includes(source));
    return stage && reads.length > 0 ? [{ workload, home, stage: stage.name, reads, isNeeded }] : [];
  });
}

const remembered = oncePer((objects: Before['objects']) =>
  oncePer((after: Wanted) => findRestarts({ objects }, after)),
);

/** The restarts that no change of a workload's own template brings about. */
export const ownRestartsOf = ({ objects }: Before, after: Wanted): OwnRestart[] => remembered(objects)(after);

export const noting = ({ workload, reads }: OwnRestart): Write =>
  patchingMetadata(workload, { annotations: { [RESTART_DUE]: reads.join(', ') } });

/** Identity goes first and alone, as every other pod gets its certificate from it. */
export function restartParts(restarts: readonly OwnRestart[]): Part[] {
  const workloads = restarts.map(({ workload }) => workload);
  return [true, false].map((isIdentity) => {
    const some = workloads.filter((workload) => isComponent(workload, 'identity') === isIdentity);
    return {
      writes: some.map((object) => ({ verb: 'restart', object })),
      goals: some.flatMap((workload) => restartGoals({ reference: workload, selector: selectorOf(workload) })),
    };
  });
}

/** Whether the run replaces a running workload's pods, for whatever reason. */
export function getsNewPods(workload: Manifest, before: Before, after: Wanted): boolean {
  const live = liveOf(before, workload);
  const isDue = ownRestartsOf(before, after).some((restart) => restart.workload === workload);
  return isDue || (live !== undefined && rollsAnyway(workload, live, after));
}

/** The changes, with each restart noted on its workload's change, or as a change of its own. */
export function withRestarts(changes: readonly Change[], restarts: readonly OwnRestart[]): Change[] {
  const all = new Map(changes.map((change) => [idOf(change.object), change]));
  for (const { workload, home, reads } of restarts) {
    const change = all.get(idOf(workload)) ?? changeOf('change', home, workload);
    all.set(idOf(workload), { ...change, restarts: true, restartsToRead: reads });
  }
  return [...all.values()];
}
