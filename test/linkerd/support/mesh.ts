// A cluster on which Linkerd's own programs run, and what the tests do with it.
import * as assert from 'uvu/assert';
import { render } from '../../../src/index.js';
import { NETWORKS } from '../../check/values.js';
import { applyAsRole, crdsEstablished, startCluster, succeeds } from '../../cluster/support/install.js';
import { RESOURCES } from '../../cluster/resources.js';
import { certify, faultOf } from './identity-client.js';
import { startKubelet } from './kubelet.js';
import { programOf, RELEASE } from './programs.js';

/** The layer that every install here starts with. */
export const BASE = { ...NETWORKS, linkerdVersion: RELEASE };

export const appPod = (metadata = {}) => ({
  metadata: { generateName: 'app-', annotations: { 'linkerd.io/inject': 'enabled' }, ...metadata },
  spec: { containers: [{ name: 'app', image: 'app' }] },
});

export const isMeshed = ({ spec }) =>
  [...(spec.initContainers ?? []), ...spec.containers].some(({ name }) => name === 'linkerd-proxy');

/** Runs `body` with an empty cluster and its kubelet, and then stops both. `options` are the kubelet's. */
export async function withMesh(body, options = {}) {
  const cluster = await startCluster(['endpoints-controller']);
  // A real API server lists itself in both. Destination and Linkerd's checks fail without them.
  const metadata = { name: 'kubernetes' };
  const slice = { metadata, addressType: 'IPv4', endpoints: [] };
  await cluster.api('POST', '/apis/discovery.k8s.io/v1/namespaces/default/endpointslices', slice);
  await cluster.api('POST', '/api/v1/namespaces/default/endpoints', { metadata });
  const kubelet = startKubelet(cluster, { programOf, ...options });
  function api(method, path, object) {
    const send = () => cluster.api(method, path, object);
    return method === 'POST' && /\/pods(\?|$)/.test(path) ? kubelet.inTurn(send) : send();
  }
  try {
    await body({ cluster: { ...cluster, api }, kubelet });
  } finally {
    await kubelet.stop();
    await cluster.stop();
  }
}

/** Applies the stages in order, each as its role, and waits for the pods of each. `BASE` goes under the layers. */
export async function install({ cluster, kubelet }, layers, options = {}) {
  for (const stage of render([BASE, ...layers], options).stages) {
    await applyAsRole(cluster, stage);
    await crdsEstablished(cluster);
    await kubelet.settle();
  }
}

/** Applies other values to an install, which has its CRDs. */
export const change = (mesh, layers) => install(mesh, layers, { stages: ['config', 'components', 'activation'] });

export async function restart({ cluster, kubelet }, namespace = 'linkerd') {
  await succeeds(cluster.kubectl(['delete', 'pods', '--all', '--wait=false', `--namespace=${namespace}`]));
  await kubelet.settle();
}

/** Creates a pod that asks for a proxy, and gives it as the kubelet runs it. */
export async function startApp({ cluster, kubelet }) {
  // The API server takes a moment to learn of a new webhook.
  const create = (query = '') => cluster.api('POST', `/api/v1/namespaces/default/pods${query}`, appPod());
  await kubelet.waitFor('the injector to mesh a pod', () => create('?dryRun=All').then(isMeshed, () => false));
  const { metadata } = await create();
  return kubelet.waitFor('the pod', () => kubelet.ready().find(({ pod }) => pod.metadata.uid === metadata.uid));
}

/** Fails unless identity gives the pod a certificate that its proxy's own anchors verify. */
export async function assertCertified(mesh, app) {
  const issued = await certify(mesh, app);
  assert.is(await faultOf(issued), '');
  return issued;
}

const { apiVersion, spec } = RESOURCES.ServiceProfile;

/** Fails unless the injector, identity and the profile validator do their jobs, and no program was denied anything. */
export async function assertServes(mesh) {
  const issued = await assertCertified(mesh, await startApp(mesh));

  const metadata = { name: 'web.default.svc.cluster.local' };
  const create = (changes) =>
    mesh.cluster.api('POST', `/apis/${apiVersion}/namespaces/default/serviceprofiles?dryRun=All`, {
      apiVersion,
      kind: 'ServiceProfile',
      metadata,
      spec: { ...spec, ...changes },
    });
  await create({});
  // The CRD's schema allows this: only the validator refuses it.
  const routes = [{ name: 'slow', condition: { method: 'GET' }, timeout: 'soon' }];
  assert.match(await create({ routes }).then(() => 'accepted', String), 'denied the request');

  const lines = mesh.kubelet.logs().flatMap(({ text }) => text.split('\n'));
  assert.equal(
    lines.filter((line) => /forbidden/i.test(line)),
    [],
  );
  return issued;
}
