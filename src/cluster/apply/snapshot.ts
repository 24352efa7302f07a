// Reads all that planning needs to know of a cluster. It changes nothing.
import { CONTROL_PLANE_NAMESPACE, PROXY } from '../../base/linkerd-names.js';
import { refuseErrors } from '../../base/problems.js';
import { distinctBy } from '../../base/tree.js';
import type { PlanOptions } from '../../changes/apply-plan.js';
import { helmTakeoverOf, overridesReference, RELEASE_POINTER } from '../../changes/helm-takeover.js';
import type { PodObject } from '../../changes/injected.js';
import {
  appliedAs,
  configValues,
  endingNamespaces,
  type HelmInstall,
  type Leftovers,
  manifestsOf,
  neededBy,
  type Placed,
  placedIn,
  type Snapshot,
  type Wanted,
} from '../../changes/install.js';
import { helmReleaseOf, stageInCharts } from '../../changes/ownership.js';
import { firstFew, obstacle } from '../../changes/plan.js';
import { type Pod, podsOf, summarizePod } from '../../changes/pods.js';
import { isSelected } from '../../changes/stage-names.js';
import { nextTrustOf } from '../../changes/trust.js';
import { containersOf, isKind, ofKind, templateOf } from '../../kubernetes/kinds.js';
import { idOf, type Manifest, nameOf } from '../../kubernetes/manifest.js';
import { holdsSecretData } from '../../kubernetes/private-keys.js';
import { helmNamespacesOf, type HelmRelease, readHelmReleases } from '../helm-releases.js';
import { contentsOf, findLeftovers, mayBeOmitted } from '../leftovers.js';
import { listAll, readDeadApiServices, readProxies, type Survey } from '../survey.js';

/** More than a message names. */
const ENOUGH_PODS = 4;
const LINKERDS_CHARTS = /^(?:linkerd-(?:crds|control-plane|viz|multicluster|jaeger)|linkerd2-cni)$/;

/** Refuses if any selected object is withheld, as nothing could be said of it. */
async function readObjects({ stages, selected, namespace }: Wanted, survey: Survey): Promise<Snapshot['objects']> {
  const references = [...neededBy(stages), overridesReference(namespace)];
  const objects = new Map(
    await Promise.all(references.map(async (one) => [idOf(one), await survey.get(one)] as const)),
  );
  refuseErrors(
    selected.flatMap(({ name, manifests }) => {
      const withheld = manifests.filter((object) => objects.get(idOf(object)) === 'forbidden');
      const advice = withheld.every(holdsSecretData)
        ? "Use the option `secrets: 'omit'`"
        : 'Name only the stages that are yours';
      const message = `You may not read ${firstFew(withheld.map(nameOf))}, of the ${name} stage. ${advice}.`;
      return withheld.length > 0 ? obstacle(message) : [];
    }),
  );
  return objects;
}

/** A few of the meshed pods that `counts`, apart from those of these workloads. Undefined if pods cannot be listed. */
export async function someMeshedPods(
  { cluster }: Survey,
  except: readonly Manifest[],
  counts: (pod: Pod) => boolean = () => true,
): Promise<string[] | undefined> {
  const workloads = except.filter(templateOf);
  const isExcepted = (pod: Pod): boolean =>
    workloads.some((workload) => workload.metadata.namespace === pod.namespace && podsOf(workload, [pod]).length > 0);
  const nameIfCounted = (object: PodObject): string[] =>
    summarizePod(object).flatMap((pod) => (pod.proxy && counts(pod) && !isExcepted(pod) ? pod.name : []));
  const scope = { labelSelector: CONTROL_PLANE_NAMESPACE };
  const names = await listAll(cluster, 'Pod', nameIfCounted, scope, ENOUGH_PODS);
  return names === 'forbidden' ? undefined : names;
}

/** What depends on the `chosen` leftovers. The pods of `replaced` workloads do not count. */
export async function dependentsOf(
  survey: Survey,
  chosen: readonly Placed[],
  replaced: readonly Manifest[],
): Promise<Omit<Leftovers, 'leftovers'>> {
  const objects = chosen.map(({ object }) => object);
  const holders = ofKind(objects, 'Namespace', 'CustomResourceDefinition');
  const [contents, podsOnCni] = await Promise.all([
    Promise.all(holders.map(async (holder) => [idOf(holder), await contentsOf(survey, holder)] as const)),
    chosen.some(({ stage }) => stage === 'cni')
      ? someMeshedPods(survey, [...objects, ...replaced], ({ validator }) => validator !== undefined)
      : [],
  ]);
  return { contents: new Map(contents), podsOnCni };
}

/** Linkerd's chart may have installed Gateway API's CRDs, on which others rely. */
const isToBeKept = (object: Manifest): boolean =>
  object.metadata.annotations?.['helm.sh/resource-policy'] === 'keep' ||
  (isKind(object, 'CustomResourceDefinition') && object.metadata.name.endsWith('.gateway.networking.k8s.io'));

