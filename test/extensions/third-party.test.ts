import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { images, parseValues, presets, render, validate } from '../../src/index.js';
import { loadExtension } from '../../src/node/index.js';
import { folderWith, run } from '../support/command-line.js';
import { CREDENTIALS, CREDENTIALS_FILE, credentialsFor } from '../support/credentials.js';
import { containerOf, errorsOf, find, manifestsOf, podOf, runtimeValuesOf } from '../support/install.js';
import { EXAMPLE, EXAMPLE_FILES, exampleWith } from './third-party-example.js';
import { KUBECONFIG } from './multicluster-link.js';

const ON = { echo: { enabled: true } };
const optionsFor = (folder, stages = ['echo']) => ({ extensions: [loadExtension(folder)], stages });
const example = optionsFor(EXAMPLE);
const yamlOf = (values, options) =>
  render([CREDENTIALS, ...[values].flat()], options)
    .stages.map(({ yaml }) => yaml)
    .join('');

const WITH_WEBHOOK = exampleWith({
  'Chart.yaml': `${EXAMPLE_FILES['Chart.yaml']}webhooks:\n  guard: {service: echo, secret: echo-tls}\n`,
  'values.schema.yaml': `${EXAMPLE_FILES['values.schema.yaml']}  guard: {$ref: "shared#/definitions/webhook"}\n`,
  'templates/components/secret.hbs': '{{> webhook-secret webhook=@chart.webhooks.guard}}',
  'templates/activation/guard.hbs': `{{#> webhook-configuration kind="ValidatingWebhookConfiguration" name="echo"
  hookName="guard.example.com" failurePolicy="Fail" webhook=@chart.webhooks.guard}}
rules: []
{{/webhook-configuration}}`,
});

test('the example renders after the core, in stages of its own, and only when it is enabled', () => {
  const stagesOf = (values) => render([CREDENTIALS, values], { extensions: example.extensions }).stages;
  assert.equal(
    stagesOf(ON)
      .slice(stagesOf({}).length)
      .map(({ name, appliedBy, manifests }) => [name, appliedBy, manifests.map(({ kind }) => kind).join(' ')]),
    [
      ['echo-config', 'cluster-admin', 'Namespace ServiceAccount Server AuthorizationPolicy MeshTLSAuthentication'],
      ['echo-components', 'namespace-admin', 'Service Deployment'],
    ],
  );
});

test('it follows the root values', () => {
  const root = { namespace: 'mesh', clusterDomain: 'example.net', commonLabels: { team: '1e3' } };
  const manifests = manifestsOf([ON, root, { nodeSelector: { pool: 'no' }, imageRegistry: 'mirror.test/a' }], example);
  const deployment = find(manifests, 'Deployment', 'echo');
  assert.equal(find(manifests, 'MeshTLSAuthentication', 'this-mesh').spec.identities, [
    '*.serviceaccount.identity.mesh.example.net',
  ]);
  assert.is(containerOf(deployment, 'echo').image, 'mirror.test/a/agnhost:2.53');
  assert.is(podOf(deployment).spec.nodeSelector.pool, 'no');
  assert.ok(manifests.every(({ metadata }) => metadata.labels.team === '1e3'));
  assert.match(JSON.stringify(images(ON, example)), 'e2e-test-images/agnhost:2.53');
});

test('the command line gives what the library gives, presets included', () => {
  const flags = ['--extension', `${EXAMPLE}/`, '--preset', 'ha', '--set', 'echo.enabled=true'];
  const { stdout, stderr } = run(['render', 'echo', ...flags]);
  assert.is(stdout, yamlOf([presets.ha, example.extensions[0].presets.ha, ON], example), stderr);
  assert.match(stdout, /replicas: 3\n[^]*kind: PodDisruptionBudget/);
});

test("its schema and its problems.hbs both report at the user's line", () => {
  const cwd = folderWith({ 'mine.yaml': 'echo:\n  enabled: true\n  replicsa: 2\n  port: 4143\n' });
  const { status, stdout, stderr } = run(['render', 'echo', '--extension', EXAMPLE, '-f', 'mine.yaml'], { cwd });
  assert.equal([status, stdout], [1, '']);
  assert.match(stderr, 'mine.yaml:3: echo.replicsa is not a known value. Did you mean echo.replicas?');
  assert.match(stderr, 'mine.yaml:4: echo.port is also proxy.ports.inbound');
});

test("what it provides lies beneath the user's values, and needs it to be enabled", () => {
  const folder = exampleWith({ 'templates/provides.hbs': 'proxy:\n  logLevel: {{str "warn," @chart.name "=debug"}}' });
  const levelWith = (values) => runtimeValuesOf(manifestsOf(values, optionsFor(folder, ['core']))).proxy.logLevel;
  assert.is(levelWith(ON), 'warn,echo=debug');
  assert.is(levelWith([ON, { proxy: { logLevel: 'info' } }]), 'info');
  assert.is(levelWith({}), runtimeValuesOf(manifestsOf()).proxy.logLevel);
});

