import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { render, validate } from '../../src/index.js';
import { loadExtension } from '../../src/node/index.js';
import { CREDENTIALS } from '../support/credentials.js';
import { problemsOf } from '../support/refusal.js';
import { exampleWith } from './third-party-example.js';

const object = (apiVersion, kind, metadata = '') =>
  `apiVersion: ${apiVersion}\nkind: ${kind}\n{{> metadata name="own"${metadata}}}\n`;
const KEY = JSON.stringify(CREDENTIALS.identity.issuer.tls.keyPEM);

function verdictsOn(stage, text) {
  const options = {
    extensions: [loadExtension(exampleWith({ [`templates/${stage}/own.hbs`]: text }))],
    stages: ['echo'],
  };
  const values = { echo: { enabled: true } };
  return { found: validate(values, options), rendering: () => render(values, options) };
}

const REFUSED = [
  ['config', 'name: {{imgae}}\n', 'Did you mean image?'],
  ['config', '- a\n- b\n', 'not a Kubernetes object'],
  ['config', 'just words\n', 'not a Kubernetes object'],
  ['config', 'kind: ConfigMap\n{{> metadata name="own"}}\n', 'apiVersion is missing'],
  ['activation', 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: {{port}} }\n', 'metadata.name must be text'],
  ['config', `${object('v1', 'ConfigMap')}data:\n  key: ${KEY}\n`, 'private key'],
  ['components', object('rbac.authorization.k8s.io/v1', 'ClusterRole', ' scope="cluster"'), 'cannot apply'],
  ['components', object('rbac.authorization.k8s.io/v1', 'ClusterRole'), 'cannot apply'],
  ['components', object('example.com/v1', 'Widget', ' scope="cluster"'), 'cannot apply'],
  ['components', object('v1', 'ConfigMap', ' namespace="kube-system"'), 'cannot apply'],
  ['components', object('policy.linkerd.io/v1beta3', 'Server'), 'cannot apply'],
];

for (const [stage, text, words] of REFUSED) {
  test(`validate and render both refuse, in ${stage}: ${text.slice(0, 90).replaceAll('\n', ' ')}`, () => {
    const { found, rendering } = verdictsOn(stage, text);
    assert.equal(found, problemsOf(rendering));
    assert.match(found[0].message, words);
    assert.match(found[0].file, `templates/${stage}/own.hbs`);
  });
}

test("another project's namespaced resource may stand in components, as that project may let admins apply it", () => {
  assert.equal(verdictsOn('components', object('example.com/v1', 'Widget')).found, []);
});

test.run();
