---
apiVersion: v1
kind: Namespace
metadata:
  name: linkerd
  labels:
    linkerd.io/control-plane-ns: linkerd
    linkerd.io/is-control-plane: "true"
    config.linkerd.io/admission-webhooks: disabled
    pod-security.kubernetes.io/enforce: restricted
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
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: linkerd-proxy-injector-webhook-config
  labels:
    linkerd.io/control-plane-ns: linkerd
    linkerd.io/control-plane-component: proxy-injector
webhooks:
- name: linkerd-proxy-injector.linkerd.io
  admissionReviewVersions: [v1, v1beta1]
  sideEffects: None
  failurePolicy: Ignore
  namespaceSelector:
    matchExpressions:
    - key: config.linkerd.io/admission-webhooks
      operator: NotIn
      values:
      - disabled
    - key: kubernetes.io/metadata.name
      operator: NotIn
      values:
      - kube-system
      - cert-manager
  objectSelector:
    matchExpressions:
    - key: linkerd.io/control-plane-component
      operator: DoesNotExist
    - key: linkerd.io/cni-resource
      operator: DoesNotExist
  clientConfig:
    service: {name: "linkerd-proxy-injector", namespace: "linkerd", path: /}
    caBundle: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJmRENDQVNLZ0F3SUJBZ0lRU0ptWDZwRXZVWGpjbk9JUGRRV3JLekFLQmdncWhrak9QUVFEQWpBZE1Sc3cKR1FZRFZRUUREQkpNYVc1clpYSmtJSGRsWW1odmIyc2dRMEV3SUJjTk1Ua3hNak14TWpNd01EQXdXaGdQTWpBNQpPVEExTWpZd01EQXdNREJhTUIweEd6QVpCZ05WQkFNTUVreHBibXRsY21RZ2QyVmlhRzl2YXlCRFFUQlpNQk1HCkJ5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCSXozVm9VV1BzMzdVcy9aUGYwUDNPM2E4TnkzU1plcHJDVkUKNXVUbEcwZU1LVEZEcEhzbm5OMHNBT1BiZG81VGR5Q3ZxQm5MYXQreG1ZS3ZKaGF0dE1PalFqQkFNQThHQTFVZApFd0VCL3dRRk1BTUJBZjh3RGdZRFZSMFBBUUgvQkFRREFnRUdNQjBHQTFVZERnUVdCQlNmR1dLZUh5U2lmQWU1CjY3VGV1WUJxNEtMOFF6QUtCZ2dxaGtqT1BRUURBZ05JQURCRkFpQXFxWUdhZi9GZUJqZUFQSzU1YUZvWVd6NnIKZUVURG11T3BNTDJYQ0NEbHZRSWhBTzNlRFVaM1hkTjZ1YkZ1SlgzSlUzUEYwR20xTXh2S0VNYjVXQ0syM2ZESgotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0t
  timeoutSeconds: 10
  rules:
  - {operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods, services], scope: Namespaced}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: linkerd-sp-validator-webhook-config
  labels:
    linkerd.io/control-plane-ns: linkerd
    linkerd.io/control-plane-component: destination
