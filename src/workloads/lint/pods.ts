// What the rules need to know of a workload's pods, and of the checks that inject has for them.
import type { Container, Probe } from 'kubernetes-types/core/v1.js';
import { isInRanges, parsePorts } from '../../base/formats/networks.js';
import { COMPONENT, CONTROL_PLANE_NAMESPACE, INJECT, PROXY, WORKLOAD_NAMESPACE } from '../../base/linkerd-names.js';
import type { Path, Tree } from '../../base/tree.js';
import { ignoredCodes } from '../../render/policies/faults.js';
import { itemsOf, treeOf } from '../../render/policies/rules.js';
import { checkAnnotations, settingsOf } from '../annotations/settings.js';
import { inheritedFrom } from '../annotations/table.js';
import type { Kind } from '../find/kinds.js';
import { mapsIn, type Metadata, type Pod, readPod } from '../find/pod.js';
import { hasProxy, isOtherProxy, wantsProxy } from '../find/proxies.js';
import type { Subject } from '../find/subject.js';
import { type Injection, injectObject, warnOfMisplaced } from '../inject-step.js';
import type { Entry } from './inventory.js';

export interface Port {
  readonly number: number;
  readonly name?: string | undefined;
  /** Unset for a port of the proxy. */
  readonly path?: Path;
}

/** A probe that goes through the proxy. A TCP probe ends at the proxy, and so always passes. */
export interface HttpProbe {
  readonly port: number;
  /** The path that it asks for. Unset for gRPC and HTTPS, which Linkerd does not let in by itself. */
  readonly request: string | undefined;
  readonly path: Path;
  readonly title: string;
}

export interface Workload {
  readonly entry: Entry;
  readonly labels: Tree;
  readonly ports: readonly Port[];
  readonly probes: readonly HttpProbe[];
  readonly account?: string;
  /** `unasked` is for a pod that neither asks for a proxy nor refuses one. */
  readonly proxy: 'meshed' | 'unasked' | 'excluded';
  /** For the ports that no Server selects. */
  readonly defaultPolicy?: unknown;
  readonly skips: (port: number) => boolean;
}

export interface Install extends Injection {
  readonly controlPlane: string;
}

const PROBES = ['startupProbe', 'livenessProbe', 'readinessProbe'] as const;
const isTcp = ({ protocol = 'TCP' }: { protocol?: unknown }): boolean => protocol === 'TCP';

function portsIn(container: Container, at: Path): Port[] {
  return mapsIn(container.ports).flatMap((port, index) => {
    const path = container.name === PROXY ? undefined : [...at, 'ports', index];
    return isTcp(port) ? { number: port.containerPort, name: port.name, path } : [];
  });
}

function probesIn(container: Container, at: Path): HttpProbe[] {
  return PROBES.flatMap((field) => {
    const { httpGet, grpc }: Probe = container[field] ?? {};
    const given = (httpGet ?? grpc)?.port;
    const port = mapsIn(container.ports).find(({ name }) => name && name === given)?.containerPort ?? given;
    const request =
      httpGet && httpGet.scheme !== 'HTTPS' ? String(httpGet.path ?? '/').replace(/\?.*/s, '') : undefined;
    const title = `The ${field} of container ${container.name}`;
    return typeof port === 'number' ? { port, request, path: [...at, field], title } : [];
  });
}

function proxyOf(pod: Pod, mode: unknown): Workload['proxy'] {
  if (hasProxy(pod)) return 'meshed';
  if (mode === 'disabled' || pod.spec.hostNetwork === true || pod.containers.some(isOtherProxy)) return 'excluded';
  return wantsProxy(mode) ? 'meshed' : 'unasked';
}

/** Those that Linkerd's injector and Kubernetes' controllers add, and that a selector can know beforehand. */
function addedLabels({ name, type, namespace }: Entry, { ownerLabel }: Kind, { controlPlane }: Install): Tree {
  return {
    [CONTROL_PLANE_NAMESPACE]: controlPlane,
    [WORKLOAD_NAMESPACE]: namespace,
    ...(ownerLabel && { [ownerLabel]: name }),
    ...(type === 'Job.batch' && { 'job-name': name, 'batch.kubernetes.io/job-name': name }),
  };
}

/** Leaves in the subject what inject would say of a pod that is to get a proxy, and else what is wrong with its annotations. */
function checkAsInject(subject: Subject, kind: Kind, pod: Pod, isToBeInjected: boolean, install: Install): void {
  if (isToBeInjected) return void injectObject(subject, kind, install);
  checkAnnotations(install.release, subject, pod);
  warnOfMisplaced(subject, pod);
}

export function readWorkload(
  subject: Subject,
  entry: Entry,
  kind: Kind,
  home: Metadata | undefined,
  install: Install,
): Workload | undefined {
  const { release, values } = install;
  const pod = readPod(subject, kind);
  if (!pod) return undefined;
  if (pod.path.length > 0) entry.ignored.push(...ignoredCodes(pod.annotations));
  const annotations = { ...(home && !hasProxy(pod) && inheritedFrom(release, home.annotations)), ...pod.annotations };
  const proxy = proxyOf(pod, annotations[INJECT]);
  const asks = (proxy === 'meshed' || wantsProxy(pod.annotations[INJECT])) && !hasProxy(pod);
  if (!subject.isRefused) checkAsInject(subject, kind, pod, asks && !(COMPONENT in pod.labels), install);

  const settings = settingsOf(release, annotations);
  const skipped = parsePorts(settings.get('proxyInit.ignoreInboundPorts')?.value ?? '');
  const [ports, probes]: [Port[], HttpProbe[]] = [[], []];
  for (const list of ['initContainers', 'containers'] as const) {
    pod[list].forEach((container, index) => {
      const at = [...pod.path, 'spec', list, index];
      for (const port of portsIn(container, at)) ports.push(port);
      probes.push(...probesIn(container, at));
    });
  }
  if (proxy !== 'excluded' && !ports.some(({ name }) => name === PROXY)) {
    const portOf = (role: 'admin' | 'inbound'): number =>
      Number(settings.get(`proxy.ports.${role}`)?.value ?? values.proxy.ports[role]);
    ports.push({ number: portOf('admin'), name: 'linkerd-admin' }, { number: portOf('inbound'), name: PROXY });
    for (const request of ['/live', '/ready'])
      probes.push({
        port: portOf('admin'),
        request,
        path: [...pod.path, 'spec'],
        title: `The proxy's probe ${request}`,
      });
  }
  return {
    entry,
    labels: { ...addedLabels(entry, kind, install), ...pod.labels },
    ports,
    probes,
    account: pod.spec.serviceAccountName ?? pod.spec.serviceAccount,
    proxy,
    defaultPolicy: settings.get('proxy.defaultInboundPolicy')?.value ?? values.proxy.defaultInboundPolicy,
    skips: (port) => isInRanges(port, skipped),
  };
}

/** A machine outside the cluster, which runs a proxy of its own. */
export function readExternalWorkload(entry: Entry): Workload {
  const { metadata, spec } = entry.object;
  const ports = itemsOf(treeOf(spec).ports).map(treeOf).filter(isTcp);
  return {
    entry,
    labels: treeOf(treeOf(metadata).labels),
    ports: ports.map(({ port, name }) => ({ number: Number(port), name: String(name) })),
    probes: [],
    proxy: 'meshed',
    skips: () => false,
  };
}
