// The checks of `check pre` as `apply` makes them. A fault that the running install already has is only a warning.
import { groupBy } from '../../../base/groups.js';
import type { Problem } from '../../../base/problems.js';
import { configReference, manifestsOf, valuesIn } from '../../../changes/install.js';
import { caution, obstacle } from '../../../changes/plan.js';
import { isCoreStage } from '../../../changes/stage-names.js';
import { ofKind } from '../../../kubernetes/kinds.js';
import { idOf } from '../../../kubernetes/manifest.js';
import type { Stage } from '../../../render/stages/stage.js';
import type { Context } from '../context.js';
import { admissionCheck, aggregationCheck, foreignKindCheck, gatewayApiCheck, versionCheck } from '../kubernetes.js';
import { type Finding, type Result, warning } from '../report.js';
import { redirection, type WithCni } from './admission.js';
import { gatewayVersionCheck, routesCheck } from './gateway-api.js';
import { clusterNetworksCheck, ipv6Check } from './networks.js';
import { ciliumCheck, cniFoldersCheck, movesCniFolders } from './node-network.js';
import { otherInstallCheck } from './other-install.js';

type Check = Result | undefined | Promise<Result | undefined>;

const MESSAGES_SHOWN = 3;

/** Findings with the same advice are one problem, as a large cluster may give thousands. */
function problemsOf(findings: readonly Finding[], status: Finding['status']): Problem[] {
  const chosen = findings.filter((finding) => finding.status === status);
  return [...groupBy(chosen, ({ advice }) => advice ?? '')].map(([advice, alike]) => {
    const messages = alike.map(({ message }) => message);
    const more = messages.length > MESSAGES_SHOWN && `And ${messages.length - MESSAGES_SHOWN} more.`;
    const text = [...messages.slice(0, MESSAGES_SHOWN), more, advice].filter(Boolean).join(' ');
    return status === 'failed' ? obstacle(text) : caution(text);
  });
}

async function findingsOf(check: Check, mayFail = true): Promise<readonly Finding[]> {
  const findings = (await check)?.findings ?? [];
  return mayFail ? findings : findings.map((one) => (one.status === 'failed' ? warning(one.message, one.advice) : one));
}

/** `stages` are those that the plan changes. A check that reads the whole cluster is made only if its values change. */
export async function checksBeforeApply(
  context: Context,
  version: string,
  stages: readonly Stage[],
  withCni: WithCni,
): Promise<{ failures: Problem[]; warnings: Problem[] }> {
  const reference = configReference(context.namespace);
  const [config, movesFolders, apiServices] = await Promise.all([
    context.survey.get(reference),
    movesCniFolders(context),
    Promise.all(ofKind(manifestsOf(stages), 'APIService').map(context.survey.get)),
  ]);
  const running = typeof config === 'object' ? valuesIn(config) : undefined;
  const next = valuesIn(context.objects.get(idOf(reference)));
  const changesCore = stages.some(({ name }) => isCoreStage(name));
  const sets = (key: string): boolean => changesCore && running?.[key] !== next?.[key];
  const [setsRelease, setsCni, setsIPv6] = [sets('linkerdVersion'), sets('cniEnabled'), sets('disableIPv6')];
  const admitted = redirection(context, stages, withCni);

  const checks = [
    findingsOf(versionCheck(version, context)),
    findingsOf(gatewayApiCheck(context), changesCore && !running),
    findingsOf(admissionCheck(context)),
    findingsOf(foreignKindCheck(context, stages)),
    findingsOf(aggregationCheck(context, stages), apiServices.includes('missing')),
    // The plan says for itself what it takes over from Helm, and what it clears away.
    findingsOf(otherInstallCheck(context, stages)).then((all) => all.filter(({ status }) => status === 'failed')),
    admitted.then(({ netAdmin }) => findingsOf(netAdmin, setsCni)),
    admitted.then(({ cniPod }) => findingsOf(cniPod, setsCni)),
    changesCore && findingsOf(ciliumCheck(context), setsCni),
    (setsCni || (changesCore && movesFolders)) && findingsOf(cniFoldersCheck(context)),
    setsIPv6 && findingsOf(ipv6Check(context)),
    (setsIPv6 || sets('clusterNetworks')) && findingsOf(clusterNetworksCheck(context, running)),
    setsRelease && findingsOf(gatewayVersionCheck(context)),
    // A policy controller that starts again must list the routes again.
    changesCore && findingsOf(routesCheck(context)),
  ];
  const findings = (await Promise.all(checks.filter((check) => check !== false))).flat();
  return { failures: problemsOf(findings, 'failed'), warnings: problemsOf(findings, 'warning') };
}
