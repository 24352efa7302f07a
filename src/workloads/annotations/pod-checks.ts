import type { ContainerPort } from 'kubernetes-types/core/v1.js';
import { parseQuantity } from '../../base/formats/units.js';
import { POD_SECURITY } from '../../base/linkerd-names.js';
import { isEmpty, type Path, type Tree } from '../../base/tree.js';
import { FLOAT_THRESHOLD, type Release, whyInitIsMissing } from '../../render/linkerd/releases.js';
import type { RootValues } from '../../render/values/types.js';
import { annotationPath, mapsIn, type Pod, portsOf } from '../find/pod.js';
import type { Subject } from '../find/subject.js';
import { isPortName } from './forms.js';
import type { Settings } from './settings.js';
import { keysByName, type ValuePath } from './table.js';

/** What the checks read of the root values. */
export interface ProxyValues {
  /** Unset where no values are given. */
  readonly cniEnabled?: boolean;
  readonly identity: Pick<RootValues['identity'], 'serviceAccountTokenProjection'>;
  readonly proxy: Partial<RootValues['proxy']> & Pick<RootValues['proxy'], 'ports'>;
  readonly proxyInit?: RootValues['proxyInit'];
  readonly imageDigests?: RootValues['imageDigests'];
}

/** For where none are given. A test holds them to the chart's defaults. */
export const DEFAULT_VALUES: ProxyValues = {
  identity: { serviceAccountTokenProjection: true },
  proxy: { nativeSidecar: true, uid: 2102, ports: { admin: 4191, control: 4190, inbound: 4143, outbound: 4140 } },
};

const PORTS = (['admin', 'control', 'inbound', 'outbound'] as const).map(
  (role) => [role, `proxy.ports.${role}`] as const,
);
const BOUNDS = (['cpu', 'memory', 'ephemeral-storage'] as const).map(
  (resource) => [resource, `proxy.resources.${resource}.request`, `proxy.resources.${resource}.limit`] as const,
);

/** A pod that is to have a proxy, with the values that the proxy starts from. */
export interface MeshedPod {
  readonly subject: Subject;
  readonly pod: Pod;
  readonly settings: Settings;
  /** The Namespace's settings, which stand under the pod's. */
  readonly inherited?: Settings;
  readonly release: Release;
  readonly values: ProxyValues;
}

const annotated = ({ settings, inherited }: MeshedPod, path: ValuePath): unknown =>
  settings.get(path)?.value ?? inherited?.get(path)?.value;

const effective = (
  meshed: MeshedPod,
  key: 'uid' | 'nativeSidecar' | 'waitBeforeExitSeconds' | 'enableShutdownEndpoint',
): unknown => annotated(meshed, `proxy.${key}`) ?? meshed.values.proxy[key];

function portFault({ containerPort, protocol }: ContainerPort, proxyPorts: readonly unknown[]): string | undefined {
  if (protocol === 'UDP') {
    return `has the UDP port ${containerPort}. The proxy carries only TCP, so this traffic stays outside the mesh.`;
  }
  const role = PORTS.find((_, index) => proxyPorts[index] === containerPort)?.[0];
  return (
    role &&
    `uses port ${containerPort}, which is the proxy's ${role} port. Move it, or set config.linkerd.io/${role}-port.`
  );
}

function checkContainers(
  meshed: MeshedPod,
  list: 'initContainers' | 'containers',
  proxyPorts: readonly unknown[],
): void {
  const { subject, pod } = meshed;
  const uid = effective(meshed, 'uid');
  pod[list].forEach((container, index) => {
    const warn = (path: Path, message: string): void =>
      subject.warn([...pod.path, 'spec', ...path], `Container ${container.name} ${message}`);
    const ownUser = container.securityContext?.runAsUser;
    if ((ownUser ?? pod.spec.securityContext?.runAsUser) === uid) {
      warn(
        [...(ownUser === uid ? [list, index] : []), 'securityContext', 'runAsUser'],
        `runs as the proxy's UID ${String(uid)}, so its outbound traffic bypasses the proxy and mTLS. Give it another user, or set config.linkerd.io/proxy-uid.`,
      );
    }
    mapsIn(container.ports).forEach((port, at) => {
      const fault = portFault(port, proxyPorts);
      if (fault) warn([list, index, 'ports', at], fault);
    });
  });
}

/** The injector holds each digest as part of a tag, and knows nothing of `imageDigests`. */
function checkDigests({ subject, pod, settings }: MeshedPod): void {
  for (const owner of ['proxy', 'proxyInit', 'debugContainer'] as const) {
    const [name, tag] = [settings.get(`${owner}.image.name`), settings.get(`${owner}.image.version`)];
    if (tag && !String(tag.value).includes('@')) {
      const message = `${tag.key} names a tag without a digest, although imageDigests is set. Write it as TAG@sha256:HEX, or remove it.`;
      subject.refuse(annotationPath(pod, tag.key), message);
    } else if (name && !tag) {
      const message = `${name.key} changes the image's name, but the digest from imageDigests stays. Unless this is a copy of the same image, annotate its version too, as TAG@sha256:HEX.`;
      subject.warn(annotationPath(pod, name.key), message);
    }
  }
}

