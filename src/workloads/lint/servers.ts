// Which Server governs each port of each workload, and the Servers that govern nothing.
import type { LabelSelector } from 'kubernetes-types/meta/v1.js';
import { INJECT } from '../../base/linkerd-names.js';
import { TYPES } from '../../render/policies/references.js';
import { type Entry, type Namespace, report, soundIn, type Typed } from './inventory.js';
import type { Workload } from './pods.js';
import { selectionAmong } from './selection.js';

export type Server = Typed<'Server'>;

/** The Server of each port of a workload that has one. */
export type Bindings = ReadonlyMap<Workload, ReadonlyMap<number, Server>>;

const PORT = ['spec', 'port'];
const isExternal = ({ entry }: Workload): boolean => entry.type === TYPES.externalWorkload;
const folderOf = ({ file }: Entry): string | undefined => file?.replace(/[^/\\]*$/, '');

/** The controller takes a number whether or not a container declares it. */
const portsPicked = ({ ports }: Workload, port: number | string): number[] =>
  typeof port === 'number' ? [port] : ports.filter(({ name }) => name === port).map(({ number }) => number);

function checkPort(server: Server, selected: readonly Workload[], { inventory }: Namespace): void {
  const { port } = server.object.spec;
  if (selected.some(({ ports }) => ports.some(({ name, number }) => name === port || number === port))) return;
  const declared = selected.slice(0, 10).flatMap(({ ports }) => ports.filter(({ path }) => path));
  const choices = new Set(
    declared.map(({ name, number }) => String(typeof port === 'string' ? (name ?? number) : number)),
  );
  const advice =
    (typeof port === 'string' && inventory.suggest(port, choices)) ||
    (choices.size > 0
      ? ` Choose from ${[...choices].slice(0, 10).join(', ')}, or declare it.`
      : ' Declare it in the container.');
  report(server, 'unknown-port', PORT, `No pod that it selects declares the TCP port ${port}.${advice}`);
}

function checkProxies(server: Server, selected: readonly Workload[], { isUndescribed }: Namespace): void {
  const { port } = server.object.spec;
  // A wide selector is not meant for the pods that stay out of the mesh on purpose.
  const meant = selected.some(({ proxy }) => proxy === 'meshed')
    ? selected.filter(({ proxy }) => proxy !== 'excluded')
    : selected;
  const bare = meant.find(({ proxy }) => proxy !== 'meshed');
  if (bare) {
    const advice =
      bare.proxy === 'unasked' && isUndescribed
        ? `Give it ${INJECT}: enabled or, if its Namespace has that, add the Namespace to the input.`
        : 'Add it to the mesh.';
    const sentences = `It selects ${bare.entry.title}, which has no proxy to enforce it. ${advice}`;
    return report(server, 'no-proxy', ['spec', 'podSelector'], sentences);
  }
  const skipping = meant.find((workload) => portsPicked(workload, port).some(workload.skips));
  if (skipping) {
    const sentences = `${skipping.entry.title} has this port in skip-inbound-ports, so no proxy enforces it. Take it out there.`;
    report(server, 'no-proxy', PORT, sentences);
  }
}

/** A Server that stands twice under one name is one Server in two environments, and no conflict. */
function bind(server: Server, selected: readonly Workload[], bindings: Map<Workload, Map<number, Server>>): void {
  let clash: readonly [other: Server, port: number, workload: Workload] | undefined;
  for (const workload of selected) {
    const bound = bindings.get(workload) ?? new Map<number, Server>();
    bindings.set(workload, bound);
    for (const port of portsPicked(workload, server.object.spec.port)) {
      const other = bound.get(port);
      if (!other) bound.set(port, server);
      else if (other.name !== server.name) clash ??= [other, port, workload];
    }
  }
  if (!clash) return;
  const [other, port, { entry }] = clash;
  // Objects that state no namespace, in different folders, may well be applied in different ones.
  const isCertain = server.namespace !== '' || [other, entry].every((one) => folderOf(one) === folderOf(server));
  const sentences = `It selects port ${port} of ${entry.title}, as the Server ${other.name} does. Linkerd ignores the newer of the two, so narrow a selector or remove one.`;
  report(server, 'server-conflict', PORT, sentences, isCertain);
}

export function bindServers(namespace: Namespace): Bindings {
  const bindings = new Map<Workload, Map<number, Server>>();
  const servers = soundIn(namespace, TYPES.server);
  if (servers.length === 0) return bindings;
  const select = selectionAmong(namespace.workloads, ({ labels }) => labels);
  for (const server of servers) {
    const field = server.object.spec.podSelector ? 'podSelector' : 'externalWorkloadSelector';
    const ofMachines = field !== 'podSelector';
    const selected = select(server.object.spec[field] as LabelSelector).filter((one) => isExternal(one) === ofMachines);
    if (selected.length === 0) {
      const labelled = ofMachines ? 'an ExternalWorkload' : 'a pod template';
      const sentences = `It selects no workload, so it protects no port. Give it the labels of ${labelled}.`;
      report(server, 'empty-selector', ['spec', field], sentences);
      continue;
    }
    checkPort(server, selected, namespace);
    checkProxies(server, selected, namespace);
    bind(server, selected, bindings);
  }
  return bindings;
}
