# Described in values.schema.yaml, which also says what follows the root values.

# What all Deployments share.
revisionHistoryLimit: 10
enablePodAntiAffinity: false

# What mirrors may do here, and the account with which other clusters read this one.
enableNamespaceCreation: false
remoteMirrorServiceAccount: true
remoteMirrorServiceAccountName: linkerd-service-mirror-remote-access-default

# The way in for other clusters. Its ports follow the proxy's.
gateway:
  enabled: true
  name: linkerd-gateway
  replicas: 1
  serviceType: LoadBalancer
  probe: {path: /ready, seconds: 3}
  pauseImage: registry.k8s.io/pause:3.2
  UID: 2103
  GID: 2103

# Adds this cluster's own Services to federated ones.
localServiceMirror:
  <<: &mirror
    replicas: 1
    image: {name: cr.l5d.io/linkerd/controller}
    logLevel: info
    logFormat: plain
    enablePprof: false
    UID: 2103
    GID: 2103
  serviceMirrorRetryLimit: 3
  federatedServiceSelector: mirror.linkerd.io/federated=member

# Each link's controller, where its entry in `controllers` says nothing.
controllerDefaults:
  <<: *mirror
  retryLimit: 3
  enableHeadlessServices: false
  gateway:
    enabled: true
    probe: {port: 4191}
