import type { Install } from '../charts/install.js';
import type { CniValues } from '../values/types.js';
import { monitoredNamespaces } from '../proxy/derived.js';
import { cniContext } from '../linkerd/cni.js';
import { componentsContext } from '../linkerd/control-plane/components.js';
import { PART_OF_LINKERD } from '../linkerd/control-plane/pods.js';
import type { PlannedStage } from '../install/stage-plan.js';

/** What a stage's templates read: their chart's values and, in the core, the decisions that follow from those. */
export function contextOf({ name, part }: PlannedStage, install: Install): object {
  const { values } = install;
  if (name === 'components') return componentsContext(install);
  if (name === 'cni') return cniContext(part.values as unknown as CniValues);
  if (name !== 'config') return part.values;
  const monitored = values.podMonitor.enabled ? monitoredNamespaces(values) : undefined;
  return { ...values, partOfLinkerd: PART_OF_LINKERD, monitoredNamespaces: monitored };
}
