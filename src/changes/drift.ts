// How a live object differs from the rendered one, as `check`, `diff` and `import` all see it.
import { PROXY_VERSION } from '../base/linkerd-names.js';
import { certificatesIn, timeText } from '../base/pki/certificate.js';
import { HIDDEN } from '../base/problems.js';
import { isTree, isTrue, type Path, type Tree, valueAt } from '../base/tree.js';
import { compare, type Difference } from '../kubernetes/compare.js';
import { isKind, ROLLING_KINDS } from '../kubernetes/kinds.js';
import { isAdopted } from '../kubernetes/managed-fields.js';
import { fromBase64, type Manifest, type Reference } from '../kubernetes/manifest.js';
import { holdsPrivateKey } from '../kubernetes/private-keys.js';
import type { Schema } from '../render/engine/chart.js';
import { chartsOf } from '../render/install/charts.js';
import { chooseRelease, type Release } from '../render/linkerd/releases.js';
import { isConfig, valuesIn } from './install.js';
import { APPLIED, marked, markedStage } from './ownership.js';
import { hiding, secretsIn } from './secrets.js';

/** The values in linkerd-config that the injector writes into a pod. */
const INJECTED =
  /^(?:(?:proxy|proxyInit|networkValidator|debugContainer)\..*|linkerdVersion|cniEnabled|cluster(?:Domain|Networks)|disableIPv6|identityTrustDomain|identity\.serviceAccountTokenProjection)$/;
/** These are compared where they are used: in the Secrets, the trust roots and the webhook configurations. */
const CERTIFICATE = /(?:^|\.)(?:crtPEM|keyPEM|caBundle|identityTrustAnchorsPEM)$/;
const IMAGE_TAG = /^(?:\w+\.image\.version|controllerImageVersion)$/;
/** Nothing reads these, and the images say the same. */
const VERSION_LABELS: readonly unknown[] = ['app.kubernetes.io/version', PROXY_VERSION, 'linkerd-crds-chart-version'];

/** The value that a difference in linkerd-config concerns, such as `proxy.logLevel`. */
export const valueNamedBy = (object: Reference, { path }: Pick<Difference, 'path'>): string | undefined =>
  isConfig(object) ? /^data\.values\.(.+)/.exec(path)?.[1] : undefined;

export const isInjected = (value: string): boolean => INJECTED.test(value);

function isKnownValue(path: Path, release: Release): boolean {
  let schema: Schema | undefined = chartsOf(release).controlPlane.values().schema;
  for (const key of path) {
    if (!schema?.properties || schema.additionalProperties) break;
    schema = valueAt(schema.properties, [key]) as Schema | undefined;
  }
  return schema !== undefined;
}

/** Whether the programs that read linkerd-config see no difference. */
function isCosmeticValue(value: string, { at, rendered, live }: Difference, config: Manifest): boolean {
  const tag = valuesIn(config)?.linkerdVersion ?? '';
  // Go's decoder reads a missing value as zero.
  if (CERTIFICATE.test(value) || (!isTrue(rendered) && !isTrue(live))) return true;
  // Linkerd's CLI records fewer keys than Helm, and spells out tags. Helm records keys that nothing reads.
  if (live === undefined) return !isInjected(value);
  if (IMAGE_TAG.test(value) && !rendered) return live === tag;
  return rendered === undefined && !isKnownValue(at.slice(2), chooseRelease(tag).release);
}

function makesNoDifference(difference: Difference, rendered: Manifest, values: Tree | undefined): boolean {
  const value = valueNamedBy(rendered, difference);
  if (value !== undefined) return isCosmeticValue(value, difference, rendered);
  // The heartbeat's time of day is arbitrary unless a value sets it.
  if (rendered.metadata.name === 'linkerd-heartbeat' && difference.path === 'spec.schedule')
    return values !== undefined && !values.heartbeatSchedule;
  return VERSION_LABELS.includes(difference.at.at(-1));
}

/** Every difference, the cosmetic ones too. `values` are those that it was rendered from. */
export function differencesOf(rendered: Manifest, live: Manifest, values?: Tree): Difference[] {
  const stage = markedStage(live);
  const digestOf = ({ metadata }: Manifest): string | undefined => metadata.annotations?.[APPLIED];
  const applied = stage === undefined ? undefined : (digestOf(rendered) ?? digestOf(marked(rendered, stage)));
  return compare(rendered, live, applied !== undefined && applied === digestOf(live))
    .filter(({ addedBy }) => !addedBy || !isAdopted(live))
    .map((difference) =>
      makesNoDifference(difference, rendered, values) ? { ...difference, isCosmetic: true } : difference,
    );
}

/** The differences that change what an object does. */
export const driftOf = (rendered: Manifest, live: Manifest, values?: Tree): Difference[] =>
  differencesOf(rendered, live, values).filter(({ isCosmetic }) => !isCosmetic);

/** Whether applying these differences away gives a workload new pods. */
export const restartsFor = (workload: Manifest, differences: readonly Difference[]): boolean =>
  isKind(workload, ...ROLLING_KINDS) &&
  differences.some(({ at: [spec, template], addedBy }) => !addedBy && spec === 'spec' && template === 'template');

function certificateNames(text: string): string | undefined {
  const names = certificatesIn(text).map(
    ({ subject, notAfter, x509 }) =>
      `${subject} (${x509.fingerprint256.slice(0, 11)}, until ${timeText(notAfter).slice(0, 10)})`,
  );
  return names.join(', ') || undefined;
}

function shownValue(value: unknown, path: string): unknown {
  if (Array.isArray(value)) return value.map((item) => shownValue(item, path));
  if (isTree(value))
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, shownValue(item, key)]));
  if (typeof value !== 'string') return value;
  // Helm leaves any private key that it does not know of in linkerd-config.
  if (holdsPrivateKey(value) || (value !== '' && path.endsWith('keyPEM'))) return HIDDEN;
  const text = path.endsWith('caBundle') && !value.includes('-----') ? fromBase64(value) : value;
  return (text.trimStart().startsWith('-----BEGIN CERTIFICATE') && certificateNames(text)) || value;
}

/** The differences between two objects as people may see them: nothing that may be secret, and certificates by name. */
export function shown(differences: readonly Difference[], ...objects: (Manifest | undefined)[]): Difference[] {
  const secrets = differences.length > 0 ? secretsIn(objects) : [];
  return differences.map((difference) => {
    const [rendered, live] = [difference.rendered, difference.live].map((value) =>
      shownValue(hiding(value, secrets), difference.path),
    );
    return { ...difference, rendered, live };
  });
}
