// Makes a workload's pod as its controllers would, and brings two pods into a form that can be compared.
import { randomUUID } from 'node:crypto';
import { templateOf } from './random-workloads.js';

const ownedBy = ({ apiVersion, kind, metadata }) => [
  { apiVersion, kind, name: metadata.name, uid: metadata.uid ?? randomUUID() },
];
const IDLE = { metadata: { labels: { idle: 'yes' } }, spec: { containers: [{ name: 'app', image: 'app' }] } };

/** What stands between a workload and its pods. The injector looks it up, so it must exist; it starts no pod. */
const BETWEEN = {
  Deployment: [
    'apps/v1',
    'replicasets',
    { replicas: 0, selector: { matchLabels: IDLE.metadata.labels }, template: IDLE },
  ],
  CronJob: ['batch/v1', 'jobs', { suspend: true, template: { spec: { ...IDLE.spec, restartPolicy: 'Never' } } }],
};

/** The pod that the API server would store, once the injector has seen it. */
export async function admittedPod({ api }, workload) {
  const { name, namespace } = workload.metadata;
  let ownerReferences = workload.kind === 'Pod' ? undefined : ownedBy(workload);
  if (workload.kind in BETWEEN) {
    const [apiVersion, resource, spec] = BETWEEN[workload.kind];
    const metadata = { generateName: `${name}-`, ownerReferences };
    ownerReferences = ownedBy(
      await api('POST', `/apis/${apiVersion}/namespaces/${namespace}/${resource}`, { metadata, spec }),
    );
  }
  const { metadata, spec } = templateOf(workload);
  const pod = { metadata: { ...metadata, name, ownerReferences }, spec };
  return api('POST', `/api/v1/namespaces/${namespace}/pods?dryRun=All`, pod);
}

/** A pod with the API server's defaults and token volume, from a Namespace that the injector is not called for. */
export const withDefaults = ({ api }, { metadata: { labels, annotations }, spec }) =>
  api('POST', '/api/v1/namespaces/kube-system/pods?dryRun=All', { metadata: { name: 'a', labels, annotations }, spec });

/** Of two variables with one name the later counts. The API server refuses that in the other lists. */
const byName = (items) => Object.fromEntries(items.map((item) => [item.name, item]));

/** The order of variables counts only where one refers to another. */
function variablesIn(env) {
  const isSetLater = (index) => (name) => env.findIndex((other) => other.name === name) > index;
  const late = env.flatMap(({ value = '' }, index) => (value.match(/(?<=\$\()\w+/g) ?? []).filter(isSetLater(index)));
  return { ...byName(env), 'used before they are set': late.join() };
}

const LISTS = {
  env: variablesIn,
  volumes: byName,
  volumeMounts: byName,
  containers: (items) => ({ ...byName(items), order: items.map(({ name }) => name).join() }),
};
LISTS.initContainers = LISTS.containers;

export function comparable({ metadata: { labels, annotations }, spec }) {
  const text = JSON.stringify({ labels, annotations, spec }).replace(/kube-api-access-\w{5}/g, 'kube-api-access');
  return JSON.parse(text, (key, value) => LISTS[key]?.(value) ?? value);
}

/** Each leaf at which the two differ. */
export function differences(theirs, ours, path = '') {
  if (theirs === ours) return [];
  if (typeof theirs !== 'object' || typeof ours !== 'object') return [{ path, theirs, ours }];
  return Object.keys({ ...theirs, ...ours }).flatMap((key) => differences(theirs[key], ours[key], `${path}/${key}`));
}
