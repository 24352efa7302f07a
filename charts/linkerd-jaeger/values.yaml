# Described in values.schema.yaml, which also says what follows the root values.

# What both Deployments share.
defaultImagePullPolicy: IfNotPresent
defaultUID: 10001
defaultGID: 10001
revisionHistoryLimit: 10
nodeSelector: {kubernetes.io/os: linux}
enablePodAntiAffinity: false
enablePodDisruptionBudget: false

# Takes spans from proxies, adds each pod's names, and passes them on.
collector:
  enabled: true
  replicas: 1
  image: {name: otel/opentelemetry-collector-contrib, version: 0.159.0}
  config:
    receivers:
      otlp:
        protocols:
          grpc: {endpoint: "0.0.0.0:4317"}
          http: {endpoint: "0.0.0.0:4318"}
    processors:
      memory_limiter: &memoryLimiter {check_interval: 1s, limit_percentage: 80, spike_limit_percentage: 20}
      k8s_attributes:
        # Not by the connection's address: every connection comes from the collector's own proxy.
        pod_association:
        - sources: [{from: resource_attribute, name: k8s.pod.uid}]
        - sources: [{from: resource_attribute, name: k8s.pod.ip}]
        extract:
          metadata:
          - k8s.namespace.name
          - k8s.node.name
          - k8s.pod.name
          - k8s.deployment.name
          - k8s.statefulset.name
          - k8s.daemonset.name
          - k8s.job.name
          - k8s.cronjob.name
      batch: {}
    exporters:
      # The mesh adds the TLS.
      otlp_grpc/jaeger: {endpoint: "jaeger:4317", tls: {insecure: true}}
    extensions:
      health_check: {endpoint: "0.0.0.0:13133"}
    service:
      extensions: [health_check]
      pipelines:
        traces: {receivers: [otlp], processors: [memory_limiter, k8s_attributes, batch], exporters: [otlp_grpc/jaeger]}
      telemetry: &telemetry
        metrics:
          readers:
          - pull: {exporter: {prometheus: {host: 0.0.0.0, port: 8888}}}

# Keeps traces in memory, and serves the UI.
jaeger:
  enabled: true
  image: {name: jaegertracing/jaeger, version: 2.20.0}
  config:
    receivers:
      otlp:
        protocols:
          grpc: {endpoint: "0.0.0.0:4317"}
    processors:
      memory_limiter: *memoryLimiter
      batch: {}
    exporters:
      jaeger_storage_exporter: {trace_storage: traces}
    extensions:
      jaeger_storage:
        backends:
          traces: {memory: {max_traces: 100000}}
      jaeger_query:
        storage: {traces: traces}
        # viz's dashboard passes on requests for /jaeger with their path unchanged.
        base_path: /jaeger
        http: {endpoint: "0.0.0.0:16686"}
        # No policy guards this second way to read traces, so it stays inside the pod.
        grpc: {endpoint: "localhost:16685"}
        enable_tracing: false
      healthcheckv2: {use_v2: true, http: {endpoint: "0.0.0.0:13133"}}
    service:
      extensions: [jaeger_storage, jaeger_query, healthcheckv2]
      pipelines:
        traces: {receivers: [otlp], processors: [memory_limiter, batch], exporters: [jaeger_storage_exporter]}
      telemetry: *telemetry
