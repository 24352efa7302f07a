import type { V1EnvVar, V1NodeAffinity, V1Toleration } from '@kubernetes/client-node';
import type { Toleration } from 'kubernetes-types/core/v1.js';
import { presets, type ProxyValues, render, type Values, type VizValues } from 'linkerd-render';
import { generate } from 'linkerd-render/credentials';
import { loadExtension } from 'linkerd-render/node';

const proxy: ProxyValues = { logLevel: 'debug', resources: { cpu: { request: '100m' } } };
const viz: VizValues = { enabled: true };
render({ proxy, viz, 'x-anchors': [1] });

const constant = {
  proxy: { opaquePorts: [25, 3306], additionalEnv: [{ name: 'A', value: 'b' }] },
  tolerations: [{ key: 'mesh', operator: 'Exists' }],
  imagePullSecrets: [{ name: 'registry' }],
} as const;
render(constant);
render([presets.ha, constant] as const);

declare const [tolerations, others, additionalEnv, nodeAffinity]: [
  V1Toleration[],
  Toleration[],
  V1EnvVar[],
  V1NodeAffinity,
];
render({ tolerations, nodeAffinity, proxy: { additionalEnv }, viz: { tolerations: others } });
// @ts-expect-error: within Kubernetes' shapes too, a key must be known
render({ proxy: { additionalEnv: [{ name: 'A', valueFrom: { feildRef: { fieldPath: 'a' } } }] } });
// @ts-expect-error: an item of a list must be whole
render({ imagePullSecrets: [{}] });

declare const isProduction: boolean;
const layers = [isProduction ? presets.ha : undefined, { clusterDomain: isProduction ? 'a' : undefined }];
render([...layers, generate(layers).values]);

render({ nodeSelector: { 'kubernetes.io/os': null }, proxy: { opaquePorts: null } });
// @ts-expect-error: nothing could be rendered without it
render({ clusterDomain: null });

const [named, other, unnamed] = [loadExtension<'echo'>('a'), loadExtension<'other'>('b'), loadExtension('c')];
render({ echo: { enabled: true }, other: {}, proxy }, { extensions: [named, other] });
render([presets.ha, named.presets.ha ?? {}], { extensions: [named] });
// @ts-expect-error: a typo beside an extension
render({ echo: { enabled: true }, clusterDomian: 'a' }, { extensions: [named] });
// @ts-expect-error: a typo beside an extension whose name the compiler does not know
render({ clusterDomian: 'a' }, { extensions: [unnamed] });
// @ts-expect-error: its key needs the extension
export const without: Values = { echo: { enabled: true } };
