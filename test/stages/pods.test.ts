// What the user adds to each chart's pods.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { inject, validate } from '../../src/index.js';
import { CREDENTIALS } from '../support/credentials.js';
import { containerOf, errorsOf, find, manifestsOf, podOf, podsOf } from '../support/install.js';
import { POD_SECURITY_CASES } from '../support/pod-security.js';

const EXTENSIONS = ['viz', 'multicluster', 'jaeger'];
const EAST = { multicluster: { controllers: [{ link: { ref: { name: 'east' } } }] } };
const SPREAD = { maxSkew: 1, topologyKey: 'kubernetes.io/hostname', whenUnsatisfiable: 'ScheduleAnyway' };
const POLICY = 'config.linkerd.io/default-inbound-policy';
const OPAQUE = 'config.linkerd.io/opaque-ports';

const inEachExtension = (values) => Object.fromEntries(EXTENSIONS.map((name) => [name, { enabled: true, ...values }]));
const deploymentsOf = (values) => manifestsOf(values).filter(({ kind }) => kind === 'Deployment');
const warningsOf = (values) => validate([CREDENTIALS, values]).map(({ severity, path }) => `${severity} ${path}`);

test('each Deployment spreads over its own pods', () => {
  const values = { topologySpreadConstraints: [SPREAD] };
  const deployments = deploymentsOf([values, inEachExtension(values), EAST]);
  assert.is(deployments.length, 13);
  for (const { metadata, spec } of deployments) {
    const expected = [{ ...SPREAD, labelSelector: spec.selector }];
    assert.equal(spec.template.spec.topologySpreadConstraints, expected, metadata.name);
  }
});

test("a constraint's own selector is kept, and the root's constraints stay with the control plane", () => {
  const own = { ...SPREAD, labelSelector: { matchLabels: { team: 'mesh' } } };
  const deployments = deploymentsOf({ topologySpreadConstraints: [own], viz: { enabled: true } });
  const constraintsOf = (name) => podOf(find(deployments, 'Deployment', name)).spec.topologySpreadConstraints;
  assert.equal([constraintsOf('linkerd-identity'), constraintsOf('web')], [[own], undefined]);
});

test('a constraint that the API server would refuse is refused', () => {
  for (const constraints of [
    [{ ...SPREAD, maxSkew: 0 }],
    [{ maxSkew: 1 }],
    [{ ...SPREAD, minDomains: 2 }],
    [SPREAD, SPREAD],
  ])
    assert.match(errorsOf({ topologySpreadConstraints: constraints })[0].path, 'topologySpreadConstraints.');
});

test("every pod has its own chart's priority class", () => {
  const charts = ['cni', ...EXTENSIONS];
  const classes = Object.fromEntries(charts.map((name) => [name, { priorityClassName: `linkerd-${name}` }]));
  const objects = manifestsOf([{ cniEnabled: true, priorityClassName: 'linkerd' }, inEachExtension(), classes, EAST]);
  const workloads = objects.filter(podOf);
  assert.is(workloads.length, 15);
  for (const workload of workloads) assert.is(podOf(workload).spec.priorityClassName, workload.metadata.namespace);
});

test("the annotations that the control plane's pods need win, with a warning", () => {
  const values = { podAnnotations: { [POLICY]: 'deny', [OPAQUE]: '25', team: 'mesh' } };
  const annotations = deploymentsOf(values).map((one) => podOf(one).metadata.annotations);
  assert.equal(annotations.map((own) => `${own[POLICY]} ${own[OPAQUE]} ${own.team}`).sort(), [
    'all-unauthenticated 25 mesh',
    'all-unauthenticated 25 mesh',
    'all-unauthenticated 8443 mesh',
  ]);
  assert.equal(warningsOf(values), [`warning podAnnotations.${POLICY}`, `warning podAnnotations.${OPAQUE}`]);
  assert.equal(warningsOf({ identity: { podAnnotations: { [POLICY]: 'deny', [OPAQUE]: '25' } } }), [
    `warning identity.podAnnotations.${POLICY}`,
  ]);
  assert.equal(warningsOf({ podAnnotations: { [POLICY]: 'all-unauthenticated' } }), []);
});

test("viz's pods stay meshed whatever their annotations say", () => {
  const values = { viz: { enabled: true, podAnnotations: { 'linkerd.io/inject': 'disabled' } } };
  const pods = podsOf(manifestsOf(values, { stages: ['viz'] }));
  assert.equal(new Set(pods.map(({ metadata }) => metadata.annotations['linkerd.io/inject'])), new Set(['enabled']));
  assert.equal(warningsOf(values), ['warning viz.podAnnotations.linkerd.io/inject']);
});

