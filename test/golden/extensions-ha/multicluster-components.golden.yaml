---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: linkerd-gateway
  namespace: linkerd-multicluster
  labels:
    linkerd.io/extension: multicluster
    component: gateway
    app: linkerd-gateway
    app.kubernetes.io/name: gateway
    app.kubernetes.io/part-of: Linkerd
    app.kubernetes.io/version: edge-26.8.3
  annotations:
    linkerd.io/created-by: linkerd-render edge-26.8.3
spec:
  replicas: 3
  revisionHistoryLimit: 10
  strategy:
    rollingUpdate:
      maxUnavailable: 1
  selector:
    matchLabels:
      app: linkerd-gateway
  template:
    metadata:
      labels:
        app: linkerd-gateway
        linkerd.io/extension: multicluster
      annotations:
        linkerd.io/created-by: linkerd-render edge-26.8.3
        cluster-autoscaler.kubernetes.io/safe-to-evict: "true"
        linkerd.io/inject: enabled
        config.linkerd.io/enable-gateway: "true"
        config.linkerd.io/default-inbound-policy: all-authenticated
        config.linkerd.io/proxy-require-identity-inbound-ports: "4143"
    spec:
      serviceAccountName: linkerd-gateway
      automountServiceAccountToken: false
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: kubernetes.io/hostname
            labelSelector:
              matchExpressions:
              - {key: "app", operator: In, values: ["linkerd-gateway"]}
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            podAffinityTerm:
              topologyKey: topology.kubernetes.io/zone
              labelSelector:
                matchExpressions:
                - {key: "app", operator: In, values: ["linkerd-gateway"]}
      securityContext:
        seccompProfile: {type: RuntimeDefault}
      containers:
      - name: pause
        image: registry.k8s.io/pause:3.2
        securityContext:
          allowPrivilegeEscalation: false
          capabilities: {drop: [ALL]}
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          runAsUser: 2103
          runAsGroup: 2103
          seccompProfile: {type: RuntimeDefault}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: linkerd-gateway
  namespace: linkerd-multicluster
  labels:
    linkerd.io/extension: multicluster
    app: linkerd-gateway
  annotations:
    linkerd.io/created-by: linkerd-render edge-26.8.3
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app: linkerd-gateway
---
apiVersion: v1
kind: Service
metadata:
  name: linkerd-gateway
  namespace: linkerd-multicluster
  labels:
    linkerd.io/extension: multicluster
  annotations:
    linkerd.io/created-by: linkerd-render edge-26.8.3
    component: gateway
    mirror.linkerd.io/multicluster-gateway: "true"
    mirror.linkerd.io/gateway-identity: linkerd-gateway.linkerd-multicluster.serviceaccount.identity.linkerd.cluster.local
    mirror.linkerd.io/probe-path: /ready
    mirror.linkerd.io/probe-period: "3"
spec:
  type: LoadBalancer
  selector: {app: "linkerd-gateway"}
  ports:
  - name: mc-gateway
    port: 4143
    protocol: TCP
  - name: mc-probe
    port: 4191
    protocol: TCP
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: linkerd-local-service-mirror
  namespace: linkerd-multicluster
  labels:
    linkerd.io/extension: multicluster
    component: local-service-mirror
  annotations:
    linkerd.io/created-by: linkerd-render edge-26.8.3
spec:
  replicas: 1
  revisionHistoryLimit: 10
  strategy:
    rollingUpdate:
      maxUnavailable: 1
  selector:
    matchLabels:
      component: local-service-mirror
  template:
    metadata:
      labels:
        component: local-service-mirror
        linkerd.io/extension: multicluster
      annotations:
        linkerd.io/created-by: linkerd-render edge-26.8.3
        linkerd.io/inject: enabled
        config.alpha.linkerd.io/proxy-wait-before-exit-seconds: "0"
        cluster-autoscaler.kubernetes.io/safe-to-evict: "true"
    spec:
      serviceAccountName: linkerd-local-service-mirror
      automountServiceAccountToken: false
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: kubernetes.io/hostname
            labelSelector:
              matchExpressions:
              - {key: "component", operator: In, values: ["local-service-mirror"]}
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            podAffinityTerm:
              topologyKey: topology.kubernetes.io/zone
              labelSelector:
                matchExpressions:
                - {key: "component", operator: In, values: ["local-service-mirror"]}
      securityContext:
        seccompProfile: {type: RuntimeDefault}
      containers:
      - name: service-mirror
        image: cr.l5d.io/linkerd/controller:edge-26.8.3
        args:
        - service-mirror
        - -log-level=info
        - -log-format=plain
        - -event-requeue-limit=3
        - -namespace=linkerd-multicluster
        - -enable-pprof=false
        - -local-mirror
        - -federated-service-selector=mirror.linkerd.io/federated=member
        - -excluded-labels=
        - -excluded-annotations=
        ports: [{name: "locsm-admin", containerPort: 9999}]
        securityContext:
          allowPrivilegeEscalation: false
          capabilities: {drop: [ALL]}
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          runAsUser: 2103
          runAsGroup: 2103
          seccompProfile: {type: RuntimeDefault}
        volumeMounts:
        - {name: kube-api-access, mountPath: /var/run/secrets/kubernetes.io/serviceaccount, readOnly: true}
      volumes:
      - name: kube-api-access
        projected:
          defaultMode: 420
          sources:
          - serviceAccountToken: {path: token, expirationSeconds: 3607}
          - configMap:
              name: kube-root-ca.crt
              items: [{key: ca.crt, path: ca.crt}]
          - downwardAPI:
              items:
              - path: namespace
                fieldRef: {apiVersion: v1, fieldPath: metadata.namespace}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: linkerd-local-service-mirror
  namespace: linkerd-multicluster
  labels:
    component: local-service-mirror
  annotations:
    linkerd.io/created-by: linkerd-render edge-26.8.3
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      component: local-service-mirror
---
apiVersion: v1
kind: Secret
metadata:
  name: linkerd-service-mirror-remote-access-default-token
  namespace: linkerd-multicluster
  labels:
    linkerd.io/extension: multicluster
  annotations:
    linkerd.io/created-by: linkerd-render edge-26.8.3
    kubernetes.io/service-account.name: linkerd-service-mirror-remote-access-default
type: kubernetes.io/service-account-token
