// The two sides of a change: the install that is there, and the one that is wanted.
import { oncePer } from '../base/once.js';
import type { Problem } from '../base/problems.js';
import type { Tree } from '../base/tree.js';
import { mountedBy, ofKind, referenceOf } from '../kubernetes/kinds.js';
import { dataOf, embeddedTree, idOf, type Manifest, type Reference } from '../kubernetes/manifest.js';
import { type CheckedValues, checkValues, type ValidateOptions } from '../render/install/check.js';
import type { Webhook } from '../render/linkerd/install.js';
import { renderChecked } from '../render/stages/render.js';
import type { Stage } from '../render/stages/stage.js';
import type { Pod } from './pods.js';
import { isSelected } from './stage-names.js';

/** Why there is nothing to show. `missing` covers a kind that the cluster does not serve. */
export type Unread = 'missing' | 'forbidden';

export interface Placed {
  readonly stage: string;
  readonly object: Manifest;
}

export interface StageObjects {
  readonly name: string;
  readonly manifests: readonly Manifest[];
}

/** The install after a change. */
export interface Wanted {
  /** Every stage, and those of them that are to be applied. */
  readonly stages: readonly StageObjects[];
  readonly selected: readonly StageObjects[];
  /** The objects of every stage, by `idOf`. */
  readonly objects: ReadonlyMap<string, Manifest>;
  /** Those that no chart yields, as `extraObjects` added them or a patch renamed them. */
  readonly extraIds: ReadonlySet<string>;
  /** The control plane's. */
  readonly namespace: string;
  readonly webhooks: readonly Pick<Webhook, 'service' | 'namespace' | 'secret'>[];
  /** The values that the user gave, before the defaults. Unset where only their render is at hand. */
  readonly stated?: Tree;
  readonly warnings: Problem[];
}

/** An install that was rendered from values. */
export interface Expected extends Omit<CheckedValues, 'stages'>, Omit<Wanted, 'webhooks'> {
  readonly stages: readonly Stage[];
  readonly selected: readonly Stage[];
}

/** A Helm release that holds objects of the selected stages. */
export interface HelmInstall {
  readonly name: string;
  /** Where its records are. */
  readonly namespace: string;
  /** The rendered objects that it holds. */
  readonly taken: readonly Placed[];
  /** Whether it holds anything that is neither rendered nor Linkerd's, as a wrapper chart may. */
  readonly holdsOthers: boolean;
  /** Its live objects of Linkerd's that the values do not yield, and its records. Unset if they cannot all be read. */
  readonly remains?: { readonly objects: readonly Placed[]; readonly records: readonly Manifest[] };
}

/** What could be deleted, and what depends on it. */
export interface Leftovers {
  /** Objects of the install that the values do not yield. */
  readonly leftovers: readonly Placed[];
  /** By the `idOf` of a CRD or a Namespace: the metadata of all that would go with it. Unset if that is not known. */
  readonly contents: ReadonlyMap<string, readonly Manifest[] | undefined>;
  /** Some of the pods that will still rely on the CNI plugin, if that is left over. Unset if that is not known. */
  readonly podsOnCni?: readonly string[];
}

/** The install before a change: all that planning knows of a cluster, or of an earlier render. */
export interface Snapshot extends Leftovers {
  /** By `idOf`: every rendered object, and what its pods mount. */
  readonly objects: ReadonlyMap<string, Manifest | Unread>;
  readonly helmInstalls: readonly HelmInstall[];
  /** Read only for a change of release or of trust. An earlier render has none. */
  readonly pods?: readonly Pod[] | 'forbidden';
  /** The pods that hand-injected workloads would start, read with the pods. */
  readonly templates?: readonly Pod[];
  /** The Deployment linkerd-identity's ReplicaSets, read with the pods. They show its earlier settings. */
  readonly identityRevisions?: readonly Manifest[];
  /** The APIServices that do not answer. Read only while a Namespace of the install is being deleted. */
  readonly deadApiServices: readonly Manifest[];
  /** Whether the injector answers, and may be made to fail closed. Tried only if its pods are to be replaced. */
  readonly canCloseInjector?: boolean;
  /** Kinds that the cluster failed to list. */
  readonly failing: readonly string[];
}

