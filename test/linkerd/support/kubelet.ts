// A tiny kubelet and service proxy. Containers whose program is not at hand, such as the proxy, count as ready.
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../../cluster/support/processes.js';
import { bindPod, isRolledOut, removePod, reportReady } from '../../cluster/support/stand-ins.js';
import { folderWith } from '../../support/command-line.js';
import { preparePod } from './pod.js';
import { join, relay } from './relay.mjs';

/** Runs every pod of the cluster. With `staleVolumes`, a pod never sees a change to a Secret or a ConfigMap. */
export function startKubelet(cluster, { programOf, staleVolumes = false }) {
  const apiSocket = `${folderWith()}/api`;
  /** By pod UID: all that were ever started, those that still run, and those that get traffic. */
  const [started, running, ready] = [new Map(), new Map(), new Map()];
  let [ticks, stopped, lastObstacle] = [0, false, undefined];

  // A webhook call that meets a server in the instant of its stop fails, whichever tool began the rollout. So tests
  // create pods in turn with the stops.
  let turn = Promise.resolve();
  function inTurn(action) {
    const result = turn.then(action);
    turn = result.catch(() => {});
    return result;
  }

  async function end(uid, signal) {
    const instance = running.get(uid);
    for (const pods of [running, ready]) pods.delete(uid);
    await instance?.stop(signal);
  }

  async function advance(pod) {
    const { uid, deletionTimestamp } = pod.metadata;
    if (deletionTimestamp) {
      await inTurn(() => end(uid, 'SIGTERM').then(() => sleep(100)));
      return removePod(cluster, pod);
    }
    if (!running.has(uid)) {
      const instance = await preparePod(cluster, pod.spec.nodeName ? pod : await bindPod(cluster, pod));
      await instance.start(programOf, apiSocket);
      for (const pods of [started, running]) pods.set(uid, instance);
    }
    const instance = running.get(uid);
    if (!ready.has(uid) && (await instance.passesProbes())) {
      ready.set(uid, instance);
      await reportReady(cluster, pod);
    }
    if (!staleVolumes && ticks % 4 === 0) await instance.updateVolumes();
  }

  async function loop() {
    for (; !stopped; ticks++, await sleep(300)) {
      const { items } = await cluster.api('GET', '/api/v1/pods');
      for (const uid of running.keys()) if (!items.some(({ metadata }) => metadata.uid === uid)) await end(uid);
      await Promise.all(items.map((pod) => advance(pod).catch((error) => (lastObstacle = error.message))));
    }
  }

  /** The sockets of the ready pods behind a port of a Service. */
  function endpointsOf({ metadata, spec }, port) {
    const { targetPort } = spec.ports.find((candidate) => candidate.port === port);
    const isSelected = ({ namespace, labels }) =>
      namespace === metadata.namespace && Object.entries(spec.selector).every(([key, value]) => labels[key] === value);
    return [...ready.values()].filter(({ pod }) => isSelected(pod.metadata)).map((one) => one.socketOf(targetPort));
  }

  let calls = 0;
  const serviceProxy = createServer().on('connect', async ({ url }, caller) => {
    caller.on('error', () => {});
    const { hostname, port } = new URL(`tcp://${url}`);
    const { items } = await cluster.api('GET', `/api/v1/services?fieldSelector=spec.clusterIP=${hostname}`);
    const endpoints = items.flatMap((service) => endpointsOf(service, Number(port)));
    if (endpoints.length === 0) return caller.end('HTTP/1.1 503 No endpoints\r\n\r\n');
    caller.write('HTTP/1.1 200 OK\r\n\r\n');
    join(caller, connect(endpoints[calls++ % endpoints.length]));
  });

  const servers = [serviceProxy.listen(cluster.socket), relay(apiSocket, cluster.port)];
  const looping = loop();
  const assertRunning = () => running.forEach((instance) => instance.assertRunning());

  /** As `until`, but fails at once, with its log, if a program has ended. */
  const waitFor = (what, probe) =>
    until(what, () => (assertRunning(), probe()), 180).catch((error) => {
      throw lastObstacle ? new Error(`${error.message}\nThe last obstacle to a pod: ${lastObstacle}`) : error;
    });

  async function isSettled() {
    if (!(await isRolledOut(cluster))) return false;
    const { items } = await cluster.api('GET', '/api/v1/pods');
    return items.every(({ metadata }) => ready.has(metadata.uid) && !metadata.deletionTimestamp);
  }

  return {
    endpointsOf,
    inTurn,
    waitFor,
    ready: () => [...ready.values()],
    pods: () => [...ready.values()].map(({ pod }) => pod),
    logs: () => [...started.values()].flatMap((instance) => instance.logs()),
    /** Waits until every workload is rolled out, and every pod is ready. */
    settle: () => waitFor('the pods to be ready', async () => (await isSettled()) || sleep(500)),
    async stop() {
      stopped = true;
      await looping;
      await Promise.all([...running.keys()].map((uid) => end(uid)));
      for (const server of servers) server.close();
    },
  };
}
