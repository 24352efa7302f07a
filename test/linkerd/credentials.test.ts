import { X509Certificate } from 'node:crypto';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { generate, renew, rotate } from '../../src/credentials/index.js';
import { validate } from '../../src/index.js';
import { ACCEPTED_CREDENTIALS } from '../pki/accepted.js';
import { faultOf } from './support/identity-client.js';
import { addGatewayApi, linkerdCheck } from './support/linkerd-check.js';
import { assertCertified, assertServes, BASE, change, install, restart, startApp, withMesh } from './support/mesh.js';

const isIssuedBy = ({ chain }, { identity }) =>
  chain[0].verify(new X509Certificate(identity.issuer.tls.crtPEM).publicKey);

test("the programs serve on each kind of key and chain that we accept, and Linkerd's CLI objects where we warn", () =>
  withMesh(async (mesh) => {
    await addGatewayApi(mesh);
    const own = generate().values;
    await install(mesh, [own], { stages: ['crds'] });
    for (const { name, values, cliObjects = false, since } of ACCEPTED_CREDENTIALS) {
      if (since && validate([BASE, own, values]).some(({ severity }) => severity === 'error')) continue;
      // The annotation restarts the pods.
      await change(mesh, [own, values, { podAnnotations: { credentials: name } }]);
      await assertServes(mesh).catch((error) => assert.unreachable(`${name}: ${error.message} ${error.details ?? ''}`));
      const { complaints } = await linkerdCheck(mesh);
      assert.is(complaints.length > 0, cliObjects, `${name}: ${complaints.join('\n')}`);
    }
  }));

test('after a renewal, a pod that was not restarted gets a certificate from the new issuer', () =>
  withMesh(async (mesh) => {
    const { values, caKeys } = generate();
    await install(mesh, [values]);
    const app = await startApp(mesh);
    assert.ok(isIssuedBy(await assertCertified(mesh, app), values));

    const renewed = renew(values, { caKeys }).values;
    await install(mesh, [values, renewed], { stages: ['components'] });
    await mesh.kubelet.waitFor('the new issuer', async () => isIssuedBy(await assertCertified(mesh, app), renewed));
    assert.ok(isIssuedBy(await assertServes(mesh), renewed));
  }));

test('at each step of an anchor rotation, pods from before and after it verify each other', () =>
  withMesh(async (mesh) => {
    const { values } = generate();
    const { steps } = rotate(values);
    await install(mesh, [values]);
    let older = await startApp(mesh);
    const first = await assertCertified(mesh, older);
    let held = first;
    for (const step of steps) {
      await install(mesh, [values, step], { stages: ['components'] });
      await restart(mesh);
      const newer = await startApp(mesh);
      const issued = await assertCertified(mesh, newer);
      // A pod that is yet to be restarted holds its certificate until that runs out, and then asks again.
      const all = [held, await assertCertified(mesh, older), issued];
      for (const one of all) for (const { anchors } of all) assert.is(await faultOf(one, anchors), '');
      [older, held] = [newer, issued];
    }
    assert.ok(isIssuedBy(held, steps.at(-1)));
    assert.match(await faultOf(held, first.anchors), 'verification failed');
    assert.match(await faultOf(first, held.anchors), 'verification failed');
  }));

test.run();