export const manifestsOf = (stages: readonly StageObjects[]): Manifest[] => stages.flatMap((stage) => stage.manifests);

export const placedIn = (stages: readonly StageObjects[]): Placed[] =>
  stages.flatMap(({ name, manifests }) => manifests.map((object) => ({ stage: name, object })));

export const byId = (objects: readonly Manifest[]): Map<string, Manifest> =>
  new Map(objects.map((object) => [idOf(object), object]));

/** What the stages hold, and what their pods mount though another tool delivers it. */
export const neededBy = (stages: readonly StageObjects[]): Reference[] => [
  ...manifestsOf(stages),
  ...mountedBy(manifestsOf(stages)),
];

/** Undefined if it is missing or withheld. */
export function liveOf({ objects }: Pick<Snapshot, 'objects'>, reference: Reference): Manifest | undefined {
  const live = objects.get(idOf(reference));
  return typeof live === 'object' ? live : undefined;
}

const selectedObjects = oncePer(({ selected }: Wanted) => byId(manifestsOf(selected)));

/** The rendered object, if its stage is to be applied. */
export const appliedAs = (wanted: Wanted, reference: Reference): Manifest | undefined =>
  selectedObjects(wanted).get(idOf(reference));

export const configReference = (namespace: string): Reference => referenceOf('ConfigMap', 'linkerd-config', namespace);

export const isConfig = (object: Reference): boolean =>
  idOf(object) === idOf(configReference(object.metadata.namespace ?? ''));

export const anchorsReference = (namespace: string): Reference =>
  referenceOf('ConfigMap', 'linkerd-identity-trust-roots', namespace);

export const issuerReference = (namespace: string): Reference =>
  referenceOf('Secret', 'linkerd-identity-issuer', namespace);

/** What is read here of the values in linkerd-config. Another tool may have written them, so any may be missing. */
export interface RunningValues extends Tree {
  readonly linkerdVersion?: string;
  readonly cniEnabled?: boolean;
  readonly clusterNetworks?: string;
  readonly identityTrustDomain?: string;
  readonly webhookFailurePolicy?: string;
  readonly proxy?: { readonly image?: { readonly version?: string } };
  readonly proxyInit?: { readonly image?: Tree };
  readonly identity?: { readonly issuer?: IssuerValues };
}

export interface IssuerValues {
  readonly scheme?: string;
  readonly issuanceLifetime?: string;
  readonly clockSkewAllowance?: string;
  readonly tls?: { readonly crtPEM?: string };
}

const parsedValues = oncePer((config: Manifest) => embeddedTree(dataOf(config, 'values')));

export const valuesIn = (config: Manifest | undefined): RunningValues | undefined => config && parsedValues(config);

/** The values that the control plane runs with, and those that it is given, if linkerd-config is to be applied. */
export function configValues(
  before: Pick<Snapshot, 'objects'>,
  after: Wanted,
): { running?: RunningValues; next?: RunningValues } {
  const config = configReference(after.namespace);
  return { running: valuesIn(liveOf(before, config)), next: valuesIn(appliedAs(after, config)) };
}

/** Renders every stage with whatever credentials the values hold, which may be none. */
export function installOf(layers: unknown, options: ValidateOptions): Expected {
  const install = checkValues(layers, { ...options, secrets: 'omit', needsCredentials: false });
  const whole = { ...install, stages: install.allStages };
  const stages = renderChecked(whole, { secrets: options.secrets });
  const objects = byId(manifestsOf(stages));
  const ofCharts = install.customizations
    ? byId(manifestsOf(renderChecked({ ...whole, customizations: undefined }, {})))
    : objects;
  return {
    ...whole,
    stages,
    selected: stages.filter(({ name }) => isSelected(name, options.stages)),
    objects,
    extraIds: new Set([...objects.keys()].filter((id) => !ofCharts.has(id))),
    namespace: install.values.namespace,
    stated: install.parts[0].given as Tree,
  };
}

/** The Namespaces of the selected stages that are being deleted. */
export const endingNamespaces = (before: Pick<Snapshot, 'objects'>, { selected }: Wanted): Manifest[] =>
  ofKind(manifestsOf(selected), 'Namespace').flatMap((rendered) => {
    const live = liveOf(before, rendered);
    return live?.metadata.deletionTimestamp ? [live] : [];
  });
