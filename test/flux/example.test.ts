import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { succeeds } from '../cluster/support/install.js';
import { withoutOutage } from '../cluster/support/pod-loop.js';
import { holdsPrivateKey } from '../kustomize/support.js';
import { runExample } from '../kustomize/tools.js';
import { folderWith } from '../support/command-line.js';
import { withFlux } from './support/flux.js';

test("the example's staging cluster comes up from git alone, with the Secrets that SOPS sealed", async () => {
  const repository = folderWith();
  runExample(repository);
  await withFlux(repository, async (mesh) => {
    const kubectl = (...args) => succeeds(mesh.cluster.kubectl(args));
    const key = `--from-file=age.agekey=${join(repository, 'private/age.key')}`;
    await kubectl('-n', 'flux-system', 'create', 'secret', 'generic', 'sops-age', key);
    await kubectl('apply', '-f', join(repository, 'clusters/staging/flux.yaml'));
    await mesh.synced(10);
    assert.ok(holdsPrivateKey(await kubectl('-n', 'linkerd-viz', 'get', 'secret', 'tap-k8s-tls', '-o', 'json')));
    await withoutOutage(mesh, async () => {});
  });
});

test.run();
