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
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: linkerd-linkerd-identity-issuer
  labels:
    linkerd.io/control-plane-ns: linkerd
    linkerd.io/control-plane-component: identity
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
    - apiGroups: [cert-manager.io]
      apiVersions: ["*"]
      operations: [CREATE, UPDATE]
      resources: [certificates, certificaterequests]
      scope: Namespaced
    - apiGroups: [certificates.k8s.io]
      apiVersions: ["*"]
      operations: [CREATE]
      resources: [certificatesigningrequests]
      scope: Cluster
  variables:
  - name: spec
    expression: dyn(object).?spec.orValue({})
  - name: group
    expression: variables.spec.?issuerRef.?group.orValue('')
  - name: issuer
    expression: >-
      [variables.group == '' ? 'cert-manager.io' : variables.group,
      variables.spec.?issuerRef.?kind.orValue(''), variables.spec.?issuerRef.?name.orValue('')].map(part, string(part))
  - name: namesIssuer
    expression: "variables.issuer == [\"cert-manager.io\",\"ClusterIssuer\",\"linkerd-identity-issuer\"]"
  - name: namesSigner
    expression: "variables.spec.?signerName.orValue('') == \"clusterissuers.cert-manager.io/linkerd-identity-issuer\""
  - name: isAllowed
    expression: "request.?namespace.orValue('') in [\"linkerd\"]"
  - name: isUnchanged
    expression: oldObject != null && dyn(oldObject).?spec.orValue({}) == variables.spec
  validations:
  - expression: "!(variables.namesIssuer || variables.namesSigner) || variables.isAllowed || variables.isUnchanged"
    message: "The ClusterIssuer linkerd-identity-issuer signs Linkerd's identities, and may be used only from linkerd."
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: linkerd-linkerd-identity-issuer
  labels:
    linkerd.io/control-plane-ns: linkerd
    linkerd.io/control-plane-component: identity
spec:
  policyName: linkerd-linkerd-identity-issuer
  validationActions: [Deny]
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: linkerd-identity-issuer
  namespace: linkerd
  labels:
    linkerd.io/control-plane-ns: linkerd
  annotations:
    linkerd.io/created-by: linkerd-render edge-26.8.3
spec:
  secretName: linkerd-identity-issuer
  issuerRef:
    name: linkerd-identity-issuer
    kind: ClusterIssuer
  privateKey:
    algorithm: ECDSA
    size: 256
    encoding: PKCS8
    rotationPolicy: Always
  usages:
  - digital signature
  - cert sign
  - crl sign
  commonName: identity.linkerd.cluster.local
  isCA: true
  duration: "168h"
  renewBefore: "96h"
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
  annotations:
    cert-manager.io/inject-ca-from: linkerd/linkerd-proxy-injector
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
  annotations:
    cert-manager.io/inject-ca-from: linkerd/linkerd-sp-validator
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
  annotations:
    cert-manager.io/inject-ca-from: linkerd/linkerd-policy-validator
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
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: linkerd-webhook-self-signed
  namespace: linkerd
  labels:
    linkerd.io/control-plane-ns: linkerd
  annotations:
    linkerd.io/created-by: linkerd-render edge-26.8.3
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: linkerd-webhook-ca
  namespace: linkerd
  labels:
    linkerd.io/control-plane-ns: linkerd
  annotations:
    linkerd.io/created-by: linkerd-render edge-26.8.3
spec:
  secretName: linkerd-webhook-ca
  issuerRef:
    kind: Issuer
    name: linkerd-webhook-self-signed
  privateKey:
    algorithm: ECDSA
    size: 256
    encoding: PKCS8
    rotationPolicy: Never
  usages:
  - digital signature
  - cert sign
  - crl sign
  commonName: linkerd-webhook-ca
  isCA: true
  duration: 87600h
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: linkerd-webhook-ca
  namespace: linkerd
  labels:
    linkerd.io/control-plane-ns: linkerd
  annotations:
    linkerd.io/created-by: linkerd-render edge-26.8.3
spec:
  ca: {secretName: linkerd-webhook-ca}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: linkerd-proxy-injector
  namespace: linkerd
  labels:
    linkerd.io/control-plane-ns: linkerd
  annotations:
    linkerd.io/created-by: linkerd-render edge-26.8.3
spec:
  secretName: linkerd-proxy-injector-k8s-tls
  issuerRef:
    kind: Issuer
    name: linkerd-webhook-ca
  privateKey:
    algorithm: ECDSA
    size: 256
    encoding: PKCS8
    rotationPolicy: Always
  usages:
  - digital signature
  - server auth
  dnsNames: ["linkerd-proxy-injector.linkerd.svc"]
  commonName: linkerd-proxy-injector
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: linkerd-sp-validator
  namespace: linkerd
  labels:
    linkerd.io/control-plane-ns: linkerd
  annotations:
    linkerd.io/created-by: linkerd-render edge-26.8.3
spec:
  secretName: linkerd-sp-validator-k8s-tls
  issuerRef:
    kind: Issuer
    name: linkerd-webhook-ca
  privateKey:
    algorithm: ECDSA
    size: 256
    encoding: PKCS8
    rotationPolicy: Always
  usages:
  - digital signature
  - server auth
  dnsNames: ["linkerd-sp-validator.linkerd.svc"]
  commonName: linkerd-sp-validator
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: linkerd-policy-validator
  namespace: linkerd
  labels:
    linkerd.io/control-plane-ns: linkerd
  annotations:
    linkerd.io/created-by: linkerd-render edge-26.8.3
spec:
  secretName: linkerd-policy-validator-k8s-tls
  issuerRef:
    kind: Issuer
    name: linkerd-webhook-ca
  privateKey:
    algorithm: ECDSA
    size: 256
    encoding: PKCS8
    rotationPolicy: Always
  usages:
  - digital signature
  - server auth
  dnsNames: ["linkerd-policy-validator.linkerd.svc"]
  commonName: linkerd-policy-validator
