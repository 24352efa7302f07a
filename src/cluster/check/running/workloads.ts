import type { Event } from 'kubernetes-types/core/v1.js';
import { INJECT } from '../../../base/linkerd-names.js';
import { driftOf } from '../../../changes/drift.js';
import { type Pod, podsOf } from '../../../changes/pods.js';
import {
  conditionOf,
  containersOf,
  isKind,
  ofKind,
  referenceOf,
  ROLLING_KINDS,
  templateOf,
} from '../../../kubernetes/kinds.js';
import type { ManifestOf } from '../../../kubernetes/manifest-kinds.js';
import { idOf, type Manifest, nameOf } from '../../../kubernetes/manifest.js';
import type { Stage } from '../../../render/stages/stage.js';
import { wantsProxy } from '../../../workloads/find/proxies.js';
import { listAll, readable } from '../../survey.js';
import { type Context, inspectEach } from '../context.js';
import { failed, type Finding, notChecked, type Result, resultOf, unreadable } from '../report.js';
import { withoutProxyText } from './data-plane.js';
import { applyAdvice, IMAGE } from './objects.js';

type Rolling = ManifestOf<(typeof ROLLING_KINDS)[number]>;

/** A workload's counts of pods, whose names differ by kind. */
export function countsOf({
  kind,
  spec,
  status,
}: Rolling): Partial<Record<'wanted' | 'ready' | 'updated' | 'all', number>> {
  if (kind === 'DaemonSet') {
    const {
      desiredNumberScheduled: wanted,
      numberReady: ready,
      updatedNumberScheduled: updated,
      currentNumberScheduled: all,
    } = status ?? {};
    return { wanted, ready, updated, all };
  }
  const ready = kind === 'Deployment' ? status?.availableReplicas : status?.readyReplicas;
  return { wanted: spec.replicas, ready, updated: status?.updatedReplicas, all: status?.replicas };
}

const isScaledToZero = (workload: Manifest): boolean =>
  isKind(workload, 'Deployment', 'StatefulSet') && workload.spec?.replicas === 0;

const kubectlOn = (verb: string, { kind, metadata }: Manifest): string =>
  `kubectl -n ${metadata.namespace} ${verb} ${kind.toLowerCase()}/${metadata.name}`;

async function podsOfWorkload({ survey }: Pick<Context, 'survey'>, workload: Manifest): Promise<Pod[] | 'forbidden'> {
  const pods = await survey.pods(workload.metadata.namespace);
  return pods === 'forbidden' ? pods : podsOf(workload, pods);
}

function shortfallOf(found: Manifest, rendered: Manifest): string | undefined {
  if (!isKind(found, ...ROLLING_KINDS)) return undefined;
  const { wanted = 0, ready = 0, updated = 0, all = 0 } = countsOf(found);
  if ((found.status?.observedGeneration ?? 0) < (found.metadata.generation ?? 0))
    return 'has yet to be seen by its controller';
  if (wanted === 0 && !isScaledToZero(rendered))
    return found.kind === 'DaemonSet' ? 'fits no node' : 'is scaled to zero';
  if (ready < wanted) return `has ${ready} of ${wanted} pods ready`;
  if (found.kind !== 'Deployment' && found.spec.updateStrategy?.type === 'OnDelete') return undefined;
  return updated < Math.max(wanted, all) ? 'is still rolling out' : undefined;
}

/** Why a workload's pods cannot be created. Only a Deployment says so in its status. */
async function refusalOf({ survey }: Pick<Context, 'survey'>, found: Manifest): Promise<string | undefined> {
  if (!isKind(found, 'DaemonSet', 'StatefulSet')) return conditionOf(found, 'ReplicaFailure')?.message;
  const { wanted = 0, all = 0 } = countsOf(found);
  // An event outlasts its cause.
  if (all >= wanted && all > 0) return undefined;
  const { name, namespace, uid } = found.metadata;
  const isAboutIt = ({ reason, involvedObject: about }: Event): boolean =>
    reason === 'FailedCreate' && about.name === name && about.uid === uid;
  const events = await listAll(survey.cluster, 'Event', (one) => (isAboutIt(one) ? [one] : []), {
    namespace,
    fieldSelector: `reason=FailedCreate,involvedObject.name=${name}`,
  });
  if (events === 'forbidden') return undefined;
  return events.sort((a, b) => (a.lastTimestamp ?? '').localeCompare(b.lastTimestamp ?? '')).at(-1)?.message;
}

