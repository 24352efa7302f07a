# Described in values.schema.yaml, which also says what follows the root values.

# What each component takes unless it sets its own.
defaultRegistry: cr.l5d.io/linkerd
defaultImagePullPolicy: IfNotPresent
defaultLogLevel: info
defaultLogFormat: plain
defaultUID: 2103
defaultGID: 2103

# What all Deployments share.
revisionHistoryLimit: 10
nodeSelector: &linux {kubernetes.io/os: linux}
enablePodAntiAffinity: false
enablePodDisruptionBudget: false
enablePprof: false

# The components.
metricsAPI: {replicas: 1, image: {name: metrics-api}, nodeSelector: *linux}
tap: {replicas: 1, image: {name: tap}, nodeSelector: *linux, externalSecret: false}
tapInjector:
  replicas: 1
  image: {name: tap}
  nodeSelector: *linux
  externalSecret: false
  failurePolicy: Ignore
  namespaceSelector:
    matchExpressions:
    - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system]}
dashboard: {replicas: 1, image: {name: web}, nodeSelector: *linux, restrictPrivileges: false}

# The bundled Prometheus, which keeps only recent metrics.
prometheus:
  enabled: true
  image: {registry: prom, name: prometheus, tag: v2.55.1}
  nodeSelector: *linux
  args:
    config.file: /etc/prometheus/prometheus.yml
    storage.tsdb.path: /data
    storage.tsdb.retention.time: 6h
  globalConfig: {scrape_interval: 10s, scrape_timeout: 10s, evaluation_interval: 10s}
