import { chartModule } from '../module.js';
import { CHART } from '../../generated/charts/viz.js';
import type { Values, VizValues } from '../../values/types.js';
import { writeYaml } from '../../yaml/write.js';
import { RULES } from './rules.js';

/** The control plane's defaults assume the bundled Prometheus, in the default namespace. */
function provides({
  namespace,
  linkerdNamespace,
  clusterDomain,
  prometheus,
  prometheusUrl,
}: VizValues): Values | undefined {
  const external = prometheus.enabled || !prometheusUrl ? undefined : { prometheusUrl };
  if (namespace === 'linkerd-viz') return external;
  return {
    ...(prometheus.enabled ? { prometheusUrl: `http://prometheus.${namespace}.svc.${clusterDomain}:9090` } : external),
    podMonitor: { controller: { namespaceSelector: writeYaml({ matchNames: [linkerdNamespace, namespace] }) } },
  };
}

export const viz = chartModule(CHART, { context: ({ values }) => values, rules: RULES, provides });
