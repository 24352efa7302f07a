---
apiVersion: v1
kind: Namespace
metadata:
  name: linkerd
  labels:
    linkerd.io/control-plane-ns: linkerd
    linkerd.io/is-control-plane: "true"
    config.linkerd.io/admission-webhooks: disabled
    pod-security.kubernetes.io/enforce: privileged
  annotations:
    linkerd.io/inject: disabled
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: linkerd-destination
  namespace: linkerd
  labels:
    linkerd.io/control-plane-ns: linkerd
    linkerd.io/control-plane-component: destination
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: linkerd-linkerd-destination
  labels:
    linkerd.io/control-plane-ns: linkerd
    linkerd.io/control-plane-component: destination
rules:
- {apiGroups: [""], resources: [endpoints, nodes, pods, services], verbs: [get, list, watch]}
- {apiGroups: [apps], resources: [replicasets], verbs: [get, list, watch]}
- {apiGroups: [batch], resources: [jobs], verbs: [get, list, watch]}
- {apiGroups: [linkerd.io], resources: [serviceprofiles], verbs: [get, list, watch]}
- {apiGroups: [workload.linkerd.io], resources: [externalworkloads], verbs: [get, list, watch]}
- {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update, patch]}
- {apiGroups: [discovery.k8s.io], resources: [endpointslices], verbs: [get, list, watch, create, update, patch, delete]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: linkerd-linkerd-destination
  labels:
    linkerd.io/control-plane-ns: linkerd
    linkerd.io/control-plane-component: destination
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: linkerd-linkerd-destination
subjects:
- kind: ServiceAccount
  name: linkerd-destination
  namespace: linkerd
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: linkerd-policy
  labels:
    linkerd.io/control-plane-ns: linkerd
    linkerd.io/control-plane-component: destination
    app.kubernetes.io/part-of: Linkerd
rules:
- {apiGroups: [""], resources: [pods], verbs: [get, list, watch]}
- {apiGroups: [apps], resources: [deployments], verbs: [get]}
- {apiGroups: [workload.linkerd.io], resources: [externalworkloads], verbs: [get, list, watch]}
- {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, patch]}
- apiGroups: [policy.linkerd.io]
  resources:
  - authorizationpolicies
  - egressnetworks
  - httplocalratelimitpolicies
  - httproutes
  - meshtlsauthentications
  - networkauthentications
  - serverauthorizations
  - servers
  verbs: [get, list, watch]
- apiGroups: [policy.linkerd.io]
  resources: [egressnetworks/status, httplocalratelimitpolicies/status, httproutes/status]
  verbs: [patch]
- apiGroups: [gateway.networking.k8s.io]
  resources: [grpcroutes, httproutes, tcproutes, tlsroutes]
  verbs: [get, list, watch]
