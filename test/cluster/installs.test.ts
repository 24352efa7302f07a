import { suite } from 'uvu';
import * as assert from 'uvu/assert';
import { presets } from '../../src/index.js';
import { EXTENSIONS } from '../check/values.js';
import { needsShared } from '../support/shared.js';
import { applyCrds, jsonStream, prepare, succeeds } from './support/install.js';
import { until } from './support/processes.js';

const INSTALLS = {
  default: [],
  HA: [presets.ha],
  CNI: [{ cniEnabled: true }],
  'all extensions': [EXTENSIONS],
};

const BYSTANDER = { metadata: { name: 'bystander' }, spec: { containers: [{ name: 'app', image: 'app' }] } };
const createBystander = ({ api }) => api('POST', '/api/v1/namespaces/default/pods?dryRun=All', BYSTANDER);

for (const [name, layers] of Object.entries(INSTALLS)) {
  const test = needsShared(suite(name));
  let install;
  test.before(async () => {
    install = await prepare(...layers);
    await applyCrds(install.cluster, 'gateway-api');
  });
  test.after(() => install?.stop());

  test('check pre passes on the empty cluster, and check does not', async () => {
    await succeeds(install.command('pre', '--strict'));
    assert.is((await install.command()).status, 1);
  });

  test('each stage applies as its role, leaves the cluster usable, and has its pods admitted', async () => {
    for (const stage of install.stages) {
      assert.is(await install.apply(stage), '', `${stage.name} drew a warning`);
      // Nothing of this stage runs yet.
      await createBystander(install.cluster);
      await install.start(stage);
      await succeeds(install.command(stage.name));
    }
  });

  test('the API server trusts the injector, and every check passes', async () => {
    await createBystander(install.cluster);
    assert.ok(install.calls.has('linkerd-proxy-injector.linkerd.svc'));
    await succeeds(install.command('--strict'));
    await succeeds(install.command('--strict', '-f', 'credentials.yaml'));
  });

  test("the heartbeat's pod is admitted too", async () => {
    const { jobTemplate } = install.stages
      .flatMap(({ manifests }) => manifests)
      .find(({ kind }) => kind === 'CronJob').spec;
    const pod = { metadata: { name: 'heartbeat' }, spec: jobTemplate.spec.template.spec };
    assert.is((await install.cluster.api('POST', '/api/v1/namespaces/linkerd/pods?dryRun=All', pod)).kind, 'Pod');
  });

  test('the command that check pre ends with takes the install over unchanged, and then writes nothing', async () => {
    const objects = jsonStream(install.stages.flatMap(({ manifests }) => manifests));
    const format = '-o=jsonpath={range .items[*]}{.kind} {.metadata.name} {.metadata.resourceVersion}{"\\n"}{end}';
    const versions = () => succeeds(install.cluster.kubectl(['get', '-f-', format], objects));
    const { steps } = JSON.parse(
      await succeeds(install.command('pre', '--strict', '-f', 'credentials.yaml', '-o', 'json')),
    );
    const applying = async () =>
      JSON.parse(await succeeds(install.shell([`${steps[0].commands[0]} --yes -o json`]))).changes;
    const taken = await applying();
    assert.ok(taken.length > 0);
    assert.equal(
      taken.filter(({ action, fields }) => action !== 'change' || fields.length > 0),
      [],
    );
    const before = await versions();
    assert.equal(await applying(), []);
    assert.fixture(await versions(), before);
  });

  test.run();
}

const order = suite('activation');
order('applied before the components, it would stop every pod in the cluster', async () => {
  const install = await prepare(presets.ha);
  try {
    await install.apply(install.stages.find(({ name }) => name === 'activation'));
    const refusal = await until('the webhook', () => createBystander(install.cluster).then(() => '', String), 10);
    assert.match(refusal, 'failed calling webhook');
  } finally {
    await install.stop();
  }
});
order.run();
