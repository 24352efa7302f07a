import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { suite } from 'uvu';
import * as assert from 'uvu/assert';
import { parseValues, render } from '../../src/index.js';
import { folderWith } from '../support/command-line.js';
import { argumentAfter, containerOf, find, runtimeValuesOf } from '../support/install.js';
import { problemsOf } from '../support/refusal.js';
import { needsShared, sharedPath, sharedText } from '../support/shared.js';

const test = needsShared(suite());

const read = (file) => parseValues(sharedText(file), file);
const objects = ({ stages }) => stages.flatMap((stage) => stage.manifests);
const text = ({ stages }) => stages.map(({ yaml }) => yaml).join('');
const errorsOf = (rendering) => problemsOf(rendering).filter(({ severity }) => severity === 'error');
const pathsOf = (problems) => problems.map(({ path }) => path).sort();
const said = (problems) => problems.map(({ message }) => message).join('\n');
const warnsOf = (paths) => (rendering) => assert.equal(pathsOf(rendering().warnings), paths);

const RIGHT_RESULTS = {
  'values/ports-as-number-and-list': (rendering) => {
    const manifests = objects(rendering());
    const destination = find(manifests, 'Deployment', 'linkerd-destination');
    assert.is(argumentAfter(containerOf(destination, 'linkerd-init'), '--inbound-ports-to-ignore'), '4190,4191,7100');
    assert.ok(containerOf(destination, 'destination').args.includes('-default-opaque-ports=7200,7300-7302'));
    const { proxy, proxyInit } = runtimeValuesOf(manifests);
    assert.equal([proxyInit.ignoreInboundPorts, proxy.opaquePorts], ['7100', '7200,7300-7302']);
  },
  'values/quoted-boolean': (rendering) => {
    assert.equal(pathsOf(errorsOf(rendering)), ['cniEnabled', 'proxyInit.runAsRoot']);
    for (const { message } of errorsOf(rendering)) assert.match(message, 'must be a boolean');
  },
  'values/cni-follows-proxy-settings': (rendering) => {
    const { linkerd } = JSON.parse(
      find(objects(rendering()), 'ConfigMap', 'linkerd-cni-config').data.cni_network_config,
    );
    const keys = ['proxy-uid', 'incoming-proxy-port', 'iptables-mode', 'inbound-ports-to-ignore'];
    assert.equal(
      keys.map((key) => linkerd[key]),
      [3300, 5143, 'legacy', ['5191', '4190']],
    );
  },
  'values/label-collides-with-built-in': (rendering) => {
    for (const { metadata } of objects(rendering()))
      assert.is(metadata.labels['app.kubernetes.io/part-of'], 'edge-platform');
    const folder = folderWith({ 'all.yaml': text(rendering()), 'kustomization.yaml': 'resources: [all.yaml]' });
    const { status, stderr } = spawnSync('kustomize', ['build', folder], { encoding: 'utf8' });
    assert.is(status, 0, stderr);
  },
  'values/same-values-same-bytes': (rendering) => {
    assert.is(
      text(rendering({ now: new Date('2028-01-01T03:00Z') })),
      text(rendering({ now: new Date('2028-01-01T17:45Z') })),
    );
    assert.not(objects(rendering()).some(({ kind }) => kind === 'Secret'));
  },
  'values/crlf-bundle-with-blank-lines': (rendering, values) => {
    const certificates = values.identityTrustAnchorsPEM
      .replaceAll('\r', '')
      .match(/-----BEGIN.*?END CERTIFICATE-----/gs);
    assert.is(certificates.length, 2);
    assert.is(
      find(objects(rendering()), 'ConfigMap', 'linkerd-identity-trust-roots').data['ca-bundle.crt'],
      certificates.join('\n'),
    );
  },
  'values/rsa-anchor-pkcs8-issuer': (rendering, values) => {
    const key = values.identity.issuer.tls.keyPEM.trim();
    const holders = objects(rendering()).filter((object) =>
      [btoa(key), key.split('\n')[1]].some((form) => JSON.stringify(object).includes(form)),
    );
    assert.equal(
      holders.map(({ kind, metadata }) => `${kind} ${metadata.name}`),
      ['Secret linkerd-identity-issuer'],
    );
  },
  'values/p521-chain': (rendering) => {
    assert.match(said(errorsOf(rendering)), /^identity\.issuer\.tls\.crtPEM .*P-521.*P-256 is required/m);
  },
  'values/pre-2-10-global-block': (rendering) => {
    assert.match(
      said(errorsOf(rendering)),
      /global.clusterDomain is now clusterDomain.*\nglobal.proxy.logLevel is now proxy.logLevel/,
    );
  },

  'old-values/argocd-mirror': warnsOf([
    'cni.installNamespace',
    'installNamespace',
    'policyController.image',
    'proxyInit.image',
    'viz.installNamespace',
  ]),
  'old-values/flux-openshift': warnsOf(['identity.issuer.crtExpiry']),
  'old-values/terraform-2-11': warnsOf(['identity.issuer.crtExpiry', 'viz.grafana.resources']),
  'old-values/copied-2-14-defaults': (rendering) => {
    // Its empty PEM blocks unset the injector's certificate, which is then missing.
    assert.equal(pathsOf(errorsOf(rendering)), ['linkerdVersion', 'proxyInjector.crtPEM', 'viz.linkerdVersion']);
    assert.is(problemsOf(rendering).filter(({ severity }) => severity === 'warning').length, 4);
  },
  'old-values/homelab-umbrella': (rendering) =>
    assert.match(said(errorsOf(rendering)), /linkerd-control-plane is a chart's name.* at the root/),
  'old-values/vendor-fork': (rendering) => {
    assert.equal(pathsOf(errorsOf(rendering)), ['global.securityProfile', 'image', 'policyControllerResources', 'vpa']);
  },
  'old-values/global-era': (rendering) => {
    const moves = errorsOf(rendering).map(({ path, message }) => `${path} ${/is now ([\w.]*\w)/.exec(message)[1]}`);
    assert.equal(moves, [
      'global.namespace namespace',
      'global.cniEnabled cniEnabled',
      'global.proxy.image.name proxy.image.name',
      'webImage viz.dashboard.image',
      'dashboard viz.dashboard',
      'grafana viz.grafana',
      'prometheus viz.prometheus',
      'tracing jaeger',
      'tap viz.tap',
    ]);
  },
};

test('every reported file has a right result here', () => {
  const files = ['values', 'old-values'].flatMap((folder) =>
    readdirSync(sharedPath(`reports/${folder}`)).map((file) => `${folder}/${file.replace('.yaml', '')}`),
  );
  assert.equal(files.sort(), Object.keys(RIGHT_RESULTS).sort());
});

for (const [name, assertRight] of Object.entries(RIGHT_RESULTS)) {
  test(name, () => {
    const values = read(`reports/${name}.yaml`);
    assertRight((options) => render([read('conformance/credentials.yaml'), values], options), values);
  });
}

test.run();
