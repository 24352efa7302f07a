import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { presets, render, validate } from '../../src/index.js';
import { containerOf, errorsOf, find, manifestsOf, podOf, podsOf } from '../support/install.js';
import { EAST } from './multicluster-link.js';

const OPTIONS = { stages: ['multicluster'] };
const WEST = { link: { ref: { name: 'west' } } };
const layer = (own = {}, root = {}) => ({ ...root, multicluster: { enabled: true, controllers: [WEST], ...own } });
const objects = (own?, root?) => manifestsOf(layer(own, root), OPTIONS);
const refusedAt = (own, root?) =>
  errorsOf(layer(own, root), OPTIONS).map(({ path }) => path.replace('multicluster.', ''));
const namesOf = (manifests, kind) => manifests.filter((one) => one.kind === kind).map(({ metadata }) => metadata.name);

test('each kind of object stands in the stage whose role may apply it', () => {
  const { stages } = render([presets.ha, layer({ links: [EAST] })], OPTIONS);
  assert.equal(
    stages.map(({ manifests }) => [...new Set(manifests.map(({ kind }) => kind))].sort().join(' ')),
    [
      'AuthorizationPolicy ClusterRole ClusterRoleBinding CustomResourceDefinition MeshTLSAuthentication Namespace NetworkAuthentication Role RoleBinding Server ServiceAccount',
      'Deployment PodDisruptionBudget Secret Service',
      'Link Secret',
    ],
  );
  assert.ok(stages[1].manifests.every(({ metadata }) => metadata.namespace === 'linkerd-multicluster'));
});

test('names that are set once leave no default in its output', () => {
  const root = { namespace: 'mesh', clusterDomain: 'k8s.test', viz: { enabled: true, namespace: 'metrics' } };
  for (const trust of [{}, { identityTrustDomain: 'trust.test' }]) {
    const text = JSON.stringify(objects({ namespace: 'links', links: [EAST] }, { ...root, ...trust }));
    assert.not.match(text, /cluster\.local|"linkerd"|\.linkerd\.(?!io)|linkerd-viz|linkerd-multicluster[".]/);
    assert.match(text, `linkerd-gateway.links.serviceaccount.identity.mesh.${trust.identityTrustDomain ?? 'k8s.test'}`);
  }
});

test('a contradiction of the root is refused', () => {
  const own = { linkerdNamespace: 'other', identityTrustDomain: 'other', proxyOutboundPort: 5140, cniEnabled: true };
  assert.equal(refusedAt(own).sort(), Object.keys(own).sort());
});

test("the gateway's ports follow the proxy's, and draw a warning if they differ", () => {
  const root = { proxy: { ports: { inbound: 5143, admin: 5191 } } };
  const { ports } = find(objects({}, root), 'Service', 'linkerd-gateway').spec;
  assert.equal([ports[0].port, ports[1].port], [5143, 5191]);
  assert.equal(
    validate(layer({ gateway: { port: 4143, probe: { port: 4191 } } }, root), OPTIONS).map(
      (p) => `${p.severity} ${p.path}`,
    ),
    ['warning multicluster.gateway.port', 'warning multicluster.gateway.probe.port'],
  );
});

test("the Namespace's pod-security level follows cniEnabled", () => {
  const level = (cniEnabled) => objects({}, { cniEnabled })[0].metadata.labels['pod-security.kubernetes.io/enforce'];
  assert.equal([level(false), level(true)], ['privileged', 'restricted']);
});

test('commonLabels reach every object, and a built-in annotation can be replaced', () => {
  const EVICT = 'cluster-autoscaler.kubernetes.io/safe-to-evict';
  const own = { links: [EAST], enablePodAntiAffinity: true, podAnnotations: { [EVICT]: 'false' } };
  const manifests = objects(own, { commonLabels: { component: '007' } });
  assert.ok(manifests.every(({ metadata }) => metadata.labels.component === '007'));
  assert.ok(podsOf(manifests).every(({ metadata }) => metadata.annotations[EVICT] === 'false'));
});

test("only the gateway's own annotations can open it", () => {
  const POLICY = 'config.linkerd.io/default-inbound-policy';
  const open = { [POLICY]: 'all-unauthenticated' };
  const policiesOf = (own) =>
    podsOf(objects({ ...own, controllers: [] })).map(({ metadata }) => metadata.annotations[POLICY]);
  assert.equal(policiesOf({ podAnnotations: open }), ['all-authenticated', 'all-unauthenticated']);
  assert.equal(policiesOf({ gateway: { deploymentAnnotations: open } }), ['all-unauthenticated', undefined]);
});

test('podLabels cannot change a selector', () => {
  for (const key of ['app', 'component', 'linkerd.io/extension', 'mirror.linkerd.io/cluster-name']) {
    assert.equal(refusedAt({ podLabels: { [key]: 'mine' } }), [`podLabels.${key}`]);
  }
  assert.equal(refusedAt({ podLabels: { app: 'mine' }, gateway: { enabled: false } }), []);
});

test("the chart's placement and pull policy reach every pod that sets none", () => {
  const nodeAffinity = { preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 1, preference: {} }] };
  const shared = { nodeSelector: { a: 'b' }, tolerations: [{ key: 'c' }], nodeAffinity, imagePullPolicy: 'Always' };
  const pods = podsOf(objects({ ...shared, links: [EAST] }));
  assert.is(pods.length, 4);
  for (const { nodeSelector, tolerations, affinity, containers } of pods.map(({ spec }) => spec)) {
    assert.equal({ nodeSelector, tolerations, ...affinity, imagePullPolicy: containers[0].imagePullPolicy }, shared);
  }
  const own = { nodeSelector: { own: 'yes' } };
  const controllers = [{ ...WEST, ...own, image: { pullPolicy: 'Never' } }];
  const manifests = objects({ ...shared, gateway: own, controllers });
  for (const name of ['linkerd-gateway', 'controller-west']) {
    assert.equal(podOf(find(manifests, 'Deployment', name)).spec.nodeSelector, own.nodeSelector);
  }
  assert.is(containerOf(find(manifests, 'Deployment', 'controller-west'), 'controller').imagePullPolicy, 'Never');
});