/** Faults that no annotation shows alone. */
function checkSettings(meshed: MeshedPod, proxyPorts: readonly unknown[]): void {
  const { subject, pod, settings, release, values } = meshed;
  const refuse = (path: ValuePath, message: string): void => {
    const key = settings.get(path)?.key;
    if (key !== undefined) subject.refuse(annotationPath(pod, key), `${key} ${message}`);
  };
  for (const [index, [, path]] of PORTS.entries()) {
    const other = PORTS.find((_, at) => at !== index && proxyPorts[at] === proxyPorts[index]);
    if (other) refuse(path, `is also the proxy's ${other[0]} port. Choose another.`);
  }
  for (const [resource, request, limit] of BOUNDS) {
    const bounds = values.proxy.resources?.[resource];
    const low = (annotated(meshed, request) ?? bounds?.request ?? '') as string;
    const high = (annotated(meshed, limit) ?? bounds?.limit ?? '') as string;
    if ((parseQuantity(low) ?? 0) <= (parseQuantity(high) ?? Infinity)) continue;
    const message = `leaves the proxy's ${resource} request, ${low}, above its limit, ${high}. Raise the limit, or lower the request.`;
    refuse(settings.has(request) ? request : limit, message);
  }
  if (settings.get('proxy.uid')?.value === 0 && isEmpty(values.proxy.securityContext)) {
    refuse('proxy.uid', 'is 0, but the proxy must not run as root, so the pod would not start. Choose another.');
  }
  if (
    !release.nativeSidecarCanWait &&
    effective(meshed, 'nativeSidecar') &&
    effective(meshed, 'waitBeforeExitSeconds')
  ) {
    refuse(
      settings.has('proxy.waitBeforeExitSeconds') ? 'proxy.waitBeforeExitSeconds' : 'proxy.nativeSidecar',
      `makes the proxy a native sidecar that waits before it exits, on which the injector of ${release.tag} fails. Remove one of the two settings.`,
    );
  }
  if (values.imageDigests) checkDigests(meshed);
  // Without values, the cluster's release is not known.
  const proxyTag = values.cniEnabled === false && settings.get('proxy.image.version')?.value;
  const missingInit = typeof proxyTag === 'string' && whyInitIsMissing(release, proxyTag);
  if (missingInit) refuse('proxy.image.version', missingInit);
  const isRootless = values.proxyInit?.runAsRoot === false && !values.cniEnabled;
  if (isRootless && settings.get('proxyInit.closeWaitTimeoutSecs')?.value) {
    refuse(
      'proxyInit.closeWaitTimeoutSecs',
      'needs an init container that runs as root. Set proxyInit.runAsRoot to true.',
    );
  }
}

/** A Namespace may name ports that only some of its pods have, so only a pod's own annotation is checked. */
function checkPortNames({ subject, pod, settings, release }: MeshedPod, ownAnnotations: Tree): void {
  const opaque = settings.get('proxy.opaquePorts');
  if (!opaque || !Object.hasOwn(ownAnnotations, opaque.key)) return;
  const names = new Set(portsOf(release, pod).map(({ name }) => name));
  for (const name of String(opaque.value)
    .split(',')
    .filter((port) => isPortName(port) && !names.has(port))) {
    subject.refuse(
      annotationPath(pod, opaque.key),
      `${opaque.key} names ${name}, but no port has that name. Give its number.`,
    );
  }
}

/** With the shutdown endpoint on, the pod's own program can stop the proxy. */
function warnOfEndlessJob(meshed: MeshedPod): void {
  const { subject, pod } = meshed;
  const runsToAnEnd = subject.kind.endsWith('Job') || (pod.spec.restartPolicy ?? 'Always') !== 'Always';
  if (!runsToAnEnd || effective(meshed, 'nativeSidecar') || effective(meshed, 'enableShutdownEndpoint')) return;
  subject.warn(
    [...pod.path, 'spec'],
    `It would never finish, as its proxy is not a native sidecar and keeps running. Set ${keysByName(meshed.release).get('proxy-enable-native-sidecar')} to "true".`,
  );
}

/** For a pod that the injector meshes. Manual mode writes such an ID as it is. */
export function warnOfLargeIds({ subject, pod, settings, values }: MeshedPod): void {
  for (const path of values.cniEnabled ? [] : (['proxy.uid', 'proxy.gid'] as const)) {
    const { key, value } = settings.get(path) ?? {};
    if (key === undefined || Number(value) < FLOAT_THRESHOLD) continue;
    subject.warn(
      annotationPath(pod, key),
      `Without the CNI plugin, the injector passes a ${key} of a million or more as a float, and the pod then fails to start.`,
    );
  }
}

/** `labels` are those of the subject's Namespace, or its own if it is one. */
export function warnOfPodSecurity(subject: Subject, values: ProxyValues, labels: Tree = {}): void {
  const level = labels[POD_SECURITY];
  if ((level !== 'baseline' && level !== 'restricted') || values.cniEnabled) return;
  const isOwn = subject.kind === 'Namespace';
  subject.warn(
    isOwn ? ['metadata', 'labels', POD_SECURITY] : ['metadata', 'namespace'],
    `${isOwn ? 'It' : 'Its Namespace'} enforces the Pod Security level ${level}, which bars the init container linkerd-init, so no meshed pod can be created. Linkerd's CNI plugin is needed there. If your install has it, give values with cniEnabled: true.`,
  );
}

export function checkMeshed(meshed: MeshedPod, ownAnnotations: Tree = meshed.pod.annotations): void {
  const proxyPorts = PORTS.map(([role, path]) => annotated(meshed, path) ?? meshed.values.proxy.ports[role]);
  if (meshed.settings.size > 0) checkSettings(meshed, proxyPorts);
  checkPortNames(meshed, ownAnnotations);
  warnOfEndlessJob(meshed);
  checkContainers(meshed, 'initContainers', proxyPorts);
  checkContainers(meshed, 'containers', proxyPorts);
}
