name: linkerd-control-plane
version: 0.1.0
componentLabel: linkerd.io/control-plane-component
webhooks:
  proxyInjector: {service: linkerd-proxy-injector, secret: linkerd-proxy-injector-k8s-tls}
  profileValidator: {service: linkerd-sp-validator, secret: linkerd-sp-validator-k8s-tls}
  policyValidator: {service: linkerd-policy-validator, secret: linkerd-policy-validator-k8s-tls}
