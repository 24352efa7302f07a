// Argo CD applies a wave once every object of the one before is healthy, and fails the sync if one is degraded.
import type { Manifest } from '../manifest.js';
import { valueAt } from '../tree.js';
import { type Document, documentsIn, type StageText, wholeObject, withAnnotations } from './documents.js';
import { gitOpsMarks, SYNC_WAVE } from './gitops-marks.js';

/** Argo CD does not wait for the last wave. This leaves room for the user's own waves before it. */
const LAST_WAVE = 1000;

/** The kinds whose wave depends on their spec. */
const READ_WHOLE = ['Service', 'Certificate', 'Issuer', 'ClusterIssuer'];

interface Placed {
  readonly document: Document;
  readonly object: Manifest;
  /** Its stage's. */
  readonly position: number;
}

/** What no later stage needs, and whose health hangs on something outside the install: a job's luck, or an address. */
const mayStayUnhealthy = ({ apiVersion, kind, spec }: Manifest): boolean =>
  ['CronJob', 'Ingress', 'HorizontalPodAutoscaler'].includes(kind) ||
  apiVersion.startsWith('gateway.networking.k8s.io/') ||
  (kind === 'Service' && valueAt(spec, ['type']) === 'LoadBalancer');

/** Whether cert-manager needs `other` before it can make `object` ready. */
function needs(object: Manifest, other: Manifest): boolean {
  if (!object.apiVersion.startsWith('cert-manager.io/')) return false;
  const isNear =
    [object.kind, other.kind].includes('ClusterIssuer') || object.metadata.namespace === other.metadata.namespace;
  const field = (...path: string[]): unknown => valueAt(object.spec, path);
  if (object.kind === 'Certificate') {
    const isItsKind = other.kind === (field('issuerRef', 'kind') ?? 'Issuer');
    return isNear && isItsKind && other.metadata.name === field('issuerRef', 'name');
  }
  const secret = { Secret: other.metadata.name, Certificate: valueAt(other.spec, ['secretName']) }[other.kind];
  return isNear && secret !== undefined && secret === field('ca', 'secretName');
}

/** A Certificate waits for its issuer, but an issuer without its Secret is degraded, so that one comes a wave later. */
function waveOf(placed: Placed, all: readonly Placed[]): number {
  const { object, position } = placed;
  const given = Number(object.metadata.annotations?.[SYNC_WAVE]);
  if (Number.isInteger(given)) return given;
  if (mayStayUnhealthy(object)) return LAST_WAVE;
  const needed = all.filter((other) => needs(object, other.object));
  const others = needed.length > 0 ? all.filter((other) => other !== placed) : [];
  const after = (other: Placed): number => waveOf(other, others) + (other.object.kind === 'Certificate' ? 1 : 0);
  return Math.max(position, ...needed.map(after));
}

/** The text of each stage, with each object in its wave. */
export function withSyncWaves<Text extends StageText & { position: number }>(stages: readonly Text[]): Text[] {
  const placedIn = ({ yaml, position }: Text): Placed[] =>
    documentsIn(yaml).map((document) => ({
      document,
      object: READ_WHOLE.includes(document.manifest.kind) ? wholeObject(document) : document.manifest,
      position,
    }));
  const parsed = stages.map((stage) => ({ stage, objects: placedIn(stage) }));
  const all = parsed.flatMap(({ objects }) => objects);
  const textOf = (placed: Placed, stage: string): string =>
    withAnnotations(placed.document, {
      ...gitOpsMarks(placed.document, stage),
      [SYNC_WAVE]: String(waveOf(placed, all)),
      // A failed run would otherwise degrade the whole Application, and so block any that waits for it.
      ...(placed.object.kind === 'CronJob' && { 'argocd.argoproj.io/ignore-healthcheck': 'true' }),
    }).text;
  return parsed.map(({ stage, objects }) => ({
    ...stage,
    yaml: objects.map((placed) => textOf(placed, stage.name)).join(''),
  }));
}
