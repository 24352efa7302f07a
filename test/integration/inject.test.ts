import { execFileSync } from 'node:child_process';
import { appendFileSync, cpSync, readdirSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { inject, preview, uninject } from '../../src/index.js';
import { containerOf, envOf, objectsIn, templateOf } from '../inject/samples.js';
import { folderWith, run } from '../support/command-line.js';
import { CREDENTIALS, CREDENTIALS_FILE } from '../support/credentials.js';
import { problemsOf } from '../support/refusal.js';
import { needsShared, sharedPath, sharedText as read } from '../support/shared.js';

const { identityTrustAnchorsPEM } = CREDENTIALS;
const values = { identityTrustAnchorsPEM };
const manual = (text) => inject(text, { mode: 'manual', values });
const ADDED = '      annotations:\n        linkerd.io/inject: enabled\n';
const withAnnotation = (text) => text.replace('    spec:\n', `${ADDED}    spec:\n`);

const REPORTED = {
  'comments-order-and-unknown-fields-survive'(text) {
    assert.is(inject(text).output, withAnnotation(text));
    assert.is(uninject(inject(text).output).output, text);
  },
  'cronjob-without-pod-metadata'(text) {
    const added = '        metadata:\n          annotations:\n            linkerd.io/inject: enabled\n';
    assert.is(inject(text).output, text.replace('template:\n', `template:\n${added}`));
  },
  'argo-rollout'(text) {
    const { output, reports } = inject(text);
    assert.equal([output, reports[0].result], [withAnnotation(text), 'injected']);
  },
  'ingress-mode-is-kept'(text) {
    assert.is(inject(text).output, text);
    assert.is(envOf(objectsIn(manual(text).output)[0]).LINKERD2_PROXY_INGRESS_MODE, 'true');
  },
  'host-network-pod'(text) {
    const { status, stdout, stderr } = run(['inject', '-'], { input: text });
    assert.equal([status, stdout], [1, '']);
    assert.match(stderr, /Deployment probe: .*hostNetwork/);
    assert.match(problemsOf(() => manual(text))[0].message, /Deployment probe: .*hostNetwork/);
  },
  'app-shares-proxy-uid'(text) {
    const [{ result, warnings }] = inject(text).reports;
    assert.is(result, 'injected');
    assert.match(warnings[0].message, /app runs as the proxy's UID 2102.*bypasses the proxy and mTLS/);
  },
  'inject-false-is-not-disabled'(text) {
    assert.match(problemsOf(() => inject(text))[0].message, 'enabled, disabled or ingress. Did you mean disabled?');
  },
};

needsShared(test)('every reported workload has a right result here', () => {
  assert.equal(
    readdirSync(sharedPath('reports/workloads')).sort(),
    Object.keys(REPORTED)
      .map((name) => `${name}.yaml`)
      .sort(),
  );
});

for (const [name, assertRight] of Object.entries(REPORTED)) {
  needsShared(test)(name, () => assertRight(read(`reports/workloads/${name}.yaml`)));
}

function kubectlReads(input) {
  const json = execFileSync('kubectl', 'patch --local -f - --type merge -p {} -o json'.split(' '), {
    input,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  return JSON.parse(`[${json.replaceAll('\n}\n{', '},{')}]`);
}

for (const file of ['online-boutique', 'kube-prometheus']) {
  needsShared(test)(
    `${file}: every workload is meshed, kubectl reads the result, and uninject gives back the file`,
    () => {
      const text = read(`public/workloads/${file}.yaml`);
      const count = objectsIn(text).filter(({ kind }) => kind === 'Deployment').length;
      assert.ok(count > 0);
      const [annotated, written] = [inject(text).output, manual(text).output];
      assert.is(annotated.match(/linkerd.io\/inject: enabled/g).length, count);
      assert.is(
        objectsIn(written).filter((object) => object.kind === 'Deployment' && containerOf(object)).length,
        count,
      );
      assert.is(preview(annotated, { values }).reports.filter(({ result }) => result === 'injected').length, count);
      assert.equal(kubectlReads(written), manual(objectsIn(text)).output);
      assert.equal([uninject(annotated).output, uninject(written).output], [text, text]);
    },
  );
}

needsShared(test)('node-exporter is refused for hostNetwork', () => {
  const problems = problemsOf(() => inject(read('public/workloads/node-exporter-host-network.yaml')));
  assert.match(
    problems.find(({ severity }) => severity === 'error').message,
    /DaemonSet monitoring\/node-exporter: It has hostNetwork/,
  );
});

test('kubectl reads JSON that is joined with YAML, and reads odd files as we do', () => {
  const config = (name, value) =>
    `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "${name}"}, "data": {"a": "${value}"}}`;
  const files = {
    'a.json': config('a', '\\ud83d\\ude00') + config('b', 'plain') + config('c', '\\/ \x7f \u2028'),
    'b.yaml':
      'apiVersion: a/v1\nkind: A\nmetadata: {name: a}\nargs: [-f, -]\nk: 1\nk: 2\n---# note\napiVersion: a/v1\nkind: B\nmetadata: {name: b}\nlist:\n- a:\n  -\n- b\n',
  };
  const expected = Object.values(files).flatMap(kubectlReads);
  const folder = folderWith(files);
  assert.equal(kubectlReads(run(['inject', folder]).stdout), expected);
  assert.equal(JSON.parse(run(['inject', '-o', 'json', folder]).stdout).items, expected);
});

test('kubectl and kustomize read edits beside anchors as we do', () => {
  const text = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  annotations: &notes {team: shop}
spec:
  template:
    metadata:
      annotations: *notes
      labels: &labels
        app: web
    spec:
      containers: [{name: app, image: web}]
  selector:
    matchLabels: *labels
`;
  const { output } = manual(text);
  const expected = manual(objectsIn(text)).output;
  assert.equal(
    [expected[0].spec.selector.matchLabels, templateOf(expected[0]).metadata.labels.app],
    [{ app: 'web' }, 'web'],
  );
  assert.equal(kubectlReads(output), expected);
  const folder = folderWith({ 'web.yaml': output, 'kustomization.yaml': 'resources: [web.yaml]\n' });
  assert.equal(objectsIn(execFileSync('kustomize', ['build', folder], { encoding: 'utf8' })), expected);
});

needsShared(test)('a change to the proxy partial reaches inject, preview and the control plane', () => {
  const project = folderWith();
  for (const path of ['charts', 'scripts', 'src', 'values-schemas', 'package.json', 'tsconfig.json']) {
    cpSync(path, join(project, path), { recursive: true });
  }
  symlinkSync(resolve('node_modules'), join(project, 'node_modules'));
  appendFileSync(join(project, 'charts/partials/proxy.hbs'), '  workingDir: /changed\n');
  execFileSync(resolve('node_modules/.bin/tsx'), ['scripts/build/main.ts'], { cwd: project });
  const input = read('reports/workloads/ingress-mode-is-kept.yaml');
  for (const command of ['inject --manual -q -', 'preview -q -', 'render components']) {
    const args = [join(project, 'dist/cli/main.cjs'), ...command.split(' '), '-f', CREDENTIALS_FILE];
    const proxies = objectsIn(execFileSync(process.execPath, args, { input, encoding: 'utf8', stdio: 'pipe' }))
      .filter(({ kind }) => kind === 'Deployment' || kind === 'Pod')
      .map((object) => containerOf(object));
    assert.equal([...new Set(proxies.map(({ workingDir }) => workingDir))], ['/changed'], command);
  }
});

test.run();