async function helmInstallOf(
  release: HelmRelease,
  after: Wanted,
  survey: Survey,
  catalog: readonly Placed[],
): Promise<HelmInstall[]> {
  // Only the cluster knows whether an object that names no namespace has one.
  const placed = (object: Manifest): Manifest => ({
    ...object,
    metadata: { namespace: release.namespace, ...object.metadata },
  });
  const idsOf = (object: Manifest): string[] =>
    [placed(object), { ...object, metadata: { name: object.metadata.name } }].map(idOf);
  const held = new Set(release.objects.flatMap(idsOf));
  const taken = placedIn(after.stages).filter(({ object }) => held.has(idOf(object)));
  // Any release may hold an extra object, or the Namespace.
  const isLinkerds = ({ object }: Placed): boolean => !after.extraIds.has(idOf(object)) && !isKind(object, 'Namespace');
  if (!taken.some((one) => isLinkerds(one) && appliedAs(after, one.object))) return [];

  const needed = new Set(neededBy(after.stages).map(idOf));
  const unneeded = release.objects.filter(
    (object) => !idsOf(object).some((id) => needed.has(id)) && !isToBeKept(object),
  );
  const [objects = [], records = []] = await Promise.all(
    [unneeded.map(placed), release.records].map((references) => Promise.all(references.map(survey.get))),
  );
  const present = (answers: typeof objects): Manifest[] => answers.filter((answer) => typeof answer !== 'string');
  const own = present(objects).filter(
    (live) => helmReleaseOf(live) === release.name && !live.metadata.deletionTimestamp,
  );
  const known = own.flatMap((object) => {
    const stage = stageInCharts(object, catalog);
    return stage ? [{ stage, object }] : [];
  });
  return [
    {
      name: release.name,
      namespace: release.records[0]?.metadata.namespace ?? release.namespace,
      taken,
      holdsOthers: known.length < own.length,
      remains: [...objects, ...records].includes('forbidden')
        ? undefined
        : { objects: known, records: present(records) },
    },
  ];
}

/** The Helm releases that hold, or until a run was cut short held, any of these live objects. */
async function readHelmInstalls(
  after: Wanted,
  survey: Survey,
  live: readonly Manifest[],
  catalog: readonly Placed[],
): Promise<HelmInstall[]> {
  const pointers = live.flatMap(({ metadata }) => {
    const [namespace, name] = metadata.annotations?.[RELEASE_POINTER]?.split('/') ?? [];
    return namespace && name ? [{ namespace, name }] : [];
  });
  const names = new Set([...live.map(helmReleaseOf), ...pointers.map(({ name }) => name)]);
  const namespaces = new Set([
    ...helmNamespacesOf([...live, ...manifestsOf(after.selected)]),
    ...pointers.map(({ namespace }) => namespace),
  ]);
  const { releases } = await readHelmReleases(survey.cluster, [...namespaces]);
  const related = releases.filter(({ name, chart }) => names.has(name) || LINKERDS_CHARTS.test(chart));
  return (await Promise.all(related.map((release) => helmInstallOf(release, after, survey, catalog)))).flat();
}

/** Most changes can be cleared without reading every pod. */
function needsPods(before: Pick<Snapshot, 'objects'>, after: Wanted): boolean {
  const { running, next } = configValues(before, after);
  const changesRelease = running && next && running.linkerdVersion !== next.linkerdVersion;
  return changesRelease === true || nextTrustOf(before, after) !== undefined;
}

export async function readSnapshot(after: Wanted, survey: Survey, options: PlanOptions): Promise<Snapshot> {
  const [objects, { found, catalog, failing }] = await Promise.all([
    readObjects(after, survey),
    findLeftovers({ ...after, survey }),
  ]);
  const live = [...objects.values()].filter((object) => typeof object !== 'string');
  const [helmInstalls, mesh, deadApiServices] = await Promise.all([
    readHelmInstalls(after, survey, live, catalog),
    needsPods({ objects }, after) ? readProxies(survey, after.namespace) : {},
    endingNamespaces({ objects }, after).length > 0 ? readDeadApiServices(survey) : [],
  ]);

  const inherited = helmTakeoverOf({ objects, helmInstalls }, after).leftovers;
  const leftovers = distinctBy([...inherited, ...found], ({ object }) => idOf(object)).filter(
    (one) => options.secrets !== 'omit' || !mayBeOmitted(one, after.stages),
  );
  // Their proxies are rendered, so they leave the CNI plugin with this very run.
  const holdsProxy = (workload: Manifest): boolean =>
    containersOf(templateOf(workload)).some(({ name }) => name === PROXY);
  const chosen = leftovers.filter(({ stage }) => isSelected(stage, options.stages));
  const dependents = await dependentsOf(survey, chosen, manifestsOf(after.selected).filter(holdsProxy));
  return { objects, leftovers, helmInstalls, deadApiServices, failing, ...mesh, ...dependents };
}
