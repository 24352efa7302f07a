certManager:
  enabled: true
  issuerRef: {name: linkerd-trust-anchor, kind: ClusterIssuer}
  # Otherwise any namespace could have this issuer sign a mesh identity.
  restrictIssuer: true
viz:
  enabled: true
