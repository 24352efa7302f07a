import { INJECT } from '../../base/linkerd-names.js';
import { oncePer } from '../../base/once.js';
import type { Tree } from '../../base/tree.js';
import type { Release } from '../../render/linkerd/releases.js';
import type { RootValues } from '../../render/values/types.js';
import * as forms from './forms.js';

type DottedPaths<T> = T extends readonly unknown[]
  ? never
  : T extends object
    ? { [Key in keyof T & string]-?: Key | `${Key}.${DottedPaths<T[Key]>}` }[keyof T & string]
    : never;

/** A value that a pod may have its own of. A misspelt path does not compile. */
export type ValuePath = DottedPaths<Pick<RootValues, 'proxy' | 'proxyInit' | 'debugContainer' | 'networkValidator'>>;

/** What an annotation can say of a pod that the values do not hold. */
const POD_FACTS = ['inject', 'debug', 'gateway', 'inboundPorts'] as const;

export type SettingPath = ValuePath | (typeof POD_FACTS)[number];

export const isValuePath = (path: SettingPath): path is ValuePath => !POD_FACTS.some((fact) => fact === path);

export interface Annotation {
  readonly form: forms.AnnotationForm;
  /** What it sets for one pod. */
  readonly path: SettingPath;
  /** Whether the injector copies it from a Namespace to the pods in it. */
  readonly inherited: boolean;
}

type Row = readonly [name: string, path: SettingPath, form: forms.AnnotationForm, scope?: 'pod only'];

const CONFIG = 'config.linkerd.io/';
export const OPAQUE_PORTS = `${CONFIG}opaque-ports`;
export const POD_INBOUND_PORTS = `${CONFIG}pod-inbound-ports`;

/** Of two rows with one path, the later wins. */
const ROWS: readonly Row[] = [
  [INJECT, 'inject', forms.injectMode],

  ['proxy-image', 'proxy.image.name', forms.imageName],
  ['proxy-version', 'proxy.image.version', forms.imageTag],
  ['image-pull-policy', 'proxy.image.pullPolicy', forms.pullPolicy],
  ['init-image', 'proxyInit.image.name', forms.imageName],
  ['init-image-version', 'proxyInit.image.version', forms.requiredImageTag],
  ['enable-debug-sidecar', 'debug', forms.boolean],
  ['debug-image', 'debugContainer.image.name', forms.imageName, 'pod only'],
  ['debug-image-version', 'debugContainer.image.version', forms.imageTag, 'pod only'],
  ['debug-image-pull-policy', 'debugContainer.image.pullPolicy', forms.pullPolicy, 'pod only'],

  ['admin-port', 'proxy.ports.admin', forms.port],
  ['control-port', 'proxy.ports.control', forms.port],
  ['inbound-port', 'proxy.ports.inbound', forms.port],
  ['outbound-port', 'proxy.ports.outbound', forms.port],
  [POD_INBOUND_PORTS, 'inboundPorts', forms.ports],
  [OPAQUE_PORTS, 'proxy.opaquePorts', forms.namedPorts],
  ['proxy-require-identity-inbound-ports', 'proxy.requireIdentityOnInboundPorts', forms.ports],
  ['skip-inbound-ports', 'proxyInit.ignoreInboundPorts', forms.skippedPorts],
  ['skip-outbound-ports', 'proxyInit.ignoreOutboundPorts', forms.skippedPorts],
  ['skip-subnets', 'proxyInit.skipSubnets', forms.networks],
  ['close-wait-timeout', 'proxyInit.closeWaitTimeoutSecs', forms.wholeSeconds, 'pod only'],

  ['proxy-cpu-request', 'proxy.resources.cpu.request', forms.quantity],
  ['proxy-cpu-limit', 'proxy.resources.cpu.limit', forms.quantity],
  ['proxy-cpu-ratio-limit', 'proxy.runtime.workers.maximumCPURatio', forms.ratio, 'pod only'],
  ['proxy-memory-request', 'proxy.resources.memory.request', forms.quantity],
  ['proxy-memory-limit', 'proxy.resources.memory.limit', forms.quantity],
  ['proxy-ephemeral-storage-request', 'proxy.resources.ephemeral-storage.request', forms.quantity],
  ['proxy-ephemeral-storage-limit', 'proxy.resources.ephemeral-storage.limit', forms.quantity],
  ['proxy-uid', 'proxy.uid', forms.count],
  ['proxy-gid', 'proxy.gid', forms.optionalId],

  ['config.alpha.linkerd.io/proxy-enable-native-sidecar', 'proxy.nativeSidecar', forms.boolean],
  ['config.beta.linkerd.io/proxy-enable-native-sidecar', 'proxy.nativeSidecar', forms.boolean, 'pod only'],
  ['proxy-enable-native-sidecar', 'proxy.nativeSidecar', forms.boolean],
  ['proxy-await', 'proxy.await', forms.enabled],
  ['proxy-admin-shutdown', 'proxy.enableShutdownEndpoint', forms.enabled],
  ['config.alpha.linkerd.io/proxy-wait-before-exit-seconds', 'proxy.waitBeforeExitSeconds', forms.count],
  ['shutdown-grace-period', 'proxy.shutdownGracePeriod', forms.milliseconds],

  ['proxy-inbound-connect-timeout', 'proxy.inboundConnectTimeout', forms.milliseconds],
  ['proxy-outbound-connect-timeout', 'proxy.outboundConnectTimeout', forms.milliseconds],
  ['proxy-inbound-discovery-cache-unused-timeout', 'proxy.inboundDiscoveryCacheUnusedTimeout', forms.seconds],
  ['proxy-outbound-discovery-cache-unused-timeout', 'proxy.outboundDiscoveryCacheUnusedTimeout', forms.seconds],
  ['proxy-disable-inbound-protocol-detect-timeout', 'proxy.disableInboundProtocolDetectTimeout', forms.boolean],
  ['proxy-disable-outbound-protocol-detect-timeout', 'proxy.disableOutboundProtocolDetectTimeout', forms.boolean],

  ['default-inbound-policy', 'proxy.defaultInboundPolicy', forms.policy],
  ['enable-external-profiles', 'proxy.enableExternalProfiles', forms.boolean],
  ['enable-gateway', 'gateway', forms.boolean, 'pod only'],

  ['proxy-log-level', 'proxy.logLevel', forms.logFilter],
  ['proxy-log-format', 'proxy.logFormat', forms.logFormat],
  ['proxy-log-http-headers', 'proxy.logHTTPHeaders', forms.headerLogging],
  ['access-log', 'proxy.accessLog', forms.accessLog],
  ['proxy-metrics-hostname-labels', 'proxy.metrics.hostnameLabels', forms.boolean],
  ['proxy-additional-env', 'proxy.additionalEnv', forms.variables],
];

