import type { Container, PodSpec } from 'kubernetes-types/core/v1.js';
import { type Group, groupBy } from '../base/groups.js';
import {
  COMPONENT,
  CREATED_BY,
  INJECT,
  NETWORK_VALIDATOR,
  PROXY,
  PROXY_INIT,
  TRUST_ROOT,
} from '../base/linkerd-names.js';
import { conditionOf, containersOf, isKind, referenceOf, ROLLING_KINDS, templateOf } from '../kubernetes/kinds.js';
import { idOf, type Manifest, nameOf, type Reference, referenceTo } from '../kubernetes/manifest.js';
import { isConfigKey } from '../workloads/annotations/table.js';
import { isKnownToInjector, isLinkerds } from '../workloads/find/proxies.js';
import { type PodObject, proxySettingsOf } from './injected.js';

interface Proxy {
  readonly image: string;
  readonly isPinned: boolean;
  /** Whether it stands in the pod's template, where a restart does not renew it. */
  readonly isManual: boolean;
  /** Unset where it takes them from the ConfigMap. */
  readonly anchors?: string;
  /** The SHA-256 of the anchors that its pod was made for. */
  readonly anchorsDigest?: string;
  /** Unset while it does not run. */
  readonly startedAt?: string;
  /** As `proxySettingsOf` gives them. */
  readonly settings: string;
}

/** What the checks keep of a pod, so that a large cluster's pods fit in memory. */
export interface Pod {
  /** As namespace/name. */
  readonly name: string;
  readonly namespace: string;
  /** What made it, such as a Deployment, or else the pod itself. */
  readonly workload: Reference;
  readonly createdAt?: string;
  readonly labels: Readonly<Record<string, string>>;
  /** Of its annotations and of its spec without the proxy, what the injector and lint go by. */
  readonly annotations: Readonly<Record<string, string>>;
  readonly ownSpec: PodSpec;
  /** Whether a LimitRange has filled in its containers' resources. */
  readonly hasDefaultLimits: boolean;
  readonly node?: string;
  /** Unset on the host's network. */
  readonly address?: string;
  /** Why it is not ready. Unset if it is. */
  readonly trouble?: string;
  readonly isRunning: boolean;
  /** Its own linkerd.io/inject. */
  readonly inject?: string;
  /** Why the injector passes it over whatever it asks for. */
  readonly obstacle?: string;
  readonly proxy?: Proxy;
  readonly validator?: 'passed' | 'failed' | 'pending';
  readonly hasInitContainer: boolean;
}

function troubleOf(pod: PodObject): string | undefined {
  if (conditionOf(pod, 'Ready')?.status === 'True') return undefined;
  const scheduled = conditionOf(pod, 'PodScheduled');
  if (scheduled?.status === 'False') return `cannot be scheduled (${scheduled.message ?? scheduled.reason})`;
  const { initContainerStatuses = [], containerStatuses = [], phase = 'Pending' } = pod.status ?? {};
  const stuck = [...initContainerStatuses, ...containerStatuses].find(({ ready }) => !ready);
  if (!stuck) return `is ${phase}`;
  const { reason = 'not ready', message } = stuck.state?.waiting ?? {};
  const ended = stuck.lastState?.terminated;
  // A back-off's own message says only how long it lasts. Linkerd's containers end with the last lines of their log.
  const detail = ended ? (ended.message?.trim().split('\n').at(-1) ?? `exit code ${ended.exitCode}`) : message;
  return `waits for container ${stuck.name} (${reason}${detail ? `: ${detail}` : ''})`;
}

function validatorOf(pod: PodObject): Pod['validator'] {
  if (!pod.spec?.initContainers?.some(({ name }) => name === NETWORK_VALIDATOR)) return undefined;
  const status = pod.status?.initContainerStatuses?.find(({ name }) => name === NETWORK_VALIDATOR);
  const ended = status?.state?.terminated ?? status?.lastState?.terminated;
  if (!ended) return 'pending';
  return ended.exitCode === 0 ? 'passed' : 'failed';
}

