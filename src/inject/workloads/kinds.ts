import { refusal } from '../../problems.js';
import type { Tree } from '../../tree.js';

/** Where other kinds keep their pod template, such as `{ 'CloneSet.apps.kruise.io': 'spec.template' }`. */
export type PodTemplates = Readonly<Record<string, string>>;

export interface Kind {
  readonly role: 'workload' | 'namespace' | 'service' | 'service-account';
  /** The path of a workload's pod template. A Pod is its own. */
  readonly template: readonly string[];
  /** The label by which Linkerd's metrics name a workload of this kind. */
  readonly ownerLabel?: string;
}

const workload = (kind: string, path = 'spec.template'): Kind => ({
  role: 'workload',
  template: path.split('.'),
  ownerLabel: `linkerd.io/proxy-${kind.toLowerCase()}`,
});

const inGroup = (group: string, kinds: string): [string, Kind][] =>
  kinds.split(' ').map((kind) => [`${kind}.${group}`, workload(kind)]);

/** By `Kind.group`, as kubectl spells it. */
const KINDS: ReadonlyMap<string, Kind> = new Map([
  ['Namespace', { role: 'namespace', template: [] }],
  ['Service', { role: 'service', template: [] }],
  ['ServiceAccount', { role: 'service-account', template: [] }],
  ['Pod', { role: 'workload', template: [] }],
  ['ReplicationController', workload('ReplicationController')],
  ...inGroup('apps', 'Deployment StatefulSet DaemonSet ReplicaSet'),
  ...inGroup('extensions', 'Deployment DaemonSet ReplicaSet'),
  ['Job.batch', workload('Job')],
  ['CronJob.batch', workload('CronJob', 'spec.jobTemplate.spec.template')],
  ['Rollout.argoproj.io', { role: 'workload', template: ['spec', 'template'] }],
]);

export const OWNER_LABELS: readonly string[] = [...KINDS.values()].flatMap((kind) => kind.ownerLabel ?? []);

/** The built-in kinds, and those that the caller names. */
export function knownKinds(podTemplates: PodTemplates = {}): ReadonlyMap<string, Kind> {
  const named = Object.entries(podTemplates).map(([name, path]): [string, Kind] => {
    if (!/^[A-Z]\w*\.[a-z\d][a-z\d.-]*$/.test(name) || typeof path !== 'string' || path.split('.').includes('')) {
      throw refusal(
        `The pod template of ${name} needs a kind with its API group, and a dotted path, as in CloneSet.apps.kruise.io=spec.template.`,
      );
    }
    return [name, { role: 'workload', template: path.split('.') }];
  });
  return new Map([...named, ...KINDS]);
}

/** `Kind.group`, or undefined for what is not a Kubernetes object. */
export function groupKind({ apiVersion, kind }: Tree): string | undefined {
  if (typeof apiVersion !== 'string' || typeof kind !== 'string') return undefined;
  const slash = apiVersion.indexOf('/');
  return slash <= 0 ? kind : `${kind}.${apiVersion.slice(0, slash)}`;
}
