// Changes of values that server-side apply must take, as Flux makes them.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { manifestsOf } from '../support/install.js';
import { startApiServer } from './support/api-server.js';
import { jsonStream, succeeds } from './support/install.js';

const VIZ = { viz: { enabled: true } };
const SPREAD = [
  { maxSkew: 1, topologyKey: 'kubernetes.io/hostname', whenUnsatisfiable: 'DoNotSchedule', minDomains: 2 },
];

test('Deployments change strategy both ways, and take replaced variables and spread constraints', async () => {
  const cluster = await startApiServer();
  const strategiesAfter = async (values) => {
    const objects = manifestsOf([VIZ, values]).filter(({ kind }) => /^(Namespace|Deployment)$/.test(kind));
    await succeeds(cluster.kubectl(['apply', '--server-side', '-f', '-'], jsonStream(objects)));
    const paths = ['linkerd/deployments/linkerd-identity', 'linkerd-viz/deployments/prometheus'];
    const live = await Promise.all(paths.map((path) => cluster.api('GET', `/apis/apps/v1/namespaces/${path}`)));
    return live.map(({ spec }) => spec.strategy.type).join();
  };
  const recreating = {
    deploymentStrategy: { type: 'Recreate' },
    topologySpreadConstraints: SPREAD,
    proxy: { additionalEnv: [{ name: 'LINKERD2_PROXY_LOG', value: 'debug' }] },
    viz: { prometheus: { persistence: { size: '1Gi' } } },
  };
  try {
    assert.is(await strategiesAfter({ deploymentStrategy: null }), 'RollingUpdate,RollingUpdate');
    assert.is(await strategiesAfter(recreating), 'Recreate,Recreate');
    assert.is(await strategiesAfter({}), 'RollingUpdate,RollingUpdate');
  } finally {
    await cluster.stop();
  }
});

test.run();
