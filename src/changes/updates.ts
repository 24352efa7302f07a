// All that is done to one rendered object, and the dry runs that try it first.
import { POD_SECURITY } from '../base/linkerd-names.js';
import type { Path, Tree } from '../base/tree.js';
import type { Difference } from '../kubernetes/compare.js';
import { CALLER_KINDS, isKind } from '../kubernetes/kinds.js';
import { ADOPT, dropsRollingUpdate, installersOf, isAdopted, takenOver } from '../kubernetes/managed-fields.js';
import { idOf, type Manifest, referenceTo } from '../kubernetes/manifest.js';
import { caInjectionOf } from '../kubernetes/webhooks.js';
import { differencesOf, restartsFor, shown } from './drift.js';
import { withInterimPolicy } from './failure-policy.js';
import { configReference, liveOf, type Placed, type Snapshot, valuesIn, type Wanted } from './install.js';
import { hasLinkerdLabel, marked, markedStage, marksFor } from './ownership.js';
import {
  type Addition,
  applying,
  type Change,
  changeOf,
  deleting,
  type Operation,
  patchingMetadata,
  type Trial,
  trialOf,
  type Write,
} from './plan.js';
import { injectorConfig, podSecurity, type Transition, withStoredDigest } from './transitions.js';
import { injectedTrust, renderedTrust } from './webhook-trust.js';

export interface Update {
  readonly stage: string;
  readonly rendered: Manifest;
  readonly transition: Transition;
  readonly change?: Change;
  readonly additions: Addition[];
  /** Makes the fields of its former installers ours, or notes that the object is the user's. */
  readonly takeover: Write[];
  /** Deletes the leftovers that are in its way. */
  readonly clearing: Write[];
  readonly inStage: Operation[];
  /** Ends the failurePolicy that a webhook has had in the meantime. */
  readonly ownPolicy: Write[];
  readonly atEnd: Write[];
  readonly trials: Trial[];
}

/** On a Namespace of the user's: the pod-security level that it had before the install. */
export const FORMER_LEVEL = 'linkerd-render/former-pod-security';

function transitionOf(rendered: Manifest, before: Snapshot, after: Wanted): Transition {
  const live = liveOf(before, rendered);
  const isCaller = isKind(rendered, ...CALLER_KINDS);
  if (isCaller && caInjectionOf(rendered)) return injectedTrust(rendered, live, before, after);
  if (!live) return {};
  if (isCaller) return renderedTrust(rendered, live, before, after);
  if (isKind(rendered, 'Namespace')) return podSecurity(rendered, live, before, after);
  return idOf(rendered) === idOf(configReference(after.namespace)) ? injectorConfig(rendered, before, after) : {};
}

function takeoverOf(target: Manifest, live: Manifest, stage: string): Write[] {
  const managedFields = takenOver(target, live);
  const isUsers = isKind(live, 'Namespace') && !markedStage(live) && !hasLinkerdLabel(live) && !isAdopted(live);
  if (!managedFields && !isUsers) return [];
  const annotations = {
    // If the run ends after this, the next must not take the object for one that is as we applied it.
    ...(markedStage(live) && marksFor(live, stage).annotations),
    ...(isUsers && { [ADOPT]: 'true', [FORMER_LEVEL]: live.metadata.labels?.[POD_SECURITY] }),
  };
  return [patchingMetadata(live, { uid: live.metadata.uid, managedFields, annotations })];
}

/** A binding's role and a Secret's type cannot change. */
function mustBeReplaced(target: Manifest, live: Manifest): boolean {
  if (isAdopted(live)) return false;
  if (isKind(target, 'Secret')) return (target.type ?? 'Opaque') !== (live.type ?? 'Opaque');
  const roleOf = (binding: Manifest): string[] =>
    isKind(binding, 'RoleBinding', 'ClusterRoleBinding') ? [binding.roleRef?.kind, binding.roleRef?.name] : [];
  return roleOf(target).some((part, index) => part !== roleOf(live)[index]);
}

const nodePortsOf = (object: Manifest): number[] =>
  isKind(object, 'Service')
    ? [object.spec?.healthCheckNodePort, ...(object.spec?.ports ?? []).map(({ nodePort }) => nodePort)].flatMap(
        (port) => port || [],
      )
    : [];

function withoutNodePorts(object: Manifest): Manifest {
  if (!isKind(object, 'Service')) return object;
  const ports = object.spec.ports?.map((port) => ({ ...port, nodePort: undefined }));
  return { ...object, spec: { ...object.spec, healthCheckNodePort: undefined, ports } };
}

