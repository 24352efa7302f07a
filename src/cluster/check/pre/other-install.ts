import { CONTROL_PLANE_NAMESPACE } from '../../../base/linkerd-names.js';
import { certificatesIn } from '../../../base/pki/certificate.js';
import { anchorsReference, manifestsOf } from '../../../changes/install.js';
import { helmReleaseOf, isOurApiService } from '../../../changes/ownership.js';
import { trustFaultsOf, trustOf } from '../../../changes/trust.js';
import { isKind, referenceOf } from '../../../kubernetes/kinds.js';
import { idOf, type Manifest, nameOf } from '../../../kubernetes/manifest.js';
import type { Stage } from '../../../render/stages/stage.js';
import { readDeadApiServices, readTrustObjects } from '../../survey.js';
import type { Context } from '../context.js';
import { failed, type Finding, notChecked, type Result, resultOf, unreadable, warning } from '../report.js';

const ONE_PER_CLUSTER =
  'A cluster holds one control plane. Remove that one, or set namespace to its namespace to upgrade it.';

async function otherControlPlanes({ survey, namespace }: Context): Promise<Finding[]> {
  const namespaces = await survey.namespaces();
  if (namespaces === 'forbidden') return [unreadable("the cluster's namespaces")];
  return namespaces
    .filter(({ name, labels }) => labels?.['linkerd.io/is-control-plane'] === 'true' && name !== namespace)
    .map(({ name }) => failed(`Namespace ${name} holds a control plane.`, ONE_PER_CLUSTER));
}

/** An APIService that does not answer keeps Kubernetes from deleting any Namespace. */
async function deletionFindings({ survey }: Context, found: Manifest): Promise<Finding[]> {
  const name = nameOf(found);
  const home = isKind(found, 'Namespace')
    ? found
    : await survey.get(referenceOf('Namespace', found.metadata.namespace ?? 'default'));
  const dead = typeof home === 'object' && home.metadata.deletionTimestamp ? await readDeadApiServices(survey) : [];
  const [blocker] = dead.filter((service) => !isOurApiService(service));
  if (blocker)
    return [
      failed(
        `${name} is being deleted, and ${nameOf(blocker)} holds that up, as it does not answer.`,
        'Mend or delete that APIService.',
      ),
    ];
  return dead[0]
    ? [
        warning(
          `${name} is being deleted, and ${nameOf(dead[0])} holds that up.`,
          'apply deletes that APIService first, and then makes both anew.',
        ),
      ]
    : [failed(`${name} is being deleted.`, 'Wait until it is gone.')];
}

async function anchorFindings({ survey, namespace, values, now }: Context): Promise<Finding[]> {
  const anchors = certificatesIn(values.identityTrustAnchorsPEM);
  if (anchors.length === 0)
    return [
      notChecked(
        'An install is there, and the values hold no trust anchors to compare.',
        "Give that install's credentials.",
      ),
    ];
  const trust = trustOf(await readTrustObjects(survey, namespace), namespace);
  const faults = trust ? trustFaultsOf(trust, { anchors }, now) : [];
  return faults.filter(({ isUnknown }) => !isUnknown).map(({ message, advice }) => failed(message, advice));
}

async function obstaclesIn(found: Manifest, context: Context): Promise<Finding[]> {
  const { namespace } = context;
  // Helm labels the CRDs with the namespace of their own release, which is often not the control plane's.
  const owner =
    (!isKind(found, 'CustomResourceDefinition') && found.metadata.labels?.[CONTROL_PLANE_NAMESPACE]) || namespace;
  if (found.metadata.deletionTimestamp) return deletionFindings(context, found);
  if (owner !== namespace)
    return [failed(`${nameOf(found)} belongs to the control plane in ${owner}.`, ONE_PER_CLUSTER)];
  const release = helmReleaseOf(found);
  const advice =
    'Applying takes its objects over. Afterwards, never upgrade or uninstall that release: Helm would undo them.';
  return [
    ...(idOf(found) === idOf(anchorsReference(namespace)) ? await anchorFindings(context) : []),
    ...(release ? [warning(`The Helm release ${release} manages objects of this install.`, advice)] : []),
  ];
}

/** An earlier install in the same namespace is not in the way: applying upgrades it. */
export async function otherInstallCheck(context: Context, stages: readonly Stage[]): Promise<Result> {
  const obstacles = manifestsOf(stages).map(async (rendered) => {
    const found = await context.survey.get(rendered);
    if (found === 'forbidden') return [unreadable(`every ${rendered.kind} that the stages hold`)];
    return found === 'missing' ? [] : obstaclesIn(found, context);
  });
  const findings = (await Promise.all([otherControlPlanes(context), ...obstacles])).flat();
  return resultOf('no-other-install', 'no other install is in the way', findings);
}
