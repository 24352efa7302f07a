// The two sides of a change where there is no cluster: two renders, or a tree's old files and its new ones.
import { COMPONENT } from '../base/linkerd-names.js';
import { checkOptions } from '../base/options.js';
import { refusal } from '../base/problems.js';
import { idOf, type Manifest } from '../kubernetes/manifest.js';
import { clientsOf } from '../kubernetes/webhooks.js';
import { VALIDATE_FORMS } from '../render/install/check.js';
import { planApply, type PlanOptions } from './apply-plan.js';
import {
  byId,
  isConfig,
  manifestsOf,
  neededBy,
  placedIn,
  type Snapshot,
  type StageObjects,
  type Unread,
  type Wanted,
} from './install.js';
import { marked } from './ownership.js';
import type { Plan } from './plan.js';
import { PRUNE_FORMS } from './prune.js';

/** The objects of a render as the install that is wanted. */
export function wantedFrom(stages: readonly StageObjects[]): Wanted {
  const manifests = manifestsOf(stages);
  const isHome = ({ metadata }: Manifest): boolean =>
    metadata.labels?.[COMPONENT] !== undefined && metadata.namespace !== undefined;
  const services = manifests.flatMap(clientsOf).flatMap(({ service }) => service ?? []);
  return {
    stages,
    selected: stages,
    objects: byId(manifests),
    extraIds: new Set(),
    namespace: (manifests.find(isConfig) ?? manifests.find(isHome))?.metadata.namespace ?? 'linkerd',
    webhooks: services.map(({ name, namespace }) => ({ service: name, namespace, secret: `${name}-k8s-tls` })),
    warnings: [],
  };
}

/** The objects of an earlier render, as a cluster would hold them had `apply` applied them. */
export function snapshotFrom(earlier: readonly StageObjects[], after: Wanted): Snapshot {
  const needed = neededBy(after.stages).map(idOf);
  const placed = placedIn(earlier).map(({ stage, object }) => ({ stage, object: marked(object, stage) }));
  const staying = new Set(needed);
  return {
    objects: new Map<string, Manifest | Unread>([
      ...needed.map((id) => [id, 'missing'] as const),
      ...byId(placed.map(({ object }) => object)),
    ]),
    leftovers: placed.filter(({ object }) => !staying.has(idOf(object))),
    contents: new Map(),
    helmInstalls: [],
    deadApiServices: [],
    failing: [],
  };
}

/** The plan that `apply` would make for a cluster that holds `before`. It lacks what only a cluster can show. */
export function diffRenders(
  before: { readonly stages: readonly StageObjects[] },
  after: { readonly stages: readonly StageObjects[] },
  options: Pick<PlanOptions, 'now' | 'force' | 'deleteData'> = {},
): Plan {
  checkOptions(options, { now: VALIDATE_FORMS.now, ...PRUNE_FORMS });
  if (![before, after].every((one) => Array.isArray(one?.stages)))
    throw refusal('diffRenders takes two results of render.', { code: 'invalid-option' });
  const wanted = wantedFrom(after.stages);
  return planApply(snapshotFrom(before.stages, wanted), wanted, options).plan;
}
