---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: authorizationpolicies.policy.linkerd.io
  labels:
    linkerd.io/control-plane-ns: linkerd
  annotations:
    linkerd.io/created-by: linkerd-render edge-26.8.3
spec:
  group: policy.linkerd.io
  scope: Namespaced
  names:
    kind: AuthorizationPolicy
    singular: authorizationpolicy
    plural: authorizationpolicies
    shortNames: [authzpolicy]
  versions:
  - name: v1alpha1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        description: Lets authenticated clients reach a Server, a route or a whole namespace.
        type: object
        required: [spec]
        properties:
          spec:
            description: What is opened, and to whom.
            type: object
            required: [targetRef, requiredAuthenticationRefs]
            properties:
              targetRef:
                description: The Server, route or Namespace that is opened.
                type: object
                required: [kind, name]
                properties:
                  group:
                    description: The API group of the resource. Empty means the core group.
                    type: string
                    maxLength: 253
                    pattern: '^$|^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                  kind:
                    description: The kind of the resource.
                    type: string
                    minLength: 1
                    maxLength: 63
                    pattern: '^[a-zA-Z]([-a-zA-Z0-9]*[a-zA-Z0-9])?$'
                  name: { description: The name of the resource., type: string, minLength: 1, maxLength: 253 }
              requiredAuthenticationRefs:
                description: >-
                  The MeshTLSAuthentication, NetworkAuthentication or ServiceAccount that a client must meet.
                  All must be met, and an empty list lets everyone in.
                type: array
                items:
                  type: object
                  required: [kind, name]
                  properties:
                    group:
                      description: The API group of the resource. Empty means the core group.
                      type: string
                      maxLength: 253
                      pattern: '^$|^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                    kind:
                      description: The kind of the resource.
                      type: string
                      minLength: 1
                      maxLength: 63
                      pattern: '^[a-zA-Z]([-a-zA-Z0-9]*[a-zA-Z0-9])?$'
                    name: { description: The name of the resource., type: string, minLength: 1, maxLength: 253 }
                    namespace:
                      description: The namespace of the resource, if it is not this one.
                      type: string
                      maxLength: 253
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: egressnetworks.policy.linkerd.io
  labels:
    linkerd.io/control-plane-ns: linkerd
  annotations:
    linkerd.io/created-by: linkerd-render edge-26.8.3
spec:
  group: policy.linkerd.io
  scope: Namespaced
  names:
    kind: EgressNetwork
    singular: egressnetwork
    plural: egressnetworks
    listKind: EgressNetworkList
    categories: [policy]
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources: { status: {} }
    schema:
      openAPIV3Schema:
        description: Addresses outside the cluster, to which routes attach to govern the traffic that leaves it.
        type: object
        required: [spec]
        properties:
          apiVersion: { type: string }
          kind: { type: string }
          metadata: { type: object }
          spec:
            description: The addresses and their default policy.
            type: object
            required: [trafficPolicy]
            properties:
              trafficPolicy:
                description: What happens to traffic that no route takes.
                type: string
                enum: [Allow, Deny]
              networks:
                description: "The addresses. Without it, all that lie outside the cluster's networks."
                type: array
                items:
                  type: object
                  required: [cidr]
                  properties:
                    cidr: { description: An address range in CIDR notation., type: string }
                    except: { description: Ranges inside it that are left out., type: array, items: { type: string } }
          status:
            description: Whether the policy controller accepted it.
            type: object
            properties:
              conditions:
                description: What has been observed of this resource.
                type: array
                required: [status, type]
                items:
                  type: object
                  properties:
                    type:
                      description: What the condition is about.
                      type: string
                      maxLength: 316
                      pattern: "^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*\
                        [a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$"
                    status: { description: Whether it holds., type: string, enum: ["True", "False", Unknown] }
                    reason:
                      description: The cause, as one word for programs.
                      type: string
                      minLength: 1
                      maxLength: 1024
                      pattern: '^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$'
                    message: { description: The cause in words for people., type: string, maxLength: 32768 }
                    lastTransitionTime: { description: When the status last changed., type: string, format: date-time }
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: externalworkloads.workload.linkerd.io
  labels:
    linkerd.io/control-plane-ns: linkerd
  annotations:
    linkerd.io/created-by: linkerd-render edge-26.8.3
spec:
  group: workload.linkerd.io
  scope: Namespaced
  names:
    kind: ExternalWorkload
    singular: externalworkload
    plural: externalworkloads
    listKind: ExternalWorkloadList
    categories: [external]
  versions:
  - name: v1alpha1
    served: true
    storage: false
    additionalPrinterColumns:
    - { name: Identity, type: string, jsonPath: ".spec.meshTls.identity"}
    - { name: Age, type: date, jsonPath: .metadata.creationTimestamp }
    schema:
      openAPIV3Schema:
        description: A meshed workload that runs outside Kubernetes, which Services and Servers can select like a pod.
        type: object
        required: [spec]
        properties:
          apiVersion: { type: string }
          kind: { type: string }
          metadata: { type: object }
          spec:
            description: Where the workload is, and who it is.
            type: object
            required: ["meshTls"]
            properties:
              meshTls:
                description: How its peers in the mesh know it.
                type: object
                required: [identity, serverName]
                properties:
                  identity:
                    description: The DNS name or SPIFFE ID in its certificate.
                    type: string
                    minLength: 1
                    maxLength: 253
                  serverName:
                    description: The name that clients ask for in the TLS handshake.
                    type: string
                    minLength: 1
                    maxLength: 253
              workloadIPs:
                description: The addresses at which it is reached.
                type: array
                maxItems: 1
                items:
                  type: object
                  properties:
                    ip: { description: An IP address., type: string }
              ports:
                description: The ports that it listens on.
                type: array
                items:
                  type: object
                  required: [port]
                  properties:
                    name: { description: A name by which Services and Servers can refer to the port., type: string }
                    port: { description: "The number of the port.", type: integer, format: int32, minimum: 1, maximum: 65535 }
                    protocol: { description: The transport protocol., type: string, default: TCP }
          status:
            description: Whether the workload is ready for traffic.
            type: object
            properties:
              conditions:
                description: What has been observed of this resource.
                type: array
                required: [status, type]
                items:
                  type: object
                  properties:
                    type:
                      description: What the condition is about.
                      type: string
                      maxLength: 316
                      pattern: "^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*\
                        [a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$"
                    status: { description: Whether it holds., type: string, enum: ["True", "False", Unknown] }
                    reason:
                      description: The cause, as one word for programs.
                      type: string
                      minLength: 1
                      maxLength: 1024
                      pattern: '^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$'
                    message: { description: The cause in words for people., type: string, maxLength: 32768 }
                    lastTransitionTime: { description: When the status last changed., type: string, format: date-time }
                    lastProbeTime: { description: When it was last tested., type: string, format: date-time }
  - name: v1beta1
    served: true
    storage: true
    subresources: { status: {} }
    additionalPrinterColumns:
    - { name: Identity, type: string, jsonPath: ".spec.meshTLS.identity"}
    - { name: Age, type: date, jsonPath: .metadata.creationTimestamp }
    schema:
      openAPIV3Schema:
        description: A meshed workload that runs outside Kubernetes, which Services and Servers can select like a pod.
        type: object
        required: [spec]
        properties:
          apiVersion: { type: string }
          kind: { type: string }
          metadata: { type: object }
          spec:
            description: Where the workload is, and who it is.
            type: object
            required: ["meshTLS"]
            properties:
              meshTLS:
                description: How its peers in the mesh know it.
                type: object
                required: [identity, serverName]
                properties:
                  identity:
                    description: The DNS name or SPIFFE ID in its certificate.
                    type: string
                    minLength: 1
                    maxLength: 253
                  serverName:
                    description: The name that clients ask for in the TLS handshake.
                    type: string
                    minLength: 1
                    maxLength: 253
              workloadIPs:
                description: The addresses at which it is reached.
                type: array
                maxItems: 2
                items:
                  type: object
                  properties:
                    ip: { description: An IP address., type: string }
              ports:
                description: The ports that it listens on.
                type: array
                items:
                  type: object
                  required: [port]
                  properties:
                    name: { description: A name by which Services and Servers can refer to the port., type: string }
                    port: { description: "The number of the port.", type: integer, format: int32, minimum: 1, maximum: 65535 }
                    protocol: { description: The transport protocol., type: string, default: TCP }
          status:
            description: Whether the workload is ready for traffic.
            type: object
            properties:
              conditions:
                description: What has been observed of this resource.
                type: array
                required: [status, type]
                items:
                  type: object
                  properties:
                    type:
                      description: What the condition is about.
                      type: string
                      maxLength: 316
                      pattern: "^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*\
                        [a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$"
                    status: { description: Whether it holds., type: string, enum: ["True", "False", Unknown] }
                    reason:
                      description: The cause, as one word for programs.
                      type: string
                      minLength: 1
                      maxLength: 1024
                      pattern: '^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$'
                    message: { description: The cause in words for people., type: string, maxLength: 32768 }
                    lastTransitionTime: { description: When the status last changed., type: string, format: date-time }
                    lastProbeTime: { description: When it was last tested., type: string, format: date-time }
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: httplocalratelimitpolicies.policy.linkerd.io
  labels:
    linkerd.io/control-plane-ns: linkerd
  annotations:
    linkerd.io/created-by: linkerd-render edge-26.8.3
