name: linkerd-viz
description: Metrics, tap and the dashboard.
version: 0.1.0
labels: {linkerd.io/extension: viz}
webhooks:
  tap: {service: tap, secret: tap-k8s-tls}
  tapInjector: {service: tap-injector, secret: tap-injector-k8s-tls}
