import { INJECT } from '../../../base/linkerd-names.js';
import { type Labels, workloadLabels } from '../../proxy/derived.js';
import type { VizValues } from '../../values/types.js';
import type { Install, Part } from '../install.js';
import { type Workloads, workloadsOf } from './workloads.js';

export interface Context extends VizValues {
  readonly workloads: Workloads;
  readonly stopPauseSeconds: number;
  readonly namespaceLabel: Labels;
  readonly namespaceAnnotations: Labels;
  readonly claimLabels: Labels;
  readonly injected: Labels;
  readonly queriedPrometheus: string;
  readonly prometheusArguments: readonly string[];
  readonly ignoredHeaders: string;
  readonly enforcedHost: string;
}

/** Prometheus has fewer log levels than Linkerd. */
const PROMETHEUS_LEVELS: Labels = { trace: 'debug', warning: 'warn', fatal: 'error', panic: 'error' };

/** Prometheus does not start if a switch is given a value. */
function flagOf(name: string, value: string | number | boolean): string {
  if (value === false) return `--no-${name}`;
  return value === true || value === '' ? `--${name}` : `--${name}=${value}`;
}

function prometheusArguments({ args = {}, logLevel, logFormat }: VizValues['prometheus']): string[] {
  const level = logLevel.toLowerCase();
  const logging = {
    'log.level': PROMETHEUS_LEVELS[level] ?? level,
    'log.format': logFormat === 'plain' ? 'logfmt' : logFormat,
  };
  return [
    ...Object.entries(logging).filter(([name]) => !args[name]),
    ...Object.entries(args).sort(([one], [other]) => (one < other ? -1 : 1)),
  ].map(([name, value]) => flagOf(name, value));
}

/** The dashboard answers only to its own names, so that a page in the user's browser cannot reach it by DNS rebinding. */
function ownHosts({ namespace, clusterDomain }: VizValues): string {
  const hosts = ['localhost', '127.0.0.1', `web.${namespace}.svc.${clusterDomain}`, `web.${namespace}.svc`, '[::1]'];
  return `^(${hosts.map((host) => host.replace(/[.[\]]/g, '\\$&')).join('|')})(:\\d+)?$`;
}

const TRACING_JOB = 'linkerd-tracing';

/** The user's jobs, and one for the jaeger extension's pods unless they have their own of that name. */
function addedJobs(
  { scrapeConfigs = [] }: VizValues['prometheus'],
  { publicValues: { jaeger } }: Install,
): typeof scrapeConfigs {
  if (!jaeger || scrapeConfigs.some((job) => job.job_name === TRACING_JOB)) return scrapeConfigs;
  const tracing = {
    job_name: TRACING_JOB,
    kubernetes_sd_configs: [{ role: 'pod', namespaces: { names: [jaeger.namespace] } }],
    relabel_configs: [
      { action: 'keep', source_labels: ['__meta_kubernetes_pod_container_port_name'], regex: 'metrics' },
      { action: 'replace', source_labels: ['__meta_kubernetes_pod_container_name'], target_label: 'component' },
    ],
  };
  return [...scrapeConfigs, tracing];
}

export const bundledPrometheusUrl = ({ namespace, clusterDomain }: VizValues): string =>
  `http://prometheus.${namespace}.svc.${clusterDomain}:9090`;

export function context(part: Part<VizValues>, install: Install): Context {
  const { values } = part;
  return {
    ...values,
    prometheus: { ...values.prometheus, scrapeConfigs: addedJobs(values.prometheus, install) },
    workloads: workloadsOf(part),
    stopPauseSeconds: install.release.stopPauseSeconds,
    namespaceLabel: { namespace: values.namespace },
    namespaceAnnotations: { 'viz.linkerd.io/external-prometheus': values.prometheusUrl || undefined },
    claimLabels: workloadLabels('prometheus', values.linkerdVersion),
    injected: { [INJECT]: 'enabled' },
    queriedPrometheus: values.prometheusUrl || bundledPrometheusUrl(values),
    prometheusArguments: prometheusArguments(values.prometheus),
    ignoredHeaders: values.tap.ignoreHeaders?.join(',') ?? '',
    enforcedHost: values.dashboard.enforcedHostRegexp || ownHosts(values),
  };
}
