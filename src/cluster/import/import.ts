import { checkOptions, type Forms, isText } from '../../base/options.js';
import { attempt, isError, type Problem, refuseErrors } from '../../base/problems.js';
import type { Tree } from '../../base/tree.js';
import { accept, type Accepted, pruned } from '../../changes/accept.js';
import { shown, valueNamedBy } from '../../changes/drift.js';
import { hidingQuotes, holdsAny, secretsIn, splitSecrets } from '../../changes/secrets.js';
import type { Difference } from '../../kubernetes/compare.js';
import { type Manifest, nameOf } from '../../kubernetes/manifest.js';
import { VALIDATE_FORMS } from '../../render/install/check.js';
import { validate } from '../../render/stages/render.js';
import { mergeTrees } from '../../render/values/layers/merge.js';
import type { Values } from '../../render/values/types.js';
import type { Cluster, Target } from '../cluster.js';
import { listRecords, readableIn } from '../history.js';
import { controlPlaneNamespace } from '../mesh.js';
import { type GitOpsOwner, ownershipOfInstall } from './owners.js';
import { keptDifferences, patchesFor } from './patches.js';
import { type Comparison, type Prove, proverFor } from './proof.js';
import { readInstall } from './read/install.js';
import { notImported, Reader } from './read/reader.js';
import { fromRecord, outdatedRecord } from './recorded.js';
import { shorten, withImageDigests } from './shorten.js';

export interface ImportOptions {
  /** The control plane's. Default: wherever `linkerd-config` is. */
  readonly namespace?: string;
  /** The time at which certificates must be valid. Without it, dates are not checked. */
  readonly now?: Date;
}

/** A field in which a live object is not what the values yield. The side that lacks it is undefined, and what may be secret is hidden. */
export interface ImportDifference {
  /** Such as `Deployment linkerd/linkerd-identity`. */
  readonly object: string;
  readonly path: string;
  readonly live: unknown;
  readonly rendered: unknown;
}

export interface Imported {
  /** Where the install runs, if the cluster can say. */
  readonly target?: Target;
  /** The fewest that reproduce the install. They hold nothing that looks secret. */
  readonly values: Values;
  /** The certificates and keys in use, and whatever else may be secret, as a layer to follow `values`. */
  readonly credentials: Values;
  /** Names what went into `credentials` because it may be secret: a value's path, a patch or an extra object. */
  readonly maybeSecret: string[];
  /** What Flux or Argo CD applies the install with, and would delete it with. */
  readonly managedBy: GitOpsOwner[];
  /** What no value can say, and `patches` keeps. */
  readonly patched: ImportDifference[];
  /** What applying the two would still change. */
  readonly differences: ImportDifference[];
  /** The objects that applying them would create. */
  readonly missing: string[];
  /** What could not be read, what is left out, and what `validate` says of the result. */
  readonly warnings: Problem[];
}

const FORMS: Forms<ImportOptions> = { namespace: ['the name of a namespace', isText], now: VALIDATE_FORMS.now };

const listed = (
  comparisons: readonly Comparison[],
  pick: (one: Comparison) => readonly Difference[],
): ImportDifference[] =>
  comparisons.flatMap((one) =>
    shown(pick(one), one.rendered, one.live).map(({ path, live, rendered }) => ({
      object: nameOf(one.rendered),
      path,
      live,
      rendered,
    })),
  );

/** An object's operations stay together, since each counts on the indexes that those before it leave. */
function isSecretPatch(comparison: Comparison): boolean {
  const operations = patchesFor(comparison).flatMap(({ patch }) => patch as Tree[]);
  const written = operations.flatMap(({ op, value }) => (op === 'test' ? [] : [value]));
  return holdsAny(written, secretsIn(comparison.live));
}

