// Holds a cluster to the promise that no pod is refused, or starts unmeshed, while its install changes.
import { setTimeout as sleep } from 'node:timers/promises';
import * as assert from 'uvu/assert';
import { HARDENED } from './kubelet.js';

export const APP = {
  metadata: { generateName: 'app-', annotations: { 'linkerd.io/inject': 'enabled' } },
  spec: { containers: [{ name: 'app', image: 'app', securityContext: HARDENED }] },
};

function flawOf({ spec: { containers, initContainers = [] } }) {
  if (![...containers, ...initContainers].some(({ name }) => name === 'linkerd-proxy')) return 'has no proxy';
  const { image = '' } = initContainers.find(({ name }) => name === 'linkerd-init') ?? {};
  return /(^|\/)proxy:edge-25/.test(image) ? "runs linkerd-init from 2.19's proxy image, which lacks it" : undefined;
}

/**
 * Runs `action` while pods are created, as dry runs, and gives what went wrong with them. They are a meshed app's in
 * the default namespace and in viz's, and the successor of each control-plane pod, as its ReplicaSet would make one.
 */
export async function faultsWhile({ cluster, kubelet }, action) {
  const faults = [];
  let [count, isOver] = [0, false];

  async function create(namespace, pod, isStillWanted = async () => true) {
    const path = `/api/v1/namespaces/${namespace}/pods?dryRun=All`;
    const fault = await cluster.api('POST', path, pod).then(flawOf, ({ message }) => `was refused: ${message}`);
    if (fault && (await isStillWanted())) faults.push(`A pod in ${namespace} ${fault}`);
  }
  const isAlive = (path) =>
    cluster.api('GET', path).then(
      ({ metadata }) => !metadata.deletionTimestamp,
      () => false,
    );

  async function round() {
    const inNamespace = (name) => kubelet.pods().filter(({ metadata }) => metadata.namespace === name);
    const [pod, inViz] = [inNamespace('linkerd').at(count % 3), inNamespace('linkerd-viz').at(0)];
    // A pod that has been replaced needs no successor, and nor does one whose Namespace is being pruned.
    const livesOn =
      ({ metadata: { namespace, name } }) =>
      async () =>
        (await isAlive(`/api/v1/namespaces/${namespace}/pods/${name}`)) && isAlive(`/api/v1/namespaces/${namespace}`);
    await create('default', APP);
    if (inViz) await create('linkerd-viz', APP, livesOn(inViz));
    if (pod) await create('linkerd', { metadata: { generateName: 'next-' }, spec: pod.spec }, livesOn(pod));
    count++;
  }

  const looping = (async () => {
    while (!isOver) await round().then(() => sleep(20));
  })();
  const result = await action().finally(() => ((isOver = true), looping));
  await round();
  return { faults, count, result };
}

/** Gives what `action` gives, and fails if any pod was refused or left unmeshed meanwhile. */
export async function withoutOutage(mesh, action) {
  const { faults, count, result } = await faultsWhile(mesh, action);
  assert.equal([...new Set(faults)], [], `${faults.length} faults in ${count} rounds`);
  return result;
}
