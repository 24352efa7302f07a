// One pod on the kubelet: a network namespace, the folders of its volumes, and a process for each program at hand.
import { once } from 'node:events';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { get } from 'node:http';
import { dirname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { withOnlyLoopback } from '../../../bench/loopback-only.js';
import { startProcess, until } from '../../cluster/support/processes.js';
import { folderWith } from '../../support/command-line.js';
import { envOf, expand, filesOf, writeVolume } from './pod-inputs.js';

const SANDBOX = fileURLToPath(new URL('sandbox.mjs', import.meta.url));
const BIND_AND_RUN = 'mount --no-mtab --bind "$0" /var/run && exec "$@"';
const API_SERVER = { KUBERNETES_SERVICE_HOST: '127.0.0.1', KUBERNETES_SERVICE_PORT: '443' };

/** Fails, with nothing started, while a Secret or a ConfigMap that the pod needs is missing. */
export async function preparePod(cluster, pod) {
  const folder = folderWith();
  const all = [...(pod.spec.initContainers ?? []), ...pod.spec.containers];
  const volumes = new Map();
  const processes = new Map();
  let sandbox;

  async function updateVolumes() {
    for (const volume of pod.spec.volumes ?? []) {
      const files = await filesOf(cluster, pod, volume);
      if (!isDeepStrictEqual(files, volumes.get(volume.name))) writeVolume(`${folder}/volumes/${volume.name}`, files);
      volumes.set(volume.name, files);
    }
  }

  await updateVolumes();
  const env = Object.fromEntries(await Promise.all(all.map(async (c) => [c.name, await envOf(cluster, pod, c)])));

  /** A container's own /var/run holds a link to each volume that it mounts. */
  const runFolderOf = (name) => `${folder}/containers/${name}`;
  const onHost = (name, path) => resolve(runFolderOf(name) + path.slice('/var/run'.length));
  for (const { name, volumeMounts = [] } of all) {
    mkdirSync(runFolderOf(name), { recursive: true });
    for (const mount of volumeMounts.filter(({ mountPath }) => mountPath.startsWith('/var/run/'))) {
      mkdirSync(dirname(onHost(name, mount.mountPath)), { recursive: true });
      symlinkSync(`${folder}/volumes/${mount.name}`, onHost(name, mount.mountPath));
    }
  }

  const ports = all.flatMap((container) => container.ports ?? []);
  /** The socket that leads to a port of the pod, given by number or by name. */
  const socketOf = (port) => `${folder}/${ports.find(({ name }) => name === port)?.containerPort ?? port}`;

  async function start(programOf, apiSocket) {
    const runnable = pod.spec.containers.filter(programOf);
    if (runnable.length === 0) return;
    const numbers = new Set(ports.map(({ containerPort }) => containerPort));
    const relays = [[443, apiSocket], ...[...numbers].map((port) => [socketOf(port), port])];
    const holding = withOnlyLoopback([process.execPath, SANDBOX, JSON.stringify(relays)]);
    sandbox = await startProcess(holding, `${folder}/sandbox.log`);
    await until('the sandbox', () => (sandbox.assertRunning(), sandbox.printed()));
    for (const container of runnable) {
      const { name, args = [] } = container;
      const inSandbox = ['nsenter', `--target=${sandbox.pid}`, '--user', '--net', '--preserve-credentials'];
      const withMounts = ['unshare', '--mount', 'sh', '-c', BIND_AND_RUN, runFolderOf(name)];
      const expanded = args.map((argument) => expand(argument, env[name]));
      const command = [...inSandbox, ...withMounts, programOf(container), ...expanded];
      const variables = { HOME: folder, ...API_SERVER, ...env[name] };
      processes.set(container, await startProcess(command, `${folder}/${name}.log`, variables));
    }
  }

  const answers = ({ httpGet: { port, path } }) =>
    once(get({ socketPath: socketOf(port), path, agent: false }), 'response').then(
      ([response]) => response.resume().statusCode === 200,
      () => false,
    );
  const probes = () => [...processes.keys()].flatMap((c) => [c.readinessProbe, c.livenessProbe].filter(Boolean));

  return {
    pod,
    env,
    socketOf,
    start,
    updateVolumes,
    /** A file as the named container sees it. */
    read: (container, path) => readFileSync(onHost(container, path), 'utf8'),
    logs: () => [...processes].map(([{ name }, started]) => ({ name, text: started.printed() })),
    assertRunning: () => processes.forEach((started) => started.assertRunning()),
    passesProbes: async () => (await Promise.all(probes().map(answers))).every(Boolean),
    async stop(signal) {
      await Promise.all([...processes.values()].map((started) => started.stop(signal)));
      await sandbox?.stop();
    },
  };
}
