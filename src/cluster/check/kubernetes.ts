import { distinctBy } from '../../base/tree.js';
import { type Expected, manifestsOf } from '../../changes/install.js';
import { isBuiltIn, ofKind, referenceOf } from '../../kubernetes/kinds.js';
import { dataOf, groupOf } from '../../kubernetes/manifest.js';
import { kubeVersionFaults } from '../../render/install/versions.js';
import { installGatewayApi } from '../../render/linkerd/releases.js';
import type { Stage } from '../../render/stages/stage.js';
import { type Context, inspectEach } from './context.js';
import { failed, type Result, resultOf } from './report.js';

export function versionCheck(version: string, install: Expected): Result {
  const findings = kubeVersionFaults(version, install).map(({ message }) =>
    failed(message.replace(/^kubeVersion/, "The cluster's version"), 'Upgrade the cluster, or use another.'),
  );
  return resultOf('kubernetes-version', 'the Kubernetes version fits', findings);
}

async function unserved({ survey }: Context, apiVersion: string, kinds: readonly string[]): Promise<string[]> {
  const served = await survey.cluster.kinds(apiVersion);
  return kinds.filter((kind) => !served.includes(kind)).map((kind) => `${kind} is not served in ${apiVersion}.`);
}

export async function gatewayApiCheck(context: Context): Promise<Result> {
  const absent = await unserved(context, 'gateway.networking.k8s.io/v1', ['HTTPRoute', 'GRPCRoute']);
  const findings = absent.map((message) =>
    failed(message, `Have a cluster admin run: ${installGatewayApi(context.release)}`),
  );
  return resultOf('gateway-api', "Gateway API's CRDs are there", findings);
}

export async function admissionCheck(context: Context): Promise<Result> {
  const kinds = ['MutatingWebhookConfiguration', 'ValidatingWebhookConfiguration'];
  const absent = await unserved(context, 'admissionregistration.k8s.io/v1', kinds);
  const findings = absent.map((message) => failed(message, "Enable that API in the API server's --runtime-config."));
  return resultOf('admission-webhooks', 'the API serves mutating and validating webhooks', findings);
}

/** Kinds that the stages use and do not define, such as PodMonitor and cert-manager's. */
export async function foreignKindCheck(context: Context, stages: readonly Stage[]): Promise<Result | undefined> {
  const defined = ofKind(manifestsOf(context.stages), 'CustomResourceDefinition').map(({ spec }) => spec?.group);
  const foreign = manifestsOf(stages).filter((one) => !isBuiltIn(one) && !defined.includes(groupOf(one.apiVersion)));
  if (foreign.length === 0) return undefined;
  const absent = distinctBy(foreign, ({ apiVersion }) => apiVersion).map(({ apiVersion }) => {
    const kinds = foreign.filter((manifest) => manifest.apiVersion === apiVersion).map(({ kind }) => kind);
    return unserved(context, apiVersion, kinds);
  });
  const advice = 'Install the project that defines it, or turn off the value that renders it.';
  const findings = (await Promise.all(absent)).flat().map((message) => failed(message, advice));
  return resultOf('other-crds', "other projects' CRDs that the stages use are there", findings);
}

export async function aggregationCheck(context: Context, stages: readonly Stage[]): Promise<Result | undefined> {
  if (ofKind(manifestsOf(stages), 'APIService').length === 0) return undefined;
  const reference = referenceOf('ConfigMap', 'extension-apiserver-authentication', 'kube-system');
  const fault = failed(
    'The API server has no client CA for the API services that it calls.',
    'Start it with --requestheader-client-ca-file and the other flags of the aggregation layer.',
  );
  const findings = await inspectEach(
    context,
    [reference],
    (found) => (dataOf(found, 'requestheader-client-ca-file') === '' ? [fault] : []),
    () => fault,
  );
  return resultOf('aggregation', 'the API server can call API services', findings);
}