export async function readiness(
  context: Pick<Context, 'survey'>,
  workloads: Manifest[],
  ifMissing?: string,
): Promise<Result> {
  const inspect = async (found: Manifest, rendered: Manifest): Promise<Finding[]> => {
    const shortfall = shortfallOf(found, rendered);
    if (!shortfall) return [];
    const [pods, refusal] = await Promise.all([podsOfWorkload(context, rendered), refusalOf(context, found)]);
    const advice = `Give the option \`wait\` more time if the pods are only starting. Otherwise see: kubectl -n ${found.metadata.namespace} get events`;
    return [
      failed(`${nameOf(found)} ${shortfall}${refusal ? `: ${refusal}` : ''}.`, advice),
      ...readable(pods).flatMap(({ name, node, trouble }) =>
        trouble ? [failed(`Pod ${name}${node ? ` on ${node}` : ''} ${trouble}.`)] : [],
      ),
    ];
  };
  const whenMissing = (name: string): Finding => failed(`${name} is missing.`, ifMissing);
  return resultOf('ready', 'the workloads are ready', await inspectEach(context, workloads, inspect, whenMissing));
}

async function versions(context: Context, stage: Stage, workloads: Manifest[]): Promise<Result> {
  const findings = await inspectEach(context, workloads, (found, rendered) =>
    driftOf(rendered, found).flatMap(({ path, rendered: image, live }) => {
      const container = IMAGE.exec(path)?.[1];
      const message = `${nameOf(found)} runs ${String(live)} as ${container}, not ${String(image)}.`;
      return container ? [failed(message, applyAdvice(stage))] : [];
    }),
  );
  return resultOf('versions', 'versions match the values', findings);
}

/** Whether the injector is asked to add a proxy, by the pod or else by its namespace. */
function asksForProxy({ objects }: Context, workload: Manifest): boolean {
  const namespace = objects.get(idOf(referenceOf('Namespace', workload.metadata.namespace ?? '')));
  const wish = templateOf(workload)?.metadata?.annotations?.[INJECT] ?? namespace?.metadata.annotations?.[INJECT];
  return wantsProxy(wish);
}

async function meshed(context: Context, workloads: Manifest[]): Promise<Result> {
  const findings = workloads.map(async (workload) => {
    const pods = await podsOfWorkload(context, workload);
    if (pods === 'forbidden') return [unreadable(`the pods of ${nameOf(workload)}`)];
    if (pods.length === 0) return [notChecked(`${nameOf(workload)} has no pod.`)];
    const advice = `Once the control plane is ready, run: ${kubectlOn('rollout restart', workload)}`;
    return pods.every(({ proxy }) => proxy) ? [] : [failed(`${withoutProxyText(workload, pods)}.`, advice)];
  });
  return resultOf('meshed', 'the pods are meshed', (await Promise.all(findings)).flat());
}

export function workloadChecks(context: Context, stage: Stage): Promise<Result>[] {
  const workloads = stage.manifests.filter((manifest) => containersOf(templateOf(manifest)).length > 0);
  const lasting = ofKind(workloads, ...ROLLING_KINDS);
  const injected = lasting.filter((one) => asksForProxy(context, one) && !isScaledToZero(one));
  return [
    ...(lasting.length > 0 ? [readiness(context, lasting, applyAdvice(stage))] : []),
    ...(injected.length > 0 ? [meshed(context, injected)] : []),
    ...(workloads.length > 0 ? [versions(context, stage, workloads)] : []),
  ];
}
