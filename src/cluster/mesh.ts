// Reads a running mesh without its values: where its control plane is, and the pods and workloads in it.
import { COMPONENT } from '../base/linkerd-names.js';
import { type Forms, isText } from '../base/options.js';
import { refusal } from '../base/problems.js';
import { configReference, isConfig } from '../changes/install.js';
import type { Mesh } from '../changes/outdated.js';
import type { Pod } from '../changes/pods.js';
import { summarizeWorkload, type Workload } from '../changes/workloads.js';
import { referenceOf } from '../kubernetes/kinds.js';
import { idOf, type Manifest, nameOf, type ObjectMeta } from '../kubernetes/manifest.js';
import { listAll, readable, readIdentityRevisions, readTrustObjects, type Survey } from './survey.js';

export interface LocateOptions {
  /** The control plane's namespace. Default: wherever `linkerd-config` is, or else `linkerd`. */
  readonly linkerdNamespace?: string | undefined;
}

export const LOCATE_FORMS: Forms<LocateOptions> = { linkerdNamespace: ["a namespace's name", isText] };

/** One who may not search the cluster for linkerd-config gets the usual namespace. */
export async function controlPlaneNamespace({ cluster }: Survey, given?: string): Promise<string> {
  if (given !== undefined) return given;
  const homeOf = (item: Manifest): string[] => (isConfig(item) ? [item.metadata.namespace ?? ''] : []);
  const homes = await listAll(cluster, 'ConfigMap', homeOf, { labelSelector: COMPONENT, metadataOnly: true });
  if (homes === 'forbidden' || homes.length === 0) return 'linkerd';
  if (homes.length === 1) return homes[0] as string;
  throw refusal(`There is a linkerd-config in each of ${homes.join(', ')}. Name the namespace of the one that runs.`);
}

/** Refuses where no Linkerd can be seen. `option` is the caller's for naming the namespace. */
export async function requireConfig(survey: Survey, namespace: string, option = 'linkerdNamespace'): Promise<void> {
  const config = await survey.get(configReference(namespace));
  if (typeof config === 'object') return;
  const name = nameOf(configReference(namespace));
  const problem =
    config === 'forbidden' ? `You may not read the ${name}.` : `Linkerd is not installed: there is no ${name}.`;
  throw refusal(`${problem} If it runs in another namespace, name that with the option \`${option}\`.`);
}

/** Most clusters do not serve Rollouts, and few roles may list them, so they are asked for only where pods show some. */
async function readRollouts(
  { cluster }: Survey,
  pods: readonly Pod[],
  namespace?: string,
): Promise<Workload[] | 'forbidden'> {
  if (!pods.some(({ workload }) => workload.kind === 'Rollout')) return [];
  return listAll(cluster, 'Rollout', summarizeWorkload, { namespace });
}

async function readNamespaces(survey: Survey, name?: string): Promise<ObjectMeta[] | 'forbidden'> {
  if (name === undefined) return survey.namespaces();
  const found = await survey.get(referenceOf('Namespace', name));
  if (found === 'missing') throw refusal(`There is no namespace ${name}.`, { code: 'cluster' });
  return found === 'forbidden' ? found : [found.metadata];
}

interface Part extends Pick<Mesh, 'pods'> {
  readonly templates: Pod[];
  readonly namespaces: ObjectMeta[];
  readonly workloads: Workload[];
  readonly withheld: string[];
}

async function readPart(survey: Survey, name?: string): Promise<Part> {
  const [pods, namespaces, { restartable, templates, forbidden }] = await Promise.all([
    survey.pods(name),
    readNamespaces(survey, name),
    survey.workloads(name),
  ]);
  const rollouts = await readRollouts(survey, readable(pods), name);
  const kinds = [
    ...(pods === 'forbidden' ? ['pod'] : []),
    ...forbidden,
    ...(rollouts === 'forbidden' ? ['Rollout'] : []),
  ];
  return {
    pods: readable(pods),
    templates,
    namespaces: readable(namespaces),
    workloads: [...restartable, ...readable(rollouts)],
    withheld: [
      ...kinds.map((kind) => `the ${kind}s of ${name ? `the namespace ${name}` : 'every namespace'}`),
      ...(namespaces === 'forbidden' ? [name ? `the Namespace ${name}` : "the cluster's namespaces"] : []),
    ],
  };
}

/** The mesh in these namespaces, or in all. If the user may not read all of it, this gives what is withheld and no mesh. */
export async function readMesh(
  survey: Survey,
  namespace: string,
  only?: readonly string[],
): Promise<{ mesh?: Mesh; withheld: string[] }> {
  const [parts, { objects }, identityRevisions, controlPlane] = await Promise.all([
    Promise.all(only ? [...new Set(only)].map((name) => readPart(survey, name)) : [readPart(survey)]),
    readTrustObjects(survey, namespace),
    readIdentityRevisions(survey, namespace),
    // Identity's pods show from when the present issuer has signed.
    only && !only.includes(namespace) ? survey.pods(namespace) : [],
  ]);
  const withheld = parts.flatMap((part) => part.withheld);
  if (withheld.length > 0) return { withheld };
  const mesh: Mesh = {
    namespace,
    objects,
    identityRevisions,
    pods: [...parts.flatMap(({ pods }) => pods), ...readable<Pod>(controlPlane)],
    templates: parts.flatMap(({ templates }) => templates),
    namespaces: new Map(parts.flatMap(({ namespaces }) => namespaces.map((one) => [one.name, one]))),
    workloads: new Map(parts.flatMap(({ workloads }) => workloads.map((one) => [idOf(one.reference), one]))),
  };
  return { mesh, withheld };
}
