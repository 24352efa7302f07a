import { covers, type Network, parseAddress, parseCidr } from '../../../base/formats/networks.js';
import { oncePer } from '../../../base/once.js';
import type { RunningValues } from '../../../changes/install.js';
import type { ObjectOf } from '../../../kubernetes/kinds.js';
import { readable, type Survey } from '../../survey.js';
import { type Address, outside, readAddresses, uncovered } from '../addresses.js';
import type { Context } from '../context.js';
import { failed, type Finding, type Result, resultOf, unreadable, warning } from '../report.js';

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

/** Traffic to it stays in its pod, so no proxy ever sees it. */
const LOOPBACK = parseCidr('127.0.0.0/8') as Network;

const isIPv6 = ({ network }: Pick<Address, 'network'>): boolean => network.bits === 128;

const podRangesOf = ({ name, podCIDRs }: Node): Address[] =>
  podCIDRs.flatMap((cidr) => {
    const network = parseCidr(cidr);
    return network ? [{ message: `Node ${name} gives its pods addresses from ${cidr}.`, network }] : [];
  });

/** A cluster's primary addresses, and those of its second family if it has two. */
async function readFamilies({
  survey,
}: Context): Promise<Record<'primary' | 'second', Address[]> & { unread: Finding[] }> {
  const [{ addresses, unread }, nodes] = await Promise.all([readAddresses(survey), readNodes(survey)]);
  const ranges = readable(nodes).map(podRangesOf);
  return {
    primary: [...ranges.flatMap((own) => own.slice(0, 1)), ...addresses].filter(
      ({ network }) => !covers(LOOPBACK, network),
    ),
    second: ranges.flatMap((own) => own.slice(1)),
    unread: nodes === 'forbidden' ? [...unread, ALL_NODES] : unread,
  };
}

function hasOnlyIPv6({ internalIPs }: Node): boolean {
  return internalIPs.length > 0 && internalIPs.every((address) => parseAddress(address)?.bits === 128);
}

export async function ipv6Check(context: Context): Promise<Result | undefined> {
  if (!context.values.disableIPv6) return undefined;
  const [{ primary, second, unread }, nodes] = await Promise.all([readFamilies(context), readNodes(context.survey)]);
  const advice = 'Set disableIPv6: false, or the mesh handles IPv4 only.';
  const ipv6Nodes = readable(nodes).filter(hasOnlyIPv6);
  const faults = [
    ...primary.filter(isIPv6).map(({ message }) => failed(message, advice)),
    ...ipv6Nodes.map(({ name }) => failed(`Node ${name} has only IPv6 addresses.`, advice)),
  ];
  const bypass = 'Traffic over IPv6 would pass the proxies by, with no mTLS and no policy. Set disableIPv6: false.';
  const bypasses = second.filter(isIPv6).map(({ message }) => warning(message, bypass));
  return resultOf('ipv6', "disableIPv6 fits the cluster's addresses", [...unread, ...faults, ...bypasses]);
}

/** An address that the `running` install leaves out too is only a warning, so that the list can be mended bit by bit. */
export async function clusterNetworksCheck(context: Context, running?: RunningValues): Promise<Result> {
  const { survey, values } = context;
  const { primary, second, unread } = await readFamilies(context);
  const meshedUnder = (disableIPv6: unknown): Address[] => (disableIPv6 === false ? [...primary, ...second] : primary);
  const leftOut = running ? outside(running.clusterNetworks ?? '', meshedUnder(running.disableIPv6)) : [];
  const known = new Set(leftOut.map(({ message }) => message));
  const findings = (await uncovered(survey, values.clusterNetworks ?? '', meshedUnder(values.disableIPv6))).map(
    (one) => (known.has(one.message) ? warning(one.message, one.advice) : one),
  );
  return resultOf('cluster-networks', "clusterNetworks covers the cluster's pods and Services", [
    ...unread,
    ...findings,
  ]);
}
