// Whether the mesh works, beyond its objects being as rendered.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { check } from '../../src/cluster/check/index.js';
import { diff } from '../../src/cluster/index.js';
import { generate, rotate } from '../../src/credentials/index.js';
import { inject, render } from '../../src/index.js';
import { installed, object } from '../changes/support.js';
import { CREDENTIALS } from '../support/credentials.js';
import { assertGives, blemishes } from './breakages.js';
import { memoryCluster } from './memory-cluster.js';
import { NETWORKS } from './values.js';

const now = new Date();
const credentials = generate({ viz: { enabled: true } }, { now }).values;
const INJECT = 'linkerd.io/inject';
const WEBHOOK = 'MutatingWebhookConfiguration linkerd-proxy-injector-webhook-config';
const CLOSED = { webhookFailurePolicy: 'Fail' };

/** Checks an install that has these objects beside it, and that `edit` has changed. */
function checked({ values = {}, add = [], edit, options, ...behaviour } = {}) {
  const cluster = memoryCluster(render([credentials, NETWORKS, values]).stages, behaviour);
  add.forEach(cluster.add);
  edit?.(cluster.objects, cluster);
  return check(cluster, [NETWORKS, values], { now, ...options });
}

const resultIn = ({ sections }, id) => sections.flatMap(({ results }) => results).find((result) => result.id === id);
const saidBy = (report, id) =>
  resultIn(report, id).findings.map(({ status, message, advice = '' }) => `${status}: ${message} ${advice}`);

/** Each case gives what it is checked with, and a pattern for each finding of the result. */
function table(id, cases) {
  for (const [name, [given, ...patterns]] of Object.entries(cases)) {
    test(`${id}: ${name}`, async () => {
      const said = saidBy(await checked(given), id);
      assert.is(said.length, patterns.length, said.join('\n'));
      for (const [index, pattern] of patterns.entries()) assert.ok(pattern.test(said[index]), said[index]);
    });
  }
}

const namespace = (name, wish, labels) =>
  object('Namespace', name, undefined, { metadata: { labels, annotations: wish && { [INJECT]: wish } } });
const without = (...lost) => ({ isReachable: (service) => !lost.includes(service) });
const NO_INJECTOR = without('linkerd-proxy-injector');
const refusing = (message) => ({ tryCreate: () => ({ refusal: { code: 403, message } }) });
/** Refuses what `isRefused` picks, and leaves the rest to the webhooks. */
const refusingSome = (isRefused, message) => (_objects, cluster) => {
  const { tryCreate } = cluster;
  cluster.tryCreate = async (one) => (isRefused(one) ? { refusal: { code: 403, message } } : tryCreate(one));
};
const isPod = ({ kind }) => kind === 'Pod';
const UNTRIED = Array(3).fill(/^not-checked/);

table('webhooks-answer', {
  'all answer': [{}],
  'an injector that fails open': [NO_INJECTOR, /^failed.* Pod in default came back without a proxy.*firewall.*8443/],
  'an injector that fails closed': [{ ...NO_INJECTOR, values: CLOSED }, /^failed.*deadline exceeded.*firewall.*8443/],
  'validators that fail open': [
    without('linkerd-sp-validator', 'linkerd-policy-validator'),
    /^failed: linkerd-sp-validator does not answer.*port 8443 of the pods of Deployment linkerd\/linkerd-destination/,
    /^failed: linkerd-policy-validator does not answer.*port 9443/,
  ],
  'an injector without a pod': [
    { ...NO_INJECTOR, edit: (all) => (all.get('Deployment linkerd/linkerd-proxy-injector').status = {}) },
    /^failed.*has no ready pod/,
  ],
  'an injector that is not trusted': [
    { ...NO_INJECTOR, edit: (all) => (all.get(WEBHOOK).webhooks[0].clientConfig.caBundle = '') },
    /^failed.*does not trust the certificate/,
  ],
  'an injector that refuses': [
    {
      edit: refusingSome(isPod, 'admission webhook "linkerd-proxy-injector.linkerd.io" denied the request: no values'),
    },
    /^failed: linkerd-proxy-injector fails.*no values/,
  ],
  'a meshed namespace is tried first': [{ ...NO_INJECTOR, add: [namespace('shop', 'enabled')] }, /Pod in shop/],
  'a namespace that refuses is passed over': [
    {
      ...NO_INJECTOR,
      add: [namespace('shop', 'enabled')],
      edit: refusingSome(({ metadata }) => metadata.namespace === 'shop', 'exceeded quota'),
    },
    /^failed.*Pod in default/,
  ],
  "pod security that bars linkerd-init shows the injector's work": [
    { edit: refusingSome(isPod, 'violates PodSecurity "baseline:latest": container "linkerd-init" must not include') },
  ],
  'and is worth a warning in a meshed namespace': [
    { add: [namespace('shop', 'enabled')], edit: refusingSome(isPod, 'container "linkerd-init" must not include') },
    /^warning: linkerd-proxy-injector answers.* in shop was refused.*cniEnabled/,
  ],
  'selectors that ask for labels are met': [
    {
      values: {
        proxyInjector: {
          namespaceSelector: { matchLabels: { mesh: 'on' } },
          objectSelector: { matchLabels: { team: 'a' } },
        },
      },
      add: [namespace('shop', undefined, { mesh: 'on' })],
    },
  ],
  'selectors that leave out every namespace': [
    { values: { proxyInjector: { namespaceSelector: { matchLabels: { mesh: 'on' } } } } },
    /^not-checked.*not called for any namespace/,
  ],
  'no right to create': [refusing('User "a" cannot create resource "pods"'), ...UNTRIED],
  'a Cluster without tryCreate': [{ edit: (_objects, cluster) => delete cluster.tryCreate }, ...UNTRIED],
});

