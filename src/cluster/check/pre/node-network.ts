// What the nodes' own networking asks of Linkerd: a distribution's CNI folders, and Cilium's settings.
import { manifestsOf } from '../../../changes/install.js';
import { referenceOf } from '../../../kubernetes/kinds.js';
import { dataOf, type Manifest, nameOf } from '../../../kubernetes/manifest.js';
import type { Context } from '../context.js';
import { failed, type Finding, type Result, resultOf, unreadable, warning } from '../report.js';
import { ALL_NODES, type Node, readNodes } from './networks.js';

const FOLDERS = [
  { value: 'destCNINetDir', key: 'dest_cni_net_dir', usual: '/etc/cni/net.d' },
  { value: 'destCNIBinDir', key: 'dest_cni_bin_dir', usual: '/opt/cni/bin' },
] as const;

interface Distribution extends Partial<Record<(typeof FOLDERS)[number]['value'], string>> {
  readonly name: string;
  readonly runs: (node: Node) => boolean;
  /** Whether the folders are those of its own flannel, so that another network plugin brings back the usual ones. */
  readonly needsFlannel?: boolean;
}

const DISTRIBUTIONS: readonly Distribution[] = [
  {
    name: 'k3s',
    runs: ({ kubeletVersion }) => kubeletVersion.includes('+k3s'),
    needsFlannel: true,
    destCNINetDir: '/var/lib/rancher/k3s/agent/etc/cni/net.d',
    destCNIBinDir: '/var/lib/rancher/k3s/data/cni',
  },
  {
    name: 'GKE',
    runs: ({ kubeletVersion, labels }) => kubeletVersion.includes('-gke.') || 'cloud.google.com/gke-nodepool' in labels,
    destCNIBinDir: '/home/kubernetes/bin',
  },
  {
    name: 'OpenShift',
    runs: ({ labels }) => 'node.openshift.io/os_id' in labels,
    destCNINetDir: '/etc/kubernetes/cni/net.d',
    destCNIBinDir: '/var/lib/cni/bin',
  },
  {
    name: 'MicroK8s',
    runs: ({ labels }) => 'microk8s.io/cluster' in labels,
    destCNINetDir: '/var/snap/microk8s/current/args/cni-network',
    destCNIBinDir: '/var/snap/microk8s/current/opt/cni/bin',
  },
];

const cniConfigOf = ({ stages }: Context): Manifest | undefined =>
  manifestsOf(stages).find(({ kind, metadata }) => kind === 'ConfigMap' && metadata.name === 'linkerd-cni-config');

/** Whether the plugin is given folders that it does not have in the cluster. */
export async function movesCniFolders(context: Context): Promise<boolean> {
  const rendered = cniConfigOf(context);
  if (!rendered) return false;
  const live = await context.survey.get(rendered);
  return typeof live === 'string' || FOLDERS.some(({ key }) => dataOf(live, key) !== dataOf(rendered, key));
}

async function readCilium({ survey }: Context): Promise<Manifest | 'forbidden' | undefined> {
  const references = ['kube-system', 'cilium'].map((home) => referenceOf('ConfigMap', 'cilium-config', home));
  const found = await Promise.all(references.map(survey.get));
  return found.find((one) => typeof one === 'object') ?? (found[0] === 'forbidden' ? 'forbidden' : undefined);
}

const hasFlannelOff = ({ annotations }: Node): boolean =>
  /--flannel-backend\W+none/.test(annotations['k3s.io/node-args'] ?? '');

/** A folder other than the usual one is the user's choice: a distribution's can be moved. */
export async function cniFoldersCheck(context: Context): Promise<Result | undefined> {
  const config = cniConfigOf(context);
  if (!config) return undefined;
  const result = (findings: Finding[]): Result =>
    resultOf('cni-folders', "the CNI folders are the nodes' own", findings);
  const [nodes, cilium] = await Promise.all([readNodes(context.survey), readCilium(context)]);
  if (nodes === 'forbidden') return result([ALL_NODES]);
  const lacksFlannel = typeof cilium === 'object' || nodes.some(hasFlannelOff);
  const found = DISTRIBUTIONS.find(({ runs, needsFlannel }) => nodes.some(runs) && !(needsFlannel && lacksFlannel));
  return result(
    FOLDERS.flatMap(({ value, key, usual }) =>
      found?.[value] && dataOf(config, key).replace(/\/+$/, '') === usual
        ? [
            failed(
              `${found.name} does not use ${usual}, so it would not run the plugin.`,
              `Set cni.${value}: ${found[value]}`,
            ),
          ]
        : [],
    ),
  );
}

/** No result where there is no Cilium. */
export async function ciliumCheck(context: Context): Promise<Result | undefined> {
  const config = await readCilium(context);
  if (!config) return undefined;
  const result = (findings: Finding[]): Result => resultOf('cilium', 'Cilium leaves room for Linkerd', findings);
  if (config === 'forbidden') return result([unreadable('ConfigMap kube-system/cilium-config')]);
  // Before Cilium 1.14, kube-proxy-replacement said strict for true.
  const isOn = (key: string): boolean => ['true', 'strict'].includes(dataOf(config, key));
  const exclusive = failed(
    `${nameOf(config)} has cni-exclusive, so Cilium would take Linkerd's plugin out of each node's configuration.`,
    "Set cni.exclusive=false in Cilium's values and restart its agents, or do without cniEnabled.",
  );
  const bypass = warning(
    `${nameOf(config)} has socket load balancing on in pods, so proxies see no Service's address. Linkerd's routes and load balancing would not apply.`,
    "Set socketLB.hostNamespaceOnly=true in Cilium's values, and restart its agents.",
  );
  const balancesInPods = (isOn('kube-proxy-replacement') || isOn('bpf-lb-sock')) && !isOn('bpf-lb-sock-hostns-only');
  return result([
    ...(context.values.cniEnabled && isOn('cni-exclusive') ? [exclusive] : []),
    ...(balancesInPods ? [bypass] : []),
  ]);
}
