// How each kind of workload is restarted, and when a restart would not replace its pods.
import type { PodTemplateSpec } from 'kubernetes-types/core/v1.js';
import { timeText } from '../base/pki/certificate.js';
import { isKind, mayAllStop, ROLLING_KINDS, templateOf } from '../kubernetes/kinds.js';
import { type Manifest, type Reference, referenceTo } from '../kubernetes/manifest.js';
import type { Goal, Write } from './plan.js';
import { meshAnnotations, selectorOf } from './pods.js';

/** On a workload, from before the change that it must read until its restart, so that a killed run forgets nothing. */
export const RESTART_DUE = 'linkerd-render/restart-due';

/** What is read here of a Rollout of Argo's. One that refers to a Deployment has no template of its own. */
interface Rollout extends Manifest {
  readonly spec?: {
    readonly replicas?: number;
    readonly paused?: boolean;
    readonly restartAt?: string;
    readonly selector?: { readonly matchLabels?: Record<string, string> };
    readonly template?: PodTemplateSpec;
  };
  readonly status?: { readonly restartedAt?: string; readonly availableReplicas?: number };
}

const isRollout = (object: Reference): object is Rollout => object.kind === 'Rollout';

/** What is kept of a workload that a restart may give new pods. */
export interface Workload {
  readonly reference: Reference;
  readonly selector: Readonly<Record<string, string>>;
  /** Those of its pod template that the injector reads. Unset if it has no template. */
  readonly annotations?: Readonly<Record<string, string>>;
  /** Why a restart would not replace all its pods, as a sentence. */
  readonly hindrance?: string;
  /** Whether there is a time in its restart at which none of its pods is ready. */
  readonly goesDown: boolean;
}

function hindranceOf(workload: Manifest): string | undefined {
  if ((isKind(workload, 'Deployment') || isRollout(workload)) && workload.spec?.paused)
    return 'It is paused. Resume it first.';
  if (isKind(workload, 'StatefulSet', 'DaemonSet') && workload.spec.updateStrategy?.type === 'OnDelete')
    return 'Its update strategy is OnDelete. Delete its pods when it suits you.';
  if (isKind(workload, 'StatefulSet') && workload.spec.updateStrategy?.rollingUpdate?.partition)
    return 'Its update strategy has a partition, below which no pod is replaced.';
  return undefined;
}

/** Only a Deployment, and a DaemonSet that may surge, start a new pod before an old one stops. */
function goesDown(workload: Manifest): boolean {
  if (isKind(workload, 'DaemonSet'))
    return !Number.parseInt(String(workload.spec.updateStrategy?.rollingUpdate?.maxSurge), 10);
  if (isKind(workload, 'StatefulSet') || isRollout(workload)) return (workload.spec?.replicas ?? 1) === 1;
  return mayAllStop(workload);
}

/** Nothing for a kind that cannot be restarted. */
export function summarizeWorkload(workload: Manifest): Workload[] {
  if (!isKind(workload, ...ROLLING_KINDS) && !isRollout(workload)) return [];
  const template = isRollout(workload) ? workload.spec?.template : templateOf(workload);
  return [
    {
      reference: referenceTo(workload),
      selector: isRollout(workload) ? (workload.spec?.selector?.matchLabels ?? {}) : selectorOf(workload),
      annotations: template?.spec?.containers?.length ? meshAnnotations(template.metadata?.annotations) : undefined,
      hindrance: hindranceOf(workload),
      goesDown: goesDown(workload),
    },
  ];
}

export function restarting(object: Reference, time: number): Write {
  // Argo evicts the pods that are older than this, and counts in whole seconds.
  if (isRollout(object))
    return { verb: 'patch', object, patch: { spec: { restartAt: timeText(Math.ceil(time / 1000) * 1000) } } };
  const template = { metadata: { annotations: { 'kubectl.kubernetes.io/restartedAt': timeText(time) } } };
  return { verb: 'patch', object, patch: { metadata: { annotations: { [RESTART_DUE]: null } }, spec: { template } } };
}

/** What holds once a restart is over: the new pods are ready, and the old ones have gone. */
export const restartGoals = ({ reference, selector }: Pick<Workload, 'reference' | 'selector'>): Goal[] => [
  { kind: 'restarted', workload: reference },
  { kind: 'drained', namespace: reference.metadata.namespace ?? '', labels: selector, only: 'deleted' },
];

/** What a Rollout's restart still lacks. It reads on after the Rollout's name. */
export function rolloutShortfall({ spec, status }: Rollout): string | undefined {
  if (status?.restartedAt !== spec?.restartAt) return "has yet to be restarted by Argo Rollouts' controller";
  const [wanted, available] = [spec?.replicas ?? 1, status?.availableReplicas ?? 0];
  return available < wanted ? `has ${available} of ${wanted} pods ready` : undefined;
}