test('a webhook is tried with the first stage after which it can answer', async () => {
  const lost = without('linkerd-proxy-injector', 'tap-injector');
  const found = async (values) => blemishes(await checked({ ...lost, values }));
  assert.equal(await found(CLOSED), ['activation/webhooks-answer failed']);
  assert.equal(await found({ viz: { enabled: true } }), [
    'components/webhooks-answer failed',
    'viz-components/webhooks-answer failed',
  ]);
});

const APP = { name: 'app', image: 'app' };
const PROXY = { name: 'linkerd-proxy', image: 'proxy:edge-26.8.3' };
function pod(name, { wish, owner, labels, annotations, phase = 'Running', ...spec } = {}) {
  const ownerReferences = owner && [
    { apiVersion: owner[2] ?? 'apps/v1', kind: owner[0], name: owner[1], controller: true },
  ];
  return object('Pod', name, 'shop', {
    metadata: { labels, ownerReferences, annotations: { ...annotations, ...(wish && { [INJECT]: wish }) } },
    spec: { containers: [APP], ...spec },
    status: { phase },
  });
}
const OF_WEB = { owner: ['ReplicaSet', 'web-7c9d'], labels: { 'pod-template-hash': '7c9d' } };
const inMeshed = (...pods) => ({ add: [namespace('shop', 'enabled'), ...pods] });

table('injected', {
  'a pod that asks': [{ add: [pod('a', { wish: 'ingress' })] }, /^failed: Pod shop\/a has no proxy, though it asks/],
  'one that does not': [{ add: [namespace('shop'), pod('a')] }],
  'one that opts out': [inMeshed(pod('a', { wish: 'disabled' }))],
  'one that does not run': [inMeshed(pod('a', { phase: 'Pending' }), pod('b', { phase: 'Succeeded' }))],
  'one with a native sidecar': [inMeshed(pod('a', { initContainers: [PROXY] }))],
  "some of a Deployment's pods": [
    inMeshed(pod('a', OF_WEB), pod('b', OF_WEB), pod('c', { ...OF_WEB, containers: [APP, PROXY] })),
    /^failed: Deployment shop\/web has no proxy in 2 of its 3 pods, though its Namespace asks.*linkerd-render restart/,
  ],
  'other workloads': [
    inMeshed(
      pod('a', { owner: ['Job', 'report-29981234', 'batch/v1'] }),
      pod('b', { owner: ['Job', 'backup-20270101', 'batch/v1'] }),
      pod('c', { owner: ['StatefulSet', 'db'] }),
    ),
    /CronJob shop\/report has/,
    / Job shop\/backup-20270101 has/,
    /StatefulSet shop\/db has/,
  ],
  "one on the host's network": [
    inMeshed(pod('a', { hostNetwork: true, wish: 'enabled' }), pod('b', { hostNetwork: true })),
    /^failed: Pod shop\/a .* as it has hostNetwork/,
    /^warning: Pod shop\/b .* as it has hostNetwork/,
  ],
  'one that the selectors leave out': [
    {
      add: [
        namespace('shop', '', { 'config.linkerd.io/admission-webhooks': 'disabled' }),
        pod('a', { wish: 'enabled' }),
      ],
    },
    /^failed.*by the label config.linkerd.io\/admission-webhooks/,
  ],
  'no right to read Namespaces': [
    { mayRead: (kind) => kind !== 'Namespace', add: [pod('a', { wish: 'enabled' })] },
    /^failed: Pod shop\/a/,
    /^not-checked/,
  ],
});

