// lint's rules over the live objects. While a webhook is down, the API server lets in what that would refuse.
import { INJECT, PROXY } from '../../../base/linkerd-names.js';
import { isError } from '../../../base/problems.js';
import { distinctBy, type Tree } from '../../../base/tree.js';
import type { Pod } from '../../../changes/pods.js';
import { idOf, type Manifest, type ResourceType, typeOf } from '../../../kubernetes/manifest.js';
import { GATEWAY, TYPES } from '../../../render/policies/references.js';
import { Linter } from '../../../workloads/lint/linter.js';
import { readable } from '../../survey.js';
import type { Context } from '../context.js';
import { failed, type Finding, type Result, resultOf, unreadable, warning } from '../report.js';

const typesIn = (apiVersion: string, ...kinds: string[]): ResourceType[] =>
  kinds.map((kind) => typeOf(apiVersion, kind));

const PROFILES = typeOf('linkerd.io/v1alpha2', 'ServiceProfile');

const LISTED = [
  PROFILES,
  ...typesIn('policy.linkerd.io/v1beta3', 'Server', 'HTTPRoute'),
  ...typesIn('policy.linkerd.io/v1beta1', 'ServerAuthorization'),
  ...typesIn(
    'policy.linkerd.io/v1alpha1',
    'AuthorizationPolicy',
    'MeshTLSAuthentication',
    'NetworkAuthentication',
    'HTTPLocalRateLimitPolicy',
    'EgressNetwork',
  ),
  ...typesIn('workload.linkerd.io/v1beta1', 'ExternalWorkload'),
  ...typesIn(`${GATEWAY}/v1`, 'HTTPRoute', 'GRPCRoute', 'TLSRoute'),
  ...typesIn(`${GATEWAY}/v1alpha2`, 'TCPRoute', 'TLSRoute'),
  ...typesIn('v1', 'Service', 'ServiceAccount'),
];

/** Only what users write is kept, so that a large cluster's objects fit in memory. */
function trimmed({
  apiVersion,
  kind,
  metadata: { name, namespace, labels, annotations = {} },
  spec,
}: Manifest): Manifest {
  const linkerds = Object.fromEntries(Object.entries(annotations).filter(([key]) => key.includes('linkerd')));
  return { apiVersion, kind, metadata: { name, namespace, labels, annotations: linkerds }, spec };
}

/** A running pod has a proxy or has none, whatever it asks for. */
function podObject({ name, namespace, labels, proxy, annotations, ownSpec }: Pod): Tree {
  const metadata = {
    name: name.slice(namespace.length + 1),
    namespace,
    labels,
    annotations: proxy ? annotations : { [INJECT]: 'disabled' },
  };
  const containers = [...ownSpec.containers, ...(proxy ? [{ name: PROXY }] : [])];
  return { apiVersion: 'v1', kind: 'Pod', metadata, spec: { ...ownSpec, containers } };
}

/** One pod stands for all that are alike in these. */
const likenessOf = ({ workload, labels, proxy }: Pod): string =>
  JSON.stringify([workload, labels, proxy !== undefined]);

async function lintCluster({
  survey,
  release,
  values,
  stages,
}: Context): Promise<Record<'profiles' | 'policies', Finding[]>> {
  const [pods, ...lists] = await Promise.all([
    survey.pods(),
    ...LISTED.map((type) => survey.list(type, (item) => [trimmed(item)])),
  ]);
  const withheld = LISTED.filter((_, index) => lists[index] === 'forbidden');
  const linter = new Linter({ release, values });
  // Without pods, no rule takes an object that was withheld for one that is missing.
  const seen = pods === 'forbidden' || withheld.length > 0 ? [] : distinctBy(pods, likenessOf).map(podObject);
  linter.run.overObjects([...lists.flatMap(readable), ...seen]);

  const findings = { profiles: [] as Finding[], policies: [] as Finding[] };
  // Other checks hold the install's own objects to the values. Some of its Servers wait for a first link.
  const rendered = new Set(stages.flatMap(({ manifests }) => manifests.map(idOf)));
  for (const { type, object, problems } of linter.finish()) {
    if (problems.length === 0 || rendered.has(idOf(object as Manifest))) continue;
    const own = findings[type === TYPES.serviceProfile ? 'profiles' : 'policies'];
    for (const problem of problems)
      own.push((isError(problem) ? failed : warning)(`${problem.message} [${problem.code}]`));
  }
  if (withheld.includes(PROFILES)) findings.profiles.push(unreadable('the ServiceProfiles of every namespace'));
  const unread = [...(pods === 'forbidden' ? ['pods'] : []), ...new Set(withheld.map(({ plural }) => plural))];
  if (unread.length > 0) findings.policies.push(unreadable(`the ${unread.join(', ')} of every namespace`));
  return findings;
}

export function policyChecks(context: Context): Promise<Result>[] {
  const findings = lintCluster(context);
  return [
    findings.then(({ profiles }) => resultOf('service-profiles', 'the ServiceProfiles are valid', profiles)),
    findings.then(({ policies }) =>
      resultOf('policies', 'the policies and routes are valid, and fit the pods', policies),
    ),
  ];
}
