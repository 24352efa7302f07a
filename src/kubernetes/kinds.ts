// Typed access to objects: `isKind` and `ofKind` tell the compiler an object's fields, so a misspelt one does not build.
import type { Container, Endpoints, Event, Node, PodTemplateSpec } from 'kubernetes-types/core/v1.js';
import { distinctBy, valueAt } from '../base/tree.js';
import type { ManifestKinds, ManifestOf } from './manifest-kinds.js';
import { groupOf, idOf, type Manifest, type Reference } from './manifest.js';

export type KnownKind = keyof ManifestKinds;

/** The version at which each kind is read from a cluster. */
export const API_VERSIONS = {
  APIService: 'apiregistration.k8s.io/v1',
  AuthorizationPolicy: 'policy.linkerd.io/v1alpha1',
  Certificate: 'cert-manager.io/v1',
  ClusterRole: 'rbac.authorization.k8s.io/v1',
  ClusterRoleBinding: 'rbac.authorization.k8s.io/v1',
  ConfigMap: 'v1',
  CronJob: 'batch/v1',
  CustomResourceDefinition: 'apiextensions.k8s.io/v1',
  DaemonSet: 'apps/v1',
  Deployment: 'apps/v1',
  Endpoints: 'v1',
  Event: 'v1',
  Lease: 'coordination.k8s.io/v1',
  Link: 'multicluster.linkerd.io/v1alpha3',
  MutatingWebhookConfiguration: 'admissionregistration.k8s.io/v1',
  Namespace: 'v1',
  Node: 'v1',
  PersistentVolumeClaim: 'v1',
  Pod: 'v1',
  PodDisruptionBudget: 'policy/v1',
  ReplicaSet: 'apps/v1',
  Rollout: 'argoproj.io/v1alpha1',
  Secret: 'v1',
  Service: 'v1',
  ServiceAccount: 'v1',
  ServiceCIDR: 'networking.k8s.io/v1',
  StatefulSet: 'apps/v1',
  ValidatingAdmissionPolicy: 'admissionregistration.k8s.io/v1',
  ValidatingWebhookConfiguration: 'admissionregistration.k8s.io/v1',
} as const;

export type ReadKind = keyof typeof API_VERSIONS;

/** The fields of the kinds that are read, and that no stage holds. */
interface LiveKinds {
  Endpoints: Endpoints;
  Event: Event;
  Node: Node;
  ServiceCIDR: { spec?: { cidrs?: string[] } };
}

export type ObjectOf<Kind> = Kind extends KnownKind
  ? ManifestOf<Kind>
  : Manifest & (Kind extends keyof LiveKinds ? LiveKinds[Kind] : unknown);

export const referenceOf = (kind: ReadKind, name: string, namespace?: string): Reference => ({
  apiVersion: API_VERSIONS[kind],
  kind,
  metadata: { name, namespace },
});

export interface WorkloadKind {
  readonly group: string;
  /** The path of its pod template. A Pod is its own. */
  readonly template: readonly string[];
}

const TEMPLATE = ['spec', 'template'];

/** Kubernetes' own kinds that run pods. */
export const WORKLOADS = {
  Pod: { group: '', template: [] },
  ReplicationController: { group: '', template: TEMPLATE },
  Deployment: { group: 'apps', template: TEMPLATE },
  StatefulSet: { group: 'apps', template: TEMPLATE },
  DaemonSet: { group: 'apps', template: TEMPLATE },
  ReplicaSet: { group: 'apps', template: TEMPLATE },
  Job: { group: 'batch', template: TEMPLATE },
  CronJob: { group: 'batch', template: ['spec', 'jobTemplate', 'spec', 'template'] },
} as const satisfies Partial<Record<KnownKind, WorkloadKind>>;

export const WORKLOAD_KINDS = Object.keys(WORKLOADS) as (keyof typeof WORKLOADS)[];