function byHand(values) {
  const template = { metadata: { labels: { app: 'a' } }, spec: { containers: [APP] } };
  const workloads = [
    object('Deployment', 'web', 'shop', { apiVersion: 'apps/v1', spec: { replicas: 0, template } }),
    object('CronJob', 'report', 'shop', { apiVersion: 'batch/v1', spec: { jobTemplate: { spec: { template } } } }),
  ];
  return JSON.parse(JSON.stringify(inject(workloads, { mode: 'manual', values }).output));
}
const [deadWeb, deadReport] = byHand(CREDENTIALS);
const deadPod = (createdBy) =>
  pod('a', { ...OF_WEB, ...deadWeb.spec.template.spec, annotations: { 'linkerd.io/created-by': createdBy } });

table('pod-anchors', {
  'templates with the present anchor': [{ add: byHand(credentials) }],
  'templates with a dead one': [
    { add: [deadWeb, deadReport] },
    /^failed: Deployment shop\/web \(injected by hand\) lacks a current trust anchor.*Inject again/,
    /^failed: CronJob shop\/report \(injected by hand\) lacks/,
  ],
  'a workload is named once': [{ add: [deadWeb, deadPod('linkerd/cli edge-26.8.3')] }, /web \(injected by hand\)/],
  "the injector's pods": [{ add: [deadPod('linkerd/proxy-injector edge-26.8.3')] }, /Deployment shop\/web lacks/],
  'no right to read CronJobs': [{ mayRead: (kind) => kind !== 'CronJob' }, /^not-checked.*the CronJobs/],
});

table('proxy-versions', {
  'an old template': [
    { add: byHand([credentials, { linkerdVersion: 'edge-26.6.3' }]).slice(1) },
    /^warning: CronJob shop\/report runs the proxy edge-26.6.3, not edge-26.8.3. .* Inject it again/,
  ],
});

test('a template that lacks the next anchor holds up a rotation, in check and in apply', async () => {
  const { steps } = rotate(CREDENTIALS);
  const cluster = installed(steps[0]);
  cluster.add(deadReport);
  const words = "CronJob shop/report (injected by hand) would refuse the next issuer's certificates";
  assertGives(await check(cluster, {}, { now }), 'data-plane/anchor-rotation warning', words);
  assert.match((await diff(cluster, [CREDENTIALS, steps[1]])).obstacles[0].message, words);
});

const GATEWAY = { gatewayAddress: '192.0.2.7', gatewayPort: '4143', probeSpec: { path: '/ready', port: '4191' } };
const link = (spec, status) =>
  object('Link', 'east', 'linkerd-multicluster', {
    apiVersion: 'multicluster.linkerd.io/v1alpha3',
    spec: { targetClusterName: 'east', clusterCredentialsSecret: 'cluster-credentials-east', ...spec },
    status,
  });
const endpoints = (name, cluster, key, labels) =>
  object('Endpoints', name, 'shop', {
    metadata: { labels: { 'mirror.linkerd.io/cluster-name': cluster, ...labels } },
    subsets: [{ [key]: [{ ip: '192.0.2.7' }] }],
  });
const probe = (cluster = 'east') => endpoints(`probe-${cluster}`, cluster, 'addresses');
const mirror = (key, cluster = 'east') =>
  endpoints(`web-${cluster}`, cluster, key, { 'mirror.linkerd.io/mirrored-service': 'true' });
const linked = (...add) => ({ values: { multicluster: { enabled: true } }, add });

table('links', {
  'a gateway that is up': [linked(link(GATEWAY), probe(), mirror('addresses'), mirror('notReadyAddresses', 'west'))],
  'one that is down': [
    linked(link(GATEWAY), probe(), mirror('notReadyAddresses')),
    /^failed: The gateway of Link linkerd-multicluster\/east, at 192.0.2.7, is down.*ports 4191 and 4143/,
  ],
  'never connected': [linked(link(GATEWAY), probe('west')), /^failed.*never connected.*cluster-credentials-east/],
  'nothing exported': [linked(link(GATEWAY), probe()), /^not-checked.*has connected, but/],
  'a flat network': [linked(link({}, { mirrorServices: [{}] }))],
  'a flat network with nothing exported': [linked(link({})), /^not-checked.*nothing shows whether/],
  'no right to read Endpoints': [{ ...linked(link(GATEWAY)), mayRead: (kind) => kind !== 'Endpoints' }, /^not-checked/],
});

test('with validFor, each certificate that ends sooner fails, and none warns of a later end', async () => {
  const after = (days, validFor) =>
    checked({ options: { now: new Date(now.getTime() + days * 86_400_000), validFor } }).then(blemishes);
  assert.equal(await after(330, '30d'), []);
  assert.equal(await after(0, '400d'), ['components/issuer failed', 'components/webhook-certificates failed']);
  assert.ok((await after(0, '4000d')).includes('components/anchors failed'));
  const undated = await checked({ options: { now: undefined, validFor: '30d' } }).catch(({ message }) => message);
  assert.match(undated, 'validFor needs options.now');
});

test.run();
