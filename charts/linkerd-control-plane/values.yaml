# The root defaults. Each key is described in values-schemas/root.yaml.

# The install and its cluster, which the other charts follow.
namespace: linkerd
linkerdVersion: edge-26.8.3
clusterDomain: cluster.local
clusterNetworks: 10.0.0.0/8,100.64.0.0/10,172.16.0.0/12,192.168.0.0/16,fd00::/8
disableIPv6: true
cniEnabled: false

# The control plane's image, and where its pods run.
imagePullPolicy: IfNotPresent
controllerImage: cr.l5d.io/linkerd/controller
nodeSelector: {kubernetes.io/os: linux}

# What its three Deployments share. A GID of -1 leaves the group to the image.
controllerReplicas: 1
controllerUID: 2103
controllerGID: -1
controllerLogLevel: info
controllerLogFormat: plain
revisionHistoryLimit: 10
deploymentStrategy:
  rollingUpdate: {maxUnavailable: 25%, maxSurge: 25%}
enablePodAntiAffinity: false
enablePodDisruptionBudget: false

# How the controllers behave.
enableEndpointSlices: true
enableH2Upgrade: true
enablePprof: false
webhookFailurePolicy: Ignore
kubeAPI: {clientQPS: 100, clientBurst: 200}
egress: {globalEgressNetworkNamespace: linkerd-egress}
controller:
  podDisruptionBudget: {maxUnavailable: 1}
  tracing: {enabled: false, collector: {endpoint: ""}}

# Identity. The certificates have no defaults: `linkerd-render credentials` makes them.
identityTrustAnchorsPEM: ""
identity:
  externalCA: false
  serviceAccountTokenProjection: true
  issuer:
    scheme: linkerd.io/tls
    clockSkewAllowance: 20s
    issuanceLifetime: 24h0m0s
    tls: {crtPEM: "", keyPEM: ""}
  <<: &probes
    livenessProbe: {timeoutSeconds: 1}
    readinessProbe: {timeoutSeconds: 1}

# Used only once it is enabled.
certManager:
  enabled: false
  issuerRef: {name: linkerd-identity-issuer, kind: ClusterIssuer}
  issuerDuration: 168h
  issuerRenewBefore: 96h

# The containers of the destination pod.
destinationController:
  meshedHttp2ClientProtobuf:
    keep_alive: {interval: {seconds: 10}, timeout: {seconds: 3}, while_idle: true}
  <<: *probes
policyController:
  # Logs.
  logLevel: info
  probeNetworks: [0.0.0.0/0, "::/0"]
  <<: *probes
spValidator: *probes

# The webhooks.
proxyInjector:
  externalSecret: false
  timeoutSeconds: 10
  namespaceSelector:
    matchExpressions:
    - &notOptedOut {key: config.linkerd.io/admission-webhooks, operator: NotIn, values: [disabled]}
    - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system, cert-manager]}
  objectSelector:
    matchExpressions:
    - {key: linkerd.io/control-plane-component, operator: DoesNotExist}
    - {key: linkerd.io/cni-resource, operator: DoesNotExist}
  <<: *probes
profileValidator: &validator
  externalSecret: false
  namespaceSelector:
    matchExpressions: [*notOptedOut]
policyValidator: *validator

# Usage reports, and scraping by the Prometheus Operator.
disableHeartBeat: false
podMonitor:
  enabled: false
  scrapeInterval: 10s
  scrapeTimeout: 10s
  controller:
    enabled: true
    honorTimestamps: false
    namespaceSelector: |
      matchNames:
        - {{ .Release.Namespace }}
        - linkerd-viz
  serviceMirror: {enabled: true, honorTimestamps: false}
  proxy: {enabled: true, honorTimestamps: false}

# The proxy in every meshed pod. The running injector reads these from linkerd-config.
proxy:
  image: {name: cr.l5d.io/linkerd/proxy, version: "", pullPolicy: ""}

  # Starting and stopping.
  nativeSidecar: true
  await: true
  waitBeforeExitSeconds: 0
  enableShutdownEndpoint: false

  # Its user and ports, which the iptables rules rely on.
  uid: 2102
  gid: -1
  ports: {inbound: 4143, outbound: 4140, admin: 4191, control: 4190}
  # Linkerd's injector writes into these without looking whether they are there.
  resources:
    cpu: {request: "", limit: ""}
    memory: {request: "", limit: ""}
    ephemeral-storage: {request: "", limit: ""}
  runtime: {workers: {minimum: 1}}
  logLevel: warn,linkerd=info,hickory=error
  logFormat: plain
  logHTTPHeaders: "off"

  # Policy and protocols.
  defaultInboundPolicy: all-unauthenticated
  opaquePorts: 25,587,3306,4444,5432,6379,9300,11211
  enableExternalProfiles: false
  outboundTransportMode: transport-header

  # Time limits.
  inboundConnectTimeout: 100ms
  outboundConnectTimeout: 1000ms
  inboundDiscoveryCacheUnusedTimeout: 90s
  outboundDiscoveryCacheUnusedTimeout: 5s
  disableInboundProtocolDetectTimeout: false
  disableOutboundProtocolDetectTimeout: false
  inbound: &keepAlive
    server: {http2: {keepAliveInterval: 10s, keepAliveTimeout: 3s}}
  outbound: *keepAlive
  control:
    streams: {initialTimeout: 3s, idleTimeout: 5m, lifetime: 1h}

  # Probes.
  livenessProbe: {initialDelaySeconds: 10, timeoutSeconds: 1}
  readinessProbe: {initialDelaySeconds: 2, timeoutSeconds: 1}
  startupProbe: {initialDelaySeconds: 0, periodSeconds: 1, failureThreshold: 120}

  # Metrics and traces.
  metrics: {hostnameLabels: false}
  tracing:
    enabled: false
    traceServiceName: linkerd-proxy
    labels:
      k8s.pod.ip: $(_pod_ip)
      k8s.pod.uid: $(_pod_uid)
      k8s.container.name: $(_pod_containerName)
    collector:
      endpoint: ""
      meshIdentity: {serviceAccountName: "", namespace: ""}

# linkerd-init, which redirects a pod's traffic to its proxy when CNI is off.
proxyInit:
  iptablesMode: nft
  ignoreInboundPorts: 4567,4568
  ignoreOutboundPorts: 4567,4568
  kubeAPIServerPorts: 443,6443
  closeWaitTimeoutSecs: 0
  privileged: false
  runAsRoot: false
  runAsUser: 65534
  runAsGroup: 65534
  xtMountPath: {name: linkerd-proxy-init-xtables-lock, mountPath: /run}

# What takes its place when CNI is on.
networkValidator:
  logLevel: debug
  logFormat: plain
  connectAddr: ""
  listenAddr: ""
  timeout: 10s
  securityContext:
    allowPrivilegeEscalation: false
    capabilities: {drop: [ALL]}
    readOnlyRootFilesystem: true
    runAsGroup: 65534
    runAsNonRoot: true
    runAsUser: 65534
    seccompProfile: {type: RuntimeDefault}

# Added to a pod that asks for it.
debugContainer:
  image: {name: cr.l5d.io/linkerd/debug, version: "", pullPolicy: ""}