/** The workloads that replace their pods when their template changes. */
export const ROLLING_KINDS = ['Deployment', 'StatefulSet', 'DaemonSet'] as const;

export const WEBHOOK_KINDS = ['MutatingWebhookConfiguration', 'ValidatingWebhookConfiguration'] as const;

/** The kinds that make the API server call a server of the cluster's. */
export const CALLER_KINDS = [...WEBHOOK_KINDS, 'APIService'] as const;

/** Kubernetes' own API groups, but for Gateway API's and the others that come as CRDs. */
const BUILT_IN_GROUP =
  /^[^.]*$|^(?:rbac\.authorization|api(?:extensions|registration)|admissionregistration|networking|scheduling)\.k8s\.io$/;

export const isBuiltIn = ({ apiVersion }: Reference): boolean => BUILT_IN_GROUP.test(groupOf(apiVersion));

/** The custom kinds that code here reads. Other projects use the same names, as Knative does with Service. */
const CUSTOM_GROUPS: Partial<Record<KnownKind, string>> = {
  Certificate: 'cert-manager.io',
  Issuer: 'cert-manager.io',
  Link: 'multicluster.linkerd.io',
  Server: 'policy.linkerd.io',
  ServiceProfile: 'linkerd.io',
};

export function isKind<Kind extends KnownKind>(
  object: Manifest | undefined,
  ...kinds: readonly Kind[]
): object is ManifestOf<Kind> {
  if (!object || !kinds.includes(object.kind as Kind)) return false;
  const group = CUSTOM_GROUPS[object.kind as Kind];
  return group ? groupOf(object.apiVersion) === group : isBuiltIn(object);
}

export const ofKind = <Kind extends KnownKind>(
  objects: readonly Manifest[],
  ...kinds: readonly Kind[]
): ManifestOf<Kind>[] => objects.filter((object): object is ManifestOf<Kind> => isKind(object, ...kinds));

export const templateOf = (object: Manifest | undefined): PodTemplateSpec | undefined =>
  isKind(object, ...WORKLOAD_KINDS)
    ? (valueAt(object, WORKLOADS[object.kind].template) as PodTemplateSpec | undefined)
    : undefined;

export const containersOf = (pod: PodTemplateSpec | undefined): Container[] => [
  ...(pod?.spec?.initContainers ?? []),
  ...(pod?.spec?.containers ?? []),
];

/** The Secrets and ConfigMaps that these workloads' pods cannot start without. */
export function mountedBy(workloads: readonly Manifest[]): Reference[] {
  const mounted = workloads.flatMap((workload) => {
    const { namespace } = workload.metadata;
    return (templateOf(workload)?.spec?.volumes ?? []).flatMap(({ secret, configMap }) => [
      ...(secret?.secretName && !secret.optional ? [referenceOf('Secret', secret.secretName, namespace)] : []),
      ...(configMap?.name && !configMap.optional ? [referenceOf('ConfigMap', configMap.name, namespace)] : []),
    ]);
  });
  return distinctBy(mounted, idOf);
}

/** Whether a Deployment's strategy lets all of its old pods stop before a new one is ready. */
export function mayAllStop(workload: Manifest): boolean {
  if (!isKind(workload, 'Deployment')) return false;
  const { replicas = 1, strategy } = workload.spec ?? {};
  const { maxUnavailable = '25%' } = strategy?.rollingUpdate ?? {};
  const most =
    typeof maxUnavailable === 'number' ? maxUnavailable : (replicas * Number.parseInt(maxUnavailable, 10)) / 100;
  return strategy?.type === 'Recreate' || most >= replicas;
}

export interface Condition {
  readonly type: string;
  readonly status: string;
  readonly reason?: string;
  readonly message?: string;
}

export const conditionOf = ({ status }: Manifest, type: string): Condition | undefined =>
  (status as { conditions?: Condition[] } | undefined)?.conditions?.find((condition) => condition.type === type);
