---
apiVersion: v1
kind: Namespace
metadata:
  name: linkerd-multicluster
  labels:
    linkerd.io/extension: multicluster
    pod-security.kubernetes.io/enforce: privileged
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: linkerd-multicluster-controller-access-local-resources
  labels:
    linkerd.io/extension: multicluster
    component: controller
rules:
- {apiGroups: [""], resources: [endpoints, services], verbs: [list, get, watch, create, delete, update]}
- {apiGroups: [""], resources: [namespaces], verbs: [list, get, watch]}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: controller-east
  namespace: linkerd-multicluster
  labels:
    linkerd.io/extension: multicluster
    component: controller
    mirror.linkerd.io/cluster-name: east
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: linkerd-multicluster-controller-access-local-resources-east
  labels:
    linkerd.io/extension: multicluster
    component: controller
    mirror.linkerd.io/cluster-name: east
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: linkerd-multicluster-controller-access-local-resources
subjects:
- kind: ServiceAccount
  name: controller-east
  namespace: linkerd-multicluster
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: controller-read-remote-creds-east
  namespace: linkerd-multicluster
  labels:
    linkerd.io/extension: multicluster
    component: controller
    mirror.linkerd.io/cluster-name: east
rules:
- apiGroups: [""]
  resources: [secrets]
  resourceNames: ["cluster-credentials-east"]
  verbs: [list, get, watch]
