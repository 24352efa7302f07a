// What docs/stages.md says of its script and of a namespace admin, on an API server.
import { readFileSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { WITH_COMMAND } from '../kustomize/tools.js';
import { CREDENTIALS_FILE } from '../support/credentials.js';
import { succeeds } from './support/install.js';
import { withLiveMesh } from './support/live-mesh.js';
import { withoutOutage } from './support/pod-loop.js';
import { execute } from './support/processes.js';

const BINDING = /^# mesh-admins\.yaml\n.*?(?=```)/ms.exec(readFileSync('docs/stages.md', 'utf8'))[0];
const FLAGS = ['-f', CREDENTIALS_FILE, '--preset', 'ha'];

test('the script installs under sh, and the binding gives its team the rights that the page lists', () =>
  withLiveMesh(async (mesh) => {
    const { cluster, command } = mesh;
    const script = await succeeds(command(['stages', ...FLAGS]));
    await succeeds(execute('sh', [], { input: script, env: { ...cluster.env, PATH: WITH_COMMAND } }));
    await withoutOutage(mesh, async () => {});

    const asTeam = (line, input) =>
      cluster.kubectl(['--as=a', '--as-group=mesh-team', '-n', 'linkerd', ...line.split(' ')], input);
    const components = await succeeds(command(['render', 'components', ...FLAGS]));
    assert.is((await asTeam('apply -f-', components)).status, 1);
    await succeeds(cluster.kubectl(['apply', '-f-'], BINDING));
    await succeeds(asTeam('apply -f-', components));
    assert.is((await asTeam('get pods -A')).status, 1);

    for (const line of [
      'get secret linkerd-identity-issuer',
      'annotate configmap linkerd-config a=b',
      'run root --image=a --privileged --dry-run=server',
    ]) {
      await succeeds(asTeam(line));
    }
    const token = (await succeeds(asTeam('create token linkerd-destination'))).trim();
    const canDestination = async (right) =>
      (await cluster.kubectl([`--token=${token}`, 'auth', 'can-i', '-A', ...right.split(' ')])).status === 0;
    const rights = ['list pods', 'list nodes', 'update endpointslices', 'update leases', 'get secrets'];
    assert.equal(await Promise.all(rights.map(canDestination)), [true, true, true, true, false]);
  }));

test.run();
