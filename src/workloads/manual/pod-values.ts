import type { ContainerPort } from 'kubernetes-types/core/v1.js';
import { withValueAt } from '../../base/copies.js';
import { parseQuantity } from '../../base/formats/units.js';
import { distinctBy, type Tree } from '../../base/tree.js';
import type { Release } from '../../render/linkerd/releases.js';
import type { Variable } from '../../render/proxy/derived.js';
import type { PodFacts } from '../../render/proxy/sidecar.js';
import type { RootValues } from '../../render/values/types.js';
import type { MeshedPod } from '../annotations/pod-checks.js';
import type { Settings } from '../annotations/settings.js';
import { isValuePath, type ValuePath } from '../annotations/table.js';
import { type Pod, portsOf, servingContainers } from '../find/pod.js';
import { tokenMount } from '../find/proxies.js';

/** Values that one pod changes, by dotted path. */
export type Overrides = (readonly [path: ValuePath, value: unknown])[];

const TRACE_ATTRIBUTE = 'resource.opentelemetry.io/';
/** linkerd-init cannot set its firewall rules without these. */
const NEEDED_BY_INIT: readonly unknown[] = ['NET_ADMIN', 'NET_RAW'];

/** Later lists win, by name, in the earlier place. */
const byName = (...lists: unknown[]): Variable[] =>
  distinctBy(
    lists.flatMap((list) => (list ?? []) as Variable[]),
    ({ name }) => name,
  );

function numberedPorts(list: string, ports: readonly ContainerPort[]): string {
  const numbers = new Map(ports.map(({ name, containerPort }) => [name, containerPort]));
  return list
    .split(',')
    .map((port) => (numbers.has(port) ? String(numbers.get(port)) : port))
    .filter((port) => /^[\d-]+$/.test(port))
    .join(',');
}

function traceLabels({ labels, annotations }: Pod): Tree {
  const service = labels['app.kubernetes.io/instance'] ?? labels['app.kubernetes.io/name'];
  const attributes = Object.entries(annotations)
    .filter(([key]) => key.startsWith(TRACE_ATTRIBUTE))
    .map(([key, value]) => [key.slice(TRACE_ATTRIBUTE.length), String(value)]);
  return Object.fromEntries([
    ...(service === undefined ? [] : [['service.name', String(service as string)]]),
    ...attributes,
  ]) as Tree;
}

/** Linkerd's containers take the capabilities of the pod's first one, so that a policy which admits it admits them too. */
function capabilityOverrides({ proxy }: RootValues, { containers }: Pod): Overrides {
  const capabilities = containers[0]?.securityContext?.capabilities ?? proxy.capabilities;
  if (capabilities == null) return [];
  const [add = [], drop = []] = [capabilities.add, capabilities.drop].map((names) => [names ?? []].flat().map(String));
  return [
    ['proxy.capabilities', add.length + drop.length > 0 ? { add, drop } : undefined],
    ['proxyInit.capabilities', { add, drop: drop.filter((name) => !NEEDED_BY_INIT.includes(name)) }],
  ];
}

/** A CPU annotation sets the threads too. The injector leaves out a zero, and with all left out the proxy decides. */
function workerThreads({ proxy }: RootValues, settings: Settings): Tree {
  const workers = proxy.runtime?.workers;
  const cores = (path: ValuePath): number | undefined =>
    settings.has(path) ? Math.ceil(parseQuantity(settings.get(path)?.value as string) ?? 0) : undefined;
  return {
    minimum: (cores('proxy.resources.cpu.request') ?? workers?.minimum) || undefined,
    maximum: (cores('proxy.resources.cpu.limit') ?? workers?.maximum) || undefined,
    maximumCPURatio:
      (settings.get('proxy.runtime.workers.maximumCPURatio')?.value ?? workers?.maximumCPURatio) || undefined,
  };
}

export function overridesFor(values: RootValues, { release, pod, settings, inherited }: MeshedPod): Overrides {
  const inheritedEnv = inherited?.get('proxy.additionalEnv')?.value;
  const overrides = capabilityOverrides(values, pod);
  for (const [path, { value }] of settings) {
    if (path === 'proxy.opaquePorts') overrides.push([path, numberedPorts(value as string, portsOf(release, pod))]);
    else if (path === 'proxy.additionalEnv')
      overrides.push([path, byName(values.proxy.additionalEnv, inheritedEnv, value)]);
    else if (isValuePath(path)) overrides.push([path, value]);
    // Where linkerd-init has an image of its own, one annotation sets both policies.
    if (path === 'proxy.image.pullPolicy' && values.proxyInit.image)
      overrides.push(['proxyInit.image.pullPolicy', value]);
  }
  overrides.push(['proxy.runtime.workers', workerThreads(values, settings)]);
  const { enabled, labels } = values.proxy.tracing;
  if (enabled) overrides.push(['proxy.tracing.labels', { ...labels, ...traceLabels(pod) }]);
  return overrides;
}

export const withOverrides = (values: RootValues, overrides: Overrides): RootValues =>
  overrides.reduce((tree, [path, value]) => withValueAt(tree, path.split('.'), value), values);

/** Declared ports and those of HTTP probes, sorted as text, which is how the injector lists them. */
function inboundPorts(release: Release, pod: Pod): string {
  const ports = new Set<unknown>(portsOf(release, pod).map(({ containerPort }) => containerPort));
  for (const { readinessProbe, livenessProbe } of servingContainers(release, pod))
    ports.add(readinessProbe?.httpGet?.port).add(livenessProbe?.httpGet?.port);
  return [...ports].filter(Number.isInteger).map(String).sort().join(',');
}

export function podFacts({ release, pod, settings }: MeshedPod): PodFacts {
  const mount = tokenMount(pod);
  return {
    inboundPorts: (settings.get('inboundPorts')?.value as string | undefined) ?? inboundPorts(release, pod),
    isGateway: settings.get('gateway')?.value === true,
    isIngress: settings.get('inject')?.value === 'ingress',
    serviceAccountMount: mount && {
      name: `${mount.name}`,
      mountPath: mount.mountPath,
      readOnly: mount.readOnly === true,
    },
  };
}