webhooks:
- name: linkerd-sp-validator.linkerd.io
  admissionReviewVersions: [v1, v1beta1]
  sideEffects: None
  failurePolicy: Ignore
  namespaceSelector:
    matchExpressions:
    - key: config.linkerd.io/admission-webhooks
      operator: NotIn
      values:
      - disabled
  clientConfig:
    service: {name: "linkerd-sp-validator", namespace: "linkerd", path: /}
    caBundle: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJmRENDQVNLZ0F3SUJBZ0lRU0ptWDZwRXZVWGpjbk9JUGRRV3JLekFLQmdncWhrak9QUVFEQWpBZE1Sc3cKR1FZRFZRUUREQkpNYVc1clpYSmtJSGRsWW1odmIyc2dRMEV3SUJjTk1Ua3hNak14TWpNd01EQXdXaGdQTWpBNQpPVEExTWpZd01EQXdNREJhTUIweEd6QVpCZ05WQkFNTUVreHBibXRsY21RZ2QyVmlhRzl2YXlCRFFUQlpNQk1HCkJ5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCSXozVm9VV1BzMzdVcy9aUGYwUDNPM2E4TnkzU1plcHJDVkUKNXVUbEcwZU1LVEZEcEhzbm5OMHNBT1BiZG81VGR5Q3ZxQm5MYXQreG1ZS3ZKaGF0dE1PalFqQkFNQThHQTFVZApFd0VCL3dRRk1BTUJBZjh3RGdZRFZSMFBBUUgvQkFRREFnRUdNQjBHQTFVZERnUVdCQlNmR1dLZUh5U2lmQWU1CjY3VGV1WUJxNEtMOFF6QUtCZ2dxaGtqT1BRUURBZ05JQURCRkFpQXFxWUdhZi9GZUJqZUFQSzU1YUZvWVd6NnIKZUVURG11T3BNTDJYQ0NEbHZRSWhBTzNlRFVaM1hkTjZ1YkZ1SlgzSlUzUEYwR20xTXh2S0VNYjVXQ0syM2ZESgotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0t
  rules:
  - operations: [CREATE, UPDATE]
    apiGroups: [linkerd.io]
    apiVersions: [v1alpha1, v1alpha2]
    resources: [serviceprofiles]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: linkerd-policy-validator-webhook-config
  labels:
    linkerd.io/control-plane-ns: linkerd
    linkerd.io/control-plane-component: destination
webhooks:
- name: linkerd-policy-validator.linkerd.io
  admissionReviewVersions: [v1, v1beta1]
  sideEffects: None
  failurePolicy: Ignore
  namespaceSelector:
    matchExpressions:
    - key: config.linkerd.io/admission-webhooks
      operator: NotIn
      values:
      - disabled
  clientConfig:
    service: {name: "linkerd-policy-validator", namespace: "linkerd", path: /}
    caBundle: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJmRENDQVNLZ0F3SUJBZ0lRU0ptWDZwRXZVWGpjbk9JUGRRV3JLekFLQmdncWhrak9QUVFEQWpBZE1Sc3cKR1FZRFZRUUREQkpNYVc1clpYSmtJSGRsWW1odmIyc2dRMEV3SUJjTk1Ua3hNak14TWpNd01EQXdXaGdQTWpBNQpPVEExTWpZd01EQXdNREJhTUIweEd6QVpCZ05WQkFNTUVreHBibXRsY21RZ2QyVmlhRzl2YXlCRFFUQlpNQk1HCkJ5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCSXozVm9VV1BzMzdVcy9aUGYwUDNPM2E4TnkzU1plcHJDVkUKNXVUbEcwZU1LVEZEcEhzbm5OMHNBT1BiZG81VGR5Q3ZxQm5MYXQreG1ZS3ZKaGF0dE1PalFqQkFNQThHQTFVZApFd0VCL3dRRk1BTUJBZjh3RGdZRFZSMFBBUUgvQkFRREFnRUdNQjBHQTFVZERnUVdCQlNmR1dLZUh5U2lmQWU1CjY3VGV1WUJxNEtMOFF6QUtCZ2dxaGtqT1BRUURBZ05JQURCRkFpQXFxWUdhZi9GZUJqZUFQSzU1YUZvWVd6NnIKZUVURG11T3BNTDJYQ0NEbHZRSWhBTzNlRFVaM1hkTjZ1YkZ1SlgzSlUzUEYwR20xTXh2S0VNYjVXQ0syM2ZESgotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0t
  rules:
  - operations: [CREATE, UPDATE]
    apiGroups: [policy.linkerd.io]
    apiVersions: ["*"]
    resources:
    - authorizationpolicies
    - egressnetworks
    - httplocalratelimitpolicies
    - httproutes
    - meshtlsauthentications
    - networkauthentications
    - serverauthorizations
    - servers
  - operations: [CREATE, UPDATE]
    apiGroups: [gateway.networking.k8s.io]
    apiVersions: ["*"]
    resources: [grpcroutes, httproutes, tcproutes, tlsroutes]
