apiVersion: linkerd-render/v1
kind: Inject
metadata:
  name: mesh
  annotations:
    config.kubernetes.io/function: 'exec: {path: linkerd-render, args: [krm]}'
spec:
  receipt: true
  annotations:
    proxy-log-level: debug
---
# Fails the build if kustomize has skipped the function, as it does without --enable-exec.
apiVersion: builtin
kind: PatchTransformer
metadata:
  name: receipt
patch: '{$patch: delete, apiVersion: linkerd-render/v1, kind: Receipt, metadata: {name: needs-enable-exec}}'
