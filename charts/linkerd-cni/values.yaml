# Described in values-schemas/cni.yaml, which also says what follows the root values.

# The plugin has a namespace of its own, as it needs the privileged pod-security level.
namespace: linkerd-cni

# The rules that it sets in each pod. The proxy's ports and IDs come from the root.
ignoreInboundPorts: ""
ignoreOutboundPorts: ""
portsToRedirect: ""
useWaitFlag: false
logLevel: info

# Where it is installed on the node.
destCNINetDir: /etc/cni/net.d
destCNIBinDir: /opt/cni/bin

# The installer's DaemonSet, which must run on every node.
image: {name: cr.l5d.io/linkerd/cni-plugin, version: v1.7.0-alpha.1, pullPolicy: IfNotPresent}
privileged: false
tolerations: [{operator: Exists}]
revisionHistoryLimit: 10
updateStrategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 1}}

# Deletes meshed pods that started before the plugin was ready.
repairController: {enabled: false, logLevel: info, logFormat: plain, enableSecurityContext: true}
