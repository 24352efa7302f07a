import { sha256 } from '../../digest.js';
import { asPkcs8 } from '../../pki/pkcs8.js';
import { anyAddress } from '../../proxy/sidecar.js';
import { imageReference } from '../../proxy/derived.js';
import type { Install } from '../install.js';
import { controlPlanePods, PART_OF_LINKERD, workloadLabels } from './pods.js';
import { runtimeConfig } from './runtime-config.js';

/** The same time on every run, and different times for different meshes. */
function dailySchedule(mesh: string): string {
  const minutes = Number.parseInt(sha256(mesh).slice(0, 8), 16) % (24 * 60);
  return `${minutes % 60} ${Math.floor(minutes / 60)} * * *`;
}

export function componentsContext(install: Install): object {
  const { values } = install;
  const { controller, proxy, deploymentStrategy } = values;
  const meshedClient = values.destinationController.meshedHttp2ClientProtobuf;
  return {
    ...values,
    runtimeConfig: runtimeConfig(install),
    pods: controlPlanePods(values),
    // The policy controller cannot load a key in SEC1, which is how OpenSSL and step write them.
    policyKey: asPkcs8(values.policyValidator.keyPEM ?? ''),
    partOfLinkerd: PART_OF_LINKERD,
    image: imageReference(
      { name: values.controllerImage, version: values.controllerImageVersion },
      values.linkerdVersion,
    ),
    controllerGID: values.controllerGID >= 0 ? values.controllerGID : undefined,
    deploymentStrategy: deploymentStrategy?.type === 'Recreate' ? { type: 'Recreate' } : deploymentStrategy,
    anyAddress: anyAddress(values),
    traceCollector: controller.tracing.enabled
      ? controller.tracing.collector.endpoint || proxy.tracing.collector.endpoint
      : undefined,
    meshedClientParameters: meshedClient && JSON.stringify(meshedClient),
    configReaders: values.configReaders?.map((reader) => ({ kind: 'ServiceAccount', ...reader })),
    heartbeatLabels: workloadLabels('heartbeat', values.linkerdVersion),
    heartbeatSchedule:
      values.heartbeatSchedule || dailySchedule(values.identityTrustDomain + values.identityTrustAnchorsPEM),
    prometheusUrl: values.prometheusUrl || `http://prometheus.linkerd-viz.svc.${values.clusterDomain}:9090`,
  };
}