/** A container that started again has read its anchors again, and has a new certificate. */
function proxyStartOf({ metadata, status }: PodObject): string | undefined {
  const statuses = [...(status?.initContainerStatuses ?? []), ...(status?.containerStatuses ?? [])];
  const started = statuses.find(({ name }) => name === PROXY)?.state?.running?.startedAt;
  return started ?? (status?.phase === 'Running' ? metadata.creationTimestamp : undefined);
}

/** A CronJob names its Jobs by their time, in minutes since 1970. A date such as 20270101 is too small for that. */
const OF_A_CRON_JOB = /-(?:29|[3-9]\d)\d{6}$/;

/** The kinds that make ReplicaSets, each with the label that holds the end of their names. */
const HASH_LABELS = [
  ['Deployment', 'pod-template-hash'],
  ['Rollout', 'rollouts-pod-template-hash'],
] as const;

/** Controllers name what they make after themselves, which saves reading every ReplicaSet and Job. */
function ownerOf({ metadata: { name: own, namespace, labels = {}, ownerReferences = [] } }: PodObject): Reference {
  const owner = ownerReferences.find(({ controller }) => controller) ?? ownerReferences[0];
  // The kubelet's own pods are owned by their Node.
  if (!owner || owner.kind === 'Node') return referenceOf('Pod', own, namespace);
  const { apiVersion, kind, name } = owner;
  for (const [maker, label] of kind === 'ReplicaSet' ? HASH_LABELS : []) {
    const hash = `-${labels[label]}`;
    if (name.endsWith(hash)) return referenceOf(maker, name.slice(0, -hash.length), namespace);
  }
  if (kind === 'Job' && OF_A_CRON_JOB.test(name))
    return referenceOf('CronJob', name.replace(OF_A_CRON_JOB, ''), namespace);
  return { apiVersion, kind, metadata: { name, namespace } };
}

export const meshAnnotations = (annotations: Record<string, string> = {}): Record<string, string> =>
  Object.fromEntries(
    Object.entries(annotations).filter(
      ([key]) =>
        key === INJECT || isConfigKey(key) || /^(?:resource\.opentelemetry\.io\/|linkerd-render\/ignore$)/.test(key),
    ),
  );

function ownSpecOf({ spec }: PodObject): PodSpec {
  const own = (containers: Container[] = []): Container[] =>
    containers
      .filter((one) => !isLinkerds(one))
      .map(({ name, image, ports, livenessProbe, readinessProbe, startupProbe }) => ({
        name,
        image,
        ports,
        livenessProbe,
        readinessProbe,
        startupProbe,
      }));
  return {
    hostNetwork: spec?.hostNetwork,
    serviceAccountName: spec?.serviceAccountName,
    automountServiceAccountToken: spec?.automountServiceAccountToken,
    initContainers: own(spec?.initContainers),
    containers: own(spec?.containers),
  };
}

function obstacleOf(pod: PodObject): string | undefined {
  if (pod.spec?.hostNetwork) return 'it has hostNetwork';
  const other = containersOf(pod).find(isKnownToInjector);
  return other && `its container ${other.name} is a mesh's sidecar`;
}

/** The injector signs each pod that it changes. */
const isManual = ({ metadata: { labels, annotations } }: PodObject): boolean =>
  !labels?.[COMPONENT] && annotations?.[CREATED_BY]?.startsWith('linkerd/proxy-injector') === false;