test('a bad value that it provides is laid at that template, and a missing one is not', () => {
  const folder = exampleWith({
    'templates/provides.hbs': 'proxy: {logFormat: xml}\nidentity: {issuer: {clockSkewAllowance: 5s} }',
  });
  const fileOf = (values, path) =>
    validate(values, optionsFor(folder, ['all'])).find((problem) => problem.path === path).file;
  assert.is(fileOf(ON, 'proxy.logFormat'), join(folder, 'templates/provides.hbs'));
  assert.is(fileOf([ON, parseValues('proxy: {logFormat: csv}', 'mine.yaml')], 'proxy.logFormat'), 'mine.yaml');
  assert.is(fileOf(ON, 'identity.issuer.tls.crtPEM'), undefined);
});

test("its webhook's certificate is asked for, generated and trusted", () => {
  const options = optionsFor(WITH_WEBHOOK);
  assert.equal(
    errorsOf(ON, options).map(({ path }) => path),
    ['echo.guard.crtPEM'],
  );
  const made = credentialsFor(ON, { extensions: options.extensions });
  const manifests = render([ON, made], options).stages.flatMap((stage) => stage.manifests);
  const { clientConfig } = find(manifests, 'ValidatingWebhookConfiguration', 'echo').webhooks[0];
  assert.is(atob(find(manifests, 'Secret', 'echo-tls').data['tls.key']), made.echo.guard.keyPEM.trim());
  assert.is(atob(clientConfig.caBundle), made.echo.guard.caBundle.trim());
  assert.match(errorsOf([ON, made, { echo: { namespace: 'other' } }], options)[0].message, 'echo.other.svc');
});

test('the credentials command and cert-manager cover its webhook too', () => {
  const cwd = folderWith();
  const flags = ['--extension', WITH_WEBHOOK, '--set', 'echo.enabled=true'];
  assert.is(run(['credentials', ...flags, '--out', 'made.yaml'], { cwd }).status, 0);
  assert.match(run(['render', 'echo', ...flags, '-f', 'made.yaml'], { cwd }).stdout, 'name: echo-tls');
  const managed = manifestsOf([presets.certManager, ON], optionsFor(WITH_WEBHOOK));
  assert.equal(find(managed, 'Certificate', 'echo').spec.dnsNames, ['echo.linkerd-echo.svc']);
  assert.not(managed.some(({ kind }) => kind === 'Secret'));
});

test("nothing that it can read holds another chart's private key", () => {
  const everything = '{{base64 (json (list this @root @linkerd @chart))}}';
  const folder = exampleWith({
    'values.schema.yaml': `${EXAMPLE_FILES['values.schema.yaml']}  tls: {type: object, x-inherits: identity.issuer.tls}
  links: {type: array, x-inherits: multicluster.links}`,
    'templates/components/echo.hbs': `apiVersion: v1\nkind: ConfigMap\n{{> metadata name="all"}}\ndata:\n  all: ${everything}`,
    'templates/provides.hbs': `podAnnotations:\n  all: ${everything}`,
    'templates/problems.hbs': `- path: echo\n  warning: {{json (list this @root @linkerd @chart)}}`,
  });
  const links = [{ name: 'east', kubeconfig: KUBECONFIG, gateway: { enabled: false } }];
  const values = [CREDENTIALS, ON, { viz: { enabled: true }, multicluster: { enabled: true, links } }];
  const { stages, warnings } = render(values, optionsFor(folder, ['all']));
  const manifests = stages.flatMap((stage) => stage.manifests);
  const views = [
    atob(find(manifests, 'ConfigMap', 'all').data.all),
    atob(runtimeValuesOf(manifests).podAnnotations.all),
    warnings.find(({ path }) => path === 'echo').message,
  ];
  for (const view of views) {
    assert.match(view, /BEGIN CERTIFICATE[^]*"east"/);
    assert.not.match(view, /PRIVATE KEY|east-token/);
  }
});

test('files with CRLF and a byte-order mark, in UTF-8 or UTF-16, give the same bytes', () => {
  for (const encoding of ['utf8', 'utf16le'] as const) {
    const saved = Object.entries(EXAMPLE_FILES).map(([name, text]) => [
      name,
      Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, encoding),
    ]);
    assert.is(yamlOf(ON, optionsFor(folderWith(Object.fromEntries(saved)))), yamlOf(ON, example));
  }
});

test('a cluster outside its range of Kubernetes versions is refused', () => {
  const folder = exampleWith({ 'Chart.yaml': EXAMPLE_FILES['Chart.yaml'].replace('1.31.0', '1.40.0') });
  const flags = ['--extension', folder, '-f', CREDENTIALS_FILE, '--kube-version', '1.34'];
  assert.is(run(['validate', ...flags]).status, 0);
  assert.match(run(['validate', ...flags, '--set', 'echo.enabled=true']).stderr, /echo.*1\.40/);
});

test.run();