/** The values and the credentials, with whatever may be secret in the second. */
function layersOf(
  settings: Tree,
  keys: Tree,
  patched: readonly Comparison[],
  extraObjects: readonly Manifest[],
): Pick<Imported, 'values' | 'credentials' | 'maybeSecret'> {
  const { open, secret, paths } = splitSecrets(settings);
  const secretPatches = patched.filter(isSecretPatch);
  const secretObjects = extraObjects.filter((object) => secretsIn(object).length > 0);
  const lists = (ofSecrets: boolean): Tree => ({
    patches: patched.filter((one) => secretPatches.includes(one) === ofSecrets).flatMap(patchesFor),
    extraObjects: extraObjects.filter((one) => secretObjects.includes(one) === ofSecrets),
  });
  return {
    values: { ...open, ...pruned(lists(false)) } as Values,
    credentials: mergeTrees([keys, secret, pruned(lists(true))]) as Values,
    maybeSecret: [
      ...paths,
      ...secretPatches.map(({ rendered }) => `the patch of ${nameOf(rendered)}`),
      ...secretObjects.map((object) => `the extra object ${nameOf(object)}`),
    ],
  };
}

/** Tries the values with and without `imageRegistry`, which is shorter only if most images come from that registry. */
function shortestOf({ values, defaults }: Accepted, prove: Prove): Tree {
  const { imageRegistry, ...direct } = values;
  const sizeOf = (tree: Tree): number => JSON.stringify(tree).length;
  const shortest = (imageRegistry ? [values, direct] : [values])
    .map((candidate) => shorten(candidate, defaults, prove))
    .reduce((best, other) => (sizeOf(other) < sizeOf(best) ? other : best));
  const pinned = withImageDigests(shortest, prove);
  return pinned ? shorten(pinned, defaults, prove) : shortest;
}

/**
 * Reads the Linkerd that runs in a cluster, whoever installed it, and proves the result against its objects. If those are as
 * `apply` left them, the values are the ones that it recorded.
 */
export async function importInstall(cluster: Cluster, options: ImportOptions = {}): Promise<Imported> {
  checkOptions(options, FORMS);
  const reader = new Reader(cluster);
  const namespace = await controlPlaneNamespace(reader.survey, options.namespace);
  const record = readableIn(await listRecords(cluster, namespace)).at(-1);
  const recorded = record && (await fromRecord(new Reader(cluster), record, options.now));
  if (recorded) return { target: await cluster.target?.(), ...recorded, patched: [], differences: [], missing: [] };

  const read = await readInstall(reader, namespace);
  const credentials = pruned(read.credentials);
  const accepted = accept(read.values, credentials);
  const prove = await proverFor(reader, accepted.values, credentials);
  // A value that was refused has a warning of its own.
  const isWarnedOf = ({ rendered }: Comparison, difference: Difference): boolean =>
    accepted.dropped.some(({ path }) => `${valueNamedBy(rendered, difference)}.`.startsWith(`${path}.`));
  const compare: Prove = (...tried) =>
    prove(...tried).map((one) => ({
      ...one,
      differences: one.differences.filter((difference) => !isWarnedOf(one, difference)),
    }));

  const shortest = shortestOf(accepted, compare);
  const canPatch = (one: Comparison): boolean =>
    attempt([], () => prove({ ...shortest, patches: patchesFor(one) })).length > 0;
  const patched = compare(shortest).filter((one) => keptDifferences(one).length > 0 && canPatch(one));
  const settings = { linkerdVersion: shortest.linkerdVersion, ...shortest };
  const values = { ...settings, patches: patched.flatMap(patchesFor) };
  const final = compare(values, true);

  const { extraObjects, managedBy, warnings: leftovers } = await ownershipOfInstall(reader, [values, credentials]);
  const layers = layersOf(settings, credentials, patched, extraObjects);
  const leftOut = accepted.dropped
    .filter(isError)
    .map(({ message, path }) => notImported(`Left out of the values: ${message}`, path));
  const findings = validate([layers.values, layers.credentials], { now: options.now }).map(
    (one): Problem => ({ ...one, severity: 'warning' }),
  );
  const secrets = secretsIn(read.values);
  const ofValues = [...leftOut, ...findings].map((one) => ({ ...one, message: hidingQuotes(one.message, secrets) }));
  return {
    target: await cluster.target?.(),
    ...layers,
    managedBy,
    patched: listed(patched, keptDifferences),
    differences: listed(final, ({ differences }) => differences),
    missing: final.filter(({ live }) => !live).map(({ rendered }) => nameOf(rendered)),
    warnings: refuseErrors([
      ...reader.withheldWarnings(),
      ...reader.warnings,
      ...leftovers,
      ...ofValues,
      ...(record ? [outdatedRecord(record)] : []),
    ]),
  };
}
