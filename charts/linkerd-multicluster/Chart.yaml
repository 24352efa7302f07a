name: linkerd-multicluster
version: 0.1.0
description: Mirrors the Services of other clusters, and lets them reach this one.
labels:
  linkerd.io/extension: multicluster
