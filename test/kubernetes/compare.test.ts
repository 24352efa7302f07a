import fc from 'fast-check';
import { applyPatch } from 'fast-json-patch/index.mjs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { compare } from '../../src/kubernetes/compare.js';
import { takenOver } from '../../src/kubernetes/managed-fields.js';
import { holdsPrivateKey } from '../../src/kubernetes/private-keys.js';
import { CREDENTIALS } from '../support/credentials.js';
import { entry, fieldsOf, managedBy } from './managed.js';

const thing = (fields) => ({ apiVersion: 'v1', kind: 'Thing', metadata: { name: 'a' }, ...fields });
const spec = (fields) => ({ spec: fields });
const limits = (cpu, memory) => spec({ resources: { limits: { cpu, memory } } });
const file = (values) => ({ kind: 'ConfigMap', data: { values } });
const hooks = (...matchExpressions) => ({
  apiVersion: 'admissionregistration.k8s.io/v1',
  kind: 'MutatingWebhookConfiguration',
  webhooks: [{ name: 'a', namespaceSelector: { matchExpressions } }],
});
const [OWN, AKS] = ['own', 'control-plane'].map((key) => ({ key, operator: 'NotIn', values: ['true'] }));

/** Each difference as its path, in brackets if it is cosmetic, and with who added it. */
function found(rendered, live, ...entries) {
  const isAsApplied = entries.some(({ operation }) => operation === 'Apply');
  return compare(thing(rendered), managedBy(thing(live), ...entries), isAsApplied).map(
    ({ path, isCosmetic, addedBy }) => (isCosmetic ? `(${path})` : addedBy ? `${path} by ${addedBy}` : path),
  );
}
const ours = (fields) => entry('linkerd-render', fields, 'Apply');

const CASES = {
  'defaults that the server fills in': [
    [],
    spec({ ports: [{ port: 80 }] }),
    spec({ ports: [{ port: 80, protocol: 'TCP', targetPort: 80 }] }),
  ],
  'zeros that it fills in': [
    [],
    spec({ clusterIP: '', ports: [{ port: 80, targetPort: 0 }] }),
    spec({ clusterIP: '10.0.0.1', ports: [{ port: 80, targetPort: 80 }] }),
  ],
  'empty and zero fields that it drops': [[], spec({ a: false, b: 0, c: '', d: [], e: {}, f: null, g: { h: [] } }), {}],
  'quantities that it rewrites': [[], limits(0.5, '1e9'), limits('500m', '1G')],
  'quantities outside a pod': [
    [],
    spec({ hard: { pods: 1000, 'requests.cpu': 0.5 } }),
    spec({ hard: { pods: '1k', 'requests.cpu': '500m' } }),
  ],
  "an aggregated role's rules": [
    [],
    { kind: 'ClusterRole', aggregationRule: { a: 1 }, rules: [] },
    { kind: 'ClusterRole', aggregationRule: { a: 1 }, rules: [{}] },
  ],
  "OpenShift's registry login": [
    [],
    { kind: 'ServiceAccount' },
    { kind: 'ServiceAccount', imagePullSecrets: [{ name: 'a-dockercfg-x' }] },
  ],
  "AKS's expressions": [[], hooks(OWN), hooks(OWN, AKS), entry('admissionsenforcer', hooks(OWN, AKS))],
  'the same expression elsewhere': [
    ['webhooks[a].namespaceSelector.matchExpressions[1]'],
    hooks(OWN),
    hooks(OWN, AKS),
    entry('helm', hooks(OWN, AKS)),
  ],

  'the order of rules': [
    ['(rules[0].verbs)', '(rules)'],
    { rules: [{ verbs: ['a', 'b'] }, { verbs: ['c'] }] },
    { rules: [{ verbs: ['c'] }, { verbs: ['b', 'a'] }] },
  ],
  'the order of variables': [
    ['(spec.env)'],
    spec({ env: [{ name: 'b' }, { name: 'a' }] }),
    spec({ env: [{ name: 'a' }, { name: 'b' }] }),
  ],
  'the layout of embedded YAML': [['(data.values)'], file('a: 1\nb: [x]'), file('{"b": ["x"], "a": 1}')],
  "a CRD's wording": [
    ['(spec.description)'],
    { kind: 'CustomResourceDefinition', spec: { description: 'a' } },
    { kind: 'CustomResourceDefinition', spec: {} },
  ],
  "a tool's stamp": [
    ['(metadata.labels.helm.sh/chart)'],
    {},
    { metadata: { name: 'a', labels: { 'helm.sh/chart': 'a' } } },
  ],

  'an annotation that only looks like a quantity': [
    ['metadata.annotations.example.com/api.limits.rate'],
    { metadata: { name: 'a', annotations: { 'example.com/api.limits.rate': '1k' } } },
    { metadata: { name: 'a', annotations: { 'example.com/api.limits.rate': '1000' } } },
  ],
  'another quantity': [['spec.resources.limits.memory'], limits('1', '1Mi'), limits('1', '1M')],
  'a false that is no default': [
    ['spec.allowPrivilegeEscalation'],
    spec({ allowPrivilegeEscalation: false }),
    spec({}),
  ],
  "a custom resource's false": [['spec.on'], { apiVersion: 'a.io/v1', spec: { on: false } }, spec({})],
  'a default that was changed': [['spec.dnsPolicy'], spec({ dnsPolicy: 'ClusterFirst' }), spec({ dnsPolicy: 'None' })],
  'an empty map that means something': [['spec.subresources'], spec({ subresources: { status: {} } }), spec({})],
  'an item by its name': [
    ['spec.env[b].value'],
    spec({ env: [{ name: 'b', value: 'x' }] }),
    spec({ env: [{ name: 'b', value: 'y' }] }),
  ],
  'a further verb': [['rules[0].verbs[1]'], { rules: [{ verbs: ['get'] }] }, { rules: [{ verbs: ['get', 'delete'] }] }],
  'a further argument': [['spec.args[1]'], spec({ args: ['a', 'x', 'b'] }), spec({ args: ['a', 'b'] })],
  'the order of arguments': [['spec.args'], spec({ args: ['a', 'b'] }), spec({ args: ['b', 'a'] })],
  'the order of init containers': [
    ['spec.initContainers'],
    spec({ initContainers: [{ name: 'b' }, { name: 'a' }] }),
    spec({ initContainers: [{ name: 'a' }, { name: 'b' }] }),
  ],
  'a value in embedded YAML': [
    ['data.values.proxy.uid', 'data.values.off'],
    file('proxy: {uid: 1}'),
    file('{proxy: {uid: 2}, "off": false}'),
  ],
  'a key that every object has': [['data.constructor'], { data: { constructor: 'a' } }, { data: {} }],

  'what admission rewrote, added and dropped': [
    [],
    spec({ a: 1, b: [1], c: 1 }),
    spec({ a: 2, b: [1, 2], d: 1 }),
    ours(spec({ a: 1, b: [1], c: 1 })),
  ],
  'what a person changed': [
    ['spec.a'],
    spec({ a: 1, b: 1 }),
    spec({ a: 2, b: 1 }),
    ours(spec({ b: 1 })),
    entry('kubectl-edit', spec({ a: 2 })),
  ],
  'what a person removed': [['spec.a'], spec({ a: 1, b: 1 }), spec({ b: 1 }), ours(spec({ b: 1 }))],
  'what a person added': [
    ['spec.env[b] by kubectl-set', 'spec.more by kubectl-set'],
    spec({ env: [{ name: 'a' }] }),
    spec({ env: [{ name: 'a' }, { name: 'b' }], more: { x: 1 } }),
    ours(spec({ env: [{ name: 'a' }] })),
    entry('kubectl-set', spec({ env: [{ name: 'b' }], more: { x: 1 } })),
  ],
  'what a person added to a list that an apply replaces': [
    ['rules[1]'],
    { rules: [{ a: 1 }] },
    { rules: [{ a: 1 }, { b: 2 }] },
    entry('kubectl-edit', { rules: [] }),
  ],
  "an installer's field that is not rendered": [
    ['spec.stale'],
    spec({ a: 1 }),
    spec({ a: 1, stale: 1, dnsPolicy: 'ClusterFirst' }),
    entry('helm', spec({ a: 1, stale: 1, dnsPolicy: 'x' })),
  ],
  "a Secret's content, of which no digest is kept": [
    ['data.key'],
    { kind: 'Secret', stringData: { key: 'a' } },
    { kind: 'Secret', data: { key: btoa('b') } },
    ours({ data: { key: 'a' } }),
  ],
};
for (const [name, [expected, ...given]] of Object.entries(CASES))
  test(name, () => assert.equal(found(...given), expected));

