---
apiVersion: v1
kind: Namespace
metadata:
  name: linkerd-viz
  labels:
    linkerd.io/extension: viz
    pod-security.kubernetes.io/enforce: privileged
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: metrics-api
  namespace: linkerd-viz
  labels:
    linkerd.io/extension: viz
    component: metrics-api
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: linkerd-linkerd-viz-metrics-api
  labels:
    linkerd.io/extension: viz
    component: metrics-api
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: linkerd-linkerd-viz-metrics-api
subjects:
- kind: ServiceAccount
  name: metrics-api
  namespace: linkerd-viz
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: linkerd-linkerd-viz-metrics-api
  labels:
    linkerd.io/extension: viz
    component: metrics-api
rules:
- apiGroups: [""]
  resources: [endpoints, namespaces, pods, replicationcontrollers, services]
  verbs: [get, list, watch]
- apiGroups: [apps, extensions]
  resources: [daemonsets, deployments, replicasets, statefulsets]
  verbs: [get, list, watch]
- {apiGroups: [batch, extensions], resources: [cronjobs, jobs], verbs: [get, list, watch]}
- {apiGroups: [linkerd.io], resources: [serviceprofiles], verbs: [get, list, watch]}
- apiGroups: [policy.linkerd.io]
  resources: [authorizationpolicies, httproutes, serverauthorizations, servers]
  verbs: [get, list]
---
apiVersion: policy.linkerd.io/v1alpha1
kind: MeshTLSAuthentication
metadata:
  name: metrics-api-web
  namespace: linkerd-viz
  labels:
    linkerd.io/extension: viz
    component: metrics-api
  annotations:
    linkerd.io/created-by: linkerd-render edge-26.8.3
spec:
  identityRefs: [{kind: ServiceAccount, name: web}]
---
apiVersion: policy.linkerd.io/v1beta3
kind: Server
metadata:
  name: metrics-api
  namespace: linkerd-viz
  labels:
    linkerd.io/extension: viz
    component: metrics-api
  annotations:
    linkerd.io/created-by: linkerd-render edge-26.8.3
spec:
  podSelector:
    matchLabels:
      linkerd.io/extension: viz
      component: metrics-api
  port: http
  proxyProtocol: HTTP/1
---
apiVersion: policy.linkerd.io/v1alpha1
kind: AuthorizationPolicy
metadata:
  name: metrics-api
  namespace: linkerd-viz
  labels:
    linkerd.io/extension: viz
    component: metrics-api
  annotations:
    linkerd.io/created-by: linkerd-render edge-26.8.3
spec:
  targetRef: {group: policy.linkerd.io, kind: Server, name: "metrics-api"}
  requiredAuthenticationRefs:
  - {group: policy.linkerd.io, kind: "MeshTLSAuthentication", name: "metrics-api-web"}
---
apiVersion: linkerd.io/v1alpha2
kind: ServiceProfile
metadata:
  name: metrics-api.linkerd-viz.svc.cluster.local
  namespace: linkerd-viz
  labels:
    linkerd.io/extension: viz
spec:
  routes:
  - name: POST /api/v1/StatSummary
    condition: {method: "POST", pathRegex: "/api/v1/StatSummary"}
  - name: POST /api/v1/TopRoutes
    condition: {method: "POST", pathRegex: "/api/v1/TopRoutes"}
  - name: POST /api/v1/ListPods
    condition: {method: "POST", pathRegex: "/api/v1/ListPods"}
  - name: POST /api/v1/ListServices
    condition: {method: "POST", pathRegex: "/api/v1/ListServices"}
  - name: POST /api/v1/SelfCheck
    condition: {method: "POST", pathRegex: "/api/v1/SelfCheck"}
  - name: POST /api/v1/Gateways
    condition: {method: "POST", pathRegex: "/api/v1/Gateways"}
  - name: POST /api/v1/Edges
    condition: {method: "POST", pathRegex: "/api/v1/Edges"}