/** Every annotation that the injector of any release reads, by its key. */
export const ANNOTATIONS: ReadonlyMap<string, Annotation> = new Map(
  ROWS.map(([name, path, form, scope]) => [
    name.includes('/') ? name : CONFIG + name,
    { form, path, inherited: !scope },
  ]),
);

/** Those that one release's injector reads. */
export const annotationsOf = oncePer(
  ({ unknownAnnotations, inheritedAnnotations }: Release): ReadonlyMap<string, Annotation> =>
    new Map(
      [...ANNOTATIONS]
        .filter(([key]) => !unknownAnnotations.includes(key))
        .map(([key, row]) => [key, { ...row, inherited: row.inherited || inheritedAnnotations.includes(key) }]),
    ),
);

export const isForPodsOnly = (release: Release, key: string): boolean =>
  annotationsOf(release).get(key)?.inherited === false;

/** Those of a Namespace's annotations that the injector copies to a pod. */
export const inheritedFrom = (release: Release, annotations: Tree): Tree =>
  Object.fromEntries(Object.entries(annotations).filter(([key]) => annotationsOf(release).get(key)?.inherited));

export const isConfigKey = (key: string): boolean => /^config\.(?:alpha\.|beta\.)?linkerd\.io\//.test(key);

export const shortName = (key: string): string => key.slice(key.indexOf('/') + 1);

/** The key that each short name stands for. */
export const keysByName = oncePer(
  (release: Release): ReadonlyMap<string, string> =>
    new Map([...annotationsOf(release).keys()].map((key) => [shortName(key), key])),
);

/** The injector puts what it copies from a Namespace between the quotes of its JSON patch, and escapes nothing. */
export const keysThatBreakThePatch = (release: Release, own: Tree, all: Tree): string[] =>
  Object.keys(inheritedFrom(release, all)).filter((key) => !Object.hasOwn(own, key) && /["\n]/.test(String(all[key])));

export const brokenPatchWarning = (key: string): string =>
  `The injector fails on a pod that inherits a ${key} with a quote or a line break in it, and adds no proxy. Give the pod template that annotation too.`;
