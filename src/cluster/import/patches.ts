import { INJECT, POD_SECURITY } from '../../base/linkerd-names.js';
import { isText } from '../../base/options.js';
import { distinctBy, type Path, type Tree, valueAt } from '../../base/tree.js';
import type { Difference } from '../../kubernetes/compare.js';
import { isKind } from '../../kubernetes/kinds.js';
import type { Manifest } from '../../kubernetes/manifest.js';
import { asWritten, withoutDefaults } from './as-written.js';
import type { Comparison } from './proof.js';

const within =
  (kind: string, name: string, path: RegExp) =>
  (object: Manifest, difference: Difference): boolean =>
    object.kind === kind && object.metadata.name === name && path.test(difference.path);

/** Differences that are no choice of the user's. A patch would only keep a fault. */
const NOT_KEPT: readonly ((object: Manifest, difference: Difference) => boolean)[] = [
  (object) => isKind(object, 'Secret', 'Certificate', 'CustomResourceDefinition'),
  within('ConfigMap', 'linkerd-config', /^data\./),
  // The bundle is read from the cluster, so this is a copy of it that has fallen behind.
  (_, { at }) => at.at(-1) === 'caBundle',
  // Helm's heartbeat asks a Prometheus in linkerd-viz, wherever viz runs.
  (_, { live }) => typeof live === 'string' && live.startsWith('-prometheus-url=http://prometheus.linkerd-viz.'),
  // Linkerd's charts stop a webhook's server with no pause.
  ({ kind }, { path, live }) => kind === 'Deployment' && live === undefined && /\.lifecycle(\.preStop|$)/.test(path),
  // What later releases mended in their charts.
  within('Server', 'service-mirror', /^spec\.podSelector/),
  within('ConfigMap', 'prometheus-config', /scrape_configs\[linkerd-[\w-]+\]\.relabel_configs/),
  (_, { path }) =>
    /\[(linkerd-podinfo|\/var\/run\/linkerd\/podinfo|LINKERD2_PROXY_TRACE_COLLECTOR_SVC_NAME)\]/.test(path),
];

/** On a Namespace, these decide whether its pods are meshed, and whether they are let in at all. */
const ADMISSION = [POD_SECURITY, 'config.linkerd.io/admission-webhooks', INJECT];

/** An added label or registry login changes nothing that runs, unless it governs other people's pods. */
function isHarmless({ hasOtherPods }: Comparison, { at, live }: Difference): boolean {
  const isAdded = live === undefined && (at[0] === 'metadata' || at[0] === 'imagePullSecrets');
  return isAdded && !(hasOtherPods && ADMISSION.includes(at[2] as string));
}

const pointerTo = (at: Path): string =>
  at.map((key) => `/${String(key).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');

/** An index may mean another item in a later release. These make the patch fail then, instead of changing that one. */
function guardsOf({ rendered }: Comparison, { at, rendered: value }: Difference): Tree[] {
  return (value === undefined ? at.slice(0, -1) : at).flatMap((step, index) => {
    const place = [...at.slice(0, index + 1), 'name'];
    const name = typeof step === 'number' ? valueAt(rendered, place) : undefined;
    return name === undefined ? [] : [{ op: 'test', path: pointerTo(place), value: name }];
  });
}

function operationOf({ rendered, live: stored }: Comparison, difference: Difference): Tree {
  // A file in a ConfigMap is one value, and a label needs the map that it goes into.
  const whole = difference.at
    .map((_, depth) => difference.at.slice(0, depth))
    .find((parent) => typeof valueAt(rendered, parent) !== 'object');
  if (whole) return { op: 'add', path: pointerTo(whole), value: valueAt(stored && asWritten(stored), whole) };
  const path = pointerTo(difference.at);
  if (difference.live == null) return { op: 'remove', path };
  return {
    op: difference.rendered === undefined ? 'add' : 'replace',
    path,
    value: withoutDefaults(rendered.kind, String(difference.at.findLast(isText)), difference.live),
  };
}

export function keptDifferences(comparison: Comparison): Difference[] {
  const { rendered, differences } = comparison;
  return differences.filter((one) => !isHarmless(comparison, one) && !NOT_KEPT.some((fits) => fits(rendered, one)));
}

/** The entry of `patches` that keeps what an object has and no value can say, such as an overlay's changes. */
export function patchesFor(comparison: Comparison): Tree[] {
  const kept = keptDifferences(comparison);
  const operations = [
    ...kept.flatMap((one) => guardsOf(comparison, one)),
    ...kept.map((one) => operationOf(comparison, one)),
  ];
  const { kind, metadata } = comparison.rendered;
  const target = { kind, name: metadata.name, ...(metadata.namespace && { namespace: metadata.namespace }) };
  return kept.length === 0 ? [] : [{ target, patch: distinctBy(operations, JSON.stringify) }];
}
