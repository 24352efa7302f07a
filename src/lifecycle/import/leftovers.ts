import type { Reference } from '../../cluster/cluster.js';
import { nameOf } from '../../cluster/references.js';
import type { Problem } from '../../problems.js';
import { helmNamespacesOf, readHelmReleases } from './helm-releases.js';
import { notImported, type Reader, unreadable } from './read/reader.js';

/** Helm leaves out the namespace of what goes into the release's own. */
const keyOf = ({ kind, metadata }: Reference): string => `${kind}/${metadata.name}`;

/** What Linkerd's Helm releases hold beyond the rendered objects, such as Gateway API's CRDs or an umbrella chart's own. */
export async function helmLeftovers(reader: Reader, rendered: readonly Reference[]): Promise<Problem[]> {
  const namespaces = new Set([...helmNamespacesOf([...reader.stored.values()]), 'default']);
  const { releases, unreadable: damaged } = await readHelmReleases(reader.cluster, [...namespaces]);
  const taken = new Set(rendered.map(keyOf));
  const left = releases.flatMap(({ name, namespace, objects }) => {
    const others = objects.filter((object) => !taken.has(keyOf(object))).map(nameOf);
    const isLinkerds = objects.some((object) => object.metadata.name.includes('linkerd') && taken.has(keyOf(object)));
    const message = `The Helm release ${namespace}/${name} also holds these, which the values do not yield:`;
    return isLinkerds && others.length > 0 ? [notImported(`${message} ${others.join(', ')}.`)] : [];
  });
  return [...left, ...damaged.map((record) => unreadable(`${nameOf(record)} is not a record that Helm could read.`))];
}
