import { oncePer } from '../../../base/once.js';
import type { ObjectOf } from '../../../kubernetes/kinds.js';
import type { Survey } from '../../survey.js';
import { unreadable } from '../report.js';

/** What the checks keep of a node. */
export interface Node {
  readonly name: string;
  readonly labels: Readonly<Record<string, string>>;
  readonly annotations: Readonly<Record<string, string>>;
  readonly kubeletVersion: string;
  /** That of the primary family comes first. Empty where the network plugin keeps its own ranges. */
  readonly podCIDRs: readonly string[];
  readonly internalIPs: readonly string[];
}

export const ALL_NODES = unreadable("the cluster's nodes");

const summarize = ({ metadata, spec, status }: ObjectOf<'Node'>): Node[] => [
  {
    name: metadata.name,
    labels: metadata.labels ?? {},
    annotations: metadata.annotations ?? {},
    kubeletVersion: status?.nodeInfo?.kubeletVersion ?? '',
    podCIDRs: spec?.podCIDRs ?? [],
    internalIPs: status?.addresses?.flatMap(({ type, address }) => (type === 'InternalIP' ? [address] : [])) ?? [],
  },
];

export const readNodes = oncePer((survey: Survey) => survey.list('Node', summarize));
