// Holds a running pod's proxy to the one that the injector would give it now.
import type { Container } from 'kubernetes-types/core/v1.js';
import { boundedCache } from '../base/once.js';
import { compare } from '../kubernetes/compare.js';
import { containersOf } from '../kubernetes/kinds.js';
import type { ManifestOf } from '../kubernetes/manifest-kinds.js';
import { isLinkerds } from '../workloads/find/proxies.js';

export type PodObject = ManifestOf<'Pod'>;

/** The anchors are compared as certificates, the ports follow other webhooks' containers, and viz adds the last. */
const OTHER_VARIABLES = [
  'LINKERD2_PROXY_IDENTITY_TRUST_ANCHORS',
  'LINKERD2_PROXY_INBOUND_PORTS',
  'LINKERD2_PROXY_TAP_SVC_NAME',
];

/** Other webhooks mount volumes in every container, and platforms add to its security context, so those are left out. */
function settingsIn({ volumeMounts: _mounts, securityContext, env, resources, ...container }: Container): Container {
  return {
    ...container,
    env: env?.filter(({ name }) => !OTHER_VARIABLES.includes(name)),
    // In a pod, the API server makes a request of each limit that has none.
    resources: resources?.limits
      ? { ...resources, requests: { ...resources.limits, ...resources.requests } }
      : resources,
    securityContext: { runAsUser: securityContext?.runAsUser, runAsGroup: securityContext?.runAsGroup },
  };
}

/** Thousands of pods share a few of these texts, and each is kept once. */
const shared = boundedCache<string>(256);

/** Linkerd's containers in a pod, as JSON. */
export const proxySettingsOf = (pod: PodObject): string =>
  shared(JSON.stringify(containersOf(pod).filter(isLinkerds).map(settingsIn)), (text) => text);

const podWith = (containers: Container[]): PodObject => ({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { name: 'pod' },
  spec: { containers },
});

export interface SettingChange {
  /** A variable, a container, or a container's field, such as `linkerd-proxy.resources`. */
  readonly name: string;
  /** Whether admission is known to rewrite it, as for an image's registry or a default limit. */
  readonly mayBeRewritten: boolean;
  /** Whether only the running pod has it. */
  readonly isExtra: boolean;
}

const SETTING = /^spec\.containers\[([^\]]+)\](?:\.env\[([^\]]+)\]|\.(\w+))?/;
const REWRITTEN = ['image', 'imagePullPolicy', 'resources', 'securityContext'];

/** Where a running pod's settings are not the expected ones. Both are as `proxySettingsOf` gives them. */
export function changedSettings(expected: string, running: string): SettingChange[] {
  const [wanted, live] = [expected, running].map((text) => podWith(JSON.parse(text) as Container[]));
  return compare(wanted as PodObject, live as PodObject).flatMap(({ path, rendered, isCosmetic }) => {
    const [, container = '', variable, field] = SETTING.exec(path) ?? [];
    const isExtra = rendered === undefined;
    const isAnothers = isExtra && (variable ? !variable.startsWith('LINKERD2_') : field === 'envFrom');
    const name = variable ?? (field ? `${container}.${field}` : container);
    return isCosmetic || isAnothers ? [] : [{ name, mayBeRewritten: REWRITTEN.includes(field ?? ''), isExtra }];
  });
}