---
apiVersion: policy.linkerd.io/v1alpha1
kind: NetworkAuthentication
metadata:
  name: kubelet
  namespace: linkerd-viz
  labels:
    linkerd.io/extension: viz
  annotations:
    linkerd.io/created-by: linkerd-render edge-26.8.3
spec:
  networks: [{cidr: 0.0.0.0/0}, {cidr: "::/0"}]
---
apiVersion: policy.linkerd.io/v1alpha1
kind: NetworkAuthentication
metadata:
  name: kube-api-server
  namespace: linkerd-viz
  labels:
    linkerd.io/extension: viz
  annotations:
    linkerd.io/created-by: linkerd-render edge-26.8.3
spec:
  networks: [{cidr: 0.0.0.0/0}, {cidr: "::/0"}]
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: prometheus
  namespace: linkerd-viz
  labels:
    linkerd.io/extension: viz
    component: prometheus
    namespace: linkerd-viz
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: linkerd-linkerd-viz-prometheus
  labels:
    linkerd.io/extension: viz
    component: prometheus
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: linkerd-linkerd-viz-prometheus
subjects:
- kind: ServiceAccount
  name: prometheus
  namespace: linkerd-viz
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: linkerd-linkerd-viz-prometheus
  labels:
    linkerd.io/extension: viz
    component: prometheus
rules:
- {apiGroups: [""], resources: [nodes, nodes/proxy, pods], verbs: [get, list, watch]}
---
apiVersion: linkerd.io/v1alpha2
kind: ServiceProfile
metadata:
  name: prometheus.linkerd-viz.svc.cluster.local
  namespace: linkerd-viz
  labels:
    linkerd.io/extension: viz
spec:
  routes:
  - name: POST /api/v1/query
    condition: {method: "POST", pathRegex: "/api/v1/query"}
  - name: GET /api/v1/query_range
    condition: {method: "GET", pathRegex: "/api/v1/query_range"}
  - name: GET /api/v1/series
    condition: {method: "GET", pathRegex: "/api/v1/series"}
---
apiVersion: policy.linkerd.io/v1beta3
kind: Server
metadata:
  name: prometheus-admin
  namespace: linkerd-viz
  labels:
    linkerd.io/extension: viz
  annotations:
    linkerd.io/created-by: linkerd-render edge-26.8.3
spec:
  podSelector:
    matchLabels:
      linkerd.io/extension: viz
      component: prometheus
      namespace: linkerd-viz
  port: admin
  proxyProtocol: HTTP/1
---
apiVersion: policy.linkerd.io/v1alpha1
kind: AuthorizationPolicy
metadata:
  name: prometheus-admin
  namespace: linkerd-viz
  labels:
    linkerd.io/extension: viz
  annotations:
    linkerd.io/created-by: linkerd-render edge-26.8.3
spec:
  targetRef: {group: policy.linkerd.io, kind: Server, name: "prometheus-admin"}
  requiredAuthenticationRefs:
  - {kind: ServiceAccount, name: "metrics-api", namespace: "linkerd-viz"}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: tap-injector
  namespace: linkerd-viz
  labels:
    linkerd.io/extension: viz
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: linkerd-tap-injector
  labels:
    linkerd.io/extension: viz