- {apiGroups: [multicluster.linkerd.io], resources: [links], verbs: [list, get, watch]}
- {apiGroups: [multicluster.linkerd.io], resources: [links/status], verbs: ["update","patch"]}
- {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create, get, update, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: controller-read-remote-creds-east
  namespace: linkerd-multicluster
  labels:
    linkerd.io/extension: multicluster
    component: controller
    mirror.linkerd.io/cluster-name: east
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: controller-read-remote-creds-east
subjects:
- kind: ServiceAccount
  name: controller-east
  namespace: linkerd-multicluster
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: linkerd-gateway
  namespace: linkerd-multicluster
  labels:
    linkerd.io/extension: multicluster
---
apiVersion: policy.linkerd.io/v1beta3
kind: Server
metadata:
  name: linkerd-gateway
  namespace: linkerd-multicluster
  labels:
    linkerd.io/extension: multicluster
    app: linkerd-gateway
  annotations:
    linkerd.io/created-by: linkerd-render edge-26.8.3
spec:
  podSelector:
    matchLabels:
      app: linkerd-gateway
  port: linkerd-proxy
---
apiVersion: policy.linkerd.io/v1alpha1
kind: AuthorizationPolicy
metadata:
  name: linkerd-gateway
  namespace: linkerd-multicluster
  labels:
    linkerd.io/extension: multicluster
    app: linkerd-gateway
  annotations:
    linkerd.io/created-by: linkerd-render edge-26.8.3
spec:
  targetRef: {group: policy.linkerd.io, kind: Server, name: "linkerd-gateway"}
  requiredAuthenticationRefs:
  - group: policy.linkerd.io
    kind: MeshTLSAuthentication
    name: any-meshed
    namespace: linkerd-multicluster
  - group: policy.linkerd.io
    kind: NetworkAuthentication
    name: source-cluster
    namespace: linkerd-multicluster
---
apiVersion: policy.linkerd.io/v1alpha1
kind: MeshTLSAuthentication
metadata:
  name: any-meshed
  namespace: linkerd-multicluster
  labels:
    linkerd.io/extension: multicluster
    app: linkerd-gateway
  annotations:
    linkerd.io/created-by: linkerd-render edge-26.8.3
spec:
  identities: ["*"]
---
apiVersion: policy.linkerd.io/v1alpha1
kind: NetworkAuthentication
metadata:
  name: source-cluster
  namespace: linkerd-multicluster
  labels:
    linkerd.io/extension: multicluster
    app: linkerd-gateway
  annotations:
    linkerd.io/created-by: linkerd-render edge-26.8.3
spec:
  networks: [{cidr: 0.0.0.0/0}, {cidr: "::/0"}]
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: links.multicluster.linkerd.io
  labels:
    linkerd.io/extension: multicluster
  annotations:
    linkerd.io/created-by: linkerd-render edge-26.8.3
spec:
  group: multicluster.linkerd.io
  scope: Namespaced
  names: {kind: Link, singular: link, plural: links}
  versions:
  - name: v1alpha1
    served: true
    storage: false
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              targetClusterName: {description: The suffix of the mirrors' names., type: string}
              targetClusterDomain: {description: The other cluster's DNS suffix., type: string}
              targetClusterLinkerdNamespace: {description: Where its control plane runs., type: string}
              clusterCredentialsSecret: {description: The Secret that holds a kubeconfig for it., type: string}
              gatewayAddress: {description: "Its gateway's hosts, with commas between them.", type: string}
              gatewayPort: {description: The port on which that gateway takes traffic., type: string}
              gatewayIdentity: {description: The mesh identity that the gateway must show., type: string}
              probeSpec:
                description: How to test that the gateway is up.
                type: object
                properties:
                  path: {description: The HTTP path to ask for., type: string}
                  port: {description: The port to ask on., type: string}
                  period:
                    description: The time from one probe to the next.
                    type: string
                  timeout: {description: How long to wait for an answer., type: string, format: duration, default: 30s}
                  failureThreshold:
                    description: Failures in a row after which it counts as down.
                    type: string
                    default: "3"
              selector:
                description: The Services to mirror through the gateway.
                type: object
                properties:
                  matchLabels: {description: Labels that must all be there., type: object, x-kubernetes-preserve-unknown-fields: true}
                  matchExpressions:
                    description: Tests on labels that must all hold.
                    type: array
                    items:
                      type: object
                      required: [key, operator]
                      properties:
                        key: {type: string}
                        operator: {type: string, enum: [In, NotIn, Exists, DoesNotExist]}
                        values: {type: array, items: {type: string}}
              remoteDiscoverySelector:
                description: The Services to mirror pod to pod.
                type: object
                properties:
                  matchLabels: {description: Labels that must all be there., type: object, x-kubernetes-preserve-unknown-fields: true}
                  matchExpressions:
                    description: Tests on labels that must all hold.
                    type: array
                    items:
                      type: object
                      required: [key, operator]
                      properties:
                        key: {type: string}
                        operator: {type: string, enum: [In, NotIn, Exists, DoesNotExist]}
                        values: {type: array, items: {type: string}}
  - name: v1alpha2
    served: true
    storage: false
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              targetClusterName: {description: The suffix of the mirrors' names., type: string}
              targetClusterDomain: {description: The other cluster's DNS suffix., type: string}
              targetClusterLinkerdNamespace: {description: Where its control plane runs., type: string}
              clusterCredentialsSecret: {description: The Secret that holds a kubeconfig for it., type: string}
              gatewayAddress: {description: "Its gateway's hosts, with commas between them.", type: string}
              gatewayPort: {description: The port on which that gateway takes traffic., type: string}
              gatewayIdentity: {description: The mesh identity that the gateway must show., type: string}
              probeSpec:
                description: How to test that the gateway is up.
                type: object
                properties:
                  path: {description: The HTTP path to ask for., type: string}
                  port: {description: The port to ask on., type: string}
                  period:
                    description: The time from one probe to the next.
                    type: string
                    format: duration
                  timeout: {description: How long to wait for an answer., type: string, format: duration, default: 30s}
                  failureThreshold:
                    description: Failures in a row after which it counts as down.
                    type: string
                    default: "3"
              selector:
                description: The Services to mirror through the gateway.
                type: object
                properties:
                  matchLabels: {description: Labels that must all be there., type: object, x-kubernetes-preserve-unknown-fields: true}
                  matchExpressions:
                    description: Tests on labels that must all hold.
                    type: array
                    items:
                      type: object
                      required: [key, operator]
                      properties:
                        key: {type: string}
                        operator: {type: string, enum: [In, NotIn, Exists, DoesNotExist]}
                        values: {type: array, items: {type: string}}
              remoteDiscoverySelector:
                description: The Services to mirror pod to pod.
                type: object
                properties:
                  matchLabels: {description: Labels that must all be there., type: object, x-kubernetes-preserve-unknown-fields: true}
                  matchExpressions:
                    description: Tests on labels that must all hold.
                    type: array
                    items:
                      type: object
                      required: [key, operator]
                      properties:
                        key: {type: string}
                        operator: {type: string, enum: [In, NotIn, Exists, DoesNotExist]}
                        values: {type: array, items: {type: string}}
              federatedServiceSelector:
                description: The Services that join a federated Service.
                type: object
                properties:
                  matchLabels: {description: Labels that must all be there., type: object, x-kubernetes-preserve-unknown-fields: true}
                  matchExpressions:
                    description: Tests on labels that must all hold.
                    type: array
                    items:
                      type: object
                      required: [key, operator]
                      properties:
                        key: {type: string}
                        operator: {type: string, enum: [In, NotIn, Exists, DoesNotExist]}
                        values: {type: array, items: {type: string}}
          status:
            type: object
            properties:
              mirrorServices:
                description: How each mirrored Service stands.
                type: array
                items:
                  type: object
                  required: [controllerName, remoteRef]
                  properties:
                    controllerName:
                      description: Which controller reports this.
                      type: string
                      minLength: 1
                      maxLength: 253
                      pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*\/[A-Za-z0-9\/\-._~%!$&''()*+,;=:]+$'
                    remoteRef:
                      description: The Service in the other cluster.
                      type: object
                      required: [name, namespace]
                      properties:
                        group:
                          type: string
                          default: core
                          maxLength: 253
                          pattern: '^$|^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                        kind: {type: string, default: Service, minLength: 1, maxLength: 63, pattern: '^[a-zA-Z]([-a-zA-Z0-9]*[a-zA-Z0-9])?$'}
                        name: {type: string, minLength: 1, maxLength: 253}
                        namespace: {type: string, minLength: 1, maxLength: 63, pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$'}
                    conditions:
                      type: array
                      items:
                        type: object
                        required: [lastTransitionTime, message, reason, status, type]
                        properties:
                          type:
                            type: string
                            maxLength: 316
                            pattern: "^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*\
                              [a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$"
                          status: {type: string, enum: ["True", "False", Unknown]}
                          reason: {type: string, minLength: 1, maxLength: 1024, pattern: '^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$'}
                          message: {type: string}
                          lastTransitionTime: {type: string, format: date-time}
                          localRef:
                            description: The Service that stands for it here.
                            type: object
                            required: [name, namespace]
                            properties:
                              group:
                                type: string
                                default: core
                                maxLength: 253
                                pattern: '^$|^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                              kind: {type: string, default: Service, minLength: 1, maxLength: 63, pattern: '^[a-zA-Z]([-a-zA-Z0-9]*[a-zA-Z0-9])?$'}
                              name: {type: string, minLength: 1, maxLength: 253}
                              namespace: {type: string, minLength: 1, maxLength: 63, pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$'}
              federatedServices:
                description: How each member of a federated Service stands.
                type: array
                items:
                  type: object
                  required: [controllerName, remoteRef]
                  properties:
                    controllerName:
                      description: Which controller reports this.
                      type: string
                      minLength: 1
                      maxLength: 253
                      pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*\/[A-Za-z0-9\/\-._~%!$&''()*+,;=:]+$'
                    remoteRef:
                      description: The Service in the other cluster.
                      type: object
                      required: [name, namespace]
                      properties:
                        group:
                          type: string
                          default: core
                          maxLength: 253
                          pattern: '^$|^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                        kind: {type: string, default: Service, minLength: 1, maxLength: 63, pattern: '^[a-zA-Z]([-a-zA-Z0-9]*[a-zA-Z0-9])?$'}
                        name: {type: string, minLength: 1, maxLength: 253}
                        namespace: {type: string, minLength: 1, maxLength: 63, pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$'}
                    conditions:
                      type: array
                      items:
                        type: object
                        required: [lastTransitionTime, message, reason, status, type]
                        properties:
                          type:
                            type: string
                            maxLength: 316
                            pattern: "^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*\
                              [a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$"
                          status: {type: string, enum: ["True", "False", Unknown]}
                          reason: {type: string, minLength: 1, maxLength: 1024, pattern: '^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$'}
                          message: {type: string}
                          lastTransitionTime: {type: string, format: date-time}
                          localRef:
                            description: The Service that stands for it here.
                            type: object
                            required: [name, namespace]
                            properties:
                              group:
                                type: string
                                default: core
                                maxLength: 253
                                pattern: '^$|^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                              kind: {type: string, default: Service, minLength: 1, maxLength: 63, pattern: '^[a-zA-Z]([-a-zA-Z0-9]*[a-zA-Z0-9])?$'}
                              name: {type: string, minLength: 1, maxLength: 253}
                              namespace: {type: string, minLength: 1, maxLength: 63, pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$'}
  - name: v1alpha3
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              targetClusterName: {description: The suffix of the mirrors' names., type: string}
              targetClusterDomain: {description: The other cluster's DNS suffix., type: string}
              targetClusterLinkerdNamespace: {description: Where its control plane runs., type: string}
              clusterCredentialsSecret: {description: The Secret that holds a kubeconfig for it., type: string}
              gatewayAddress: {description: "Its gateway's hosts, with commas between them.", type: string}
              gatewayPort: {description: The port on which that gateway takes traffic., type: string}
              gatewayIdentity: {description: The mesh identity that the gateway must show., type: string}
              probeSpec:
                description: How to test that the gateway is up.
                type: object
                properties:
                  path: {description: The HTTP path to ask for., type: string}
                  port: {description: The port to ask on., type: string}
                  period:
                    description: The time from one probe to the next.
                    type: string
                    format: duration
                  timeout: {description: How long to wait for an answer., type: string, format: duration, default: 30s}
                  failureThreshold:
                    description: Failures in a row after which it counts as down.
                    type: string
                    default: "3"
              selector:
                description: The Services to mirror through the gateway.
                type: object
                properties:
                  matchLabels: {description: Labels that must all be there., type: object, x-kubernetes-preserve-unknown-fields: true}
                  matchExpressions:
                    description: Tests on labels that must all hold.
                    type: array
                    items:
                      type: object
                      required: [key, operator]
                      properties:
                        key: {type: string}
                        operator: {type: string, enum: [In, NotIn, Exists, DoesNotExist]}
                        values: {type: array, items: {type: string}}
              remoteDiscoverySelector:
                description: The Services to mirror pod to pod.
                type: object
                properties:
                  matchLabels: {description: Labels that must all be there., type: object, x-kubernetes-preserve-unknown-fields: true}
                  matchExpressions:
                    description: Tests on labels that must all hold.
                    type: array
                    items:
                      type: object
                      required: [key, operator]
                      properties:
                        key: {type: string}
                        operator: {type: string, enum: [In, NotIn, Exists, DoesNotExist]}
                        values: {type: array, items: {type: string}}
              federatedServiceSelector:
                description: The Services that join a federated Service.
                type: object
                properties:
                  matchLabels: {description: Labels that must all be there., type: object, x-kubernetes-preserve-unknown-fields: true}
                  matchExpressions:
                    description: Tests on labels that must all hold.
                    type: array
                    items:
                      type: object
                      required: [key, operator]
                      properties:
                        key: {type: string}
                        operator: {type: string, enum: [In, NotIn, Exists, DoesNotExist]}
                        values: {type: array, items: {type: string}}
              excludedLabels: {description: Labels not to copy to a mirror., type: array, items: {type: string}}
              excludedAnnotations: {description: Annotations not to copy to a mirror., type: array, items: {type: string}}
          status:
            type: object
            properties:
              mirrorServices:
                description: How each mirrored Service stands.
                type: array
                items:
                  type: object
                  required: [controllerName, remoteRef]
                  properties:
                    controllerName:
                      description: Which controller reports this.
                      type: string
                      minLength: 1
                      maxLength: 253
                      pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*\/[A-Za-z0-9\/\-._~%!$&''()*+,;=:]+$'
                    remoteRef:
                      description: The Service in the other cluster.
                      type: object
                      required: [name, namespace]
                      properties:
                        group:
                          type: string
                          default: core
                          maxLength: 253
                          pattern: '^$|^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                        kind: {type: string, default: Service, minLength: 1, maxLength: 63, pattern: '^[a-zA-Z]([-a-zA-Z0-9]*[a-zA-Z0-9])?$'}
                        name: {type: string, minLength: 1, maxLength: 253}
                        namespace: {type: string, minLength: 1, maxLength: 63, pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$'}
                    conditions:
                      type: array
                      items:
                        type: object
                        required: [lastTransitionTime, message, reason, status, type]
                        properties:
                          type:
                            type: string
                            maxLength: 316
                            pattern: "^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*\
                              [a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$"
                          status: {type: string, enum: ["True", "False", Unknown]}
                          reason: {type: string, minLength: 1, maxLength: 1024, pattern: '^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$'}
                          message: {type: string}
                          lastTransitionTime: {type: string, format: date-time}
                          localRef:
                            description: The Service that stands for it here.
                            type: object
                            required: [name, namespace]
                            properties:
                              group:
                                type: string
                                default: core
                                maxLength: 253
                                pattern: '^$|^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                              kind: {type: string, default: Service, minLength: 1, maxLength: 63, pattern: '^[a-zA-Z]([-a-zA-Z0-9]*[a-zA-Z0-9])?$'}
                              name: {type: string, minLength: 1, maxLength: 253}
                              namespace: {type: string, minLength: 1, maxLength: 63, pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$'}
              federatedServices:
                description: How each member of a federated Service stands.
                type: array
                items:
                  type: object
                  required: [controllerName, remoteRef]
                  properties:
                    controllerName:
                      description: Which controller reports this.
                      type: string
                      minLength: 1
                      maxLength: 253
                      pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*\/[A-Za-z0-9\/\-._~%!$&''()*+,;=:]+$'
                    remoteRef:
                      description: The Service in the other cluster.
                      type: object
                      required: [name, namespace]
                      properties:
                        group:
                          type: string
                          default: core
                          maxLength: 253
                          pattern: '^$|^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                        kind: {type: string, default: Service, minLength: 1, maxLength: 63, pattern: '^[a-zA-Z]([-a-zA-Z0-9]*[a-zA-Z0-9])?$'}
                        name: {type: string, minLength: 1, maxLength: 253}
                        namespace: {type: string, minLength: 1, maxLength: 63, pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$'}
                    conditions:
                      type: array
                      items:
                        type: object
                        required: [lastTransitionTime, message, reason, status, type]
                        properties:
                          type:
                            type: string
                            maxLength: 316
                            pattern: "^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*\
                              [a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$"
                          status: {type: string, enum: ["True", "False", Unknown]}
                          reason: {type: string, minLength: 1, maxLength: 1024, pattern: '^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$'}
                          message: {type: string}
                          lastTransitionTime: {type: string, format: date-time}
                          localRef:
                            description: The Service that stands for it here.
                            type: object
                            required: [name, namespace]
                            properties:
                              group:
                                type: string
                                default: core
                                maxLength: 253
                                pattern: '^$|^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                              kind: {type: string, default: Service, minLength: 1, maxLength: 63, pattern: '^[a-zA-Z]([-a-zA-Z0-9]*[a-zA-Z0-9])?$'}
                              name: {type: string, minLength: 1, maxLength: 253}
                              namespace: {type: string, minLength: 1, maxLength: 63, pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$'}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: linkerd-local-service-mirror
  namespace: linkerd-multicluster
  labels:
    linkerd.io/extension: multicluster
    component: local-service-mirror
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: linkerd-local-service-mirror-access-local-resources
  labels:
    linkerd.io/extension: multicluster
    component: local-service-mirror
rules:
- {apiGroups: [""], resources: [endpoints, services], verbs: [list, get, watch, create, delete, update]}
- {apiGroups: [""], resources: [namespaces], verbs: [list, get, watch]}
- {apiGroups: [multicluster.linkerd.io], resources: [links], verbs: [list, get, watch]}
- {apiGroups: [multicluster.linkerd.io], resources: [links/status], verbs: ["update"]}
- {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create, get, update, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: linkerd-local-service-mirror-access-local-resources
  labels:
    linkerd.io/extension: multicluster
    component: local-service-mirror
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: linkerd-local-service-mirror-access-local-resources
subjects:
- kind: ServiceAccount
  name: linkerd-local-service-mirror
  namespace: linkerd-multicluster
---
apiVersion: policy.linkerd.io/v1beta3
kind: Server
metadata:
  name: linkerd-admin
  namespace: linkerd-multicluster
  labels:
    linkerd.io/extension: multicluster
spec:
  podSelector:
    matchLabels:
      linkerd.io/extension: multicluster
  port: linkerd-admin
  proxyProtocol: HTTP/1
---
apiVersion: policy.linkerd.io/v1alpha1
kind: AuthorizationPolicy
metadata:
  name: linkerd-admin
  namespace: linkerd-multicluster
  labels:
    linkerd.io/extension: multicluster
spec:
  targetRef: {group: policy.linkerd.io, kind: Server, name: "linkerd-admin"}
  requiredAuthenticationRefs:
  - kind: ServiceAccount
    name: prometheus
    namespace: linkerd-viz
---
apiVersion: policy.linkerd.io/v1beta3
kind: Server
metadata:
  name: service-mirror
  namespace: linkerd-multicluster
  labels:
    linkerd.io/extension: multicluster
    component: linkerd-service-mirror
spec:
  podSelector:
    matchLabels:
      linkerd.io/extension: multicluster
      component: linkerd-service-mirror
  port: svcmi-admin
  proxyProtocol: HTTP/1
---
apiVersion: policy.linkerd.io/v1alpha1
kind: AuthorizationPolicy
metadata:
  name: service-mirror
  namespace: linkerd-multicluster
  labels:
    linkerd.io/extension: multicluster
    component: linkerd-service-mirror
spec:
  targetRef: {group: policy.linkerd.io, kind: Server, name: "service-mirror"}
  requiredAuthenticationRefs:
  - kind: ServiceAccount
    name: prometheus
    namespace: linkerd-viz
---
apiVersion: policy.linkerd.io/v1beta3
kind: Server
metadata:
  name: controller
  namespace: linkerd-multicluster
  labels:
    linkerd.io/extension: multicluster
    component: controller
spec:
  podSelector:
    matchLabels:
      linkerd.io/extension: multicluster
      component: controller
  port: ctrl-admin
  proxyProtocol: HTTP/1
---
apiVersion: policy.linkerd.io/v1alpha1
kind: AuthorizationPolicy
metadata:
  name: controller
  namespace: linkerd-multicluster
  labels:
    linkerd.io/extension: multicluster
    component: controller
spec:
  targetRef: {group: policy.linkerd.io, kind: Server, name: "controller"}
  requiredAuthenticationRefs:
  - kind: ServiceAccount
    name: prometheus
    namespace: linkerd-viz
---
apiVersion: policy.linkerd.io/v1beta3
kind: Server
metadata:
  name: local-service-mirror
  namespace: linkerd-multicluster
  labels:
    linkerd.io/extension: multicluster
    component: local-service-mirror
spec:
  podSelector:
    matchLabels:
      linkerd.io/extension: multicluster
      component: local-service-mirror
  port: locsm-admin
  proxyProtocol: HTTP/1
---
apiVersion: policy.linkerd.io/v1alpha1
kind: AuthorizationPolicy
metadata:
  name: local-service-mirror
  namespace: linkerd-multicluster
  labels:
    linkerd.io/extension: multicluster
    component: local-service-mirror
spec:
  targetRef: {group: policy.linkerd.io, kind: Server, name: "local-service-mirror"}
  requiredAuthenticationRefs:
  - kind: ServiceAccount
    name: prometheus
    namespace: linkerd-viz
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: linkerd-service-mirror-remote-access-default
  namespace: linkerd-multicluster
  labels:
    linkerd.io/extension: multicluster
  annotations:
    linkerd.io/created-by: linkerd-render edge-26.8.3
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: linkerd-service-mirror-remote-access-default
  labels:
    linkerd.io/extension: multicluster
  annotations:
    linkerd.io/created-by: linkerd-render edge-26.8.3
rules:
- {apiGroups: [""], resources: [pods, endpoints, services], verbs: [list, get, watch]}
- {apiGroups: [apps], resources: [replicasets], verbs: [list, get, watch]}
- {apiGroups: [batch], resources: [jobs], verbs: [list, get, watch]}
- {apiGroups: [discovery.k8s.io], resources: [endpointslices], verbs: [list, get, watch]}
- {apiGroups: [policy.linkerd.io], resources: [servers], verbs: [list, get, watch]}
- {apiGroups: [""], resources: [configmaps], resourceNames: [linkerd-config], verbs: [get]}
- {apiGroups: [""], resources: [events], verbs: [create, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: linkerd-service-mirror-remote-access-default
  labels:
    linkerd.io/extension: multicluster
  annotations:
    linkerd.io/created-by: linkerd-render edge-26.8.3
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: linkerd-service-mirror-remote-access-default
subjects:
- kind: ServiceAccount
  name: linkerd-service-mirror-remote-access-default
  namespace: linkerd-multicluster
