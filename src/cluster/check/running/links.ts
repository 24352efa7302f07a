// A Link's status tells only of the Services that it mirrors. The rest shows in the Endpoints that its controller writes.
import type { Endpoints } from 'kubernetes-types/core/v1.js';
import { manifestsOf } from '../../../changes/install.js';
import { stageGroupOf } from '../../../changes/stage-names.js';
import { ofKind } from '../../../kubernetes/kinds.js';
import type { ObjectMeta } from '../../../kubernetes/manifest.js';
import type { Stage } from '../../../render/stages/stage.js';
import { listAll } from '../../survey.js';
import type { Context } from '../context.js';
import { failed, type Finding, notChecked, type Result, resultOf, unreadable } from '../report.js';

const CLUSTER_NAME = 'mirror.linkerd.io/cluster-name';
const MIRRORED = 'mirror.linkerd.io/mirrored-service';

interface Link {
  readonly metadata: ObjectMeta;
  readonly spec?: {
    readonly targetClusterName?: string;
    readonly clusterCredentialsSecret?: string;
    readonly gatewayAddress?: string;
    readonly gatewayPort?: string;
    readonly probeSpec?: { readonly path?: string; readonly port?: string };
  };
  readonly status?: { readonly mirrorServices?: readonly unknown[]; readonly federatedServices?: readonly unknown[] };
}

/** Endpoints that lead to another cluster: a mirror's, or those through which its gateway is probed. */
interface Route {
  readonly cluster: string;
  /** The controller marks a mirror's addresses as not ready while the probe fails. The probe's own are always ready. */
  readonly gateway?: 'up' | 'down';
}

function routeOf({ metadata: { labels = {} } = {}, subsets = [] }: Endpoints): Route[] {
  const cluster = labels[CLUSTER_NAME];
  if (cluster === undefined) return [];
  if (labels[MIRRORED] === undefined) return [{ cluster }];
  if (subsets.some(({ notReadyAddresses }) => notReadyAddresses?.length)) return [{ cluster, gateway: 'down' }];
  return [{ cluster, gateway: subsets.some(({ addresses }) => addresses?.length) ? 'up' : undefined }];
}

function linkFindings({ metadata: { name, namespace }, spec = {}, status }: Link, all: readonly Route[]): Finding[] {
  const link = `Link ${namespace}/${name}`;
  const { gatewayAddress, gatewayPort, probeSpec, clusterCredentialsSecret } = spec;
  const routes = all.filter(({ cluster }) => cluster === spec.targetClusterName);
  const log = `kubectl -n ${namespace} logs deployment/controller-${name} -c controller`;
  if (!routes.length && !status?.mirrorServices?.length && !status?.federatedServices?.length) {
    const advice = `Pods here must reach the API server that Secret ${clusterCredentialsSecret} names. See: ${log}`;
    return gatewayAddress
      ? [failed(`${link} has never connected, or has never resolved ${gatewayAddress}.`, advice)]
      : [notChecked(`${link} mirrors nothing and has no gateway, so nothing shows whether it has connected.`, advice)];
  }
  if (!gatewayAddress || !probeSpec?.path) return [];
  if (routes.some(({ gateway }) => gateway === 'down')) {
    const advice = `See that it runs, that ports ${probeSpec.port} and ${gatewayPort} are open, and that both clusters share a trust anchor. See: ${log}`;
    return [failed(`The gateway of ${link}, at ${gatewayAddress}, is down.`, advice)];
  }
  return routes.some(({ gateway }) => gateway === 'up')
    ? []
    : [notChecked(`${link} has connected, but mirrors no Service that shows whether its gateway is up.`)];
}

/** No result where there is no Link. Those that are not among the values count too. */
async function linkCheck({ survey }: Context, stages: readonly Stage[]): Promise<Result | undefined> {
  const result = (findings: Finding[]): Result =>
    resultOf('links', 'the Links have connected, and their gateways are up', findings);
  const namespace = ofKind(manifestsOf(stages), 'ServiceAccount')[0]?.metadata.namespace;
  const links = await listAll(survey.cluster, 'Link', (link: Link) => [link], { namespace });
  if (links === 'forbidden') return result([unreadable('the Links')]);
  if (links.length === 0) return undefined;
  const routes = await listAll(survey.cluster, 'Endpoints', routeOf, { labelSelector: CLUSTER_NAME });
  if (routes === 'forbidden') return result([unreadable('the Endpoints of every namespace')]);
  return result(links.flatMap((link) => linkFindings(link, routes)));
}

export function linkChecks(context: Context, stage: Stage): Promise<Result | undefined>[] {
  const stages = context.stages.filter(({ name }) => stageGroupOf(name) === 'multicluster');
  return stage.name === stages.at(-1)?.name ? [linkCheck(context, stages)] : [];
}
