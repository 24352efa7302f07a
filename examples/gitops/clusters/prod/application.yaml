apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: linkerd
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://git.example/platform/clusters.git
    targetRevision: HEAD
    path: clusters/prod/mesh
  destination:
    server: https://kubernetes.default.svc
  syncPolicy:
    automated: {prune: true, selfHeal: true}
    # cert-manager may call a Certificate not ready just before it starts to issue it, which fails that attempt.
    retry: {limit: 5}