/** The merge patch that leaves what an apply will, once the installers' fields are ours. It replaces lists whole. */
function patchAfterTakeover(target: Manifest, live: Manifest, differences: readonly Difference[]): Tree {
  const patch = structuredClone(target);
  const put = (at: Path, value: unknown): void => {
    let parent: Tree = patch;
    for (const [depth, key] of at.slice(0, -1).entries())
      parent = (parent[key] ??= typeof at[depth + 1] === 'number' ? [] : {}) as Tree;
    if (Array.isArray(parent)) parent.push(value);
    else parent[at.at(-1) as string] = value;
  };
  for (const { at, rendered, live: value, addedBy } of differences) {
    const isInList = at.some((key) => typeof key === 'number');
    if (addedBy && isInList) put(at, value);
    else if (!addedBy && rendered === undefined && !isInList && (at[0] !== 'data' || at.length === 2)) put(at, null);
  }
  if (dropsRollingUpdate(target, live)) put(['spec', 'strategy', 'rollingUpdate'], null);
  return patch;
}

/** Before the takeover, an apply would keep the fields that are to go. It still shows what only an apply refuses. */
const takeoverTrials = (target: Manifest, live: Manifest, differences: readonly Difference[]): Trial[] => [
  trialOf({ verb: 'patch', object: target, patch: patchAfterTakeover(target, live, differences) }),
  { ...trialOf(applying(target)), mayBeInvalid: true },
];

/** While the old object is there, the new one can be tried only under another name. */
const replacementTrials = (target: Manifest, live: Manifest): Trial[] => [
  trialOf(deleting(live)),
  {
    object: target,
    write: applying({ ...target, metadata: { ...target.metadata, name: `${target.metadata.name}-dry-run` } }),
  },
];

export function updateOf(
  { stage, object: rendered }: Placed,
  before: Snapshot,
  after: Wanted,
  pruned: readonly Manifest[],
): Update {
  const live = liveOf(before, rendered);
  const transition = transitionOf(rendered, before, after);
  const interim = typeof transition.interim === 'object' ? marked(transition.interim, stage) : undefined;
  const target = transition.heldBack ? interim : marked(withStoredDigest(rendered, live), stage);
  const differences =
    target && live
      ? differencesOf(target, live, valuesIn(after.objects.get(idOf(configReference(after.namespace)))))
      : [];
  const visible = shown(
    differences.filter(({ isCosmetic }) => !isCosmetic),
    target,
    live,
  );
  const additions = visible.flatMap(({ path, live: value, addedBy }) =>
    addedBy ? [{ stage, object: referenceTo(rendered), path, value, addedBy }] : [],
  );
  const changed = differences.filter(({ addedBy }) => !addedBy);
  const takenFrom = live ? installersOf(live) : [];
  const idle = {
    stage,
    rendered,
    transition,
    additions,
    takeover: [],
    clearing: [],
    inStage: [],
    ownPolicy: [],
    atEnd: [],
    trials: [],
  };
  if (!target || (live && changed.length + takenFrom.length === 0)) return idle;

  const change: Change = {
    ...changeOf(live ? 'change' : 'add', stage, target),
    fields: visible.flatMap((one) => (one.addedBy ? [] : [{ path: one.path, before: one.live, after: one.rendered }])),
    restarts: restartsFor(target, changed),
    takenFrom,
  };
  if (live && mustBeReplaced(target, live))
    return {
      ...idle,
      change,
      inStage: [{ verb: 'replace', object: target, live }],
      trials: replacementTrials(target, live),
    };

  // A Service that is renamed cannot have its node ports until the old one has gone.
  const conflicts = pruned.filter((old) => nodePortsOf(old).some((port) => nodePortsOf(target).includes(port)));
  const takeover = live ? takeoverOf(target, live, stage) : [];
  const isDeferred = transition.interim !== undefined && !transition.heldBack;
  const inStage = isDeferred ? interim : target;
  const unmarked = inStage && withInterimPolicy(inStage, before, after);
  const withPolicy = unmarked && marked(unmarked, stage);
  const trialsOf = (object: Manifest): Trial[] =>
    live && takenOver(object, live)
      ? takeoverTrials(object, live, differences)
      : [trialOf(applying(conflicts.length > 0 ? withoutNodePorts(object) : object))];
  return {
    ...idle,
    change,
    takeover,
    clearing: conflicts.map(deleting),
    inStage: inStage ? [applying(withPolicy ?? inStage)] : [],
    ownPolicy: inStage && withPolicy ? [applying(inStage)] : [],
    atEnd: isDeferred ? [applying(target)] : [],
    trials: [...new Set([withPolicy ?? inStage ?? target, target])].flatMap(trialsOf),
  };
}
