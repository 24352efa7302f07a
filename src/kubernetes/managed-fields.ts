// Server-side apply removes a field only if our manager owned it, so who set what is read from managedFields.
import type { ManagedFieldsEntry } from 'kubernetes-types/meta/v1.js';
import { parseTime } from '../base/pki/certificate.js';
import { isEmpty, type Tree, valueAt } from '../base/tree.js';
import { isKind } from './kinds.js';
import type { Manifest } from './manifest.js';

/** The field manager that every write names. */
export const MANAGER = 'linkerd-render';
/** On an object that is the user's own. We write to it, but remove no field of theirs, and never delete it. */
export const ADOPT = 'linkerd-render/adopt';

/** Kubernetes' FieldsV1: `f:NAME` is a field, `k:KEYS` an item of a keyed list, and `{}` is owned whole. */
export interface FieldSet {
  readonly [key: string]: FieldSet | undefined;
}

export interface Owner {
  readonly manager: string;
  /** An installer's fields become ours when we first apply the object. */
  readonly role: 'us' | 'installer' | 'other';
  readonly fields: FieldSet;
}

/** Tools that write whole objects. What `kubectl edit`, `patch`, `label` or a controller added is left alone. */
const INSTALLERS =
  /^(?:helm.*|kubectl(?:-client-side-apply|-create|-replace|-last-applied)?|before-first-apply|kustomize-controller|argocd-.*controller)$/;
/** The labels and annotations that an install gives a Namespace. Users set the proxy's own, under config.linkerd.io. */
const OF_AN_INSTALL =
  /^(?:linkerd\.io\/|config\.linkerd\.io\/admission-webhooks$|pod-security\.kubernetes\.io\/enforce$|kubernetes\.io\/metadata\.name$)/;
/** While its annotations stay on a Secret, cert-manager takes our certificate in it for one of its own. */
const ISSUING = 'cert-manager-certificates-issuing';
const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
const ROLLING_UPDATE: FieldSet = { 'f:rollingUpdate': { '.': {}, 'f:maxSurge': {}, 'f:maxUnavailable': {} } };

const fieldsOf = ({ fieldsV1 = {} }: ManagedFieldsEntry): FieldSet => fieldsV1 as FieldSet;

export const keysOwned = (fields: FieldSet, map: 'labels' | 'annotations'): string[] =>
  Object.keys(fields['f:metadata']?.[`f:${map}`] ?? {}).flatMap((key) => (key === '.' ? [] : key.slice('f:'.length)));

const ownsLinkerdLabel = (fields: FieldSet): boolean =>
  keysOwned(fields, 'labels').some((key) => key.startsWith('linkerd.io/'));

/** A Namespace is often the user's own, or bears labels of theirs that they applied together with Linkerd's. */
function holdsOnlyLinkerds(fields: FieldSet): boolean {
  const keys = [...keysOwned(fields, 'labels'), ...keysOwned(fields, 'annotations')];
  return keys.every((key) => key === LAST_APPLIED || (ownsLinkerdLabel(fields) && OF_AN_INSTALL.test(key)));
}

export const isAdopted = ({ metadata }: Manifest): boolean => metadata.annotations?.[ADOPT] !== undefined;

function roleOf(live: Manifest, entry: ManagedFieldsEntry): Owner['role'] {
  const { manager = '', operation, subresource } = entry;
  if (manager === MANAGER && operation === 'Apply') return 'us';
  if (subresource || isAdopted(live) || (isKind(live, 'Namespace') && !holdsOnlyLinkerds(fieldsOf(entry))))
    return 'other';
  // Helm's manager is named after the program that embeds it, such as Terraform's provider.
  const isHelm = keysOwned(fieldsOf(entry), 'annotations').includes('meta.helm.sh/release-name');
  return isHelm || INSTALLERS.test(manager) || manager === ISSUING ? 'installer' : 'other';
}

/** Empty for an object that was not read from a cluster. */
export const ownersOf = (live: Manifest): Owner[] =>
  (live.metadata.managedFields ?? []).map((entry) => ({
    manager: entry.manager ?? '',
    role: roleOf(live, entry),
    fields: fieldsOf(entry),
  }));

