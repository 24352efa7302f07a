// The cluster's addresses against clusterNetworks, before an install and after it.
import { covers, type Network, networkText, parseAddress, parseCidr } from '../../base/formats/networks.js';
import { oncePer } from '../../base/once.js';
import { readable, type Survey } from '../survey.js';
import { failed, type Finding, unreadable } from './report.js';

export interface Address {
  /** Who has it, as a sentence. */
  readonly message: string;
  readonly network: Network;
}

function addressOf(owner: string, text = ''): Address[] {
  const network = parseAddress(text);
  return network ? [{ message: `${owner} has the address ${text}.`, network }] : [];
}

/** The primary address of each Service and pod. */
export const readAddresses = oncePer(async (survey: Survey): Promise<{ addresses: Address[]; unread: Finding[] }> => {
  const [services, pods] = await Promise.all([
    survey.list('Service', ({ metadata, spec }) =>
      addressOf(`Service ${metadata.namespace}/${metadata.name}`, spec.clusterIP),
    ),
    survey.pods(),
  ]);
  const ofPods = pods === 'forbidden' ? pods : pods.flatMap(({ name, address }) => addressOf(`Pod ${name}`, address));
  return {
    addresses: [services, ofPods].flatMap(readable),
    unread: Object.entries({ Services: services, Pods: pods }).flatMap(([kind, list]) =>
      list === 'forbidden' ? [unreadable(`the ${kind} of every namespace`)] : [],
    ),
  };
});

export function outside(clusterNetworks: string, addresses: readonly Address[]): Address[] {
  const networks = clusterNetworks.split(',').flatMap((network) => parseCidr(network.trim()) ?? []);
  return addresses.filter(({ network }) => !networks.some((outer) => covers(outer, network)));
}

/** The API gives the Services' ranges from Kubernetes 1.33 on, and the pods' not at all, so others are rounded up. */
async function rangesOf(survey: Survey, addresses: readonly Address[]): Promise<string[]> {
  const known = readable(
    await survey.list('ServiceCIDR', ({ spec }) => spec?.cidrs?.flatMap((cidr) => parseCidr(cidr) ?? []) ?? []),
  );
  const rounded = (one: Network): Network => ({ ...one, prefix: Math.min(one.prefix, one.bits === 32 ? 16 : 56) });
  const ranges = addresses.map(({ network }) => known.find((range) => covers(range, network)) ?? rounded(network));
  return [...new Set(ranges.map(networkText))];
}

export async function uncovered(survey: Survey, clusterNetworks: string, all: readonly Address[]): Promise<Finding[]> {
  const addresses = outside(clusterNetworks, all);
  if (addresses.length === 0) return [];
  const wider = [clusterNetworks, ...(await rangesOf(survey, addresses))].filter(Boolean).join(',');
  const advice = `Traffic to addresses outside clusterNetworks gets no mTLS and no policy. Add the cluster's ranges to it. This covers what is there now: clusterNetworks: "${wider}"`;
  return addresses.map(({ message }) => failed(message, advice));
}
