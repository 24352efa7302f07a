import type { Tree } from '../tree.js';
import { createdBy } from '../proxy/derived.js';
import type { Install, Part, Webhook } from '../linkerd/install.js';
import type { Chart } from '../charts/chart.js';

/** Adds the annotations by which cert-manager finds the CA to fill in. */
function withAnnotations(webhook: Webhook): Tree {
  const annotations = {
    'cert-manager.io/inject-ca-from': webhook.injectCaFrom || undefined,
    'cert-manager.io/inject-ca-from-secret': webhook.injectCaFromSecret || undefined,
  };
  return { ...webhook, annotations };
}

/** What a chart's templates read with an `@`. The core's charts share one part: the control plane. */
export function templateData(
  { values, publicValues }: Install,
  chart: Chart,
  part: Pick<Part, 'prefix' | 'values' | 'webhooks'>,
  root: object = part.values,
): Tree {
  const isCore = part.prefix.length === 0;
  return {
    root,
    linkerd: publicValues,
    chart: {
      name: chart.name,
      version: chart.version,
      namespace: part.values.namespace,
      labels: isCore ? { 'linkerd.io/control-plane-ns': values.namespace } : chart.labels,
      componentLabel: chart.componentLabel,
      commonLabels: part.values.commonLabels,
      imagePullSecrets: part.values.imagePullSecrets,
      createdBy: createdBy(values),
      webhooks: Object.fromEntries(part.webhooks.map((webhook) => [webhook.key, withAnnotations(webhook)])),
    },
  };
}
