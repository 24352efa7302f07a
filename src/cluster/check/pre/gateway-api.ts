// Whether the release can read the cluster's Gateway API.
import { satisfies, versionIn } from '../../../base/formats/versions.js';
import { referenceOf } from '../../../kubernetes/kinds.js';
import { type Manifest, nameOf, typeOf } from '../../../kubernetes/manifest.js';
import { installGatewayApi, NEWEST, releaseName } from '../../../render/linkerd/releases.js';
import type { Context } from '../context.js';
import { type Finding, type Result, resultOf, unreadable, warning } from '../report.js';

const GROUP = 'gateway.networking.k8s.io';

interface Filtered {
  readonly filters?: readonly { readonly type: string }[];
}

interface Route extends Pick<Manifest, 'metadata'> {
  readonly spec?: { readonly rules?: readonly (Filtered & { readonly backendRefs?: readonly Filtered[] })[] };
}

/** No result without the CRDs, which another check asks for. */
export async function gatewayVersionCheck({ survey, release }: Context): Promise<Result | undefined> {
  const reference = referenceOf('CustomResourceDefinition', `httproutes.${GROUP}`);
  const crd = await survey.get(reference);
  if (crd === 'missing') return undefined;
  const result = (...findings: Finding[]): Result =>
    resultOf('gateway-api-version', "Gateway API's version suits the release", findings);
  if (crd === 'forbidden') return result(unreadable(nameOf(reference)));
  const version = versionIn(crd.metadata.annotations?.[`${GROUP}/bundle-version`] ?? '');
  const { oldest, newest } = release.gatewayApi;
  if (!version || satisfies(version, `${oldest} - ${newest}`)) return result();
  const fits = satisfies(version, `<=${NEWEST.gatewayApi.newest}`) ? `, or set linkerdVersion to a later release` : '';
  const advice = satisfies(version, `<${oldest}`)
    ? `Have a cluster admin run: ${installGatewayApi(release)}`
    : `Keep every route to the fields and values of v${newest}${fits}.`;
  const message = `The cluster has Gateway API v${version.join('.')}, and ${releaseName(release)} is made for v${oldest} to v${newest}.`;
  return result(warning(message, advice));
}

export async function routesCheck({ survey, release }: Context): Promise<Result | undefined> {
  if (release.unparsedFilters.length === 0) return undefined;
  const advice =
    'One such route keeps it from listing any HTTPRoute, even if the route is not for the mesh. Remove the filter, or set linkerdVersion: "2.20".';
  const findings = await survey.list(typeOf(`${GROUP}/v1`, 'HTTPRoute'), ({ metadata, spec }: Route) =>
    (spec?.rules ?? [])
      .flatMap((rule) => [rule, ...(rule.backendRefs ?? [])])
      .flatMap(({ filters = [] }) => filters.filter(({ type }) => release.unparsedFilters.includes(type)))
      .map(({ type }) => {
        const route = `HTTPRoute ${metadata.namespace}/${metadata.name}`;
        return warning(
          `The policy controller of ${releaseName(release)} cannot parse the ${type} filter of ${route}.`,
          advice,
        );
      }),
  );
  const title = 'the policy controller can parse every route';
  return resultOf(
    'routes',
    title,
    findings === 'forbidden' ? [unreadable('the HTTPRoutes of every namespace')] : findings,
  );
}