rules:
- {apiGroups: [""], resources: [namespaces], verbs: [get, list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: linkerd-tap-injector
  labels:
    linkerd.io/extension: viz
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: linkerd-tap-injector
subjects:
- kind: ServiceAccount
  name: tap-injector
  namespace: linkerd-viz
---
apiVersion: policy.linkerd.io/v1beta3
kind: Server
metadata:
  name: tap-injector-webhook
  namespace: linkerd-viz
  labels:
    linkerd.io/extension: viz
    component: tap-injector
  annotations:
    linkerd.io/created-by: linkerd-render edge-26.8.3
spec:
  podSelector:
    matchLabels:
      linkerd.io/extension: viz
      component: tap-injector
  port: tap-injector
  proxyProtocol: TLS
---
apiVersion: policy.linkerd.io/v1alpha1
kind: AuthorizationPolicy
metadata:
  name: tap-injector
  namespace: linkerd-viz
  labels:
    linkerd.io/extension: viz
    component: tap-injector
  annotations:
    linkerd.io/created-by: linkerd-render edge-26.8.3
spec:
  targetRef: {group: policy.linkerd.io, kind: Server, name: "tap-injector-webhook"}
  requiredAuthenticationRefs:
  - {group: policy.linkerd.io, kind: "NetworkAuthentication", name: "kube-api-server"}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: linkerd-tap-injector-webhook-config
  labels:
    linkerd.io/extension: viz
webhooks:
- name: tap-injector.linkerd.io
  admissionReviewVersions: [v1, v1beta1]
  sideEffects: None
  failurePolicy: Ignore
  namespaceSelector:
    matchExpressions:
    - key: kubernetes.io/metadata.name
      operator: NotIn
      values:
      - kube-system
  clientConfig:
    service: {name: "tap-injector", namespace: "linkerd-viz", path: /}
    caBundle: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJmRENDQVNLZ0F3SUJBZ0lRU0ptWDZwRXZVWGpjbk9JUGRRV3JLekFLQmdncWhrak9QUVFEQWpBZE1Sc3cKR1FZRFZRUUREQkpNYVc1clpYSmtJSGRsWW1odmIyc2dRMEV3SUJjTk1Ua3hNak14TWpNd01EQXdXaGdQTWpBNQpPVEExTWpZd01EQXdNREJhTUIweEd6QVpCZ05WQkFNTUVreHBibXRsY21RZ2QyVmlhRzl2YXlCRFFUQlpNQk1HCkJ5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCSXozVm9VV1BzMzdVcy9aUGYwUDNPM2E4TnkzU1plcHJDVkUKNXVUbEcwZU1LVEZEcEhzbm5OMHNBT1BiZG81VGR5Q3ZxQm5MYXQreG1ZS3ZKaGF0dE1PalFqQkFNQThHQTFVZApFd0VCL3dRRk1BTUJBZjh3RGdZRFZSMFBBUUgvQkFRREFnRUdNQjBHQTFVZERnUVdCQlNmR1dLZUh5U2lmQWU1CjY3VGV1WUJxNEtMOFF6QUtCZ2dxaGtqT1BRUURBZ05JQURCRkFpQXFxWUdhZi9GZUJqZUFQSzU1YUZvWVd6NnIKZUVURG11T3BNTDJYQ0NEbHZRSWhBTzNlRFVaM1hkTjZ1YkZ1SlgzSlUzUEYwR20xTXh2S0VNYjVXQ0syM2ZESgotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0t
  reinvocationPolicy: IfNeeded
  rules:
  - {operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods], scope: Namespaced}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: tap
  namespace: linkerd-viz
  labels:
    linkerd.io/extension: viz
    component: tap
    namespace: linkerd-viz
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: linkerd-linkerd-viz-tap
  labels:
    linkerd.io/extension: viz
    component: tap
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: linkerd-linkerd-viz-tap
subjects:
- kind: ServiceAccount
  name: tap
  namespace: linkerd-viz
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: linkerd-linkerd-viz-tap
  labels:
    linkerd.io/extension: viz
    component: tap
rules:
- {apiGroups: [""], resources: [namespaces, nodes, pods, replicationcontrollers, services], verbs: [get, list, watch]}
- apiGroups: [apps, extensions]
  resources: [daemonsets, deployments, replicasets, statefulsets]
  verbs: [get, list, watch]
- {apiGroups: [batch, extensions], resources: [cronjobs, jobs], verbs: [get, list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: linkerd-linkerd-viz-tap-admin
  labels:
    linkerd.io/extension: viz
    component: tap
rules:
- {apiGroups: [""], resources: [namespaces], verbs: [list]}
- {apiGroups: [tap.linkerd.io], resources: ["*"], verbs: [watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: linkerd-linkerd-viz-tap-auth-delegator
  labels:
    linkerd.io/extension: viz
    component: tap
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: system:auth-delegator
subjects:
- kind: ServiceAccount
  name: tap
  namespace: linkerd-viz
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: linkerd-linkerd-viz-tap-auth-reader
  namespace: kube-system
  labels:
    linkerd.io/extension: viz
    component: tap
    namespace: linkerd-viz
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: extension-apiserver-authentication-reader
subjects:
- kind: ServiceAccount
  name: tap
  namespace: linkerd-viz
---
apiVersion: policy.linkerd.io/v1beta3
kind: Server
metadata:
  name: tap-api
  namespace: linkerd-viz
  labels:
    linkerd.io/extension: viz
    component: tap
  annotations:
    linkerd.io/created-by: linkerd-render edge-26.8.3
spec:
  podSelector:
    matchLabels:
      linkerd.io/extension: viz
      component: tap
  port: apiserver
  proxyProtocol: TLS
---
apiVersion: policy.linkerd.io/v1alpha1
kind: AuthorizationPolicy
metadata:
  name: tap
  namespace: linkerd-viz
  labels:
    linkerd.io/extension: viz
    component: tap
  annotations:
    linkerd.io/created-by: linkerd-render edge-26.8.3
spec:
  targetRef: {group: policy.linkerd.io, kind: Server, name: "tap-api"}
  requiredAuthenticationRefs:
  - {group: policy.linkerd.io, kind: "NetworkAuthentication", name: "kube-api-server"}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: web
  namespace: linkerd-viz
  labels:
    linkerd.io/extension: viz
    component: web
    namespace: linkerd-viz
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: web
  namespace: linkerd
  labels:
    linkerd.io/extension: viz
    component: web
    namespace: linkerd
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: web
subjects:
- kind: ServiceAccount
  name: web
  namespace: linkerd-viz
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: web
  namespace: linkerd
  labels:
    linkerd.io/extension: viz
    component: web
    namespace: linkerd
rules:
- {apiGroups: [""], resources: [configmaps], resourceNames: [linkerd-config], verbs: [get]}
- {apiGroups: [""], resources: [configmaps, namespaces], verbs: [get]}
- {apiGroups: [""], resources: [pods, serviceaccounts], verbs: [list]}
- {apiGroups: [apps], resources: [replicasets], verbs: [list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: linkerd-linkerd-viz-web-check
  labels:
    linkerd.io/extension: viz
    component: web
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: linkerd-linkerd-viz-web-check
subjects:
- kind: ServiceAccount
  name: web
  namespace: linkerd-viz
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: linkerd-linkerd-viz-web-check
  labels:
    linkerd.io/extension: viz
    component: web
rules:
- {apiGroups: [""], resources: [nodes, pods, services], verbs: [list]}
- apiGroups: [admissionregistration.k8s.io]
  resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
  verbs: [list]
- {apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions], verbs: [list]}
- {apiGroups: [apiregistration.k8s.io], resources: [apiservices], verbs: [get]}
- {apiGroups: [linkerd.io], resources: [serviceprofiles], verbs: [list]}
- {apiGroups: [rbac.authorization.k8s.io], resources: [clusterrolebindings, clusterroles], verbs: [list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: linkerd-linkerd-viz-web-api
  labels:
    linkerd.io/extension: viz
    component: web
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: linkerd-linkerd-viz-web-api
subjects:
- kind: ServiceAccount
  name: web
  namespace: linkerd-viz
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: linkerd-linkerd-viz-web-api
  labels:
    linkerd.io/extension: viz
    component: web
rules:
- {apiGroups: [""], resources: [namespaces], verbs: [list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: linkerd-linkerd-viz-web-admin
  labels:
    linkerd.io/extension: viz
    component: web
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: linkerd-linkerd-viz-tap-admin
subjects:
- kind: ServiceAccount
  name: web
  namespace: linkerd-viz
