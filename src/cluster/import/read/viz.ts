import { type Tree, valueAt } from '../../../base/tree.js';
import { referenceOf } from '../../../kubernetes/kinds.js';
import { dataOf, embeddedTree } from '../../../kubernetes/manifest.js';
import { BUILT_IN_JOBS } from '../../../render/linkerd/viz/rules.js';
import type { Reader } from './reader.js';
import { commonestAt, componentValues, extensionValues, imageOf, namedIn, userOf, type Workload } from './workload.js';

const SERVERS = ['metrics-api', 'tap', 'tap-injector', 'web'];

function vizComponentValues(workload: Workload): Tree {
  const { name, version, pullPolicy } = imageOf(workload.container);
  const slash = name.lastIndexOf('/');
  return {
    image: { registry: name.slice(0, Math.max(slash, 0)), name: name.slice(slash + 1), tag: version, pullPolicy },
    ...componentValues(workload),
  };
}

async function readServer(reader: Reader, workload: Workload | undefined): Promise<Tree> {
  if (!workload) return {};
  const { name, namespace } = workload.object.metadata;
  const service = await reader.named('Service', name, namespace);
  return {
    replicas: workload.replicas,
    logLevel: workload.flags['log-level'],
    logFormat: workload.flags['log-format'],
    ...userOf(workload.container),
    ...vizComponentValues(workload),
    service: { labels: service?.metadata.labels, annotations: service?.metadata.annotations },
  };
}

function ruleMountsOf({ container, pod }: Workload): Tree[] {
  return (container.volumeMounts ?? []).flatMap(({ name, subPath }) => {
    const configMap = pod.volumes?.find((volume) => volume.name === name)?.configMap?.name;
    return configMap && subPath && name !== 'prometheus-config' ? [{ name, configMap, subPath }] : [];
  });
}

async function readPrometheus(reader: Reader, workload: Workload): Promise<Tree> {
  const { object, pod, container, flags } = workload;
  const [configMap, claim] = await Promise.all([
    reader.named('ConfigMap', 'prometheus-config', object.metadata.namespace),
    reader.named('PersistentVolumeClaim', 'prometheus', object.metadata.namespace),
  ]);
  const config = embeddedTree(dataOf(configMap, 'prometheus.yml'));
  const jobs = (config?.scrape_configs ?? []) as Tree[];
  const usesClaim = pod.volumes?.some((volume) => volume.name === 'data' && volume.persistentVolumeClaim);
  // The flags of logLevel and logFormat come first. Any later one was given in args.
  const entries = Object.entries(flags);
  const start = [...entries, ['']].findIndex(([name]) => name !== 'log.level' && name !== 'log.format');
  const { 'log.level': logLevel, 'log.format': logFormat } = Object.fromEntries(entries.slice(0, start));
  return {
    ...vizComponentValues(workload),
    logLevel,
    logFormat: logFormat === 'logfmt' ? 'plain' : logFormat,
    args: Object.fromEntries(entries.slice(start)),
    globalConfig: config && (config.global ?? {}),
    scrapeConfigs: jobs.filter(({ job_name }) => !BUILT_IN_JOBS.includes(job_name as string)),
    metricRelabelConfigs: jobs.find(({ job_name }) => job_name === 'linkerd-proxy')?.metric_relabel_configs,
    remoteWrite: config?.remote_write,
    alertmanagers: valueAt(config, ['alerting', 'alertmanagers']),
    alertRelabelConfigs: valueAt(config, ['alerting', 'alert_relabel_configs']),
    ruleConfigMapMounts: ruleMountsOf(workload),
    sidecarContainers: pod.containers.filter((other) => other !== container),
    persistence: usesClaim
      ? {
          size: claim?.spec.resources?.requests?.storage,
          accessMode: claim?.spec.accessModes?.[0],
          storageClass: claim?.spec.storageClassName,
        }
      : undefined,
  };
}

export async function readViz(reader: Reader, namespace: string, all: readonly Workload[]): Promise<Tree> {
  const [api, tap, web, prometheus] = ['metrics-api', 'tap', 'web', 'prometheus'].map((name) => namedIn(all, name));
  const adminBinding = `linkerd-${namespace}-web-admin`;
  const [account, admin, webhook, bundled, servers] = await Promise.all([
    reader.named('ServiceAccount', 'tap-injector', namespace),
    reader.named('ClusterRoleBinding', adminBinding),
    reader.named('MutatingWebhookConfiguration', 'linkerd-tap-injector-webhook-config'),
    prometheus ? readPrometheus(reader, prometheus) : { enabled: false },
    Promise.all(SERVERS.map((name) => readServer(reader, namedIn(all, name)))),
  ]);
  const [metricsAPI, tapServer, tapInjector, dashboard] = servers;
  const hook = webhook?.webhooks?.[0];
  const logins = api?.pod.volumes?.find(({ name }) => name === 'prom-creds');
  return {
    metricsAPI,
    tap: { ...tapServer, ignoreHeaders: tap?.flags['ignore-headers']?.split(',') },
    tapInjector: {
      ...tapInjector,
      failurePolicy: hook?.failurePolicy,
      namespaceSelector: hook && (hook.namespaceSelector ?? {}),
      objectSelector: hook?.objectSelector,
    },
    dashboard: {
      ...dashboard,
      enforcedHostRegexp: web?.flags['enforced-host'],
      restrictPrivileges: !admin && !reader.isWithheld(referenceOf('ClusterRoleBinding', adminBinding)),
    },
    prometheus: bundled,
    prometheusUrl: api?.flags['prometheus-url'],
    prometheusCredsSecret: logins?.secret?.secretName,
    jaegerUrl: web?.flags['jaeger-addr'],
    grafana: {
      url: web?.flags['grafana-addr'],
      externalUrl: web?.flags['grafana-external-addr'],
      uidPrefix: web?.flags['grafana-prefix'],
    },
    clusterDomain: api?.flags['cluster-domain'],
    identityTrustDomain: tap?.flags['identity-trust-domain'],
    linkerdVersion: api?.object.metadata.labels?.['app.kubernetes.io/version'],
    defaultRegistry: commonestAt(servers, 'image', 'registry'),
    defaultLogLevel: commonestAt(servers, 'logLevel'),
    defaultLogFormat: commonestAt(servers, 'logFormat'),
    enablePprof: api?.flags['enable-pprof'] === 'true',
    ...(await extensionValues(reader, all, servers, account)),
  };
}
