import type { Part } from './install.js';
import { chartModule } from './module.js';
import { CHART } from '../generated/charts/config.js';
import { monitoredNamespaces } from '../proxy/derived.js';
import type { RootValues } from '../values/types.js';
import { PART_OF_LINKERD } from './control-plane/pods.js';

function context({ values }: Part<RootValues>): object {
  const monitored = values.podMonitor.enabled ? monitoredNamespaces(values) : undefined;
  return { ...values, partOfLinkerd: PART_OF_LINKERD, monitoredNamespaces: monitored };
}

export const config = chartModule(CHART, { context });
