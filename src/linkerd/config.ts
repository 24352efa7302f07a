import { CHART } from '../generated/charts/config.js';
import { monitoredNamespaces } from '../proxy/derived.js';
import { type Labels, PART_OF_LINKERD } from '../proxy/pod-metadata.js';
import type { RootValues } from '../values/types.js';
import type { Part } from './install.js';
import { chartModule } from './module.js';

interface Context extends RootValues {
  readonly partOfLinkerd: Labels;
  readonly monitoredNamespaces: unknown;
}

const context = ({ values }: Part<RootValues>): Context => ({
  ...values,
  partOfLinkerd: PART_OF_LINKERD,
  monitoredNamespaces: values.podMonitor.enabled ? monitoredNamespaces(values) : undefined,
});

export const config = chartModule(CHART, { context });
