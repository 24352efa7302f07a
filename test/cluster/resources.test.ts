import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { generate } from '../../src/credentials/index.js';
import { inject, render } from '../../src/index.js';
import { EXTENSIONS } from '../check/values.js';
import { needsShared, sharedText } from '../support/shared.js';
import { RESOURCES } from './resources.js';
import { startApiServer } from './support/api-server.js';
import { crdsEstablished, jsonStream, succeeds } from './support/install.js';

const credentials = generate(EXTENSIONS).values;
const crds = render([credentials, EXTENSIONS])
  .stages.flatMap(({ manifests }) => manifests)
  .filter(({ kind }) => kind === 'CustomResourceDefinition');

let cluster;
const tryOut = (text) => cluster.kubectl(['create', '--dry-run=server', '--validate=strict', '-f-'], text);

test.before(async () => {
  cluster = await startApiServer();
  await succeeds(cluster.kubectl(['create', '-f-'], jsonStream(crds)));
  await crdsEstablished(cluster);
});
test.after(() => cluster?.stop());

test('every CRD has an example here', () => {
  assert.equal(crds.map(({ spec }) => String(spec.names.kind)).sort(), Object.keys(RESOURCES).sort());
});

for (const [kind, { apiVersion, spec, invalid }] of Object.entries(RESOURCES)) {
  test(`${kind} accepts a valid resource, and rejects invalid ones`, async () => {
    const resource = (change) =>
      JSON.stringify({ apiVersion, kind, metadata: { name: 'a' }, spec: { ...spec, ...change } });
    await succeeds(tryOut(resource({})));
    for (const [words, change] of Object.entries(invalid)) assert.match((await tryOut(resource(change))).stderr, words);
  });
}

const PROXIES = {
  'linkerd-init': {},
  'no native sidecar': { proxy: { nativeSidecar: false } },
  'the CNI plugin': { cniEnabled: true },
};

for (const file of ['online-boutique', 'kube-prometheus']) {
  for (const [name, values] of Object.entries(PROXIES)) {
    needsShared(test)(`${file}, injected manually with ${name}, is accepted`, async () => {
      await cluster.kubectl(['create', 'namespace', 'monitoring']);
      const { output } = inject(sharedText(`public/workloads/${file}.yaml`), {
        mode: 'manual',
        values: [credentials, values],
      });
      assert.match(output, 'name: linkerd-proxy');
      await succeeds(tryOut(output));
    });
  }
}

test.run();
