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
  failurePolicy: Fail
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
  failurePolicy: Fail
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
  failurePolicy: Fail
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
