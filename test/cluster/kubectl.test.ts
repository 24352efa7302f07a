// The real kubectl, in front of a server of our own that notes what reaches it.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { kubectlCluster } from '../../src/node/index.js';
import { folderWith } from '../support/command-line.js';
import { kubeconfigFor } from './support/api-server.js';

for (const platform of ['linux', 'win32']) {
  test(`as on ${platform}, a request reaches a server whose address has a path, as Rancher's have`, async () => {
    const seen = [];
    const server = createServer(({ url, headers }, response) => {
      seen.push([url, headers['impersonate-user']]);
      response.end('{"gitVersion": "v1.34.0"}');
    }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const address = `http://127.0.0.1:${server.address().port}/k8s/clusters/one`;
    const folder = folderWith({ kubeconfig: JSON.stringify(kubeconfigFor({ server: address }, { root: 'none' })) });
    const real = process.platform;
    Object.defineProperty(process, 'platform', { value: platform });
    const answer = kubectlCluster({ kubeconfig: `${folder}/kubeconfig`, as: 'team' }).version();
    Object.defineProperty(process, 'platform', { value: real });
    try {
      assert.equal([await answer, seen], ['v1.34.0', [['/k8s/clusters/one/version', 'team']]]);
    } finally {
      server.close().closeAllConnections();
    }
  });
}

test.run();