export const installersOf = (live: Manifest): string[] => [
  ...new Set(ownersOf(live).flatMap(({ manager, role }) => (role === 'installer' ? manager : []))),
];

function union(sets: readonly FieldSet[]): FieldSet {
  if (sets.length === 1) return sets[0] as FieldSet;
  const keys = new Set(sets.flatMap((set) => Object.keys(set)));
  return Object.fromEntries(
    [...keys].map((key) => [key, union(sets.map((set) => set[key]).filter((set) => set !== undefined))]),
  );
}

/** Our fields, and those of the installers that we take the object from. */
export const ourFields = (live: Manifest): FieldSet =>
  union(ownersOf(live).flatMap(({ role, fields }) => (role === 'other' ? [] : [fields])));

/** The API server fills in rollingUpdate, and refuses a change to Recreate unless its owner removes it. */
export const dropsRollingUpdate = (rendered: Manifest, live: Manifest): boolean =>
  isKind(rendered, 'Deployment') &&
  isKind(live, 'Deployment') &&
  rendered.spec?.strategy?.type === 'Recreate' &&
  live.spec.strategy?.rollingUpdate !== undefined;

/** The managedFields under which our next apply removes all of `ourFields` that is not rendered. Undefined if it does already. */
export function takenOver(rendered: Manifest, live: Manifest): ManagedFieldsEntry[] | undefined {
  const strategy = dropsRollingUpdate(rendered, live) ? [{ 'f:spec': { 'f:strategy': ROLLING_UPDATE } }] : [];
  if (installersOf(live).length + strategy.length === 0) return undefined;
  const fieldsV1 = union([ourFields(live), ...strategy]);
  return [
    { manager: MANAGER, operation: 'Apply', apiVersion: rendered.apiVersion, fieldsType: 'FieldsV1', fieldsV1 },
    ...(live.metadata.managedFields ?? []).filter((entry) => roleOf(live, entry) === 'other'),
  ];
}

/** Whether a Namespace was created for some other purpose. Its creator owns the label that the API server adds. */
export const wasMadeByUser = (namespace: Manifest): boolean =>
  ownersOf(namespace).some(
    ({ fields }) => keysOwned(fields, 'labels').includes('kubernetes.io/metadata.name') && !ownsLinkerdLabel(fields),
  );

/** Who owns a field, or an item by its `k:` entry, within what these own. What is owned whole passes its owners on. */
export function ownersWithin(owners: readonly Owner[], entry: string): readonly Owner[] {
  if (owners.every(({ fields }) => isEmpty(fields))) return owners;
  return owners.flatMap((owner) => {
    const fields = owner.fields[entry];
    return fields ? [{ ...owner, fields }] : [];
  });
}

/** For a list that the API server merges by key: gives an item's entry, such as `k:{"port":80,"protocol":"TCP"}`. */
export function keyingOf(owners: readonly Owner[]): ((item: unknown) => string) | undefined {
  const entries = owners.flatMap(({ fields }) => Object.keys(fields).filter((key) => key.startsWith('k:')));
  if (!entries[0]) return undefined;
  const names = Object.keys(JSON.parse(entries[0].slice('k:'.length)) as Tree);
  // A port's protocol is the one part of a key that may be left to its default.
  const valuesOf = (item: unknown): string => JSON.stringify(names.map((name) => valueAt(item, [name]) ?? 'TCP'));
  const byValues = new Map(entries.map((entry) => [valuesOf(JSON.parse(entry.slice('k:'.length))), entry]));
  return (item) => byValues.get(valuesOf(item)) ?? valuesOf(item);
}

/** The API server notes when each manager last changed an object, so this errs only on the late side. */
export function dataChangedAt({ metadata }: Manifest): number {
  const times = (metadata.managedFields ?? []).filter((entry) => fieldsOf(entry)['f:data']).map(({ time }) => time);
  return Math.max(0, ...[metadata.creationTimestamp, ...times].filter((time) => time !== undefined).map(parseTime));
}
