// What a chart's templates are rendered with: the shared partials, and the names that they read with an `@`.
import type { Container } from 'kubernetes-types/core/v1.js';
import { CONTROL_PLANE_NAMESPACE, POD_SECURITY } from '../../base/linkerd-names.js';
import { oncePer } from '../../base/once.js';
import { isEmpty } from '../../base/tree.js';
import { sharedPartials } from '../../generated/partials.js';
import type { Chart } from '../engine/chart.js';
import { createRenderer, type Renderer } from '../engine/runtime.js';
import type { Install, Part, Webhook } from '../linkerd/install.js';
import { createdBy, type Labels } from '../proxy/derived.js';
import type { PublicValues, RootValues, VizValues } from '../values/types.js';

const BASELINE_CAPABILITIES =
  /^(AUDIT_WRITE|CHOWN|DAC_OVERRIDE|FOWNER|FSETID|KILL|MKNOD|NET_BIND_SERVICE|SET(FCAP|GID|PCAP|UID)|SYS_CHROOT)$/;
const BASELINE_SELINUX_TYPE = /^(container(_init|_kvm|_engine)?_t)?$/;

const meetsBaseline = ({ securityContext: context = {}, ports = [] }: Partial<Container>): boolean =>
  !context.privileged &&
  !context.windowsOptions?.hostProcess &&
  (context.capabilities?.add ?? []).every((name) => BASELINE_CAPABILITIES.test(name)) &&
  [context.seccompProfile, context.appArmorProfile].every((profile) => profile?.type !== 'Unconfined') &&
  !(context.seLinuxOptions?.user || context.seLinuxOptions?.role) &&
  BASELINE_SELINUX_TYPE.test(context.seLinuxOptions?.type ?? '') &&
  ports.every(({ hostPort }) => !hostPort);

/** Beyond the baseline. Each pod has the seccomp profile that this level asks for. */
const meetsRestricted = ({ securityContext: context = {} }: Partial<Container>): boolean =>
  context.allowPrivilegeEscalation === false &&
  context.runAsNonRoot === true &&
  context.runAsUser !== 0 &&
  (context.capabilities?.drop ?? []).includes('ALL') &&
  (context.capabilities?.add ?? []).every((name) => name === 'NET_BIND_SERVICE');

/** The containers of a chart's pods whose security context the values decide. */
function shapedContainers({ proxy, networkValidator }: RootValues, part: Pick<Part, 'prefix' | 'values'>): object[] {
  // The injector gives the validator of an extension's pod its context whatever this says.
  const isBare = part.prefix.length === 0 && networkValidator.enableSecurityContext === false;
  const prometheus = part.prefix[0] === 'viz' ? (part.values as VizValues).prometheus : undefined;
  return [
    ...(isEmpty(proxy.securityContext) ? [] : [{ securityContext: proxy.securityContext }]),
    ...(isBare ? [{}] : isEmpty(networkValidator.securityContext) ? [] : [networkValidator]),
    ...((prometheus?.enabled && prometheus.sidecarContainers) || []),
  ];
}

/** The strictest level at which a chart's pods can be created. */
function podSecurityLevel(values: RootValues, part: Pick<Part, 'prefix' | 'values'>): string {
  // linkerd-init needs NET_ADMIN.
  if (!values.cniEnabled) return 'privileged';
  const containers = shapedContainers(values, part);
  if (!containers.every(meetsBaseline)) return 'privileged';
  return containers.every(meetsRestricted) ? 'restricted' : 'baseline';
}

export interface WebhookData extends Webhook {
  /** Those by which cert-manager finds the CA to fill in. */
  readonly annotations: Labels;
  /** What signs its certificate, if cert-manager looks after it. */
  readonly issuer: object;
}

export type TemplateData<Root = object, WebhookKey extends string = string> = {
  readonly root: Root;
  readonly linkerd: PublicValues;
  readonly chart: {
    readonly name: string;
    readonly version: string;
    readonly namespace: string;
    readonly labels: Labels;
    readonly componentLabel: string;
    readonly commonLabels: unknown;
    readonly imagePullSecrets: unknown;
    readonly createdBy: Labels;
    /** The label of a Namespace that holds meshed pods. */
    readonly podSecurity: Labels;
    readonly webhooks: Readonly<Record<WebhookKey, WebhookData>>;
  };
};

const OWN_WEBHOOK_CA = { kind: 'Issuer', name: 'linkerd-webhook-ca' };

function webhookData(webhook: Webhook, { certManager: { webhookIssuerRef } }: RootValues): WebhookData {
  const annotations = {
    'cert-manager.io/inject-ca-from': webhook.injectCaFrom || undefined,
    'cert-manager.io/inject-ca-from-secret': webhook.injectCaFromSecret || undefined,
  };
  return { ...webhook, annotations, issuer: webhookIssuerRef?.name ? webhookIssuerRef : OWN_WEBHOOK_CA };
}

/** The core's charts share one part: the control plane. */
export function templateData(
  { values, publicValues }: Install,
  chart: Chart,
  part: Pick<Part, 'prefix' | 'values' | 'webhooks'>,
  root: object = part.values,
): TemplateData {
  const isCore = part.prefix.length === 0;
  return {
    root,
    linkerd: publicValues,
    chart: {
      name: chart.name,
      version: chart.version,
      namespace: part.values.namespace as string,
      labels: isCore ? { [CONTROL_PLANE_NAMESPACE]: values.namespace } : chart.labels,
      componentLabel: chart.componentLabel,
      commonLabels: part.values.commonLabels,
      imagePullSecrets: part.values.imagePullSecrets,
      createdBy: createdBy(values),
      podSecurity: { [POD_SECURITY]: podSecurityLevel(values, part) },
      webhooks: Object.fromEntries(part.webhooks.map((webhook) => [webhook.key, webhookData(webhook, values)])),
    },
  };
}

/** A chart's templates together with the shared partials. */
export const rendererOf: (chart: Chart) => Renderer = oncePer((chart) =>
  createRenderer({ ...sharedPartials(), ...chart.templates() }),
);