spec:
  group: policy.linkerd.io
  scope: Namespaced
  names:
    kind: HTTPLocalRateLimitPolicy
    singular: httplocalratelimitpolicy
    plural: httplocalratelimitpolicies
    listKind: HTTPLocalRateLimitPolicyList
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources: { status: {} }
    additionalPrinterColumns:
    - { name: Target_kind, type: string, jsonPath: .spec.targetRef.kind }
    - { name: Target_name, type: string, jsonPath: .spec.targetRef.name }
    - { name: Total_RPS, type: integer, format: int32, jsonPath: .spec.total.requestsPerSecond }
    - { name: Identity_RPS, type: integer, format: int32, jsonPath: .spec.identity.requestsPerSecond }
    schema:
      openAPIV3Schema:
        description: Limits the rate of HTTP requests to a Server. Each pod's proxy counts by itself.
        type: object
        required: [spec]
        properties:
          spec:
            description: The Server and its limits.
            type: object
            required: [targetRef]
            properties:
              targetRef:
                description: The Server, in this namespace, that is protected.
                type: object
                required: [kind, name]
                properties:
                  group:
                    description: The API group of the resource. Empty means the core group.
                    type: string
                    maxLength: 253
                    pattern: '^$|^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                  kind:
                    description: The kind of the resource.
                    type: string
                    minLength: 1
                    maxLength: 63
                    pattern: '^[a-zA-Z]([-a-zA-Z0-9]*[a-zA-Z0-9])?$'
                  name: { description: The name of the resource., type: string, minLength: 1, maxLength: 253 }
              total:
                description: The limit on all clients together.
                type: object
                required: [requestsPerSecond]
                properties:
                  requestsPerSecond: { description: Requests that each proxy lets through in a second., type: integer, format: int64 }
              identity:
                description: The limit on each client identity. Clients that have none count as one.
                type: object
                required: [requestsPerSecond]
                properties:
                  requestsPerSecond: { description: Requests that each proxy lets through in a second., type: integer, format: int64 }
              overrides:
                description: Other limits than that of identity, for particular clients.
                type: array
                items:
                  type: object
                  required: [requestsPerSecond, clientRefs]
                  properties:
                    requestsPerSecond: { description: Requests that each proxy lets through in a second., type: integer, format: int64 }
                    clientRefs:
                      description: The ServiceAccounts of those clients.
                      type: array
                      items:
                        type: object
                        required: [kind, name]
                        properties:
                          group:
                            description: The API group of the resource. Empty means the core group.
                            type: string
                            maxLength: 253
                            pattern: '^$|^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                          kind:
                            description: The kind of the resource.
                            type: string
                            minLength: 1
                            maxLength: 63
                            pattern: '^[a-zA-Z]([-a-zA-Z0-9]*[a-zA-Z0-9])?$'
                          name: { description: The name of the resource., type: string, minLength: 1, maxLength: 253 }
                          namespace:
                            description: The namespace of the resource, if it is not this one.
                            type: string
                            minLength: 1
                            maxLength: 63
                            pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$'
          status:
            description: Whether the policy is in force.
            type: object
            required: [targetRef]
            properties:
              conditions:
                description: What has been observed of this resource.
                type: array
                required: [status, type]
                items:
                  type: object
                  properties:
                    type:
                      description: What the condition is about.
                      type: string
                      maxLength: 316
                      pattern: "^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*\
                        [a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$"
                    status: { description: Whether it holds., type: string, enum: ["True", "False", Unknown] }
                    reason:
                      description: The cause, as one word for programs.
                      type: string
                      minLength: 1
                      maxLength: 1024
                      pattern: '^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$'
                    message: { description: The cause in words for people., type: string, maxLength: 32768 }
                    lastTransitionTime: { description: When the status last changed., type: string, format: date-time }
              targetRef:
                description: The Server that the conditions are about.
                type: object
                required: [name]
                properties:
                  group:
                    description: The API group of the resource. Empty means the core group.
                    type: string
                    maxLength: 253
                    pattern: '^$|^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                    default: policy.linkerd.io
                  kind:
                    description: The kind of the resource.
                    type: string
                    minLength: 1
                    maxLength: 63
                    pattern: '^[a-zA-Z]([-a-zA-Z0-9]*[a-zA-Z0-9])?$'
                    default: Server
                  name: { description: The name of the resource., type: string, minLength: 1, maxLength: 253 }
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: httproutes.policy.linkerd.io
  labels:
    linkerd.io/control-plane-ns: linkerd
  annotations:
    linkerd.io/created-by: linkerd-render edge-26.8.3
