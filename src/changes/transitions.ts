// How an object gets from its live state to its rendered one, where one write in its stage would do harm.
import { POD_SECURITY } from '../base/linkerd-names.js';
import { nest, type Tree } from '../base/tree.js';
import { writeYaml } from '../base/yaml/write.js';
import { isKind, mountedBy, ofKind, ROLLING_KINDS, templateOf } from '../kubernetes/kinds.js';
import { idOf, type Manifest, type Reference } from '../kubernetes/manifest.js';
import { chooseRelease } from '../render/linkerd/releases.js';
import { mergeTrees } from '../render/values/layers/merge.js';
import {
  configValues,
  manifestsOf,
  type Placed,
  type RunningValues,
  type Snapshot,
  type StageObjects,
  type Wanted,
} from './install.js';
import { type Goal, type Operation, type Part, patchingMetadata, type Write } from './plan.js';
import { runningVersions, selectorOf } from './pods.js';

export interface Transition {
  /** Writes to make before any stage. */
  readonly first?: readonly Write[];
  /** What its stage applies in its place, if anything. The object itself then follows once all stages are at work. */
  readonly interim?: Manifest | 'nothing';
  /** What must hold before it follows. */
  readonly until?: readonly Goal[];
  /** Set if it cannot follow in this run: what the user has to do first. */
  readonly heldBack?: string;
  /** A Certificate that its stage leaves out, and the steps after that stage which apply it. */
  readonly handover?: { readonly certificate?: Manifest; readonly parts: (writes: Operation[]) => Part[] };
}

const LEVELS = ['privileged', 'baseline', 'restricted'];
const SETTINGS = 'linkerd-render/settings';

export const strictnessOf = ({ metadata }: Manifest): number =>
  LEVELS.indexOf(metadata.labels?.[POD_SECURITY] ?? 'privileged');

/** A Namespace must admit linkerd-init for as long as any pod may get one: it is opened first, and closed last. */
export function podSecurity(rendered: Manifest, live: Manifest, before: Snapshot, after: Wanted): Transition {
  const { [POD_SECURITY]: level = null, ...labels } = rendered.metadata.labels ?? {};
  if (strictnessOf(rendered) < strictnessOf(live))
    return { first: [patchingMetadata(live, { labels: { [POD_SECURITY]: level } })] };
  const { running, next } = configValues(before, after);
  if (strictnessOf(rendered) === strictnessOf(live) || !running) return {};
  const present = live.metadata.labels?.[POD_SECURITY];
  if (present) labels[POD_SECURITY] = present;
  const staysWithoutCni = usesCni(after) && !running.cniEnabled && !next;
  return {
    interim: { ...rendered, metadata: { ...rendered.metadata, labels } },
    heldBack: staysWithoutCni ? 'keeps its pod-security level until the components stage is applied' : undefined,
  };
}

const usesCni = ({ stages }: Wanted): boolean => stages.some(({ name }) => name === 'cni');

/** An extension that goes together with the CNI plugin leaves a Namespace whose pods get linkerd-init from then on. */
export function openingLeftovers(leftovers: readonly Placed[], before: Snapshot, after: Wanted): Write[] {
  if (usesCni(after) || !configValues(before, after).running?.cniEnabled) return [];
  return leftovers
    .filter(({ object }) => isKind(object, 'Namespace') && strictnessOf(object) > 0)
    .map(({ object }) => patchingMetadata(object, { labels: { [POD_SECURITY]: 'privileged' } }));
}

export const hasInitImage = ({ linkerdVersion = '' }: RunningValues): boolean =>
  chooseRelease(linkerdVersion).release.hasInitImage;

/** Values with which the injectors of 2.19 and of later releases both make pods that start. */
function sharedValues(next: RunningValues, running: RunningValues, before: Snapshot): Tree | undefined {
  // The old injector fails on every pod without the image of linkerd-init.
  if (!next.proxyInit?.image) {
    const image = running.proxyInit?.image;
    return image && { ...next, proxyInit: { ...next.proxyInit, image } };
  }
  // The new one runs linkerd-init from the proxy's image, which in 2.19 does not hold it. After a failed upgrade none runs.
  const versions = [...runningVersions(before).keys()];
  const neverRan = versions.length > 0 && versions.every((linkerdVersion) => hasInitImage({ linkerdVersion }));
  if (hasInitImage(running) || neverRan) return undefined;
  return { ...next, linkerdVersion: running.linkerdVersion, proxy: { ...next.proxy, image: running.proxy?.image } };
}

/** The injector reads linkerd-config anew for every pod, so the pods of two releases share it while they roll. */
export function injectorConfig(rendered: Manifest, before: Snapshot, after: Wanted): Transition {
  const { running, next } = configValues(before, after);
  const values = next && running && sharedValues(next, running, before);
  if (!values) return {};
  return {
    interim: { ...rendered, data: { ...(rendered.data as Tree), values: writeYaml(values) } },
    until: drainingOf(after, rendered),
  };
}

/** The rendered workloads whose pods mount this Secret or ConfigMap. */
export const mountersOf = (stages: readonly StageObjects[], mounted: Reference): Manifest[] =>
  ofKind(manifestsOf(stages), ...ROLLING_KINDS).filter((workload) =>
    mountedBy([workload]).some((reference) => idOf(reference) === idOf(mounted)),
  );

export const oldPodsGone = (workload: Manifest): Goal => ({
  kind: 'drained',
  namespace: workload.metadata.namespace ?? '',
  labels: selectorOf(workload),
  only: 'deleted',
});

/** Holds once only the present pods of those workloads are left. */
export const drainingOf = ({ stages }: Wanted, mounted: Reference): Goal[] =>
  mountersOf(stages, mounted).flatMap((workload): Goal[] => [
    { kind: 'working', objects: [workload] },
    oldPodsGone(workload),
  ]);

/** Whether a workload is the one behind a webhook's Service of the same name, as an injector is. */
export const servesWebhook = ({ metadata }: Manifest, { webhooks }: Wanted): boolean =>
  webhooks.some(({ service, namespace }) => service === metadata.name && namespace === metadata.namespace);

/** Installs carry this in a pod template from the digest that once restarted it. Taking it away would restart it again. */
export function withStoredDigest(workload: Manifest, live: Manifest | undefined): Manifest {
  const digest = templateOf(live)?.metadata?.annotations?.[SETTINGS];
  return digest
    ? (mergeTrees([workload, nest(['spec', 'template', 'metadata', 'annotations', SETTINGS], digest)]) as Manifest)
    : workload;
}
