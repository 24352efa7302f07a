// The ports and the probes that nothing allows.
import type { ServiceSpec } from 'kubernetes-types/core/v1.js';
import { addTo } from '../../base/groups.js';
import { HTTP_ROUTES, TYPES } from '../../render/policies/references.js';
import { treeOf } from '../../render/policies/rules.js';
import { mapsIn } from '../find/pod.js';
import { ANYONE, grantedByDefault, Grants, NOBODY, takesProbe } from './grants.js';
import { type Namespace, report } from './inventory.js';
import type { HttpProbe, Port, Workload } from './pods.js';
import { selectionAmong } from './selection.js';
import type { Bindings, Server } from './servers.js';

/** The ports, by number or name, to which Services send each workload's traffic. */
function servedPorts({ inventory, name, workloads }: Namespace): Map<Workload, unknown[]> {
  const served = new Map<Workload, unknown[]>();
  const select = selectionAmong(workloads, ({ labels }) => labels);
  for (const { object } of inventory.all(name, TYPES.service)) {
    const { selector, ports }: ServiceSpec = treeOf(object.spec);
    const tcp = mapsIn(ports).filter(({ protocol }) => (protocol ?? 'TCP') === 'TCP');
    const matchLabels = treeOf(selector) as Record<string, string>;
    for (const workload of Object.keys(matchLabels).length > 0 ? select({ matchLabels }) : []) {
      for (const { port, targetPort } of tcp) addTo(served, workload, targetPort ?? port);
    }
  }
  return served;
}

/** Those that take requests: all that it declares or a Service sends to, but for one that is there for its probes. */
function requestPorts({ ports, probes, skips }: Workload, served: readonly unknown[]): Port[] {
  const own = ports.filter(({ path }) => path);
  const isForProbes = ({ number, name }: Port): boolean =>
    own.length > 1 && probes.some(({ port }) => port === number) && !served.includes(number) && !served.includes(name);
  const undeclared = [...new Set(served)].filter(
    (port) => typeof port === 'number' && !ports.some(({ number }) => number === port),
  );
  return [...own.filter((port) => !isForProbes(port)), ...undeclared.map((port) => ({ number: Number(port) }))].filter(
    ({ number }) => !skips(number),
  );
}

function whyProbeFails(
  { request }: HttpProbe,
  workload: Workload,
  server: Server | undefined,
  grants: Grants,
): string | false {
  const ALLOW = 'an AuthorizationPolicy that asks for no identity';
  if (!server) {
    const isRefused = request === undefined && grantedByDefault(workload.defaultPolicy) < ANYONE;
    return isRefused && `only plain HTTP probes pass the default policy. Give its port a Server and ${ALLOW}.`;
  }
  const named = `the Server ${server.name}`;
  const routes = grants.routesOf(server);
  if (request === undefined || /^(?:opaque|TLS)$/.test(server.object.spec.proxyProtocol ?? '')) {
    const isAllowed = [undefined, ...routes].some((route) => grants.at(server, route) === ANYONE);
    return !isAllowed && `${named} does not let the kubelet in. Give it ${ALLOW}.`;
  }
  const httpRoutes = routes.filter(({ type }) => HTTP_ROUTES.includes(type));
  const isAllowed = httpRoutes.some((route) => takesProbe(route, request) && grants.at(server, route) === ANYONE);
  return (
    httpRoutes.length > 0 &&
    !isAllowed &&
    `${named} has routes, and none lets the kubelet in at ${request}. Add a route for that path, with ${ALLOW}.`
  );
}

export function checkAccess(namespace: Namespace, bindings: Bindings): void {
  const grants = new Grants(namespace);
  // What a broken policy was to allow is not known.
  const policies = [TYPES.server, TYPES.authorizationPolicy, TYPES.serverAuthorization];
  if (policies.some((type) => namespace.inventory.all(namespace.name, type).some(({ isSound }) => !isSound))) return;
  const guarded = namespace.workloads.filter(
    (one) =>
      one.proxy !== 'excluded' &&
      (one.proxy === 'meshed' || namespace.isUndescribed) &&
      (bindings.has(one) || grantedByDefault(one.defaultPolicy) < ANYONE),
  );
  const served = guarded.length > 0 ? servedPorts(namespace) : undefined;
  const inUse = new Set<Server>();
  for (const workload of guarded) {
    const serverAt = (port: number): Server | undefined => bindings.get(workload)?.get(port);
    for (const { number, path = ['spec'] } of requestPorts(workload, served?.get(workload) ?? [])) {
      const server = serverAt(number);
      if (server) inUse.add(server);
      else if (grantedByDefault(workload.defaultPolicy) === NOBODY) {
        const sentences = `Its default policy is deny and no Server selects port ${number}, so every request to that port is refused. Add a Server and an AuthorizationPolicy.`;
        report(workload.entry, 'denied-port', path, sentences);
      }
    }
    for (const probe of workload.probes.filter(({ port }) => !workload.skips(port))) {
      const reason = whyProbeFails(probe, workload, serverAt(probe.port), grants);
      if (reason) report(workload.entry, 'denied-probe', probe.path, `${probe.title} will fail, as ${reason}`);
    }
  }
  for (const server of inUse) {
    if ([undefined, ...grants.routesOf(server)].some((route) => grants.at(server, route) > NOBODY)) continue;
    const sentences =
      'No policy allows a client, so every request to its port is refused. Add an AuthorizationPolicy that targets it.';
    report(server, 'denied-port', ['spec', 'port'], sentences);
  }
}