spec:
  group: policy.linkerd.io
  scope: Namespaced
  names:
    kind: HTTPRoute
    singular: httproute
    plural: httproutes
    listKind: HTTPRouteList
  versions:
  - name: v1alpha1
    served: true
    storage: false
    subresources: { status: {} }
    additionalPrinterColumns:
    - { name: Hostnames, type: string, jsonPath: .spec.hostnames }
    - { name: Age, type: date, jsonPath: .metadata.creationTimestamp }
    schema:
      openAPIV3Schema:
        description: Picks out HTTP requests, to authorize them on a Server or to steer them for a Service.
        type: object
        required: [spec]
        properties:
          apiVersion: { type: string }
          kind: { type: string }
          metadata: { type: object }
          spec:
            description: What the route attaches to, and its rules.
            type: object
            properties:
              parentRefs:
                description: The Servers (for inbound policy) or Services (for outbound routing) that the route attaches to.
                type: array
                maxItems: 32
                items:
                  type: object
                  required: [name]
                  properties:
                    group:
                      description: The API group of the resource. Empty means the core group.
                      type: string
                      maxLength: 253
                      pattern: '^$|^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                      default: policy.linkerd.io
                    kind:
                      description: The kind of the resource.
                      type: string
                      minLength: 1
                      maxLength: 63
                      pattern: '^[a-zA-Z]([-a-zA-Z0-9]*[a-zA-Z0-9])?$'
                      default: Gateway
                    name: { description: The name of the resource., type: string, minLength: 1, maxLength: 253 }
                    namespace:
                      description: The namespace of the resource, if it is not this one.
                      type: string
                      minLength: 1
                      maxLength: 63
                      pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$'
                    sectionName:
                      description: A named part of the parent.
                      type: string
                      minLength: 1
                      maxLength: 253
                      pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                    port: { description: Limits the route to one port of a Service., type: integer }
              hostnames:
                description: The hosts that requests must be for. A name may start with a wildcard label.
                type: array
                maxItems: 16
                items:
                  type: string
                  minLength: 1
                  maxLength: 253
                  pattern: '^(\*\.)?[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
              rules:
                description: Which requests the route takes, and what is done with them.
                type: array
                maxItems: 16
                default: [{ matches: [{ path: { type: PathPrefix, value: / } }] }]
                items:
                  type: object
                  properties:
                    matches:
                      description: The rule takes a request that meets every test of any one entry.
                      type: array
                      maxItems: 8
                      default: [{ path: { type: PathPrefix, value: / } }]
                      items:
                        type: object
                        properties:
                          path:
                            description: Tests the path.
                            type: object
                            default: { type: PathPrefix, value: / }
                            properties:
                              type:
                                description: How the path is compared.
                                type: string
                                enum: [Exact, PathPrefix, RegularExpression]
                                default: PathPrefix
                              value: { description: What it is compared with., type: string, maxLength: 1024, default: / }
                          method:
                            description: The method that the request must have.
                            type: string
                            enum: [GET, HEAD, POST, PUT, DELETE, CONNECT, OPTIONS, TRACE, PATCH]
                          headers:
                            description: Headers that the request must all have.
                            type: array
                            maxItems: 16
                            x-kubernetes-list-type: map
                            x-kubernetes-list-map-keys: [name]
                            items:
                              type: object
                              required: [name, value]
                              properties:
                                name:
                                  description: The name of the header, in any case.
                                  type: string
                                  minLength: 1
                                  maxLength: 256
                                  pattern: '^[A-Za-z0-9!#$%&''*+\-.^_\x60|~]+$'
                                value: { description: Its text., type: string, minLength: 1, maxLength: 4096 }
                                type: { description: How the value is compared., type: string, enum: [Exact, RegularExpression], default: Exact }
                          queryParams:
                            description: Query parameters that the request must all have.
                            type: array
                            maxItems: 16
                            x-kubernetes-list-type: map
                            x-kubernetes-list-map-keys: [name]
                            items:
                              type: object
                              required: [name, value]
                              properties:
                                name: { description: The exact name of the parameter., type: string, minLength: 1, maxLength: 256 }
                                value: { description: The value of the parameter., type: string, minLength: 1, maxLength: 1024 }
                                type: { description: How the value is compared., type: string, enum: [Exact, RegularExpression], default: Exact }
                    filters:
                      description: Applied to every request that the rule takes.
                      type: array
                      maxItems: 16
                      items:
                        type: object
                        required: [type]
                        properties:
                          type:
                            description: Which of the fields beside it this filter sets.
                            type: string
                            enum: [RequestHeaderModifier, RequestRedirect]
                          requestHeaderModifier:
                            description: Changes the headers of the request.
                            type: object
                            properties:
                              add:
                                description: Headers to append, beside any of the same name.
                                type: array
                                maxItems: 16
                                x-kubernetes-list-type: map
                                x-kubernetes-list-map-keys: [name]
                                items:
                                  type: object
                                  required: [name, value]
                                  properties:
                                    name:
                                      description: The name of the header, in any case.
                                      type: string
                                      minLength: 1
                                      maxLength: 256
                                      pattern: '^[A-Za-z0-9!#$%&''*+\-.^_\x60|~]+$'
                                    value: { description: Its text., type: string, minLength: 1, maxLength: 4096 }
                              set:
                                description: Headers to set, in place of any of the same name.
                                type: array
                                maxItems: 16
                                x-kubernetes-list-type: map
                                x-kubernetes-list-map-keys: [name]
                                items:
                                  type: object
                                  required: [name, value]
                                  properties:
                                    name:
                                      description: The name of the header, in any case.
                                      type: string
                                      minLength: 1
                                      maxLength: 256
                                      pattern: '^[A-Za-z0-9!#$%&''*+\-.^_\x60|~]+$'
                                    value: { description: Its text., type: string, minLength: 1, maxLength: 4096 }
                              remove: { description: The names of headers to take out., type: array, maxItems: 16, items: { type: string } }
                          requestRedirect:
                            description: Answers with a redirect. What is not set here is taken from the request.
                            type: object
                            properties:
                              scheme: { description: The scheme to redirect to., type: string, enum: [http, https] }
                              hostname:
                                description: The host to redirect to.
                                type: string
                                minLength: 1
                                maxLength: 253
                                pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                              port: { description: "The port to redirect to.", type: integer, format: int32, minimum: 1, maximum: 65535 }
                              path:
                                description: The path to redirect to.
                                type: object
                                required: [type]
                                properties:
                                  type:
                                    description: How much of the path changes.
                                    type: string
                                    enum: [ReplaceFullPath, ReplacePrefixMatch]
                                  replaceFullPath: { description: Stands in for the whole path., type: string, maxLength: 1024 }
                                  replacePrefixMatch: { description: Stands in for the prefix that matched., type: string, maxLength: 1024 }
                              statusCode: { description: The status of the answer., type: integer, enum: [301, 302], default: 302 }
                    backendRefs:
                      description: Where the requests go. Without it they go to the parent Service.
                      type: array
                      items:
                        type: object
                        properties:
                          name: { description: Which Service., type: string }
                          namespace: { description: Where that Service stands., type: string, default: default }
                          port: { description: The port of the Service., type: integer }
                          filters:
                            description: Applied only to the requests that go to this backend.
                            type: array
                            maxItems: 16
                            items:
                              type: object
                              required: [type]
                              properties:
                                type:
                                  description: Which of the fields beside it this filter sets.
                                  type: string
                                  enum: [RequestHeaderModifier, ResponseHeaderModifier, RequestRedirect]
                                requestHeaderModifier:
                                  description: Changes the headers of the request.
                                  type: object
                                  properties:
                                    add:
                                      description: Headers to append, beside any of the same name.
                                      type: array
                                      maxItems: 16
                                      x-kubernetes-list-type: map
                                      x-kubernetes-list-map-keys: [name]
                                      items:
                                        type: object
                                        required: [name, value]
                                        properties:
                                          name:
                                            description: The name of the header, in any case.
                                            type: string
                                            minLength: 1
                                            maxLength: 256
                                            pattern: '^[A-Za-z0-9!#$%&''*+\-.^_\x60|~]+$'
                                          value: { description: Its text., type: string, minLength: 1, maxLength: 4096 }
                                    set:
                                      description: Headers to set, in place of any of the same name.
                                      type: array
                                      maxItems: 16
                                      x-kubernetes-list-type: map
                                      x-kubernetes-list-map-keys: [name]
                                      items:
                                        type: object
                                        required: [name, value]
                                        properties:
                                          name:
                                            description: The name of the header, in any case.
                                            type: string
                                            minLength: 1
                                            maxLength: 256
                                            pattern: '^[A-Za-z0-9!#$%&''*+\-.^_\x60|~]+$'
                                          value: { description: Its text., type: string, minLength: 1, maxLength: 4096 }
                                    remove: { description: The names of headers to take out., type: array, maxItems: 16, items: { type: string } }
                                responseHeaderModifier:
                                  description: Changes the headers of the response.
                                  type: object
                                  properties:
                                    add:
                                      description: Headers to append, beside any of the same name.
                                      type: array
                                      maxItems: 16
                                      x-kubernetes-list-type: map
                                      x-kubernetes-list-map-keys: [name]
                                      items:
                                        type: object
                                        required: [name, value]
                                        properties:
                                          name:
                                            description: The name of the header, in any case.
                                            type: string
                                            minLength: 1
                                            maxLength: 256
                                            pattern: '^[A-Za-z0-9!#$%&''*+\-.^_\x60|~]+$'
                                          value: { description: Its text., type: string, minLength: 1, maxLength: 4096 }
                                    set:
                                      description: Headers to set, in place of any of the same name.
                                      type: array
                                      maxItems: 16
                                      x-kubernetes-list-type: map
                                      x-kubernetes-list-map-keys: [name]
                                      items:
                                        type: object
                                        required: [name, value]
                                        properties:
                                          name:
                                            description: The name of the header, in any case.
                                            type: string
                                            minLength: 1
                                            maxLength: 256
                                            pattern: '^[A-Za-z0-9!#$%&''*+\-.^_\x60|~]+$'
                                          value: { description: Its text., type: string, minLength: 1, maxLength: 4096 }
                                    remove: { description: The names of headers to take out., type: array, maxItems: 16, items: { type: string } }
                                requestRedirect:
                                  description: Answers with a redirect. What is not set here is taken from the request.
                                  type: object
                                  properties:
                                    scheme: { description: The scheme to redirect to., type: string, enum: [http, https] }
                                    hostname:
                                      description: The host to redirect to.
                                      type: string
                                      minLength: 1
                                      maxLength: 253
                                      pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                                    port: { description: "The port to redirect to.", type: integer, format: int32, minimum: 1, maximum: 65535 }
                                    path:
                                      description: The path to redirect to.
                                      type: object
                                      required: [type]
                                      properties:
                                        type:
                                          description: How much of the path changes.
                                          type: string
                                          enum: [ReplaceFullPath, ReplacePrefixMatch]
                                        replaceFullPath: { description: Stands in for the whole path., type: string, maxLength: 1024 }
                                        replacePrefixMatch: { description: Stands in for the prefix that matched., type: string, maxLength: 1024 }
                                    statusCode: { description: The status of the answer., type: integer, enum: [301, 302], default: 302 }
          status:
            description: What the controllers made of the route.
            type: object
            required: [parents]
            properties:
              parents:
                description: One entry for each parent.
                type: array
                maxItems: 32
                items:
                  type: object
                  required: [controllerName, parentRef]
                  properties:
                    parentRef:
                      description: The parent that this entry is about.
                      type: object
                      required: [name]
                      properties:
                        group:
                          description: The API group of the resource. Empty means the core group.
                          type: string
                          maxLength: 253
                          pattern: '^$|^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                          default: policy.linkerd.io
                        kind:
                          description: The kind of the resource.
                          type: string
                          minLength: 1
                          maxLength: 63
                          pattern: '^[a-zA-Z]([-a-zA-Z0-9]*[a-zA-Z0-9])?$'
                          default: Gateway
                        name: { description: The name of the resource., type: string, minLength: 1, maxLength: 253 }
                        namespace:
                          description: The namespace of the resource, if it is not this one.
                          type: string
                          minLength: 1
                          maxLength: 63
                          pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$'
                        sectionName:
                          description: A named part of the parent.
                          type: string
                          minLength: 1
                          maxLength: 253
                          pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                        port: { description: "Limits the route to one port of a Service.", type: integer, format: int32, minimum: 1, maximum: 65535 }
                    controllerName:
                      description: Which controller reports this.
                      type: string
                      minLength: 1
                      maxLength: 253
                      pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*\
                        [a-z0-9])?)*\\/[A-Za-z0-9\\/\\-._~%!$&'()*+,;=:]+$"
                    conditions:
                      description: Whether the parent accepted the route, and whether its backends were found.
                      type: array
                      minItems: 1
                      maxItems: 8
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys: [type]
                      items:
                        type: object
                        required: [lastTransitionTime, message, reason, status, type]
                        properties:
                          type:
                            description: What the condition is about.
                            type: string
                            maxLength: 316
                            pattern: "^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*\
                              [a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$"
                          status: { description: Whether it holds., type: string, enum: ["True", "False", Unknown] }
                          reason:
                            description: The cause, as one word for programs.
                            type: string
                            minLength: 1
                            maxLength: 1024
                            pattern: '^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$'
                          message: { description: The cause in words for people., type: string, maxLength: 32768 }
                          lastTransitionTime: { description: When the status last changed., type: string, format: date-time }
                          observedGeneration:
                            description: The generation that was looked at.
                            type: integer
                            format: int64
                            minimum: 0
  - name: v1beta1
    served: true
    storage: false
    subresources: { status: {} }
    additionalPrinterColumns:
    - { name: Hostnames, type: string, jsonPath: .spec.hostnames }
    - { name: Age, type: date, jsonPath: .metadata.creationTimestamp }
    schema:
      openAPIV3Schema:
        description: Picks out HTTP requests, to authorize them on a Server or to steer them for a Service.
        type: object
        required: [spec]
        properties:
          apiVersion: { type: string }
          kind: { type: string }
          metadata: { type: object }
          spec:
            description: What the route attaches to, and its rules.
            type: object
            properties:
              parentRefs:
                description: The Servers (for inbound policy) or Services (for outbound routing) that the route attaches to.
                type: array
                maxItems: 32
                items:
                  type: object
                  required: [name]
                  properties:
                    group:
                      description: The API group of the resource. Empty means the core group.
                      type: string
                      maxLength: 253
                      pattern: '^$|^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                      default: policy.linkerd.io
                    kind:
                      description: The kind of the resource.
                      type: string
                      minLength: 1
                      maxLength: 63
                      pattern: '^[a-zA-Z]([-a-zA-Z0-9]*[a-zA-Z0-9])?$'
                      default: Gateway
                    name: { description: The name of the resource., type: string, minLength: 1, maxLength: 253 }
                    namespace:
                      description: The namespace of the resource, if it is not this one.
                      type: string
                      minLength: 1
                      maxLength: 63
                      pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$'
                    sectionName:
                      description: A named part of the parent.
                      type: string
                      minLength: 1
                      maxLength: 253
                      pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                    port: { description: Limits the route to one port of a Service., type: integer }
              hostnames:
                description: The hosts that requests must be for. A name may start with a wildcard label.
                type: array
                maxItems: 16
                items:
                  type: string
                  minLength: 1
                  maxLength: 253
                  pattern: '^(\*\.)?[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
              rules:
                description: Which requests the route takes, and what is done with them.
                type: array
                maxItems: 16
                default: [{ matches: [{ path: { type: PathPrefix, value: / } }] }]
                items:
                  type: object
                  properties:
                    matches:
                      description: The rule takes a request that meets every test of any one entry.
                      type: array
                      maxItems: 8
                      default: [{ path: { type: PathPrefix, value: / } }]
                      items:
                        type: object
                        properties:
                          path:
                            description: Tests the path.
                            type: object
                            default: { type: PathPrefix, value: / }
                            properties:
                              type:
                                description: How the path is compared.
                                type: string
                                enum: [Exact, PathPrefix, RegularExpression]
                                default: PathPrefix
                              value: { description: What it is compared with., type: string, maxLength: 1024, default: / }
                          method:
                            description: The method that the request must have.
                            type: string
                            enum: [GET, HEAD, POST, PUT, DELETE, CONNECT, OPTIONS, TRACE, PATCH]
                          headers:
                            description: Headers that the request must all have.
                            type: array
                            maxItems: 16
                            x-kubernetes-list-type: map
                            x-kubernetes-list-map-keys: [name]
                            items:
                              type: object
                              required: [name, value]
                              properties:
                                name:
                                  description: The name of the header, in any case.
                                  type: string
                                  minLength: 1
                                  maxLength: 256
                                  pattern: '^[A-Za-z0-9!#$%&''*+\-.^_\x60|~]+$'
                                value: { description: Its text., type: string, minLength: 1, maxLength: 4096 }
                                type: { description: How the value is compared., type: string, enum: [Exact, RegularExpression], default: Exact }
                          queryParams:
                            description: Query parameters that the request must all have.
                            type: array
                            maxItems: 16
                            x-kubernetes-list-type: map
                            x-kubernetes-list-map-keys: [name]
                            items:
                              type: object
                              required: [name, value]
                              properties:
                                name: { description: The exact name of the parameter., type: string, minLength: 1, maxLength: 256 }
                                value: { description: The value of the parameter., type: string, minLength: 1, maxLength: 1024 }
                                type: { description: How the value is compared., type: string, enum: [Exact, RegularExpression], default: Exact }
                    filters:
                      description: Applied to every request that the rule takes.
                      type: array
                      maxItems: 16
                      items:
                        type: object
                        required: [type]
                        properties:
                          type:
                            description: Which of the fields beside it this filter sets.
                            type: string
                            enum: [RequestHeaderModifier, RequestRedirect]
                          requestHeaderModifier:
                            description: Changes the headers of the request.
                            type: object
                            properties:
                              add:
                                description: Headers to append, beside any of the same name.
                                type: array
                                maxItems: 16
                                x-kubernetes-list-type: map
                                x-kubernetes-list-map-keys: [name]
                                items:
                                  type: object
                                  required: [name, value]
                                  properties:
                                    name:
                                      description: The name of the header, in any case.
                                      type: string
                                      minLength: 1
                                      maxLength: 256
                                      pattern: '^[A-Za-z0-9!#$%&''*+\-.^_\x60|~]+$'
                                    value: { description: Its text., type: string, minLength: 1, maxLength: 4096 }
                              set:
                                description: Headers to set, in place of any of the same name.
                                type: array
                                maxItems: 16
                                x-kubernetes-list-type: map
                                x-kubernetes-list-map-keys: [name]
                                items:
                                  type: object
                                  required: [name, value]
                                  properties:
                                    name:
                                      description: The name of the header, in any case.
                                      type: string
                                      minLength: 1
                                      maxLength: 256
                                      pattern: '^[A-Za-z0-9!#$%&''*+\-.^_\x60|~]+$'
                                    value: { description: Its text., type: string, minLength: 1, maxLength: 4096 }
                              remove: { description: The names of headers to take out., type: array, maxItems: 16, items: { type: string } }
                          requestRedirect:
                            description: Answers with a redirect. What is not set here is taken from the request.
                            type: object
                            properties:
                              scheme: { description: The scheme to redirect to., type: string, enum: [http, https] }
                              hostname:
                                description: The host to redirect to.
                                type: string
                                minLength: 1
                                maxLength: 253
                                pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                              port: { description: "The port to redirect to.", type: integer, format: int32, minimum: 1, maximum: 65535 }
                              path:
                                description: The path to redirect to.
                                type: object
                                required: [type]
                                properties:
                                  type:
                                    description: How much of the path changes.
                                    type: string
                                    enum: [ReplaceFullPath, ReplacePrefixMatch]
                                  replaceFullPath: { description: Stands in for the whole path., type: string, maxLength: 1024 }
                                  replacePrefixMatch: { description: Stands in for the prefix that matched., type: string, maxLength: 1024 }
                              statusCode: { description: The status of the answer., type: integer, enum: [301, 302], default: 302 }
                    backendRefs:
                      description: Where the requests go. Without it they go to the parent Service.
                      type: array
                      items:
                        type: object
                        properties:
                          name: { description: Which Service., type: string }
                          namespace: { description: Where that Service stands., type: string, default: default }
                          port: { description: The port of the Service., type: integer }
                          filters:
                            description: Applied only to the requests that go to this backend.
                            type: array
                            maxItems: 16
                            items:
                              type: object
                              required: [type]
                              properties:
                                type:
                                  description: Which of the fields beside it this filter sets.
                                  type: string
                                  enum: [RequestHeaderModifier, ResponseHeaderModifier, RequestRedirect]
                                requestHeaderModifier:
                                  description: Changes the headers of the request.
                                  type: object
                                  properties:
                                    add:
                                      description: Headers to append, beside any of the same name.
                                      type: array
                                      maxItems: 16
                                      x-kubernetes-list-type: map
                                      x-kubernetes-list-map-keys: [name]
                                      items:
                                        type: object
                                        required: [name, value]
                                        properties:
                                          name:
                                            description: The name of the header, in any case.
                                            type: string
                                            minLength: 1
                                            maxLength: 256
                                            pattern: '^[A-Za-z0-9!#$%&''*+\-.^_\x60|~]+$'
                                          value: { description: Its text., type: string, minLength: 1, maxLength: 4096 }
                                    set:
                                      description: Headers to set, in place of any of the same name.
                                      type: array
                                      maxItems: 16
                                      x-kubernetes-list-type: map
                                      x-kubernetes-list-map-keys: [name]
                                      items:
                                        type: object
                                        required: [name, value]
                                        properties:
                                          name:
                                            description: The name of the header, in any case.
                                            type: string
                                            minLength: 1
                                            maxLength: 256
                                            pattern: '^[A-Za-z0-9!#$%&''*+\-.^_\x60|~]+$'
                                          value: { description: Its text., type: string, minLength: 1, maxLength: 4096 }
                                    remove: { description: The names of headers to take out., type: array, maxItems: 16, items: { type: string } }
                                responseHeaderModifier:
                                  description: Changes the headers of the response.
                                  type: object
                                  properties:
                                    add:
                                      description: Headers to append, beside any of the same name.
                                      type: array
                                      maxItems: 16
                                      x-kubernetes-list-type: map
                                      x-kubernetes-list-map-keys: [name]
                                      items:
                                        type: object
                                        required: [name, value]
                                        properties:
                                          name:
                                            description: The name of the header, in any case.
                                            type: string
                                            minLength: 1
                                            maxLength: 256
                                            pattern: '^[A-Za-z0-9!#$%&''*+\-.^_\x60|~]+$'
                                          value: { description: Its text., type: string, minLength: 1, maxLength: 4096 }
                                    set:
                                      description: Headers to set, in place of any of the same name.
                                      type: array
                                      maxItems: 16
                                      x-kubernetes-list-type: map
                                      x-kubernetes-list-map-keys: [name]
                                      items:
                                        type: object
                                        required: [name, value]
                                        properties:
                                          name:
                                            description: The name of the header, in any case.
                                            type: string
                                            minLength: 1
                                            maxLength: 256
                                            pattern: '^[A-Za-z0-9!#$%&''*+\-.^_\x60|~]+$'
                                          value: { description: Its text., type: string, minLength: 1, maxLength: 4096 }
                                    remove: { description: The names of headers to take out., type: array, maxItems: 16, items: { type: string } }
                                requestRedirect:
                                  description: Answers with a redirect. What is not set here is taken from the request.
                                  type: object
                                  properties:
                                    scheme: { description: The scheme to redirect to., type: string, enum: [http, https] }
                                    hostname:
                                      description: The host to redirect to.
                                      type: string
                                      minLength: 1
                                      maxLength: 253
                                      pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                                    port: { description: "The port to redirect to.", type: integer, format: int32, minimum: 1, maximum: 65535 }
                                    path:
                                      description: The path to redirect to.
                                      type: object
                                      required: [type]
                                      properties:
                                        type:
                                          description: How much of the path changes.
                                          type: string
                                          enum: [ReplaceFullPath, ReplacePrefixMatch]
                                        replaceFullPath: { description: Stands in for the whole path., type: string, maxLength: 1024 }
                                        replacePrefixMatch: { description: Stands in for the prefix that matched., type: string, maxLength: 1024 }
                                    statusCode: { description: The status of the answer., type: integer, enum: [301, 302], default: 302 }
          status:
            description: What the controllers made of the route.
            type: object
            required: [parents]
            properties:
              parents:
                description: One entry for each parent.
                type: array
                maxItems: 32
                items:
                  type: object
                  required: [controllerName, parentRef]
                  properties:
                    parentRef:
                      description: The parent that this entry is about.
                      type: object
                      required: [name]
                      properties:
                        group:
                          description: The API group of the resource. Empty means the core group.
                          type: string
                          maxLength: 253
                          pattern: '^$|^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                          default: policy.linkerd.io
                        kind:
                          description: The kind of the resource.
                          type: string
                          minLength: 1
                          maxLength: 63
                          pattern: '^[a-zA-Z]([-a-zA-Z0-9]*[a-zA-Z0-9])?$'
                          default: Gateway
                        name: { description: The name of the resource., type: string, minLength: 1, maxLength: 253 }
                        namespace:
                          description: The namespace of the resource, if it is not this one.
                          type: string
                          minLength: 1
                          maxLength: 63
                          pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$'
                        sectionName:
                          description: A named part of the parent.
                          type: string
                          minLength: 1
                          maxLength: 253
                          pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                        port: { description: "Limits the route to one port of a Service.", type: integer, format: int32, minimum: 1, maximum: 65535 }
                    controllerName:
                      description: Which controller reports this.
                      type: string
                      minLength: 1
                      maxLength: 253
                      pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*\
                        [a-z0-9])?)*\\/[A-Za-z0-9\\/\\-._~%!$&'()*+,;=:]+$"
                    conditions:
                      description: Whether the parent accepted the route, and whether its backends were found.
                      type: array
                      minItems: 1
                      maxItems: 8
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys: [type]
                      items:
                        type: object
                        required: [lastTransitionTime, message, reason, status, type]
                        properties:
                          type:
                            description: What the condition is about.
                            type: string
                            maxLength: 316
                            pattern: "^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*\
                              [a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$"
                          status: { description: Whether it holds., type: string, enum: ["True", "False", Unknown] }
                          reason:
                            description: The cause, as one word for programs.
                            type: string
                            minLength: 1
                            maxLength: 1024
                            pattern: '^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$'
                          message: { description: The cause in words for people., type: string, maxLength: 32768 }
                          lastTransitionTime: { description: When the status last changed., type: string, format: date-time }
                          observedGeneration:
                            description: The generation that was looked at.
                            type: integer
                            format: int64
                            minimum: 0
  - name: v1beta2
    served: true
    storage: false
    subresources: { status: {} }
    additionalPrinterColumns:
    - { name: Hostnames, type: string, jsonPath: .spec.hostnames }
    - { name: Age, type: date, jsonPath: .metadata.creationTimestamp }
    schema:
      openAPIV3Schema:
        description: Picks out HTTP requests, to authorize them on a Server or to steer them for a Service.
        type: object
        required: [spec]
        properties:
          apiVersion: { type: string }
          kind: { type: string }
          metadata: { type: object }
          spec:
            description: What the route attaches to, and its rules.
            type: object
            properties:
              parentRefs:
                description: The Servers (for inbound policy) or Services (for outbound routing) that the route attaches to.
                type: array
                maxItems: 32
                items:
                  type: object
                  required: [name]
                  properties:
                    group:
                      description: The API group of the resource. Empty means the core group.
                      type: string
                      maxLength: 253
                      pattern: '^$|^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                      default: policy.linkerd.io
                    kind:
                      description: The kind of the resource.
                      type: string
                      minLength: 1
                      maxLength: 63
                      pattern: '^[a-zA-Z]([-a-zA-Z0-9]*[a-zA-Z0-9])?$'
                      default: Gateway
                    name: { description: The name of the resource., type: string, minLength: 1, maxLength: 253 }
                    namespace:
                      description: The namespace of the resource, if it is not this one.
                      type: string
                      minLength: 1
                      maxLength: 63
                      pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$'
                    sectionName:
                      description: A named part of the parent.
                      type: string
                      minLength: 1
                      maxLength: 253
                      pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                    port: { description: "Limits the route to one port of a Service.", type: integer, format: int32, minimum: 1, maximum: 65535 }
              hostnames:
                description: The hosts that requests must be for. A name may start with a wildcard label.
                type: array
                maxItems: 16
                items:
                  type: string
                  minLength: 1
                  maxLength: 253
                  pattern: '^(\*\.)?[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
              rules:
                description: Which requests the route takes, and what is done with them.
                type: array
                maxItems: 16
                default: [{ matches: [{ path: { type: PathPrefix, value: / } }] }]
                items:
                  type: object
                  properties:
                    matches:
                      description: The rule takes a request that meets every test of any one entry.
                      type: array
                      maxItems: 8
                      default: [{ path: { type: PathPrefix, value: / } }]
                      items:
                        type: object
                        properties:
                          path:
                            description: Tests the path.
                            type: object
                            default: { type: PathPrefix, value: / }
                            properties:
                              type:
                                description: How the path is compared.
                                type: string
                                enum: [Exact, PathPrefix, RegularExpression]
                                default: PathPrefix
                              value: { description: What it is compared with., type: string, maxLength: 1024, default: / }
                          method:
                            description: The method that the request must have.
                            type: string
                            enum: [GET, HEAD, POST, PUT, DELETE, CONNECT, OPTIONS, TRACE, PATCH]
                          headers:
                            description: Headers that the request must all have.
                            type: array
                            maxItems: 16
                            x-kubernetes-list-type: map
                            x-kubernetes-list-map-keys: [name]
                            items:
                              type: object
                              required: [name, value]
                              properties:
                                name:
                                  description: The name of the header, in any case.
                                  type: string
                                  minLength: 1
                                  maxLength: 256
                                  pattern: '^[A-Za-z0-9!#$%&''*+\-.^_\x60|~]+$'
                                value: { description: Its text., type: string, minLength: 1, maxLength: 4096 }
                                type: { description: How the value is compared., type: string, enum: [Exact, RegularExpression], default: Exact }
                          queryParams:
                            description: Query parameters that the request must all have.
                            type: array
                            maxItems: 16
                            x-kubernetes-list-type: map
                            x-kubernetes-list-map-keys: [name]
                            items:
                              type: object
                              required: [name, value]
                              properties:
                                name: { description: The exact name of the parameter., type: string, minLength: 1, maxLength: 256 }
                                value: { description: The value of the parameter., type: string, minLength: 1, maxLength: 1024 }
                                type: { description: How the value is compared., type: string, enum: [Exact, RegularExpression], default: Exact }
                    filters:
                      description: Applied to every request that the rule takes.
                      type: array
                      maxItems: 16
                      items:
                        type: object
                        required: [type]
                        properties:
                          type:
                            description: Which of the fields beside it this filter sets.
                            type: string
                            enum: [RequestHeaderModifier, RequestRedirect]
                          requestHeaderModifier:
                            description: Changes the headers of the request.
                            type: object
                            properties:
                              add:
                                description: Headers to append, beside any of the same name.
                                type: array
                                maxItems: 16
                                x-kubernetes-list-type: map
                                x-kubernetes-list-map-keys: [name]
                                items:
                                  type: object
                                  required: [name, value]
                                  properties:
                                    name:
                                      description: The name of the header, in any case.
                                      type: string
                                      minLength: 1
                                      maxLength: 256
                                      pattern: '^[A-Za-z0-9!#$%&''*+\-.^_\x60|~]+$'
                                    value: { description: Its text., type: string, minLength: 1, maxLength: 4096 }
                              set:
                                description: Headers to set, in place of any of the same name.
                                type: array
                                maxItems: 16
                                x-kubernetes-list-type: map
                                x-kubernetes-list-map-keys: [name]
                                items:
                                  type: object
                                  required: [name, value]
                                  properties:
                                    name:
                                      description: The name of the header, in any case.
                                      type: string
                                      minLength: 1
                                      maxLength: 256
                                      pattern: '^[A-Za-z0-9!#$%&''*+\-.^_\x60|~]+$'
                                    value: { description: Its text., type: string, minLength: 1, maxLength: 4096 }
                              remove: { description: The names of headers to take out., type: array, maxItems: 16, items: { type: string } }
                          requestRedirect:
                            description: Answers with a redirect. What is not set here is taken from the request.
                            type: object
                            properties:
                              scheme: { description: The scheme to redirect to., type: string, enum: [http, https] }
                              hostname:
                                description: The host to redirect to.
                                type: string
                                minLength: 1
                                maxLength: 253
                                pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                              port: { description: "The port to redirect to.", type: integer, format: int32, minimum: 1, maximum: 65535 }
                              path:
                                description: The path to redirect to.
                                type: object
                                required: [type]
                                properties:
                                  type:
                                    description: How much of the path changes.
                                    type: string
                                    enum: [ReplaceFullPath, ReplacePrefixMatch]
                                  replaceFullPath: { description: Stands in for the whole path., type: string, maxLength: 1024 }
                                  replacePrefixMatch: { description: Stands in for the prefix that matched., type: string, maxLength: 1024 }
                              statusCode: { description: The status of the answer., type: integer, enum: [301, 302], default: 302 }
                    backendRefs:
                      description: Where the requests go. Without it they go to the parent Service.
                      type: array
                      maxItems: 16
                      items:
                        type: object
                        required: [name]
                        properties:
                          group:
                            description: The API group of the resource. Empty means the core group.
                            type: string
                            maxLength: 253
                            pattern: '^$|^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                            default: ""
                          kind:
                            description: The kind of the resource.
                            type: string
                            minLength: 1
                            maxLength: 63
                            pattern: '^[a-zA-Z]([-a-zA-Z0-9]*[a-zA-Z0-9])?$'
                            default: Service
                          name: { description: The name of the resource., type: string, minLength: 1, maxLength: 253 }
                          namespace:
                            description: The namespace of the resource, if it is not this one.
                            type: string
                            minLength: 1
                            maxLength: 63
                            pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$'
                          port: { description: "The port of the Service.", type: integer, format: int32, minimum: 1, maximum: 65535 }
                          weight:
                            description: This backend's share of the requests, against the sum of all weights.
                            type: integer
                            format: int32
                            minimum: 0
                            maximum: 1000000
                            default: 1
                          filters:
                            description: Applied only to the requests that go to this backend.
                            type: array
                            maxItems: 16
                            items:
                              type: object
                              required: [type]
                              properties:
                                type:
                                  description: Which of the fields beside it this filter sets.
                                  type: string
                                  enum: [RequestHeaderModifier, ResponseHeaderModifier, RequestRedirect]
                                requestHeaderModifier:
                                  description: Changes the headers of the request.
                                  type: object
                                  properties:
                                    add:
                                      description: Headers to append, beside any of the same name.
                                      type: array
                                      maxItems: 16
                                      x-kubernetes-list-type: map
                                      x-kubernetes-list-map-keys: [name]
                                      items:
                                        type: object
                                        required: [name, value]
                                        properties:
                                          name:
                                            description: The name of the header, in any case.
                                            type: string
                                            minLength: 1
                                            maxLength: 256
                                            pattern: '^[A-Za-z0-9!#$%&''*+\-.^_\x60|~]+$'
                                          value: { description: Its text., type: string, minLength: 1, maxLength: 4096 }
                                    set:
                                      description: Headers to set, in place of any of the same name.
                                      type: array
                                      maxItems: 16
                                      x-kubernetes-list-type: map
                                      x-kubernetes-list-map-keys: [name]
                                      items:
                                        type: object
                                        required: [name, value]
                                        properties:
                                          name:
                                            description: The name of the header, in any case.
                                            type: string
                                            minLength: 1
                                            maxLength: 256
                                            pattern: '^[A-Za-z0-9!#$%&''*+\-.^_\x60|~]+$'
                                          value: { description: Its text., type: string, minLength: 1, maxLength: 4096 }
                                    remove: { description: The names of headers to take out., type: array, maxItems: 16, items: { type: string } }
                                responseHeaderModifier:
                                  description: Changes the headers of the response.
                                  type: object
                                  properties:
                                    add:
                                      description: Headers to append, beside any of the same name.
                                      type: array
                                      maxItems: 16
                                      x-kubernetes-list-type: map
                                      x-kubernetes-list-map-keys: [name]
                                      items:
                                        type: object
                                        required: [name, value]
                                        properties:
                                          name:
                                            description: The name of the header, in any case.
                                            type: string
                                            minLength: 1
                                            maxLength: 256
                                            pattern: '^[A-Za-z0-9!#$%&''*+\-.^_\x60|~]+$'
                                          value: { description: Its text., type: string, minLength: 1, maxLength: 4096 }
                                    set:
                                      description: Headers to set, in place of any of the same name.
                                      type: array
                                      maxItems: 16
                                      x-kubernetes-list-type: map
                                      x-kubernetes-list-map-keys: [name]
                                      items:
                                        type: object
                                        required: [name, value]
                                        properties:
                                          name:
                                            description: The name of the header, in any case.
                                            type: string
                                            minLength: 1
                                            maxLength: 256
                                            pattern: '^[A-Za-z0-9!#$%&''*+\-.^_\x60|~]+$'
                                          value: { description: Its text., type: string, minLength: 1, maxLength: 4096 }
                                    remove: { description: The names of headers to take out., type: array, maxItems: 16, items: { type: string } }
                                requestRedirect:
                                  description: Answers with a redirect. What is not set here is taken from the request.
                                  type: object
                                  properties:
                                    scheme: { description: The scheme to redirect to., type: string, enum: [http, https] }
                                    hostname:
                                      description: The host to redirect to.
                                      type: string
                                      minLength: 1
                                      maxLength: 253
                                      pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                                    port: { description: "The port to redirect to.", type: integer, format: int32, minimum: 1, maximum: 65535 }
                                    path:
                                      description: The path to redirect to.
                                      type: object
                                      required: [type]
                                      properties:
                                        type:
                                          description: How much of the path changes.
                                          type: string
                                          enum: [ReplaceFullPath, ReplacePrefixMatch]
                                        replaceFullPath: { description: Stands in for the whole path., type: string, maxLength: 1024 }
                                        replacePrefixMatch: { description: Stands in for the prefix that matched., type: string, maxLength: 1024 }
                                    statusCode: { description: The status of the answer., type: integer, enum: [301, 302], default: 302 }
          status:
            description: What the controllers made of the route.
            type: object
            required: [parents]
            properties:
              parents:
                description: One entry for each parent.
                type: array
                maxItems: 32
                items:
                  type: object
                  required: [controllerName, parentRef]
                  properties:
                    parentRef:
                      description: The parent that this entry is about.
                      type: object
                      required: [name]
                      properties:
                        group:
                          description: The API group of the resource. Empty means the core group.
                          type: string
                          maxLength: 253
                          pattern: '^$|^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                          default: policy.linkerd.io
                        kind:
                          description: The kind of the resource.
                          type: string
                          minLength: 1
                          maxLength: 63
                          pattern: '^[a-zA-Z]([-a-zA-Z0-9]*[a-zA-Z0-9])?$'
                          default: Gateway
                        name: { description: The name of the resource., type: string, minLength: 1, maxLength: 253 }
                        namespace:
                          description: The namespace of the resource, if it is not this one.
                          type: string
                          minLength: 1
                          maxLength: 63
                          pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$'
                        sectionName:
                          description: A named part of the parent.
                          type: string
                          minLength: 1
                          maxLength: 253
                          pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                        port: { description: "Limits the route to one port of a Service.", type: integer, format: int32, minimum: 1, maximum: 65535 }
                    controllerName:
                      description: Which controller reports this.
                      type: string
                      minLength: 1
                      maxLength: 253
                      pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*\
                        [a-z0-9])?)*\\/[A-Za-z0-9\\/\\-._~%!$&'()*+,;=:]+$"
                    conditions:
                      description: Whether the parent accepted the route, and whether its backends were found.
                      type: array
                      minItems: 1
                      maxItems: 8
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys: [type]
                      items:
                        type: object
                        required: [lastTransitionTime, message, reason, status, type]
                        properties:
                          type:
                            description: What the condition is about.
                            type: string
                            maxLength: 316
                            pattern: "^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*\
                              [a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$"
                          status: { description: Whether it holds., type: string, enum: ["True", "False", Unknown] }
                          reason:
                            description: The cause, as one word for programs.
                            type: string
                            minLength: 1
                            maxLength: 1024
                            pattern: '^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$'
                          message: { description: The cause in words for people., type: string, maxLength: 32768 }
                          lastTransitionTime: { description: When the status last changed., type: string, format: date-time }
                          observedGeneration:
                            description: The generation that was looked at.
                            type: integer
                            format: int64
                            minimum: 0
  - name: v1beta3
    served: true
    storage: true
    subresources: { status: {} }
    additionalPrinterColumns:
    - { name: Hostnames, type: string, jsonPath: .spec.hostnames }
    - { name: Age, type: date, jsonPath: .metadata.creationTimestamp }
    schema:
      openAPIV3Schema:
        description: Picks out HTTP requests, to authorize them on a Server or to steer them for a Service.
        type: object
        required: [spec]
        properties:
          apiVersion: { type: string }
          kind: { type: string }
          metadata: { type: object }
          spec:
            description: What the route attaches to, and its rules.
            type: object
            properties:
              parentRefs:
                description: The Servers (for inbound policy) or Services (for outbound routing) that the route attaches to.
                type: array
                maxItems: 32
                items:
                  type: object
                  required: [name]
                  properties:
                    group:
                      description: The API group of the resource. Empty means the core group.
                      type: string
                      maxLength: 253
                      pattern: '^$|^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                      default: policy.linkerd.io
                    kind:
                      description: The kind of the resource.
                      type: string
                      minLength: 1
                      maxLength: 63
                      pattern: '^[a-zA-Z]([-a-zA-Z0-9]*[a-zA-Z0-9])?$'
                      default: Gateway
                    name: { description: The name of the resource., type: string, minLength: 1, maxLength: 253 }
                    namespace:
                      description: The namespace of the resource, if it is not this one.
                      type: string
                      minLength: 1
                      maxLength: 63
                      pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$'
                    sectionName:
                      description: A named part of the parent.
                      type: string
                      minLength: 1
                      maxLength: 253
                      pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                    port: { description: "Limits the route to one port of a Service.", type: integer, format: int32, minimum: 1, maximum: 65535 }
              hostnames:
                description: The hosts that requests must be for. A name may start with a wildcard label.
                type: array
                maxItems: 16
                items:
                  type: string
                  minLength: 1
                  maxLength: 253
                  pattern: '^(\*\.)?[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
              rules:
                description: Which requests the route takes, and what is done with them.
                type: array
                maxItems: 16
                default: [{ matches: [{ path: { type: PathPrefix, value: / } }] }]
                items:
                  type: object
                  properties:
                    matches:
                      description: The rule takes a request that meets every test of any one entry.
                      type: array
                      maxItems: 8
                      default: [{ path: { type: PathPrefix, value: / } }]
                      items:
                        type: object
                        properties:
                          path:
                            description: Tests the path.
                            type: object
                            default: { type: PathPrefix, value: / }
                            properties:
                              type:
                                description: How the path is compared.
                                type: string
                                enum: [Exact, PathPrefix, RegularExpression]
                                default: PathPrefix
                              value: { description: What it is compared with., type: string, maxLength: 1024, default: / }
                          method:
                            description: The method that the request must have.
                            type: string
                            enum: [GET, HEAD, POST, PUT, DELETE, CONNECT, OPTIONS, TRACE, PATCH]
                          headers:
                            description: Headers that the request must all have.
                            type: array
                            maxItems: 16
                            x-kubernetes-list-type: map
                            x-kubernetes-list-map-keys: [name]
                            items:
                              type: object
                              required: [name, value]
                              properties:
                                name:
                                  description: The name of the header, in any case.
                                  type: string
                                  minLength: 1
                                  maxLength: 256
                                  pattern: '^[A-Za-z0-9!#$%&''*+\-.^_\x60|~]+$'
                                value: { description: Its text., type: string, minLength: 1, maxLength: 4096 }
                                type: { description: How the value is compared., type: string, enum: [Exact, RegularExpression], default: Exact }
                          queryParams:
                            description: Query parameters that the request must all have.
                            type: array
                            maxItems: 16
                            x-kubernetes-list-type: map
                            x-kubernetes-list-map-keys: [name]
                            items:
                              type: object
                              required: [name, value]
                              properties:
                                name: { description: The exact name of the parameter., type: string, minLength: 1, maxLength: 256 }
                                value: { description: The value of the parameter., type: string, minLength: 1, maxLength: 1024 }
                                type: { description: How the value is compared., type: string, enum: [Exact, RegularExpression], default: Exact }
                    filters:
                      description: Applied to every request that the rule takes.
                      type: array
                      maxItems: 16
                      items:
                        type: object
                        required: [type]
                        properties:
                          type:
                            description: Which of the fields beside it this filter sets.
                            type: string
                            enum: [RequestHeaderModifier, RequestRedirect]
                          requestHeaderModifier:
                            description: Changes the headers of the request.
                            type: object
                            properties:
                              add:
                                description: Headers to append, beside any of the same name.
                                type: array
                                maxItems: 16
                                x-kubernetes-list-type: map
                                x-kubernetes-list-map-keys: [name]
                                items:
                                  type: object
                                  required: [name, value]
                                  properties:
                                    name:
                                      description: The name of the header, in any case.
                                      type: string
                                      minLength: 1
                                      maxLength: 256
                                      pattern: '^[A-Za-z0-9!#$%&''*+\-.^_\x60|~]+$'
                                    value: { description: Its text., type: string, minLength: 1, maxLength: 4096 }
                              set:
                                description: Headers to set, in place of any of the same name.
                                type: array
                                maxItems: 16
                                x-kubernetes-list-type: map
                                x-kubernetes-list-map-keys: [name]
                                items:
                                  type: object
                                  required: [name, value]
                                  properties:
                                    name:
                                      description: The name of the header, in any case.
                                      type: string
                                      minLength: 1
                                      maxLength: 256
                                      pattern: '^[A-Za-z0-9!#$%&''*+\-.^_\x60|~]+$'
                                    value: { description: Its text., type: string, minLength: 1, maxLength: 4096 }
                              remove: { description: The names of headers to take out., type: array, maxItems: 16, items: { type: string } }
                          requestRedirect:
                            description: Answers with a redirect. What is not set here is taken from the request.
                            type: object
                            properties:
                              scheme: { description: The scheme to redirect to., type: string, enum: [http, https] }
                              hostname:
                                description: The host to redirect to.
                                type: string
                                minLength: 1
                                maxLength: 253
                                pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                              port: { description: "The port to redirect to.", type: integer, format: int32, minimum: 1, maximum: 65535 }
                              path:
                                description: The path to redirect to.
                                type: object
                                required: [type]
                                properties:
                                  type:
                                    description: How much of the path changes.
                                    type: string
                                    enum: [ReplaceFullPath, ReplacePrefixMatch]
                                  replaceFullPath: { description: Stands in for the whole path., type: string, maxLength: 1024 }
                                  replacePrefixMatch: { description: Stands in for the prefix that matched., type: string, maxLength: 1024 }
                              statusCode: { description: The status of the answer., type: integer, enum: [301, 302], default: 302 }
                    backendRefs:
                      description: Where the requests go. Without it they go to the parent Service.
                      type: array
                      maxItems: 16
                      items:
                        type: object
                        required: [name]
                        properties:
                          group:
                            description: The API group of the resource. Empty means the core group.
                            type: string
                            maxLength: 253
                            pattern: '^$|^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                            default: ""
                          kind:
                            description: The kind of the resource.
                            type: string
                            minLength: 1
                            maxLength: 63
                            pattern: '^[a-zA-Z]([-a-zA-Z0-9]*[a-zA-Z0-9])?$'
                            default: Service
                          name: { description: The name of the resource., type: string, minLength: 1, maxLength: 253 }
                          namespace:
                            description: The namespace of the resource, if it is not this one.
                            type: string
                            minLength: 1
                            maxLength: 63
                            pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$'
                          port: { description: "The port of the Service.", type: integer, format: int32, minimum: 1, maximum: 65535 }
                          weight:
                            description: This backend's share of the requests, against the sum of all weights.
                            type: integer
                            format: int32
                            minimum: 0
                            maximum: 1000000
                            default: 1
                          filters:
                            description: Applied only to the requests that go to this backend.
                            type: array
                            maxItems: 16
                            items:
                              type: object
                              required: [type]
                              properties:
                                type:
                                  description: Which of the fields beside it this filter sets.
                                  type: string
                                  enum: [RequestHeaderModifier, ResponseHeaderModifier, RequestRedirect]
                                requestHeaderModifier:
                                  description: Changes the headers of the request.
                                  type: object
                                  properties:
                                    add:
                                      description: Headers to append, beside any of the same name.
                                      type: array
                                      maxItems: 16
                                      x-kubernetes-list-type: map
                                      x-kubernetes-list-map-keys: [name]
                                      items:
                                        type: object
                                        required: [name, value]
                                        properties:
                                          name:
                                            description: The name of the header, in any case.
                                            type: string
                                            minLength: 1
                                            maxLength: 256
                                            pattern: '^[A-Za-z0-9!#$%&''*+\-.^_\x60|~]+$'
                                          value: { description: Its text., type: string, minLength: 1, maxLength: 4096 }
                                    set:
                                      description: Headers to set, in place of any of the same name.
                                      type: array
                                      maxItems: 16
                                      x-kubernetes-list-type: map
                                      x-kubernetes-list-map-keys: [name]
                                      items:
                                        type: object
                                        required: [name, value]
                                        properties:
                                          name:
                                            description: The name of the header, in any case.
                                            type: string
                                            minLength: 1
                                            maxLength: 256
                                            pattern: '^[A-Za-z0-9!#$%&''*+\-.^_\x60|~]+$'
                                          value: { description: Its text., type: string, minLength: 1, maxLength: 4096 }
                                    remove: { description: The names of headers to take out., type: array, maxItems: 16, items: { type: string } }
                                responseHeaderModifier:
                                  description: Changes the headers of the response.
                                  type: object
                                  properties:
                                    add:
                                      description: Headers to append, beside any of the same name.
                                      type: array
                                      maxItems: 16
                                      x-kubernetes-list-type: map
                                      x-kubernetes-list-map-keys: [name]
                                      items:
                                        type: object
                                        required: [name, value]
                                        properties:
                                          name:
                                            description: The name of the header, in any case.
                                            type: string
                                            minLength: 1
                                            maxLength: 256
                                            pattern: '^[A-Za-z0-9!#$%&''*+\-.^_\x60|~]+$'
                                          value: { description: Its text., type: string, minLength: 1, maxLength: 4096 }
                                    set:
                                      description: Headers to set, in place of any of the same name.
                                      type: array
                                      maxItems: 16
                                      x-kubernetes-list-type: map
                                      x-kubernetes-list-map-keys: [name]
                                      items:
                                        type: object
                                        required: [name, value]
                                        properties:
                                          name:
                                            description: The name of the header, in any case.
                                            type: string
                                            minLength: 1
                                            maxLength: 256
                                            pattern: '^[A-Za-z0-9!#$%&''*+\-.^_\x60|~]+$'
                                          value: { description: Its text., type: string, minLength: 1, maxLength: 4096 }
                                    remove: { description: The names of headers to take out., type: array, maxItems: 16, items: { type: string } }
                                requestRedirect:
                                  description: Answers with a redirect. What is not set here is taken from the request.
                                  type: object
                                  properties:
                                    scheme: { description: The scheme to redirect to., type: string, enum: [http, https] }
                                    hostname:
                                      description: The host to redirect to.
                                      type: string
                                      minLength: 1
                                      maxLength: 253
                                      pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                                    port: { description: "The port to redirect to.", type: integer, format: int32, minimum: 1, maximum: 65535 }
                                    path:
                                      description: The path to redirect to.
                                      type: object
                                      required: [type]
                                      properties:
                                        type:
                                          description: How much of the path changes.
                                          type: string
                                          enum: [ReplaceFullPath, ReplacePrefixMatch]
                                        replaceFullPath: { description: Stands in for the whole path., type: string, maxLength: 1024 }
                                        replacePrefixMatch: { description: Stands in for the prefix that matched., type: string, maxLength: 1024 }
                                    statusCode: { description: The status of the answer., type: integer, enum: [301, 302], default: 302 }
                    timeouts:
                      description: Time limits, as durations such as 500ms.
                      type: object
                      properties:
                        request:
                          description: The limit on the whole request with its retries.
                          type: string
                          format: duration
                        backendRequest:
                          description: The limit on one attempt at a backend.
                          type: string
                          format: duration
          status:
            description: What the controllers made of the route.
            type: object
            required: [parents]
            properties:
              parents:
                description: One entry for each parent.
                type: array
                maxItems: 32
                items:
                  type: object
                  required: [controllerName, parentRef]
                  properties:
                    parentRef:
                      description: The parent that this entry is about.
                      type: object
                      required: [name]
                      properties:
                        group:
                          description: The API group of the resource. Empty means the core group.
                          type: string
                          maxLength: 253
                          pattern: '^$|^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                          default: policy.linkerd.io
                        kind:
                          description: The kind of the resource.
                          type: string
                          minLength: 1
                          maxLength: 63
                          pattern: '^[a-zA-Z]([-a-zA-Z0-9]*[a-zA-Z0-9])?$'
                          default: Gateway
                        name: { description: The name of the resource., type: string, minLength: 1, maxLength: 253 }
                        namespace:
                          description: The namespace of the resource, if it is not this one.
                          type: string
                          minLength: 1
                          maxLength: 63
                          pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$'
                        sectionName:
                          description: A named part of the parent.
                          type: string
                          minLength: 1
                          maxLength: 253
                          pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                        port: { description: "Limits the route to one port of a Service.", type: integer, format: int32, minimum: 1, maximum: 65535 }
                    controllerName:
                      description: Which controller reports this.
                      type: string
                      minLength: 1
                      maxLength: 253
                      pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*\
                        [a-z0-9])?)*\\/[A-Za-z0-9\\/\\-._~%!$&'()*+,;=:]+$"
                    conditions:
                      description: Whether the parent accepted the route, and whether its backends were found.
                      type: array
                      minItems: 1
                      maxItems: 8
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys: [type]
                      items:
                        type: object
                        required: [lastTransitionTime, message, reason, status, type]
                        properties:
                          type:
                            description: What the condition is about.
                            type: string
                            maxLength: 316
                            pattern: "^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*\
                              [a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$"
                          status: { description: Whether it holds., type: string, enum: ["True", "False", Unknown] }
                          reason:
                            description: The cause, as one word for programs.
                            type: string
                            minLength: 1
                            maxLength: 1024
                            pattern: '^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$'
                          message: { description: The cause in words for people., type: string, maxLength: 32768 }
                          lastTransitionTime: { description: When the status last changed., type: string, format: date-time }
                          observedGeneration:
                            description: The generation that was looked at.
                            type: integer
                            format: int64
                            minimum: 0
status:
  acceptedNames: { kind: "", plural: "" }
  conditions: []
  storedVersions: []
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: meshtlsauthentications.policy.linkerd.io
  labels:
    linkerd.io/control-plane-ns: linkerd
  annotations:
    linkerd.io/created-by: linkerd-render edge-26.8.3
spec:
  group: policy.linkerd.io
  scope: Namespaced
  names:
    kind: MeshTLSAuthentication
    singular: meshtlsauthentication
    plural: meshtlsauthentications
    shortNames: [meshtlsauthn]
  versions:
  - name: v1alpha1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        description: A set of mesh identities, for an AuthorizationPolicy to require.
        type: object
        required: [spec]
        properties:
          spec:
            description: The identities, either written out or by reference.
            type: object
            oneOf: [{ required: [identities] }, { required: [identityRefs] }]
            properties:
              identities:
                description: >-
                  Identities as they stand in certificates. A first label of * matches any prefix, and * alone
                  any identity.
                type: array
                minItems: 1
                items: { type: string }
              identityRefs:
                description: The ServiceAccounts or Namespaces whose pods belong to the set.
                type: array
                minItems: 1
                items:
                  type: object
                  required: [kind]
                  properties:
                    group:
                      description: The API group of the resource. Empty means the core group.
                      type: string
                      maxLength: 253
                      pattern: '^$|^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                    kind:
                      description: The kind of the resource.
                      type: string
                      minLength: 1
                      maxLength: 63
                      pattern: '^[a-zA-Z]([-a-zA-Z0-9]*[a-zA-Z0-9])?$'
                    name: { description: The name of the resource., type: string, minLength: 1, maxLength: 253 }
                    namespace:
                      description: The namespace of the resource, if it is not this one.
                      type: string
                      maxLength: 253
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: networkauthentications.policy.linkerd.io
  labels:
    linkerd.io/control-plane-ns: linkerd
  annotations:
    linkerd.io/created-by: linkerd-render edge-26.8.3
spec:
  group: policy.linkerd.io
  scope: Namespaced
  names:
    kind: NetworkAuthentication
    singular: networkauthentication
    plural: networkauthentications
    shortNames: [netauthn, networkauthn]
  versions:
  - name: v1alpha1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        description: A set of client addresses, for an AuthorizationPolicy to require.
        type: object
        required: [spec]
        properties:
          spec:
            description: The addresses.
            type: object
            required: [networks]
            properties:
              networks:
                description: A client must come from one of these.
                type: array
                items:
                  type: object
                  required: [cidr]
                  properties:
                    cidr: { description: An address range in CIDR notation., type: string }
                    except: { description: Ranges inside it that are left out., type: array, items: { type: string } }
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: serverauthorizations.policy.linkerd.io
  labels:
    linkerd.io/control-plane-ns: linkerd
  annotations:
    linkerd.io/created-by: linkerd-render edge-26.8.3
spec:
  group: policy.linkerd.io
  scope: Namespaced
  names:
    kind: ServerAuthorization
    singular: serverauthorization
    plural: serverauthorizations
    shortNames: [saz, serverauthz, srvauthz]
  versions:
  - name: v1alpha1
    served: true
    storage: false
    deprecated: true
    deprecationWarning: Write this ServerAuthorization as policy.linkerd.io/v1beta1, since v1alpha1 is deprecated.
    schema:
      openAPIV3Schema:
        description: Lets clients reach Servers. AuthorizationPolicy does the same, and more.
        type: object
        required: [spec]
        properties:
          spec:
            description: The Servers, and the clients that may reach them.
            type: object
            required: [server, client]
            properties:
              server:
                description: Servers in this namespace, by name or by labels.
                type: object
                oneOf: [{ required: [name] }, { required: [selector] }]
                properties:
                  name:
                    description: The name of one Server.
                    type: string
                    pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$'
                  selector:
                    description: Selects Servers by their labels.
                    type: object
                    properties:
                      matchLabels:
                        description: Labels that must all be present, with these values.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      matchExpressions:
                        description: Tests on labels that must all hold.
                        type: array
                        items:
                          type: object
                          required: [key, operator]
                          properties:
                            key: { description: The label to test., type: string }
                            operator: { description: The test., type: string, enum: [In, NotIn, Exists, DoesNotExist] }
                            values: { description: The values for In and NotIn., type: array, items: { type: string } }
              client:
                description: The clients that are let in.
                type: object
                properties:
                  networks:
                    description: The addresses that clients must come from.
                    type: array
                    items:
                      type: object
                      required: [cidr]
                      properties:
                        cidr: { description: An address range in CIDR notation., type: string }
                        except: { description: Ranges inside it that are left out., type: array, items: { type: string } }
                  unauthenticated: { description: Lets in clients that have no identity., type: boolean }
                  meshTLS:
                    description: Lets in clients that connect through the mesh.
                    type: object
                    properties:
                      unauthenticatedTLS: { description: Asks for TLS but for no client identity., type: boolean }
                      identities:
                        description: Mesh identities. A first label of * matches any prefix, and * alone any identity.
                        type: array
                        items:
                          type: string
                          pattern: '^(\*|[a-z0-9]([-a-z0-9]*[a-z0-9])?)(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                      serviceAccounts:
                        description: The ServiceAccounts whose pods are let in.
                        type: array
                        items:
                          type: object
                          required: [name]
                          properties:
                            name:
                              description: Which ServiceAccount.
                              type: string
                              pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$'
                            namespace:
                              description: Its namespace, if it is not this one.
                              type: string
                              pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$'
  - name: v1beta1
    served: true
    storage: true
    additionalPrinterColumns:
    - { name: Server, type: string, jsonPath: .spec.server.name }
    schema:
      openAPIV3Schema:
        description: Lets clients reach Servers. AuthorizationPolicy does the same, and more.
        type: object
        required: [spec]
        properties:
          spec:
            description: The Servers, and the clients that may reach them.
            type: object
            required: [server, client]
            properties:
              server:
                description: Servers in this namespace, by name or by labels.
                type: object
                oneOf: [{ required: [name] }, { required: [selector] }]
                properties:
                  name:
                    description: The name of one Server.
                    type: string
                    pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$'
                  selector:
                    description: Selects Servers by their labels.
                    type: object
                    properties:
                      matchLabels:
                        description: Labels that must all be present, with these values.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      matchExpressions:
                        description: Tests on labels that must all hold.
                        type: array
                        items:
                          type: object
                          required: [key, operator]
                          properties:
                            key: { description: The label to test., type: string }
                            operator: { description: The test., type: string, enum: [In, NotIn, Exists, DoesNotExist] }
                            values: { description: The values for In and NotIn., type: array, items: { type: string } }
              client:
                description: The clients that are let in.
                type: object
                properties:
                  networks:
                    description: The addresses that clients must come from.
                    type: array
                    items:
                      type: object
                      required: [cidr]
                      properties:
                        cidr: { description: An address range in CIDR notation., type: string }
                        except: { description: Ranges inside it that are left out., type: array, items: { type: string } }
                  unauthenticated: { description: Lets in clients that have no identity., type: boolean }
                  meshTLS:
                    description: Lets in clients that connect through the mesh.
                    type: object
                    properties:
                      unauthenticatedTLS: { description: Asks for TLS but for no client identity., type: boolean }
                      identities:
                        description: Mesh identities. A first label of * matches any prefix, and * alone any identity.
                        type: array
                        items:
                          type: string
                          pattern: '^(\*|[a-z0-9]([-a-z0-9]*[a-z0-9])?)(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                      serviceAccounts:
                        description: The ServiceAccounts whose pods are let in.
                        type: array
                        items:
                          type: object
                          required: [name]
                          properties:
                            name:
                              description: Which ServiceAccount.
                              type: string
                              pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$'
                            namespace:
                              description: Its namespace, if it is not this one.
                              type: string
                              pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$'
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: servers.policy.linkerd.io
  labels:
    linkerd.io/control-plane-ns: linkerd
  annotations:
    linkerd.io/created-by: linkerd-render edge-26.8.3
spec:
  group: policy.linkerd.io
  scope: Namespaced
  names:
    kind: Server
    singular: server
    plural: servers
    shortNames: [srv]
  versions:
  - name: v1alpha1
    served: true
    storage: false
    deprecated: true
    deprecationWarning: Write this Server as policy.linkerd.io/v1beta3, since v1alpha1 is deprecated.
    schema:
      openAPIV3Schema:
        description: A port on a set of workloads, to which authorization policies and routes attach.
        type: object
        required: [spec]
        properties:
          spec:
            description: The workloads and their port.
            type: object
            required: [podSelector, port]
            properties:
              podSelector:
                description: Selects pods in this namespace.
                type: object
                properties:
                  matchLabels:
                    description: Labels that must all be present, with these values.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  matchExpressions:
                    description: Tests on labels that must all hold.
                    type: array
                    items:
                      type: object
                      required: [key, operator]
                      properties:
                        key: { description: The label to test., type: string }
                        operator: { description: The test., type: string, enum: [In, NotIn, Exists, DoesNotExist] }
                        values: { description: The values for In and NotIn., type: array, items: { type: string } }
                oneOf: [{ required: [matchExpressions] }, { required: [matchLabels] }]
              port:
                description: The number or name of a port that the workloads declare.
                x-kubernetes-int-or-string: true
              proxyProtocol:
                description: One of HTTP/1, HTTP/2, gRPC, opaque and TLS. With unknown, the proxy detects the protocol.
                type: string
                default: unknown
  - name: v1beta1
    served: true
    storage: false
    deprecated: true
    deprecationWarning: Write this Server as policy.linkerd.io/v1beta3, since v1beta1 is deprecated.
    additionalPrinterColumns:
    - { name: Port, type: string, jsonPath: .spec.port }
    - { name: Protocol, type: string, jsonPath: .spec.proxyProtocol }
    schema:
      openAPIV3Schema:
        description: A port on a set of workloads, to which authorization policies and routes attach.
        type: object
        required: [spec]
        properties:
          spec:
            description: The workloads and their port.
            type: object
            required: [podSelector, port]
            properties:
              podSelector:
                description: Selects pods in this namespace.
                type: object
                properties:
                  matchLabels:
                    description: Labels that must all be present, with these values.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  matchExpressions:
                    description: Tests on labels that must all hold.
                    type: array
                    items:
                      type: object
                      required: [key, operator]
                      properties:
                        key: { description: The label to test., type: string }
                        operator: { description: The test., type: string, enum: [In, NotIn, Exists, DoesNotExist] }
                        values: { description: The values for In and NotIn., type: array, items: { type: string } }
              port:
                description: The number or name of a port that the workloads declare.
                x-kubernetes-int-or-string: true
              proxyProtocol:
                description: One of HTTP/1, HTTP/2, gRPC, opaque and TLS. With unknown, the proxy detects the protocol.
                type: string
                default: unknown
  - name: v1beta2
    served: true
    storage: false
    additionalPrinterColumns:
    - { name: Port, type: string, jsonPath: .spec.port }
    - { name: Protocol, type: string, jsonPath: .spec.proxyProtocol }
    schema:
      openAPIV3Schema:
        description: A port on a set of workloads, to which authorization policies and routes attach.
        type: object
        required: [spec]
        properties:
          spec:
            description: The workloads and their port.
            type: object
            required: [port]
            oneOf: [{ required: [podSelector] }, { required: [externalWorkloadSelector] }]
            properties:
              podSelector:
                description: Selects pods in this namespace.
                type: object
                properties:
                  matchLabels:
                    description: Labels that must all be present, with these values.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  matchExpressions:
                    description: Tests on labels that must all hold.
                    type: array
                    items:
                      type: object
                      required: [key, operator]
                      properties:
                        key: { description: The label to test., type: string }
                        operator: { description: The test., type: string, enum: [In, NotIn, Exists, DoesNotExist] }
                        values: { description: The values for In and NotIn., type: array, items: { type: string } }
              externalWorkloadSelector:
                description: Selects ExternalWorkloads in this namespace, in place of pods.
                type: object
                properties:
                  matchLabels:
                    description: Labels that must all be present, with these values.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  matchExpressions:
                    description: Tests on labels that must all hold.
                    type: array
                    items:
                      type: object
                      required: [key, operator]
                      properties:
                        key: { description: The label to test., type: string }
                        operator: { description: The test., type: string, enum: [In, NotIn, Exists, DoesNotExist] }
                        values: { description: The values for In and NotIn., type: array, items: { type: string } }
              port:
                description: The number or name of a port that the workloads declare.
                x-kubernetes-int-or-string: true
              proxyProtocol:
                description: One of HTTP/1, HTTP/2, gRPC, opaque and TLS. With unknown, the proxy detects the protocol.
                type: string
                default: unknown
  - name: v1beta3
    served: true
    storage: true
    additionalPrinterColumns:
    - { name: Port, type: string, jsonPath: .spec.port }
    - { name: Protocol, type: string, jsonPath: .spec.proxyProtocol }
    - { name: Access Policy, type: string, jsonPath: .spec.accessPolicy }
    schema:
      openAPIV3Schema:
        description: A port on a set of workloads, to which authorization policies and routes attach.
        type: object
        required: [spec]
        properties:
          spec:
            description: The workloads and their port.
            type: object
            required: [port]
            oneOf: [{ required: [podSelector] }, { required: [externalWorkloadSelector] }]
            properties:
              podSelector:
                description: Selects pods in this namespace.
                type: object
                properties:
                  matchLabels:
                    description: Labels that must all be present, with these values.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  matchExpressions:
                    description: Tests on labels that must all hold.
                    type: array
                    items:
                      type: object
                      required: [key, operator]
                      properties:
                        key: { description: The label to test., type: string }
                        operator: { description: The test., type: string, enum: [In, NotIn, Exists, DoesNotExist] }
                        values: { description: The values for In and NotIn., type: array, items: { type: string } }
              externalWorkloadSelector:
                description: Selects ExternalWorkloads in this namespace, in place of pods.
                type: object
                properties:
                  matchLabels:
                    description: Labels that must all be present, with these values.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  matchExpressions:
                    description: Tests on labels that must all hold.
                    type: array
                    items:
                      type: object
                      required: [key, operator]
                      properties:
                        key: { description: The label to test., type: string }
                        operator: { description: The test., type: string, enum: [In, NotIn, Exists, DoesNotExist] }
                        values: { description: The values for In and NotIn., type: array, items: { type: string } }
              port:
                description: The number or name of a port that the workloads declare.
                x-kubernetes-int-or-string: true
              proxyProtocol:
                description: One of HTTP/1, HTTP/2, gRPC, opaque and TLS. With unknown, the proxy detects the protocol.
                type: string
                default: unknown
              accessPolicy:
                description: The policy for traffic that nothing authorizes, such as deny, audit or all-authenticated.
                type: string
                default: deny
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: serviceprofiles.linkerd.io
  labels:
    linkerd.io/control-plane-ns: linkerd
  annotations:
    linkerd.io/created-by: linkerd-render edge-26.8.3
spec:
  group: linkerd.io
  scope: Namespaced
  names:
    kind: ServiceProfile
    singular: serviceprofile
    plural: serviceprofiles
    shortNames: [sp]
  versions:
  - name: v1alpha1
    served: true
    storage: false
    schema:
      openAPIV3Schema:
        description: Routes, retries and timeouts for the Service whose full DNS name is this resource's name.
        type: object
        properties:
          spec:
            description: How clients' proxies treat requests to the Service.
            type: object
            required: [routes]
            properties:
              routes:
                description: Kinds of request, each with metrics and settings of its own. The first match counts.
                type: array
                items:
                  type: object
                  required: [condition, name]
                  properties:
                    name: { description: The route's label in metrics., type: string }
                    isRetryable: { description: Whether failed requests may be sent again., type: boolean }
                    timeout: { description: The limit on a request with its retries., type: string }
                    condition:
                      description: The requests that belong to the route.
                      type: object
                      properties:
                        method: { description: The HTTP method., type: string }
                        pathRegex: { description: A regular expression for the whole path., type: string }
                        all:
                          description: Conditions that must all hold.
                          type: array
                          items: { type: object, x-kubernetes-preserve-unknown-fields: true }
                        any:
                          description: Conditions of which one must hold.
                          type: array
                          items: { type: object, x-kubernetes-preserve-unknown-fields: true }
                        not:
                          description: What must not hold.
                          type: array
                          items: { type: object, x-kubernetes-preserve-unknown-fields: true }
                    responseClasses:
                      description: Sorts responses into successes and failures. Without it, a 5xx status is a failure.
                      type: array
                      items:
                        type: object
                        required: [condition]
                        properties:
                          isFailure: { description: Whether these responses count as failures., type: boolean }
                          condition:
                            description: The responses that belong to the class.
                            type: object
                            properties:
                              status:
                                description: A range of HTTP statuses.
                                type: object
                                properties:
                                  min: { description: The lowest status in it., type: integer, format: int32 }
                                  max: { description: The highest status in it., type: integer, format: int32 }
                              all:
                                description: Conditions that must all hold.
                                type: array
                                items: { type: object, x-kubernetes-preserve-unknown-fields: true }
                              any:
                                description: Conditions of which one must hold.
                                type: array
                                items: { type: object, x-kubernetes-preserve-unknown-fields: true }
                              not: { description: What must not hold., type: object, x-kubernetes-preserve-unknown-fields: true }
              retryBudget:
                description: Bounds the load that retries may add.
                type: object
                required: [minRetriesPerSecond, retryRatio, ttl]
                properties:
                  retryRatio: { description: Retries allowed for each first attempt., type: number, format: float }
                  minRetriesPerSecond:
                    description: Retries allowed each second on top of the ratio.
                    type: integer
                    format: int32
                  ttl: { description: The time over which the ratio is counted., type: string }
              dstOverrides:
                description: Splits the traffic among other destinations.
                type: array
                required: [authority, weight]
                items:
                  type: object
                  properties:
                    authority: { description: The full DNS name and port of a destination., type: string }
                    weight:
                      description: Its share of the traffic, against the sum of all weights.
                      anyOf: [{ type: integer }, { type: string }]
                      x-kubernetes-int-or-string: true
                      pattern: "^(\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))\
                        (([KMGTPE]i)|[numkMGTPE]|([eE](\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))))?$"
              opaquePorts:
                description: Ports whose traffic is forwarded as plain TCP.
                type: array
                items: { type: string }
  - name: v1alpha2
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        description: Routes, retries and timeouts for the Service whose full DNS name is this resource's name.
        type: object
        properties:
          spec:
            description: How clients' proxies treat requests to the Service.
            type: object
            properties:
              routes:
                description: Kinds of request, each with metrics and settings of its own. The first match counts.
                type: array
                items:
                  type: object
                  required: [condition, name]
                  properties:
                    name: { description: The route's label in metrics., type: string }
                    isRetryable: { description: Whether failed requests may be sent again., type: boolean }
                    timeout: { description: The limit on a request with its retries., type: string }
                    condition:
                      description: The requests that belong to the route.
                      type: object
                      properties:
                        method: { description: The HTTP method., type: string }
                        pathRegex: { description: A regular expression for the whole path., type: string }
                        all:
                          description: Conditions that must all hold.
                          type: array
                          items: { type: object, x-kubernetes-preserve-unknown-fields: true }
                        any:
                          description: Conditions of which one must hold.
                          type: array
                          items: { type: object, x-kubernetes-preserve-unknown-fields: true }
                        not:
                          description: What must not hold.
                          type: array
                          items: { type: object, x-kubernetes-preserve-unknown-fields: true }
                    responseClasses:
                      description: Sorts responses into successes and failures. Without it, a 5xx status is a failure.
                      type: array
                      items:
                        type: object
                        required: [condition]
                        properties:
                          isFailure: { description: Whether these responses count as failures., type: boolean }
                          condition:
                            description: The responses that belong to the class.
                            type: object
                            properties:
                              status:
                                description: A range of HTTP statuses.
                                type: object
                                properties:
                                  min: { description: The lowest status in it., type: integer, format: int32 }
                                  max: { description: The highest status in it., type: integer, format: int32 }
                              all:
                                description: Conditions that must all hold.
                                type: array
                                items: { type: object, x-kubernetes-preserve-unknown-fields: true }
                              any:
                                description: Conditions of which one must hold.
                                type: array
                                items: { type: object, x-kubernetes-preserve-unknown-fields: true }
                              not: { description: What must not hold., type: object, x-kubernetes-preserve-unknown-fields: true }
              retryBudget:
                description: Bounds the load that retries may add.
                type: object
                required: [minRetriesPerSecond, retryRatio, ttl]
                properties:
                  retryRatio: { description: Retries allowed for each first attempt., type: number, format: float }
                  minRetriesPerSecond:
                    description: Retries allowed each second on top of the ratio.
                    type: integer
                    format: int32
                  ttl: { description: The time over which the ratio is counted., type: string }
              dstOverrides:
                description: Splits the traffic among other destinations.
                type: array
                required: [authority, weight]
                items:
                  type: object
                  properties:
                    authority: { description: The full DNS name and port of a destination., type: string }
                    weight:
                      description: Its share of the traffic, against the sum of all weights.
                      anyOf: [{ type: integer }, { type: string }]
                      x-kubernetes-int-or-string: true
                      pattern: "^(\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))\
                        (([KMGTPE]i)|[numkMGTPE]|([eE](\\+|-)?(([0-9]+(\\.[0-9]*)?)|(\\.[0-9]+))))?$"
              opaquePorts:
                description: Ports whose traffic is forwarded as plain TCP.
                type: array
                items: { type: string }
