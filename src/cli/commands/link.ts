import { oncePer } from '../../base/once.js';
import { gather, type Problem, refusal, refuseErrors } from '../../base/problems.js';
import { isEmpty, isTree, type Tree, valueAt } from '../../base/tree.js';
import { type LinkTarget, readKubeconfig, readLink } from '../../cluster/read-link.js';
import type { FleetCluster } from '../../gitops/fleet/fields.js';
import { type LinkEnd, linkEndOf, linkProblems } from '../../gitops/fleet/links.js';
import { findFleet, FLEET_FILE } from '../../node/find-fleet.js';
import { type Fleet, linkFilesOf, loadFleet } from '../../node/fleet.js';
import { mergeLayers } from '../../render/values/layers/merge.js';
import { CLUSTER_FLAGS, type ClusterFlags, clusterOf } from '../cluster-flags.js';
import { parseFlags, refuseOperands, type Syntax, UsageError } from '../command.js';
import { forAll, type Verdict } from '../fleet/all.js';
import { namedCluster } from '../fleet/choose.js';
import { type LinkFile, readLinkFile, withContent, writeLinkFiles } from '../fleet/link-files.js';
import { printProblems } from '../output.js';
import { ALL_FLAG } from '../value-flags.js';

export const help = `Links the clusters as linkerd-render.yaml says. It reads each cluster that another links to, and changes none.
For a cluster with links, it writes links/NAME.yaml, and links/NAME.kubeconfigs.yaml, which git is told to ignore.
Later commands read both with that cluster's other values.

Usage: linkerd-render link [FLAGS]

  --cluster NAME          write only this cluster's links
  --all                   write every cluster's, which is the default

The clusters, as for kubectl, which must be on PATH:
  --kubeconfig FILE, --as USER, --as-group GROUP
  --request-timeout TIME  how long one request may take (default 30s)

Examples:
  linkerd-render apply --all && linkerd-render link && linkerd-render apply --all
  linkerd-render link --cluster east
`;

const { context: _, 'no-fleet': __, ...CONNECTION_FLAGS } = CLUSTER_FLAGS;
const FLAGS = { ...CONNECTION_FLAGS, ...ALL_FLAG } as const;

export const syntax: Syntax = { flags: FLAGS };

/** With these in place of its link files, which may be what is out of date. */
function endOf(fleet: Fleet, cluster: FleetCluster, files: readonly LinkFile[] = []): LinkEnd {
  const { values, extensions } = fleet.read({ ...cluster, links: undefined });
  return linkEndOf(cluster.name, [...values, ...files.map((file) => file.values)], extensions);
}

function targetOf(fleet: Fleet, cluster: FleetCluster, flags: ClusterFlags): LinkTarget & LinkEnd {
  const { multicluster, ...end } = endOf(fleet, cluster);
  if (!multicluster) throw refusal(`Set multicluster.enabled: true in ${cluster.name}, as a cluster links to it.`);
  const connection = clusterOf({ ...flags, context: cluster.context, chosen: { fleet, cluster } });
  return { ...cluster, ...end, multicluster, cluster: connection };
}

/** The usual fault of a kubeconfig is an address that only works from this machine. */
function withAdvice(problem: Problem, fleet: Fleet): Problem {
  const [, name] = /^multicluster\.kubeconfigs\.(.+)$/.exec(problem.path) ?? [];
  if (name === undefined) return problem;
  return {
    ...problem,
    file: fleet.file,
    line: undefined,
    message: `${problem.message} Set clusters.${name}.apiServer.`,
  };
}

async function link(fleet: Fleet, own: FleetCluster, targets: readonly (LinkTarget & LinkEnd)[]): Promise<Verdict> {
  const paths = linkFilesOf(fleet.file, own.name);
  const [linksFile, keysFile] = [readLinkFile(paths.links, 'links'), readLinkFile(paths.kubeconfigs, 'kubeconfigs')];
  const stated = [valueAt(linksFile.values, ['multicluster', 'links'])].flat().filter(isTree);
  const held = Object.entries(valueAt(keysFile.values, ['multicluster', 'kubeconfigs']) ?? {});
  // Entries for clusters outside the fleet are the user's own.
  const isOutside = (name: unknown): boolean => !fleet.clusters.some((cluster) => cluster.name === name);
  const links: Tree[] = stated.filter(({ name }) => isOutside(name));
  const kubeconfigs: Tree = Object.fromEntries(held.filter(([name]) => isOutside(name)));
  for (const target of targets) {
    const old = stated.find(({ name }) => name === target.name) ?? {};
    const read = await readLink(target, valueAt(old, ['gateway', 'enabled']) !== false);
    const merged = mergeLayers([old, read]);
    links.push(valueAt(read, ['gateway', 'enabled']) ? merged : { ...merged, gateway: read.gateway });
    if (!old.externalSecret) kubeconfigs[target.name] = await readKubeconfig(target, own.name);
  }
  const hasKeys = !isEmpty(kubeconfigs) || keysFile.before !== undefined;
  const files = [withContent(linksFile, links), ...(hasKeys ? [withContent(keysFile, kubeconfigs)] : [])];
  const problems = gather(() => {
    const end = endOf(fleet, own, files);
    return targets.flatMap((target) => linkProblems(end, target));
  });
  printProblems(refuseErrors(problems.map((problem) => withAdvice(problem, fleet))));
  const written = writeLinkFiles(files).map(({ file }) => file);
  return [
    0,
    written.length > 0 ? `Wrote ${written.join(' and ')}. Apply its values next.` : 'Its links are up to date.',
  ];
}

export function run(args: string[]): Promise<number> {
  const { values: flags, positionals } = parseFlags(args, FLAGS, () => false);
  refuseOperands(positionals, 'Give --cluster NAME.');
  if (flags.all && flags.cluster !== undefined) throw new UsageError('Give --cluster or --all, not both.');
  const file = findFleet();
  if (file === undefined) throw new UsageError(`link needs a ${FLEET_FILE}, in this folder or above it.`);
  const fleet = loadFleet(file);
  const wanted = flags.cluster === undefined ? fleet.clusters : [namedCluster(fleet, flags.cluster)];
  const linking = wanted.filter(({ links }) => links).map((own) => ({ cluster: own.name, own }));
  if (linking.length === 0) {
    const advice = 'Under a cluster, name those whose Services it mirrors, as in links: [west].';
    throw refusal(`${flags.cluster === undefined ? 'No cluster has' : `${flags.cluster} has no`} links. ${advice}`, {
      file,
    });
  }
  const targetFor = oncePer((cluster: FleetCluster) => targetOf(fleet, cluster, flags));
  const targetsOf = ({ links = [] }: FleetCluster): (LinkTarget & LinkEnd)[] =>
    links.map((name) => targetFor(namedCluster(fleet, name)));
  return forAll(linking, ({ own }) => link(fleet, own, targetsOf(own)), { command: 'link' });
}
