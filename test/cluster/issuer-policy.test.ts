import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { presets, render } from '../../src/index.js';
import { startApiServer } from './support/api-server.js';
import { applyAsRole, crdsEstablished } from './support/install.js';
import { openCrd } from './support/live-mesh.js';
import { until } from './support/processes.js';
import {
  certificate,
  certificateRequest,
  create,
  MESH_ISSUER,
  signingRequest,
  tryOut,
  verdictOn,
} from './support/signing-requests.js';

test("only the control plane's namespace can have the mesh's ClusterIssuer sign", async () => {
  const cluster = await startApiServer();
  try {
    for (const kind of ['Certificate', 'CertificateRequest', 'Issuer']) {
      await cluster.api(
        'POST',
        '/apis/apiextensions.k8s.io/v1/customresourcedefinitions',
        openCrd('cert-manager.io', kind),
      );
    }
    await crdsEstablished(cluster);
    const earlier = await create(cluster, certificate('default', MESH_ISSUER));
    const [stage] = render([presets.certManager, { namespace: 'mesh' }], { stages: ['config'] }).stages;
    await applyAsRole(cluster, stage);
    await until('the policy', async () => (await tryOut(cluster, certificate('default', MESH_ISSUER))) !== 'allowed');

    for (const wanted of [certificate, certificateRequest]) {
      const verdicts = (namespace, ...issuers) =>
        Promise.all(issuers.map((issuer) => tryOut(cluster, wanted(namespace, issuer))));
      const spellings = [undefined, '', 'cert-manager.io'].map((group) => ({ ...MESH_ISSUER, group }));
      const others = [{ name: 'shared' }, { kind: 'Issuer' }, { kind: undefined }, { group: 'example.com' }];
      for (const namespace of ['default', 'kube-system']) {
        assert.equal(await verdicts(namespace, ...spellings), ['denied', 'denied', 'denied']);
      }
      assert.equal(await verdicts('mesh', ...spellings), ['allowed', 'allowed', 'allowed']);
      for (const other of others) assert.equal(await verdicts('default', { ...MESH_ISSUER, ...other }), ['allowed']);
    }

    const signedBy = (signerName) => tryOut(cluster, signingRequest(signerName));
    assert.is(await signedBy('clusterissuers.cert-manager.io/linkerd-identity-issuer'), 'denied');
    assert.is(await signedBy('clusterissuers.cert-manager.io/shared'), 'allowed');
    assert.is(await signedBy('kubernetes.io/kube-apiserver-client'), 'allowed');

    const patch = ({ metadata }, changes) =>
      verdictOn(cluster.api('PATCH', `${certificate('default').path}/${metadata.name}`, changes));
    const harmless = await create(cluster, certificate('default', { ...MESH_ISSUER, name: 'shared' }));
    assert.is(await patch(harmless, { spec: { issuerRef: MESH_ISSUER } }), 'denied');
    assert.is(await patch(earlier, { spec: { isCA: true } }), 'denied');
    assert.is(await patch(earlier, { metadata: { labels: { still: 'editable' } } }), 'allowed');
  } finally {
    await cluster.stop();
  }
});

test.run();