test('no object differs from its own copy', () => {
  const property = fc.property(fc.json(), (text) => found(spec(JSON.parse(text)), spec(JSON.parse(text))).length === 0);
  fc.assert(property, { seed: 6, numRuns: 500 });
});

test('the differences, made in their order, turn the rendered list into the live one', () => {
  const words = fc.array(fc.constantFrom('a', 'b', 'c', 'd'), { minLength: 1, maxLength: 6 });
  const property = fc.property(words, words, (rendered, live) => {
    const patch = compare(thing(spec({ args: rendered })), thing(spec({ args: live }))).map((one) => ({
      op: one.live === undefined ? 'remove' : one.rendered === undefined ? 'add' : 'replace',
      path: `/${one.at.join('/')}`,
      value: one.live,
    }));
    assert.equal(applyPatch(spec({ args: [...rendered] }), patch, true).newDocument.spec.args, live);
  });
  fc.assert(property, { seed: 22, numRuns: 500 });
});

test("an installer's fields are taken over, by whatever name it goes, and no one else's", () => {
  const helms = { metadata: { annotations: { 'meta.helm.sh/release-name': 'a' } } };
  const entries = [
    entry('terraform-provider-helm_v2', helms),
    entry('kubectl', spec({ a: 1 })),
    entry('kubectl-rollout', spec({ b: 1 })),
  ];
  const [taken, ...others] = takenOver(thing(), managedBy(thing(), ...entries));
  assert.equal(
    [taken.manager, taken.fieldsV1, others],
    ['linkerd-render', fieldsOf({ ...helms, ...spec({ a: 1 }) }), [entries[2]]],
  );
});

test("a Namespace is not taken from one who applied labels of their own with Linkerd's", () => {
  const namespace = (labels) =>
    managedBy(thing({ kind: 'Namespace' }), entry('kubectl-client-side-apply', { metadata: { labels } }));
  assert.ok(takenOver(thing(), namespace({ 'linkerd.io/extension': 'viz' })));
  assert.is(takenOver(thing(), namespace({ 'linkerd.io/extension': 'viz', team: 'a' })), undefined);
});

test('a private key is found as it is, and in base64 after any other text', () => {
  const { keyPEM, crtPEM } = CREDENTIALS.proxyInjector;
  for (const lead of ['', 'a', 'ab']) {
    assert.ok(holdsPrivateKey({ list: [lead + keyPEM] }) && holdsPrivateKey(btoa(lead + keyPEM)));
    assert.not.ok(holdsPrivateKey(btoa(lead + crtPEM)));
  }
});

test.run();
