import { suite } from 'uvu';
import * as assert from 'uvu/assert';
import { generate } from '../../src/credentials/index.js';
import { presets } from '../../src/index.js';
import { assertGives } from '../check/breakages.js';
import { EXTENSIONS } from '../check/values.js';
import { needsShared } from '../support/shared.js';
import { applyCrds, crdsEstablished, prepare } from './support/install.js';

const test = needsShared(suite());

const VALUES = {
  namespace: 'mesh',
  identityTrustAnchorsPEM: generate().values.identityTrustAnchorsPEM,
  podMonitor: { enabled: true },
  multicluster: { links: [{ name: 'east', externalSecret: true, gateway: { address: 'east.example' } }] },
};

test('with cert-manager, PodMonitors and a link, each stage applies as its role, and the Secrets are awaited', async () => {
  const install = await prepare(presets.certManager, EXTENSIONS, VALUES);
  const report = async (...args) => JSON.parse((await install.command('-o', 'json', ...args)).stdout);
  try {
    assertGives(await report('pre'), 'kubernetes/other-crds failed', 'Certificate is not served');
    for (const name of ['cert-manager', 'pod-monitor']) await applyCrds(install.cluster, name);
    for (const stage of install.stages) {
      await install.apply(stage);
      await crdsEstablished(install.cluster);
    }
    const applied = await report();
    assertGives(
      applied,
      'components/present failed',
      'Secret mesh/linkerd-identity-issuer is missing, and a pod mounts it',
    );
    const drift = applied.sections.flatMap(({ results }) => results.filter(({ id }) => id === 'as-rendered'));
    assert.equal(
      drift.flatMap(({ findings }) => findings),
      [],
    );
  } finally {
    await install.stop();
  }
});

test.run();