test("a controller's budget and anti-affinity follow one switch: its own, the defaults' or the chart's", () => {
  const settings = [undefined, false, true].map((enablePodAntiAffinity) => ({ enablePodAntiAffinity }));
  for (const [chart, defaults, own] of settings.flatMap((a) =>
    settings.flatMap((b) => settings.map((c) => [a, b, c])),
  )) {
    const manifests = objects({ ...chart, controllerDefaults: defaults, controllers: [{ ...WEST, ...own }] });
    const expected =
      own.enablePodAntiAffinity ?? defaults.enablePodAntiAffinity ?? chart.enablePodAntiAffinity ?? false;
    assert.is(namesOf(manifests, 'PodDisruptionBudget').includes('controller-west'), expected);
    assert.is('affinity' in podOf(find(manifests, 'Deployment', 'controller-west')).spec, expected);
  }
});

test('imageRegistry moves every image', () => {
  const pods = podsOf(objects({ links: [EAST] }, { imageRegistry: 'mirror.test/a', linkerdVersion: 'edge-26.9.1' }));
  assert.equal(
    new Set(pods.map(({ spec }) => spec.containers[0].image)),
    new Set(['mirror.test/a/controller:edge-26.9.1', 'mirror.test/a/pause:3.2']),
  );
});

test('resources are taken in either form, whole or not, and a large UID stays an integer', () => {
  const mirrorWith = (localServiceMirror) =>
    containerOf(find(objects({ localServiceMirror }), 'Deployment', 'linkerd-local-service-mirror'), 'service-mirror');
  const expected = { requests: { cpu: '1' } };
  assert.equal(mirrorWith({ resources: { requests: { cpu: 1 }, limits: null } }).resources, expected);
  assert.equal(mirrorWith({ resources: { cpu: { request: 1 }, memory: null } }).resources, expected);
  assert.is(mirrorWith({ resources: null }).resources, undefined);
  assert.is(mirrorWith({ UID: 1000680000 }).securityContext.runAsUser, 1000680000);
  assert.equal(refusedAt({ controllerDefaults: { resources: { requests: { cpu: 2 }, limits: { cpu: '500m' } } } }), [
    'controllerDefaults.resources.requests.cpu',
  ]);
});

test("what stands in Linkerd's own values file changes nothing, and only retired keys draw a warning", () => {
  const image = { version: 'linkerdVersionValue', pullPolicy: '' };
  const own = {
    linkerdVersion: 'linkerdVersionValue',
    gateway: { terminationGracePeriodSeconds: '', loadBalancerIP: '' },
    localServiceMirror: { image, resources: {} },
    controllerDefaults: { image, tolerations: {}, nodeAffinity: {} },
    enablePSP: false,
    namespaceMetadata: { tolerations: [] },
  };
  assert.equal(objects(own), objects());
  assert.equal(
    validate(layer(own), OPTIONS)
      .map(({ path }) => path)
      .sort(),
    ['multicluster.enablePSP', 'multicluster.namespaceMetadata'],
  );
  assert.equal(refusedAt({ enablePSP: true }), ['enablePSP']);
});

test('a gateway Service that Kubernetes would refuse is refused', () => {
  const cases = {
    loadBalancerClass: { serviceType: 'NodePort', loadBalancerClass: 'example.com/lb' },
    loadBalancerSourceRanges: { serviceType: 'ClusterIP', loadBalancerSourceRanges: ['10.0.0.0/8'] },
    serviceExternalTrafficPolicy: { serviceType: 'ClusterIP', serviceExternalTrafficPolicy: 'Local' },
    healthCheckNodePort: { healthCheckNodePort: 30200 },
    loadBalancerIP: { loadBalancerIP: 'gateway.example.com' },
    'probe.port': { probe: { port: 4143 } },
    'probe.nodePort': { nodePort: 30143, probe: { nodePort: 30143 } },
  };
  for (const [key, gateway] of Object.entries(cases)) assert.equal(refusedAt({ gateway }), [`gateway.${key}`]);
});

test('remote-access names are a list or a string, and each is rendered once', () => {
  for (const remoteMirrorServiceAccountName of ['a, b,a', ['a', 'b']]) {
    assert.equal(namesOf(objects({ remoteMirrorServiceAccountName }), 'Secret'), ['a-token', 'b-token']);
  }
});

test.run();
