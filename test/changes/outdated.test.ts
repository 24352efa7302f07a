import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { planRestart } from '../../src/cluster/index.js';
import { generate } from '../../src/credentials/index.js';
import { images, preview } from '../../src/index.js';
import { acceptedOver, randomSettings } from '../support/random-values.js';
import { installed, object, withCredentials } from './support.js';

const [LONG_AGO, LATER] = ['2020-01-01T00:00:00Z', '2099-01-01T00:00:00Z'];
const APP = { containers: [{ name: 'app', image: 'app', ports: [{ containerPort: 3306 }] }] };
const MESHED = { 'linkerd.io/inject': 'enabled' };
const proxyOf = ({ spec }) => [...spec.initContainers, ...spec.containers].find(({ name }) => name === 'linkerd-proxy');

/** What is said of a pod that was injected under the values `earlier`, and edited, in an install that has the values `now`. */
async function reasonsFor({ earlier = {}, now = earlier, edit = () => {}, createdAt = LONG_AGO, annotations = {} }) {
  const cluster = installed(now);
  const metadata = { labels: { app: 'web', 'pod-template-hash': '1' }, annotations: { ...MESHED, ...annotations } };
  const [pod] = preview([object('Pod', 'web-1-a', 'shop', { metadata, spec: APP })], {
    values: withCredentials(earlier),
  }).output;
  Object.assign(pod.metadata, {
    creationTimestamp: createdAt,
    ownerReferences: [{ kind: 'ReplicaSet', name: 'web-1' }],
  });
  edit(pod);
  cluster.objects.get('ConfigMap linkerd/linkerd-config').metadata.creationTimestamp = '2025-01-01T00:00:00Z';
  cluster.add(pod);
  cluster.add(
    object('Deployment', 'web', 'shop', { apiVersion: 'apps/v1', spec: { template: { metadata, spec: APP } } }),
  );
  const { restarts, leftAlone } = await planRestart(cluster);
  return [...restarts, ...leftAlone]
    .filter(({ name }) => name === 'web')
    .flatMap(({ reasons }) => reasons.map(({ message }) => message))
    .join();
}

const LIMITED = { proxy: { resources: { memory: { limit: '64Mi' } } } };
const pinnedTo = (digit) => ({
  imageDigests: Object.fromEntries(images({}).images.map(({ image }) => [image, `sha256:${digit.repeat(64)}`])),
});
const mirrored = (pod) => (proxyOf(pod).image = `mirror.example/${proxyOf(pod).image}@sha256:${'0'.repeat(64)}`);
const defaulted = (pod) => {
  pod.metadata.annotations['kubernetes.io/limit-ranger'] = 'LimitRanger plugin set: cpu limit';
  proxyOf(pod).resources = { limits: { cpu: '1' } };
};

for (const [name, [given, expected]] of Object.entries({
  'a port that is skipped': [{ now: { proxyInit: { ignoreOutboundPorts: '25' } } }, 'linkerd-init.args'],
  'a new limit': [{ now: LIMITED }, 'linkerd-proxy.resources'],
  'a limit that has gone': [{ earlier: LIMITED, now: {} }, 'linkerd-proxy.resources'],
  'the CNI plugin': [{ now: { cniEnabled: true } }, 'linkerd-network-validator'],
  'a sidecar that is no longer native': [{ now: { proxy: { nativeSidecar: false } } }, 'linkerd-proxy'],
  'another registry': [{ now: { imageRegistry: 'mirror.example' } }, 'linkerd-proxy.image'],
  'another digest': [{ earlier: pinnedTo('1'), now: pinnedTo('2') }, 'linkerd-proxy.image'],
  'other opaque ports': [{ now: { proxy: { opaquePorts: '25' } } }, 'opaque-ports'],
  'an older release': [
    { earlier: { linkerdVersion: '2.19' }, now: { linkerdVersion: '2.20' } },
    'edge-25.10.7, not edge-26.6.3',
  ],
})) {
  test(`a pod is outdated by ${name}`, async () => assert.match(await reasonsFor(given), expected));
}