test("a variable that is given twice stands once, with the user's last value", () => {
  const names = ['LINKERD2_PROXY_LOG', 'LINKERD_DISABLED', 'OWN'];
  const additionalEnv = names.map((name) => ({ name, value: 'earlier' }));
  const experimentalEnv = names.map((name) => ({ name, value: 'last' }));
  const both = { additionalEnv, experimentalEnv };
  const keys = ['proxy', 'identity', 'destinationController', 'spValidator', 'proxyInjector', 'heartbeat'];
  const multicluster = {
    localServiceMirror: both,
    serviceMirrorAdditionalEnv: additionalEnv,
    serviceMirrorExperimentalEnv: experimentalEnv,
  };
  const values = [
    Object.fromEntries(keys.map((key) => [key, both])),
    inEachExtension(),
    EAST,
    { multicluster, jaeger: { collector: { env: [...additionalEnv, ...experimentalEnv] } } },
  ];
  const workload = {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: 'app' },
    spec: { containers: [{ name: 'app' }] },
  };
  const pods = [
    ...podsOf(manifestsOf(values)),
    ...inject([workload], { mode: 'manual', values: [CREDENTIALS, ...values] }).output,
  ];
  const lists = pods
    .flatMap(({ spec }) => [...(spec.initContainers ?? []), ...spec.containers])
    .map(({ env = [] }) => env.filter(({ name }) => names.includes(name)))
    .filter((env) => env.length > 0);
  assert.is(lists.length, 12);
  for (const env of lists)
    assert.equal(
      env.toSorted((a, b) => (a.name < b.name ? -1 : 1)),
      experimentalEnv,
    );
});

test('a replaced variable can still be referred to, and can refer to any other', () => {
  const additionalEnv = [
    { name: '_pod_ns', value: 'fixed' },
    { name: 'LINKERD2_PROXY_LOG', value: '$(_pod_sa)' },
  ];
  const identity = find(manifestsOf({ proxy: { additionalEnv } }), 'Deployment', 'linkerd-identity');
  const { env } = containerOf(identity, 'linkerd-proxy');
  env.forEach(({ name, value = '' }, index) => {
    const earlier = env.slice(0, index).map((other) => other.name);
    for (const [, used] of value.matchAll(/\$\((\w+)\)/g)) assert.ok(earlier.includes(used), `${name} uses ${used}`);
  });
});

test('under CNI, each Namespace has the strictest level that admits its pods', () => {
  for (const [values, ...levels] of POD_SECURITY_CASES) {
    const objects = manifestsOf([{ cniEnabled: true, viz: { enabled: true } }, values]);
    const levelOf = (name) => find(objects, 'Namespace', name).metadata.labels['pod-security.kubernetes.io/enforce'];
    assert.equal(['linkerd', 'linkerd-viz'].map(levelOf), levels, JSON.stringify(values));
  }
});

test('a log level is taken in any letter case, and Prometheus gets it in its own', () => {
  const objects = manifestsOf({ controllerLogLevel: 'DEBUG', viz: { enabled: true, defaultLogLevel: 'Warning' } });
  const argsOf = (name, own = name) => containerOf(find(objects, 'Deployment', name), own).args;
  assert.ok(argsOf('linkerd-identity', 'identity').includes('-log-level=DEBUG'));
  assert.ok(argsOf('prometheus').includes('--log.level=warn'));
  assert.is(errorsOf({ controllerLogLevel: 'LOUD' })[0].path, 'controllerLogLevel');
});

test("Prometheus's persistence is on whenever it is set, as in Helm", () => {
  const withPersistence = (persistence) => ({ viz: { enabled: true, prometheus: { persistence } } });
  const path = 'viz.prometheus.persistence';
  find(manifestsOf(withPersistence({ enabled: true, size: '1Gi' })), 'PersistentVolumeClaim', 'prometheus');
  assert.equal(warningsOf(withPersistence({ enabled: true, size: '1Gi' })), [`warning ${path}.enabled`]);
  assert.equal(warningsOf(withPersistence({ enabled: false, size: '1Gi' })), [`error ${path}.enabled`]);
  assert.ok(warningsOf(withPersistence({ enabled: true })).includes(`error ${path}.size`));
});

test.run();
