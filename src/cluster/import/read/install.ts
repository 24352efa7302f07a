import { EXTENSION } from '../../../base/linkerd-names.js';
import { refusal } from '../../../base/problems.js';
import type { Tree } from '../../../base/tree.js';
import { configReference } from '../../../changes/install.js';
import type { ObjectOf } from '../../../kubernetes/kinds.js';
import type { ManifestOf } from '../../../kubernetes/manifest-kinds.js';
import { dataOf, embeddedTree } from '../../../kubernetes/manifest.js';
import { CHARTS_WITH_VALUES } from '../../../render/install/charts.js';
import { mergeTrees } from '../../../render/values/layers/merge.js';
import { requireConfig } from '../../mesh.js';
import { readable } from '../../survey.js';
import { readCni } from './cni.js';
import { type Read, readControlPlane, readWebhooks } from './control-plane.js';
import { readJaeger } from './jaeger.js';
import { readMulticluster } from './multicluster.js';
import { notImported, type Reader, unreadable } from './reader.js';
import { readViz } from './viz.js';
import { type Workload, workloadOf } from './workload.js';

type Deployment = ManifestOf<'Deployment'>;
type ReadExtension = (reader: Reader, namespace: string, all: Workload[], controlPlane: string) => Promise<Tree>;

/** With the `component` labels of each one's Deployments. Others may have its label too, as a link's own mirror does. */
const READERS: Readonly<Record<string, { read: ReadExtension; components: readonly string[] }>> = {
  viz: { read: readViz, components: ['metrics-api', 'prometheus', 'tap', 'tap-injector', 'web'] },
  multicluster: { read: readMulticluster, components: ['controller', 'gateway', 'local-service-mirror'] },
  jaeger: { read: readJaeger, components: ['collector', 'jaeger'] },
};

const joined = (parts: readonly Read[]): Read => ({
  values: mergeTrees(parts.map(({ values }) => values)),
  credentials: mergeTrees(parts.map(({ credentials }) => credentials)),
});

/** The workloads with a label, anywhere or else in the namespaces where they usually are. */
async function find<Kind extends 'Deployment' | 'DaemonSet'>(
  reader: Reader,
  kind: Kind,
  label: string,
  usual: readonly string[],
): Promise<ObjectOf<Kind>[]> {
  const everywhere = await reader.list(kind, label);
  if (everywhere !== 'forbidden') return everywhere;
  const lists = await Promise.all(usual.map((namespace) => reader.list(kind, label, namespace)));
  const seen = usual.filter((_, index) => lists[index] !== 'forbidden');
  const extent = seen.length > 0 ? `outside ${seen.join(', ')}` : 'at all';
  reader.warnings.push(unreadable(`You may not list ${kind}s ${extent}, so parts of the install may be left out.`));
  return lists.flatMap(readable);
}

async function readConfig(reader: Reader, namespace: string): Promise<Tree> {
  await requireConfig(reader.survey, namespace, 'namespace');
  const config = embeddedTree(dataOf(await reader.get(configReference(namespace)), 'values'));
  if (config) return config;
  throw refusal(`The ConfigMap ${namespace}/linkerd-config holds no values that can be read.`);
}

async function readExtension(reader: Reader, name: string, all: Deployment[], controlPlane: string): Promise<Read[]> {
  const leave = (reason: string): Read[] => {
    const fate = all.some((one) => reader.wasApplied(one))
      ? 'is kept as extraObjects'
      : 'is left out, and stays as it is';
    reader.warnings.push(notImported(`The extension ${name} ${fate}: ${reason}`));
    return [];
  };
  const chart = CHARTS_WITH_VALUES.find((extension) => extension.name === name);
  const known = READERS[name];
  if (!chart || !known) return leave('import reads the values of viz, multicluster and jaeger only.');
  // Linkerd's own jaeger extension ended with 2.18, and has other programs than the one here.
  if (name === 'jaeger' && !all.some((deployment) => reader.creatorOf(deployment).startsWith('linkerd-render'))) {
    return leave("it is Linkerd's retired one. Uninstall it, then set jaeger.enabled.");
  }
  const own = all.filter(({ metadata }) => known.components.includes(metadata.labels?.component ?? ''));
  const homes = [...new Set(own.map(({ metadata }) => metadata.namespace as string))];
  const [namespace] = homes;
  if (!namespace) return leave('none of its own Deployments was found.');
  if (homes.length > 1) return leave(`it runs in several namespaces (${homes.join(', ')}).`);
  const workloads = own.map((deployment) => workloadOf(deployment));
  const [values, webhooks] = await Promise.all([
    known.read(reader, namespace, workloads, controlPlane),
    readWebhooks(reader, chart, namespace, {}),
  ]);
  const { kubeconfigs, ...settings } = values;
  const whole = joined([{ values: { enabled: true, namespace, ...settings }, credentials: { kubeconfigs } }, webhooks]);
  return [{ values: { [name]: whole.values }, credentials: { [name]: whole.credentials } }];
}

async function readPlugin(
  reader: Reader,
  daemonSets: readonly ManifestOf<'DaemonSet'>[],
  isUsed: boolean,
): Promise<Read[]> {
  const daemonSet = daemonSets.find(({ metadata }) => metadata.name === 'linkerd-cni');
  if (daemonSet && isUsed) return [{ values: { cni: await readCni(reader, daemonSet) }, credentials: {} }];
  if (daemonSet) {
    reader.warnings.push(
      notImported('The CNI plugin is left out, and stays as it is: the control plane does not have cniEnabled.'),
    );
  } else if (isUsed) {
    reader.warnings.push(
      notImported('cniEnabled is true, but no DaemonSet linkerd-cni was found. The cni stage would install one.'),
    );
  }
  return [];
}

/** Every value that can be told from the cluster's objects, needed or not. A component's stand before its chart's. */
export async function readInstall(reader: Reader, namespace: string): Promise<Read> {
  const usual = (...names: string[]): string[] => [namespace, ...names.map((name) => `linkerd-${name}`)];
  const [config, deployments, daemonSets] = await Promise.all([
    readConfig(reader, namespace),
    find(reader, 'Deployment', EXTENSION, usual(...Object.keys(READERS))),
    find(reader, 'DaemonSet', 'k8s-app', usual('cni')),
  ]);
  const extensionOf = ({ metadata }: Deployment): string => metadata.labels?.[EXTENSION] ?? '';
  const parts = await Promise.all([
    readControlPlane(reader, namespace, config),
    readWebhooks(reader, CHARTS_WITH_VALUES[0], namespace, config),
    readPlugin(reader, daemonSets, config.cniEnabled === true),
    ...[...new Set(deployments.map(extensionOf))].sort().map((name) =>
      readExtension(
        reader,
        name,
        deployments.filter((one) => extensionOf(one) === name),
        namespace,
      ),
    ),
  ]);
  return joined(parts.flat());
}