for (const [name, given] of Object.entries({
  "a value that the pod's annotation overrides": {
    now: { proxy: { logLevel: 'debug' } },
    annotations: { 'config.linkerd.io/proxy-log-level': 'warn' },
  },
  'the digests that it was made with': { earlier: pinnedTo('1') },
  'a value that no proxy reads': { now: { controllerReplicas: 2 } },
  "a mirror's rewriting of a new pod's image": { edit: mirrored, createdAt: LATER },
  'the request that the API server makes of a limit': {
    earlier: LIMITED,
    edit: (pod) => (proxyOf(pod).resources.requests = { memory: '64Mi' }),
  },
  "a LimitRange's defaults": { edit: defaulted },
  "other webhooks' variables, mounts and containers": {
    edit(pod) {
      proxyOf(pod).env.push(
        { name: 'AWS_ROLE_ARN', value: 'a' },
        { name: 'LINKERD2_PROXY_TAP_SVC_NAME', value: 'tap' },
      );
      proxyOf(pod).volumeMounts.push({ name: 'aws', mountPath: '/aws' });
      pod.spec.containers.push({ name: 'vault', image: 'vault', ports: [{ containerPort: 8200 }] });
    },
  },
})) {
  test(`a pod is not outdated by ${name}`, async () => assert.is(await reasonsFor(given), ''));
}

test('under any values, a pod that the injector has just made is up to date', async () => {
  const where = (path) => /^(?:proxy|proxyInit|networkValidator|cniEnabled|image\w+|cluster\w+)\b/.test(path);
  const drawn = randomSettings({ seed: 25, count: 15, size: 12, where }).map(
    (settings) =>
      acceptedOver(
        {},
        settings.filter(({ path }) => path),
      ).values,
  );
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...drawn), async (earlier) => assert.is(await reasonsFor({ earlier }), '')),
    { seed: 25, numRuns: 20 },
  );
});

test("the control plane's pods are outdated by other anchors, and not by a later write of the same", async () => {
  const cluster = installed({});
  const { metadata, spec } = cluster.objects.get('Deployment linkerd/linkerd-destination').spec.template;
  const started = { spec, status: { phase: 'Running' }, metadata: { ...metadata, creationTimestamp: LONG_AGO } };
  cluster.add(object('Pod', 'destination', 'linkerd', started));
  const roots = cluster.objects.get('ConfigMap linkerd/linkerd-identity-trust-roots');
  roots.metadata.creationTimestamp = LATER;
  const reasons = async () => (await planRestart(cluster)).leftAlone.flatMap((one) => one.reasons);
  assert.equal(await reasons(), []);
  roots.data['ca-bundle.crt'] += `\n${generate().values.identityTrustAnchorsPEM}`;
  assert.equal(await reasons(), [{ kind: 'anchors', message: 'started before the trust anchors last changed' }]);
});

test("a StatefulSet is not restarted for the pods of another project's StatefulSet of the same name", async () => {
  const restartsFor = async (apiVersion) => {
    const cluster = installed({});
    const metadata = { annotations: MESHED, ownerReferences: [{ apiVersion, kind: 'StatefulSet', name: 'db' }] };
    cluster.add(object('Pod', 'db-0', 'shop', { metadata, spec: APP }));
    const template = { metadata: { annotations: MESHED }, spec: APP };
    cluster.add(object('StatefulSet', 'db', 'shop', { apiVersion: 'apps/v1', spec: { template } }));
    const { restarts, leftAlone } = await planRestart(cluster);
    return [restarts.length, leftAlone.length];
  };
  assert.equal(await restartsFor('apps/v1'), [1, 0]);
  assert.equal(await restartsFor('apps.kruise.io/v1beta1'), [0, 1]);
});

test('a pod that the webhook is never called for is not restarted to get a proxy', async () => {
  const cluster = installed({});
  for (const [name, labels] of [
    ['kube-system'],
    ['shop', { 'config.linkerd.io/admission-webhooks': 'disabled' }],
    ['blog'],
  ]) {
    cluster.add(
      object('Namespace', name, undefined, {
        metadata: { labels: { 'kubernetes.io/metadata.name': name, ...labels } },
      }),
    );
    cluster.add(object('Pod', 'web', name, { metadata: { annotations: MESHED }, spec: APP }));
  }
  const { leftAlone } = await planRestart(cluster);
  assert.equal(
    leftAlone.map(({ namespace }) => namespace),
    ['blog'],
  );
});

test.run();
