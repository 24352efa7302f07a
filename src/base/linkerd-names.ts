// The labels, annotations and container names by which Linkerd's parts are known.

export const COMPONENT = 'linkerd.io/control-plane-component';
export const CONTROL_PLANE_NAMESPACE = 'linkerd.io/control-plane-ns';
export const EXTENSION = 'linkerd.io/extension';
export const WORKLOAD_NAMESPACE = 'linkerd.io/workload-ns';

export const INJECT = 'linkerd.io/inject';
export const CREATED_BY = 'linkerd.io/created-by';
export const PROXY_VERSION = 'linkerd.io/proxy-version';
export const TRUST_ROOT = 'linkerd.io/trust-root-sha256';

export const PROXY = 'linkerd-proxy';
export const PROXY_INIT = 'linkerd-init';
export const NETWORK_VALIDATOR = 'linkerd-network-validator';
export const DEBUG = 'linkerd-debug';

/** Kubernetes' own label for the pod-security level of a Namespace. */
export const POD_SECURITY = 'pod-security.kubernetes.io/enforce';