- apiGroups: [gateway.networking.k8s.io]
  resources: [grpcroutes/status, httproutes/status, tcproutes/status, tlsroutes/status]
  verbs: [patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: linkerd-destination-policy
  labels:
    linkerd.io/control-plane-ns: linkerd
    linkerd.io/control-plane-component: destination
    app.kubernetes.io/part-of: Linkerd
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: linkerd-policy
subjects:
- kind: ServiceAccount
  name: linkerd-destination
  namespace: linkerd
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: linkerd-heartbeat
  namespace: linkerd
  labels:
    linkerd.io/control-plane-ns: linkerd
    linkerd.io/control-plane-component: heartbeat
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: linkerd-heartbeat
  labels:
    linkerd.io/control-plane-ns: linkerd
rules:
- {apiGroups: [""], resources: [namespaces], verbs: [list]}
- {apiGroups: [linkerd.io], resources: [serviceprofiles], verbs: [list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: linkerd-heartbeat
  labels:
    linkerd.io/control-plane-ns: linkerd
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: linkerd-heartbeat
subjects:
- kind: ServiceAccount
  name: linkerd-heartbeat
  namespace: linkerd
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: linkerd-identity
  namespace: linkerd
  labels:
    linkerd.io/control-plane-ns: linkerd
    linkerd.io/control-plane-component: identity
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: linkerd-linkerd-identity
  labels:
    linkerd.io/control-plane-ns: linkerd
    linkerd.io/control-plane-component: identity
rules:
- {apiGroups: [authentication.k8s.io], resources: [tokenreviews], verbs: [create]}
- {apiGroups: [""], resources: [events], verbs: [create, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: linkerd-linkerd-identity
  labels:
    linkerd.io/control-plane-ns: linkerd
    linkerd.io/control-plane-component: identity
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: linkerd-linkerd-identity
subjects:
- kind: ServiceAccount
  name: linkerd-identity
  namespace: linkerd
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: linkerd-controller
  namespace: linkerd
  labels:
    linkerd.io/control-plane-ns: linkerd
  annotations:
    linkerd.io/created-by: linkerd-render edge-26.8.3
spec:
  namespaceSelector:
    matchNames:
    - linkerd
    - linkerd-viz
  selector: {matchLabels: {}}
  podMetricsEndpoints:
  - relabelings:
    - {action: keep, sourceLabels: [__meta_kubernetes_pod_container_port_name], regex: ".*-admin$"}
    - {action: drop, sourceLabels: [__meta_kubernetes_pod_container_port_name], regex: linkerd-admin}
    - {action: replace, sourceLabels: [__meta_kubernetes_pod_container_name], targetLabel: component}
    interval: "10s"
    scrapeTimeout: "10s"
    honorTimestamps: false
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: linkerd-multicluster-controller
  namespace: linkerd
  labels:
    linkerd.io/control-plane-ns: linkerd
  annotations:
    linkerd.io/created-by: linkerd-render edge-26.8.3
spec:
  namespaceSelector:
    any: true
  selector: {matchLabels: {}}
  podMetricsEndpoints:
  - relabelings:
    - action: keep
      sourceLabels:
      - __meta_kubernetes_pod_label_linkerd_io_control_plane_component
      - __meta_kubernetes_pod_container_port_name
      regex: (linkerd-service-mirror|controller);.*-admin$
    - {action: drop, sourceLabels: [__meta_kubernetes_pod_container_port_name], regex: linkerd-admin}
    - {action: replace, sourceLabels: [__meta_kubernetes_pod_container_name], targetLabel: component}
    interval: "10s"
    scrapeTimeout: "10s"
    honorTimestamps: false
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: linkerd-proxy
  namespace: linkerd
  labels:
    linkerd.io/control-plane-ns: linkerd
  annotations:
    linkerd.io/created-by: linkerd-render edge-26.8.3
spec:
  namespaceSelector:
    any: true
  selector: {matchLabels: {}}
  podMetricsEndpoints:
  - relabelings:
    - action: keep
      sourceLabels:
      - __meta_kubernetes_pod_container_name
      - __meta_kubernetes_pod_container_port_name
      - __meta_kubernetes_pod_label_linkerd_io_control_plane_ns
      regex: "^linkerd-proxy;linkerd-admin;linkerd$"
    - action: replace
      sourceLabels:
      - __meta_kubernetes_namespace
      targetLabel: namespace
    - action: replace
      sourceLabels:
      - __meta_kubernetes_pod_name
      targetLabel: pod
    - action: replace
      sourceLabels:
      - __meta_kubernetes_pod_label_linkerd_io_proxy_job
      targetLabel: k8s_job
    - {action: labeldrop, regex: __meta_kubernetes_pod_label_linkerd_io_proxy_job}
    - {action: labelmap, regex: __meta_kubernetes_pod_label_linkerd_io_proxy_(.+)}
    - {action: labeldrop, regex: __meta_kubernetes_pod_label_linkerd_io_proxy_(.+)}
    - {action: labelmap, regex: __meta_kubernetes_pod_label_linkerd_io_(.+)}
    - {action: labelmap, regex: __meta_kubernetes_pod_label_(.+), replacement: __tmp_pod_label_$1}
    - {action: labelmap, regex: __tmp_pod_label_linkerd_io_(.+), replacement: __tmp_pod_label_$1}
    - {action: labeldrop, regex: __tmp_pod_label_linkerd_io_(.+)}
    - {action: labelmap, regex: __tmp_pod_label_(.+)}
    interval: "10s"
    scrapeTimeout: "10s"
    honorTimestamps: false
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: linkerd-proxy-injector
  namespace: linkerd
  labels:
    linkerd.io/control-plane-ns: linkerd
    linkerd.io/control-plane-component: proxy-injector
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: linkerd-linkerd-proxy-injector
  labels:
    linkerd.io/control-plane-ns: linkerd
    linkerd.io/control-plane-component: proxy-injector
rules:
- {apiGroups: [""], resources: [events], verbs: [create, patch]}
- {apiGroups: [""], resources: [pods], verbs: [list, watch]}
- {apiGroups: [""], resources: [namespaces, replicationcontrollers], verbs: [get, list, watch]}
- apiGroups: [apps, extensions]
  resources: [daemonsets, deployments, replicasets, statefulsets]
  verbs: [get, list, watch]
- {apiGroups: [batch, extensions], resources: [cronjobs, jobs], verbs: [get, list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: linkerd-linkerd-proxy-injector
  labels:
    linkerd.io/control-plane-ns: linkerd
    linkerd.io/control-plane-component: proxy-injector
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: linkerd-linkerd-proxy-injector
subjects:
- apiGroup: ""
  kind: ServiceAccount
  name: linkerd-proxy-injector
  namespace: linkerd
