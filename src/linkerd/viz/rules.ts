import type { Rule } from '../module.js';
import { parseDuration } from '../../formats/units.js';
import { isEmpty } from '../../tree.js';
import { error, warning } from '../../values/fault.js';
import type { VizValues } from '../../values/types.js';

const BUILT_IN_JOBS = [
  'prometheus',
  'kubernetes-nodes-cadvisor',
  'linkerd-controller',
  'linkerd-multicluster-controller',
  'linkerd-proxy',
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

type Prometheus = VizValues['prometheus'];

const persistence: Rule<Prometheus> = ({ persistence: claim }) =>
  !isEmpty(claim) &&
  !claim?.size &&
  error('viz.prometheus.persistence.size', 'is required, such as 8Gi.', 'missing-value');

const scrapeTimeout: Rule<Prometheus> = ({ globalConfig }) => {
  const timeout = globalConfig?.scrape_timeout || '0';
  const interval = globalConfig?.scrape_interval || PROMETHEUS_SCRAPE_INTERVAL;
  return (
    (parseDuration(timeout, 'prometheus') ?? 0) > (parseDuration(interval, 'prometheus') ?? 0) &&
    error(
      'viz.prometheus.globalConfig.scrape_timeout',
      `is ${timeout}, and Prometheus does not start with one above scrape_interval. Set it to ${interval} or less.`,
    )
  );
};

const switches: Rule<Prometheus> = ({ args = {} }) =>
  Object.entries(args).map(
    ([name, value]) =>
      typeof value === 'boolean' &&
      warning(
        ['viz', 'prometheus', 'args', name],
        `is passed as --${name}=${value}, and Prometheus does not start if a switch has a value. For a switch, write \`${value ? '' : 'no-'}${name}: ""\`.`,
      ),
  );

const jobNames: Rule<Prometheus> = ({ scrapeConfigs = [] }) =>
  scrapeConfigs.map(({ job_name: name }, index) => {
    const path = `viz.prometheus.scrapeConfigs.${index}.job_name`;
    if (!name) return error(path, 'is required.', 'missing-value');
    return BUILT_IN_JOBS.some((job) => job === name) && error(path, 'is the name of a built-in job. Choose another.');
  });

const volumeNames: Rule<Prometheus> = ({ ruleConfigMapMounts = [] }) =>
  ruleConfigMapMounts.map(
    ({ name }, index) =>
      BUILT_IN_VOLUMES.includes(name) &&
      error(`viz.prometheus.ruleConfigMapMounts.${index}.name`, 'is the name of a built-in volume. Choose another.'),
  );

const ofBundledPrometheus =
  (rule: Rule<Prometheus>): Rule<VizValues> =>
  ({ prometheus }, install) =>
    prometheus.enabled && rule(prometheus, install);

export const RULES = [
  sources,
  ...[persistence, scrapeTimeout, switches, jobNames, volumeNames].map(ofBundledPrometheus),
];
