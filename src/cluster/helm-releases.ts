import { gunzipSync } from 'node:zlib';
import { valueAt } from '../base/tree.js';
import { type Manifest, type Reference, referenceTo } from '../kubernetes/manifest.js';
import { manifestsIn } from '../render/stages/documents.js';
import type { Cluster } from './cluster.js';
import { listAll, readable } from './survey.js';

/** One release, as Helm 3 and Helm 4 record it. */
export interface HelmRelease {
  readonly name: string;
  /** Where it was installed, which need not be where its records are. */
  readonly namespace: string;
  /** The chart's name, such as linkerd-viz. */
  readonly chart: string;
  /** What Helm applied, without hooks. An object that names no namespace is in the release's, if its kind has one. */
  readonly objects: readonly Manifest[];
  /** The record of each revision. Deleting these makes Helm forget the release, and leaves its objects. */
  readonly records: readonly Reference[];
}

export interface HelmReleases {
  readonly releases: HelmRelease[];
  /** Namespaces whose Secrets the user may not list. */
  readonly forbidden: string[];
  /** Records that are not in Helm's format. */
  readonly unreadable: Reference[];
}

interface Revision {
  readonly record: Reference;
  readonly release: string;
  readonly number: number;
  readonly isDeployed: boolean;
  readonly encoded: string;
}

interface Recorded {
  readonly name: string;
  readonly namespace: string;
  readonly chart: { readonly metadata: { readonly name: string } };
  readonly manifest?: string;
}

/** A record is at most 1 MiB packed, and charts shrink to about a tenth. */
const LARGEST_RECORD = 64 * 1024 * 1024;

function revisionIn(stored: Manifest): Revision[] {
  const { owner, name, version, status } = stored.metadata.labels ?? {};
  const encoded = valueAt(stored.data, ['release']);
  if (owner !== 'helm' || name === undefined || typeof encoded !== 'string') return [];
  const record = referenceTo(stored);
  return [{ record, release: name, number: Number(version), isDeployed: status === 'deployed', encoded }];
}

function decode({ record, encoded }: Revision, records: Reference[]): HelmRelease {
  const packed = Buffer.from(record.kind === 'Secret' ? atob(encoded) : encoded, 'base64');
  const json = gunzipSync(packed, { maxOutputLength: LARGEST_RECORD }).toString();
  const { name, namespace, chart, manifest = '' } = JSON.parse(json) as Recorded;
  let objects: Manifest[] | undefined;
  return {
    name,
    namespace,
    chart: chart.metadata.name,
    records,
    // Most releases of a namespace are of no interest, and parsing is the larger part of the work.
    get objects() {
      return (objects ??= manifestsIn(manifest));
    },
  };
}

/** The namespaces that may hold the records of these live objects' releases. Flux keeps them by its HelmRelease. */
export function helmNamespacesOf(objects: readonly Reference[]): string[] {
  const named = objects.flatMap(({ metadata }) => [
    metadata.namespace,
    valueAt(metadata, ['annotations', 'meta.helm.sh/release-namespace']),
    valueAt(metadata, ['labels', 'helm.toolkit.fluxcd.io/namespace']),
  ]);
  return [...new Set(named.filter((name) => typeof name === 'string'))];
}

/** Every release that is recorded in these namespaces, at its newest revision that was deployed. */
export async function readHelmReleases(cluster: Cluster, namespaces: readonly string[]): Promise<HelmReleases> {
  const found: HelmReleases = { releases: [], forbidden: [], unreadable: [] };
  const list = (kind: 'Secret' | 'ConfigMap', namespace: string): Promise<Revision[] | 'forbidden'> =>
    listAll(cluster, kind, revisionIn, { namespace, labelSelector: 'owner=helm' });
  const lists = await Promise.all(
    // Helm keeps its records in ConfigMaps under HELM_DRIVER=configmap.
    namespaces.map((namespace) => Promise.all([list('Secret', namespace), list('ConfigMap', namespace)])),
  );
  for (const [index, [secrets, configMaps]] of lists.entries()) {
    if (secrets === 'forbidden') found.forbidden.push(namespaces[index] as string);
    const revisions = [secrets, configMaps]
      .flatMap(readable)
      .sort((a, b) => Number(a.isDeployed) - Number(b.isDeployed) || a.number - b.number);
    for (const [release, current] of new Map(revisions.map((revision) => [revision.release, revision]))) {
      const records = revisions.filter((revision) => revision.release === release).map(({ record }) => record);
      try {
        found.releases.push(decode(current, records));
      } catch {
        found.unreadable.push(current.record);
      }
    }
  }
  return found;
}
