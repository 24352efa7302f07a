// Which outdated workloads a restart is for, and in what order. It is a pure function of the mesh.
import { COMPONENT } from '../base/linkerd-names.js';
import { safeLine } from '../base/problems.js';
import { idOf } from '../kubernetes/manifest.js';
import { targetText } from './format.js';
import { type Mesh, type Outdated, outdatedIn, type Reason } from './outdated.js';
import type { Plan } from './plan.js';
import type { Pod } from './pods.js';
import type { Workload } from './workloads.js';

export interface OutdatedWorkload {
  readonly kind: string;
  readonly namespace: string;
  readonly name: string;
  readonly reasons: readonly Reason[];
}

export interface Restart extends OutdatedWorkload {
  /** Whether there is a time in its restart at which none of its pods is ready, or for a DaemonSet none on some node. */
  readonly goesDown: boolean;
}

export interface LeftAlone extends OutdatedWorkload {
  /** Why a restart would not help or would harm, and what to do. */
  readonly why: string;
}

/** What `restart` does. */
export interface RestartPlan extends Pick<Plan, 'target'> {
  /** In the order in which they restart. */
  readonly restarts: readonly Restart[];
  readonly leftAlone: readonly LeftAlone[];
}

const OF_OTHER_KINDS: Readonly<Record<string, string>> = {
  Pod: 'Nothing would make this pod again. Replace it yourself.',
  Job: 'A restart would interrupt it. Let it finish.',
  CronJob: 'A restart would interrupt its Job. The next one gets a current proxy.',
};

function whyLeft({ pods, reasons }: Outdated, workload: Workload | undefined): string | undefined {
  const kinds = reasons.map(({ kind }) => kind);
  if (kinds.includes('unwanted-proxy'))
    return 'A restart would take it out of the mesh. If you mean that, run kubectl rollout restart.';
  // A proxy gets a new certificate when it starts, wherever it was written.
  if (pods.some(({ proxy }) => proxy?.isManual) && kinds.some((kind) => kind !== 'issuer'))
    return 'Its proxy is written in its manifest. Inject it again, and apply it.';
  if (workload) return workload.hindrance;
  return (
    OF_OTHER_KINDS[pods[0].workload.kind] ?? 'Its controller has no rolling restart. Delete its pods when it suits you.'
  );
}

/** Identity signs every other pod's certificate. A workload that is unwell already goes last, where it holds up no other. */
const TURNS = ['identity', 'control plane', 'well', 'unwell'] as const;

function turnOf({ pods }: Outdated): (typeof TURNS)[number] {
  const component = pods[0].labels[COMPONENT];
  if (component) return component === 'identity' ? 'identity' : 'control plane';
  return pods.every(({ trouble }) => trouble) ? 'unwell' : 'well';
}

const workloadName = ({ kind, namespace, name }: OutdatedWorkload): string => `${kind} ${namespace}/${name}`;

/** A workload to restart, with one of its present pods. */
export interface Restarting extends Workload {
  readonly pod: Pod;
}

export interface Restarts extends RestartPlan {
  /** The same restarts, in groups that must not overlap. */
  readonly turns: readonly (readonly Restarting[])[];
}

/** Without `namespaces`, the plan covers all that was read. */
export function planRestarts(mesh: Mesh, now?: Date, namespaces?: readonly string[]): Restarts {
  const found = outdatedIn(mesh, now)
    .filter(({ pods: [{ namespace }] }) => namespaces?.includes(namespace) ?? true)
    .map((outdated) => {
      const [pod] = outdated.pods;
      const workload = mesh.workloads.get(idOf(pod.workload));
      const { kind, metadata } = pod.workload;
      const entry = { kind, namespace: pod.namespace, name: metadata.name, reasons: outdated.reasons };
      return {
        entry,
        workload: workload && { ...workload, pod },
        why: whyLeft(outdated, workload),
        turn: turnOf(outdated),
      };
    });
  const turns = TURNS.map((turn) =>
    found.flatMap(({ entry, workload, ...one }) =>
      workload && !one.why && one.turn === turn ? { entry, workload } : [],
    ),
  );
  return {
    restarts: turns.flat().map(({ entry, workload }) => ({ ...entry, goesDown: workload.goesDown })),
    leftAlone: found.flatMap(({ entry, why }) => (why ? { ...entry, why } : [])),
    turns: turns.map((turn) => turn.map(({ workload }) => workload)),
  };
}

/** Such as `Deployment shop/web runs the proxy edge-26.6.3, not edge-26.8.3.` */
export const reasonsText = (workload: OutdatedWorkload): string =>
  `${workloadName(workload)} ${workload.reasons.map(({ message }) => message).join(', and ')}.`;

const downtimeOf = ({ kind, goesDown }: Restart): string =>
  goesDown ? ` It is down while it restarts${kind === 'DaemonSet' ? ', on one node after another' : ''}.` : '';

/** A restart's plan as the command line prints it. */
export function formatRestartPlan({ target, restarts, leftAlone }: RestartPlan): string {
  const down = restarts.filter(({ goesDown }) => goesDown).length;
  const summary = `${restarts.length} to restart${down > 0 ? `, ${down} of them with downtime` : ''}, ${leftAlone.length} left alone.`;
  const blocks = [
    target ? [`Restarts for ${targetText(target)}`] : [],
    restarts.map((restart) => `~ ${reasonsText(restart)}${downtimeOf(restart)}`),
    leftAlone.map((workload) => `! ${reasonsText(workload)} ${workload.why}`),
    [restarts.length + leftAlone.length > 0 ? summary : 'Every meshed pod is up to date.'],
  ];
  return blocks.flatMap((lines) => (lines.length > 0 ? `${lines.map(safeLine).join('\n')}\n` : [])).join('\n');
}
