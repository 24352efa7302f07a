import { parseDuration, parseQuantity } from '../../../base/formats/units.js';
import { PROXY, PROXY_INIT } from '../../../base/linkerd-names.js';
import { isEmpty, valueAt } from '../../../base/tree.js';
import { overruledAnnotations } from '../../proxy/derived.js';
import { error, warning } from '../../values/fault.js';
import type { VizValues } from '../../values/types.js';
import { addedContainerFaults } from '../container-rules.js';
import type { Rule } from '../install.js';
import { MESHED } from './workloads.js';

export const BUILT_IN_JOBS = [
  'prometheus',
  'kubernetes-nodes-cadvisor',
  'linkerd-controller',
  'linkerd-multicluster-controller',
  PROXY,
];
const BUILT_IN_VOLUMES = ['data', 'prometheus-config', 'kube-api-access'];
const PROMETHEUS_SCRAPE_INTERVAL = '1m';

const sources: Rule<VizValues> = ({ prometheus, prometheusUrl, grafana }) => [
  !prometheus.enabled &&
    !prometheusUrl &&
    error('viz.prometheusUrl', 'is required when viz.prometheus.enabled is false.', 'missing-value'),
  grafana?.url &&
    grafana.externalUrl &&
    error(
      'viz.grafana.externalUrl',
      'and viz.grafana.url are both set. Keep url for a Grafana in the cluster, or externalUrl for one outside.',
    ),
];

const annotations: Rule<VizValues> = (values) =>
  [[], ...['metricsAPI', 'tap', 'tapInjector', 'dashboard', 'prometheus'].map((key) => [key])].flatMap((owner) => {
    const path = [...owner, 'podAnnotations'];
    return overruledAnnotations(valueAt(values, path), ['viz', ...path], MESHED, "viz's pods");
  });

type Prometheus = VizValues['prometheus'];

const persistence: Rule<Prometheus> = ({ persistence: claim }) => {
  const path = 'viz.prometheus.persistence';
  if (claim?.enabled === false)
    return error(
      `${path}.enabled`,
      "is false, but Linkerd's chart ignores it and makes the PersistentVolumeClaim anyway. To keep the claim, remove this key. To have no claim, remove all of persistence.",
    );
  return [
    claim?.enabled &&
      warning(`${path}.enabled`, 'is ignored, as setting any key under persistence turns persistence on. Remove it.'),
    !isEmpty(claim) && !claim?.size && error(`${path}.size`, 'is required, such as 8Gi.', 'missing-value'),
    parseQuantity(`${claim?.size}`) === 0 && error(`${path}.size`, 'must be above 0, such as 8Gi.'),
  ];
};

const scrapeTimeout: Rule<Prometheus> = ({ globalConfig }) => {
  const timeout = globalConfig?.scrape_timeout || '0';
  const interval = globalConfig?.scrape_interval || PROMETHEUS_SCRAPE_INTERVAL;
  return (
    (parseDuration(timeout, 'prometheus') ?? 0) > (parseDuration(interval, 'prometheus') ?? 0) &&
    error(
      'viz.prometheus.globalConfig.scrape_timeout',
      `is ${timeout}, but Prometheus does not start with a timeout that is longer than scrape_interval. Set it to ${interval} or less.`,
    )
  );
};

const jobNames: Rule<Prometheus> = ({ scrapeConfigs = [] }) =>
  scrapeConfigs.map(({ job_name: name }, index) => {
    const path = `viz.prometheus.scrapeConfigs.${index}.job_name`;
    if (!name) return error(path, 'is required.', 'missing-value');
    return BUILT_IN_JOBS.some((job) => job === name) && error(path, 'is the name of a built-in job. Choose another.');
  });

const ruleMounts: Rule<Prometheus> = ({ ruleConfigMapMounts = [] }) => {
  const [names, files] = [new Set(BUILT_IN_VOLUMES), new Set(['prometheus.yml'])];
  return ruleConfigMapMounts.flatMap(({ name, subPath }, index) => [
    names.size === names.add(name).size &&
      error(
        `viz.prometheus.ruleConfigMapMounts.${index}.name`,
        'is already the name of a built-in volume or of an earlier entry. Choose another.',
      ),
    files.size === files.add(subPath).size &&
      error(
        `viz.prometheus.ruleConfigMapMounts.${index}.subPath`,
        'names a file that is in /etc/prometheus already. Use another key.',
      ),
  ]);
};

const sidecars: Rule<Prometheus> = ({ sidecarContainers, ruleConfigMapMounts = [] }, install) =>
  addedContainerFaults(
    sidecarContainers,
    ['viz', 'prometheus', 'sidecarContainers'],
    {
      containers: ['prometheus', PROXY, PROXY_INIT],
      volumes: [...BUILT_IN_VOLUMES, ...ruleConfigMapMounts.map(({ name }) => name)],
      takesInitContainers: false,
    },
    install,
  );

const ofBundledPrometheus =
  (rule: Rule<Prometheus>): Rule<VizValues> =>
  ({ prometheus }, install) =>
    prometheus.enabled && rule(prometheus, install);

export const rules = (): Rule<VizValues>[] => [
  sources,
  annotations,
  ...[persistence, scrapeTimeout, jobNames, ruleMounts, sidecars].map(ofBundledPrometheus),
];