/** Nothing for a pod that has ended or is being deleted. */
export function summarizePod(pod: PodObject): Pod[] {
  const { metadata, spec, status } = pod;
  if (metadata.deletionTimestamp || status?.phase === 'Succeeded' || status?.phase === 'Failed') return [];
  const containers = containersOf(pod);
  const proxy = containers.find(({ name }) => name === PROXY);
  return [
    {
      name: `${metadata.namespace}/${metadata.name}`,
      namespace: metadata.namespace ?? '',
      workload: ownerOf(pod),
      createdAt: metadata.creationTimestamp,
      labels: metadata.labels ?? {},
      annotations: meshAnnotations(metadata.annotations),
      ownSpec: ownSpecOf(pod),
      hasDefaultLimits: metadata.annotations?.['kubernetes.io/limit-ranger'] !== undefined,
      node: spec?.nodeName,
      address: spec?.hostNetwork ? undefined : status?.podIP,
      trouble: troubleOf(pod),
      isRunning: status?.phase === 'Running',
      inject: metadata.annotations?.[INJECT],
      obstacle: proxy ? undefined : obstacleOf(pod),
      proxy: proxy && {
        image: proxy.image ?? '',
        isPinned: metadata.annotations?.['config.linkerd.io/proxy-version'] !== undefined,
        isManual: isManual(pod),
        anchors: proxy.env?.find(({ name }) => name === 'LINKERD2_PROXY_IDENTITY_TRUST_ANCHORS')?.value,
        anchorsDigest: metadata.annotations?.[TRUST_ROOT],
        startedAt: proxyStartOf(pod),
        settings: proxySettingsOf(pod),
      },
      validator: validatorOf(pod),
      hasInitContainer: containers.some(({ name }) => name === PROXY_INIT),
    },
  ];
}

/** The pod that a workload would start, if its template was injected by hand. */
export function summarizeTemplate(workload: Manifest): Pod[] {
  const { metadata, spec } = templateOf(workload) ?? {};
  if (workload.metadata.deletionTimestamp || metadata?.labels?.[COMPONENT]) return [];
  const { name, namespace } = workload.metadata;
  return summarizePod({ metadata: { ...metadata, name, namespace }, spec } as PodObject).flatMap((pod) =>
    pod.proxy
      ? {
          ...pod,
          workload: referenceTo(workload),
          proxy: { ...pod.proxy, isManual: true },
        }
      : [],
  );
}

/** A pod's workload, as a message about its proxy names it. */
export const workloadText = ({ workload, proxy }: Pod): string =>
  nameOf(workload) + (proxy?.isManual ? ' (injected by hand)' : '');

export const byWorkload = (pods: readonly Pod[]): Group<Pod>[] => [
  ...groupBy(pods, ({ workload }) => idOf(workload)).values(),
];

export const RENEW_PROXIES = 'Run linkerd-render restart. Inject again, and apply, those that were injected by hand.';

/** The labels that a workload's pods have. */
export const selectorOf = (workload: Manifest): Record<string, string> =>
  (isKind(workload, ...ROLLING_KINDS) && workload.spec?.selector?.matchLabels) ||
  templateOf(workload)?.metadata?.labels ||
  {};

/** The pods that a workload's selector picks. */
export function podsOf(workload: Manifest, pods: readonly Pod[]): Pod[] {
  const wanted = Object.entries(selectorOf(workload));
  return pods.filter(({ labels }) => wanted.every(([key, value]) => labels[key] === value));
}

/** An image's tag, without any digest. */
export const tagOf = (image: string): string | undefined => /^[^@]*:([^:/@]+)(?:@|$)/.exec(image)?.[1];

/** A tag that says nothing of its release, as a mirror's may, is left out. */
const versionIn = (image: string): string | undefined =>
  /:([^:/@]*(?:edge-\d|(?<![\d.])2\.\d\d\b)[^:/@]*)(?:@|$)/.exec(image)?.[1];

/** A new pod of the control plane that never became ready has served nobody. */
const runningVersionOf = ({ proxy, trouble, labels }: Pod): string | undefined =>
  proxy?.startedAt && !(trouble && labels[COMPONENT]) ? versionIn(proxy.image) : undefined;

/** The pods whose proxies run, by their version. The control plane's have proxies of its own version. */
export const runningVersions = ({ pods }: { readonly pods?: readonly Pod[] | 'forbidden' }): Map<string, Pod[]> =>
  groupBy(typeof pods === 'object' ? pods : [], runningVersionOf);
