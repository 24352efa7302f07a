// Seeded random Namespaces, workloads and Services that the API server accepts.
import fc from 'fast-check';
import { ANNOTATION_SAMPLES } from './annotation-samples.js';

const { constantFrom: oneOf, constant } = fc;
const record = (model) => fc.record(model, { noNullPrototype: true });
/** Left out, but for one time in `odds`. */
const rarely = (odds, arbitrary) => fc.oneof({ weight: odds - 1, arbitrary: constant(undefined) }, arbitrary);
const draw = (arbitrary, seed, count) =>
  JSON.parse(JSON.stringify(fc.sample(fc.noBias(arbitrary), { seed, numRuns: count })));

const annotation = oneOf(...Object.keys(ANNOTATION_SAMPLES)).chain((key) =>
  fc.tuple(constant(key), oneOf(...ANNOTATION_SAMPLES[key])),
);
const annotations = (most, ...modes) =>
  fc
    .tuple(fc.array(annotation, { maxLength: most }), oneOf(...modes))
    .map(([entries, mode]) => ({ ...Object.fromEntries(entries), 'linkerd.io/inject': mode }));

const PORTS = [
  { containerPort: 8080, name: 'http' },
  { containerPort: 3306, name: 'mysql' },
  { containerPort: 25 },
  { containerPort: 443 },
  { containerPort: 10000 },
  { containerPort: 53, protocol: 'UDP' },
];
const probe = rarely(
  4,
  oneOf(
    { httpGet: { port: 9001 } },
    { httpGet: { port: 'http' } },
    { tcpSocket: { port: 9002 } },
    { grpc: { port: 9003 } },
  ),
);
const TOKEN_MOUNT = { name: 'own', mountPath: '/var/run/secrets/kubernetes.io/serviceaccount', readOnly: true };

const container = (name, more = { readinessProbe: probe, livenessProbe: probe, startupProbe: probe }) =>
  record({
    name: constant(name),
    image: constant(`registry.example/${name}:1`),
    ports: rarely(2, fc.shuffledSubarray(PORTS, { maxLength: 3 })),
    securityContext: rarely(
      3,
      oneOf(
        { runAsUser: 1000 },
        { capabilities: {} },
        { capabilities: { drop: ['ALL'] } },
        { capabilities: { add: ['NET_BIND_SERVICE'], drop: ['NET_RAW', 'CHOWN'] } },
        { capabilities: { add: ['NET_ADMIN'] } },
      ),
    ),
    volumeMounts: rarely(
      6,
      oneOf([TOKEN_MOUNT], [{ ...TOKEN_MOUNT, readOnly: false }], [{ name: 'own', mountPath: '/data' }]),
    ),
    ...more,
  });

const some = (...arbitraries) => fc.tuple(...arbitraries).map((items) => items.filter(Boolean));
const sidecar = container('helper', { restartPolicy: constant('Always'), readinessProbe: probe });

const podSpec = record({
  initContainers: rarely(2, some(rarely(2, container('setup', {})), rarely(2, sidecar))),
  containers: some(container('app'), rarely(3, container('second')), rarely(40, container('istio-proxy'))),
  hostNetwork: rarely(40, constant(true)),
  automountServiceAccountToken: rarely(8, fc.boolean()),
  serviceAccountName: rarely(5, constant('quiet')),
  terminationGracePeriodSeconds: rarely(8, constant(10)),
}).map((spec) =>
  JSON.stringify(spec).includes('"own"') ? { ...spec, volumes: [{ name: 'own', emptyDir: {} }] } : spec,
);

const labels = oneOf(
  {},
  {},
  { 'app.kubernetes.io/name': 'shop' },
  { 'app.kubernetes.io/name': 'shop', 'app.kubernetes.io/instance': '123' },
);
const MODES = ['enabled', 'enabled', 'enabled', 'enabled', 'enabled', 'ingress', 'disabled', '', undefined, undefined];
const template = record({ metadata: record({ labels, annotations: annotations(6, ...MODES) }), spec: podSpec });

const selected = ({ metadata, spec }) => ({
  metadata: { ...metadata, labels: { ...metadata.labels, app: 'a' } },
  spec,
});
const inApps = (pod) => ({
  apiVersion: 'apps/v1',
  spec: { selector: { matchLabels: { app: 'a' } }, template: selected(pod) },
});
const job = ({ metadata, spec }) => ({ spec: { template: { metadata, spec: { ...spec, restartPolicy: 'Never' } } } });

const KINDS = {
  Pod: (pod) => ({ apiVersion: 'v1', ...pod }),
  Deployment: inApps,
  StatefulSet: inApps,
  DaemonSet: inApps,
  ReplicaSet: inApps,
  ReplicationController: (pod) => ({ apiVersion: 'v1', spec: { template: selected(pod) } }),
  Job: (pod) => ({ apiVersion: 'batch/v1', ...job(pod) }),
  CronJob: (pod) => ({ apiVersion: 'batch/v1', spec: { schedule: '@daily', jobTemplate: job(pod) } }),
};

export const templateOf = ({ kind, metadata, spec }) =>
  kind === 'Pod' ? { metadata, spec } : (spec.jobTemplate?.spec ?? spec).template;

/** The ServiceAccount that some pods name. */
export const quietAccountIn = (namespace) => ({
  apiVersion: 'v1',
  kind: 'ServiceAccount',
  metadata: { name: 'quiet', namespace },
  automountServiceAccountToken: false,
});

const OPTED_OUT = { 'config.linkerd.io/admission-webhooks': 'disabled' };

export const randomNamespaces = (seed, count) =>
  draw(annotations(4, 'enabled', 'enabled', 'ingress', 'disabled', undefined), seed, count).map((drawn, index) => ({
    apiVersion: 'v1',
    kind: 'Namespace',
    metadata: { name: `team-${index}`, annotations: drawn, labels: index === 7 ? OPTED_OUT : {} },
  }));

const placed = (objects, namespaces) =>
  objects.map((object, index) => {
    const namespace = namespaces[index % namespaces.length].metadata.name;
    return { ...object, metadata: { name: `drawn-${index}`, namespace, ...object.metadata } };
  });

export function randomWorkloads(seed, count, namespaces) {
  const workload = fc
    .tuple(oneOf(...Object.keys(KINDS)), template)
    .map(([kind, pod]) => ({ kind, ...KINDS[kind](pod) }));
  return placed(draw(workload, seed, count), namespaces);
}

const SERVICE_PORTS = [
  { name: 'a', port: 3306 },
  { name: 'b', port: 80, targetPort: 5432 },
  { name: 'c', port: 25, targetPort: 2525 },
  { name: 'd', port: 6379, targetPort: 'redis' },
  { name: 'e', port: 8000, targetPort: 8001 },
];

export function randomServices(seed, count, namespaces) {
  const service = record({
    apiVersion: constant('v1'),
    kind: constant('Service'),
    metadata: oneOf(
      {},
      {},
      { annotations: { note: 'text' } },
      { annotations: { 'config.linkerd.io/opaque-ports': '80' } },
    ),
    spec: record({ ports: fc.shuffledSubarray(SERVICE_PORTS, { minLength: 1 }) }),
  });
  return placed(draw(service, seed, count), namespaces);
}
