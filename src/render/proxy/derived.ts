// What follows from the values alike for the pods of every chart.
import { CREATED_BY } from '../../base/linkerd-names.js';
import { type Path, valueAt } from '../../base/tree.js';
import { readYaml } from '../../base/yaml/read.js';
import { versionLabel } from '../engine/helpers.js';
import { describe, type Fault, warning } from '../values/fault.js';
import type { RootValues } from '../values/types.js';

type Resources = RootValues['proxy']['resources'];

/** One control-plane pod's proxy resources: its own, and the root's wherever it sets none. */
export function proxyResourcesOver(root: Resources, own: RootValues['identityProxyResources']): Resources {
  const overlay = (resource: keyof Resources): Resources['cpu'] => ({
    request: own?.[resource]?.request || root[resource].request,
    limit: own?.[resource]?.limit || root[resource].limit,
  });
  return { cpu: overlay('cpu'), memory: overlay('memory'), 'ephemeral-storage': overlay('ephemeral-storage') };
}

/** The controller PodMonitor's namespace selector, which Linkerd keeps as YAML text. */
export function monitoredNamespaces({ podMonitor, namespace }: RootValues): unknown {
  const text = podMonitor.controller.namespaceSelector;
  // Standing alone it is quoted, as a namespace may be named `123` or `no`.
  const filled = text.replace(/\{\{-? *\$?\.Release\.Namespace *-?\}\}/g, (match, offset: number) =>
    /^[\s[,][\s\],]?$/.test(text.charAt(offset - 1) + text.charAt(offset + match.length))
      ? `"${namespace}"`
      : namespace,
  );
  return readYaml(filled)[0] ?? {};
}

/** Names Linkerd's version and not ours, so that a new release of this library restarts no pod. */
export const createdBy = ({ linkerdVersion }: RootValues): Record<string, string> => ({
  [CREATED_BY]: `linkerd-render ${linkerdVersion}`,
});

interface Image {
  readonly name: string;
  readonly version?: string;
}

/** An image with no version of its own follows Linkerd's. */
export const imageVersion = ({ version }: Pick<Image, 'version'>, linkerdVersion: string): string =>
  version || linkerdVersion;

export const imageReference = (image: Image, linkerdVersion: string): string =>
  `${image.name}:${imageVersion(image, linkerdVersion)}`;

export const anyAddress = ({ disableIPv6 }: { disableIPv6: boolean }): string => (disableIPv6 ? '0.0.0.0' : '[::]');

/** Labels or annotations. One that is unset is left out. */
export type Labels = Readonly<Record<string, string | undefined>>;

export interface Variable {
  readonly name: string;
}

interface SpreadConstraint {
  readonly labelSelector?: object;
}

export const PART_OF_LINKERD = { 'app.kubernetes.io/part-of': 'Linkerd' };

export const SAFE_TO_EVICT = { 'cluster-autoscaler.kubernetes.io/safe-to-evict': 'true' };

/** Pods that must not share a node can only be replaced one by one, as there may be no node to spare. */
export const ONE_AT_A_TIME = { rollingUpdate: { maxUnavailable: 1 } };

/**
 * Kubernetes' own default. Server-side apply removes only what it has set, and refuses a change to Recreate while the
 * `rollingUpdate` that the API server filled in remains.
 */
export const ROLLING = { rollingUpdate: {} };

/** A constraint that selects no pods of its own counts those of its Deployment. */
export const spreadOver = (selector: Labels, constraints: readonly SpreadConstraint[] = []): SpreadConstraint[] =>
  constraints.map((own) => ({ ...own, labelSelector: own.labelSelector ?? { matchLabels: selector } }));

export const workloadLabels = (component: string, version: string): Labels => ({
  'app.kubernetes.io/name': component,
  ...PART_OF_LINKERD,
  'app.kubernetes.io/version': versionLabel(version),
});

/** A container's variables from several lists. Of those with one name the last counts, and only it is kept. */
export function variablesOf(...lists: (readonly Variable[] | undefined)[]): Variable[] {
  const all = lists.flatMap((list) => list ?? []);
  const last = new Map(all.map((variable, index) => [variable.name, index]));
  return all.filter(({ name }, index) => last.get(name) === index);
}

/** A warning for each of the user's annotations, which stand at `path`, that gives way to one which `pods` need. */
export const overruledAnnotations = (given: unknown, path: Path, needed: Labels, pods: string): (Fault | false)[] =>
  Object.entries(needed).map(
    ([key, value]) =>
      (valueAt(given, [key]) ?? value) !== value &&
      warning([...path, key], `is ignored for ${pods}, which work only with ${describe(value)}.`),
  );
