import { CREATED_BY } from '../../../base/linkerd-names.js';
import type { Problem } from '../../../base/problems.js';
import { markedStage } from '../../../changes/ownership.js';
import { type ObjectOf, type ReadKind, referenceOf } from '../../../kubernetes/kinds.js';
import { idOf, type Manifest, nameOf, type Reference } from '../../../kubernetes/manifest.js';
import type { Cluster } from '../../cluster.js';
import { listAll, type Survey, surveyOf } from '../../survey.js';
import { asWritten } from '../as-written.js';

export const unreadable = (message: string): Problem => ({
  severity: 'warning',
  code: 'unreadable',
  path: '',
  message,
});

export const notImported = (message: string, path = ''): Problem => ({
  severity: 'warning',
  code: 'not-imported',
  path,
  message,
});

/** Fetches objects as they were written, each once, and keeps note of what it was not allowed to see. */
export class Reader {
  readonly warnings: Problem[] = [];
  /** All that was fetched, as the cluster gave it, by `idOf`. */
  readonly stored = new Map<string, Manifest>();
  private readonly withheld = new Map<string, Reference>();
  readonly survey: Survey;

  constructor(cluster: Cluster) {
    this.survey = surveyOf(cluster);
  }

  async get(wanted: Reference): Promise<Manifest | undefined> {
    const answer = await this.survey.get(wanted);
    if (answer === 'forbidden') this.withheld.set(idOf(wanted), wanted);
    return typeof answer === 'string' ? undefined : this.keep(answer);
  }

  named<Kind extends ReadKind>(kind: Kind, name: string, namespace?: string): Promise<ObjectOf<Kind> | undefined> {
    return this.get(referenceOf(kind, name, namespace)) as Promise<ObjectOf<Kind> | undefined>;
  }

  /** The objects of a kind that have a label. */
  list<Kind extends ReadKind>(kind: Kind, label?: string, namespace?: string): Promise<ObjectOf<Kind>[] | 'forbidden'> {
    const labelled = (item: ObjectOf<Kind>): ObjectOf<Kind>[] =>
      !label || item.metadata.labels?.[label] !== undefined ? [this.keep(item) as ObjectOf<Kind>] : [];
    return listAll(this.survey.cluster, kind, labelled, { namespace, labelSelector: label });
  }

  /** With those that tools and controllers added. */
  annotationsOf(object: Reference | undefined): Readonly<Record<string, string>> {
    return (object && this.stored.get(idOf(object))?.metadata.annotations) ?? {};
  }

  /** Such as `linkerd/helm edge-26.8.3`. Empty if none of Linkerd's tools made the object. */
  creatorOf(object: Reference | undefined): string {
    return this.annotationsOf(object)[CREATED_BY] ?? '';
  }

  /** Whether a controller, such as that of sealed or external Secrets, looks after the object. */
  hasOwner(object: Reference): boolean {
    return Boolean(this.stored.get(idOf(object))?.metadata.ownerReferences?.length);
  }

  /** Whether `apply` has claimed the object. */
  wasApplied(object: Reference): boolean {
    const stored = this.stored.get(idOf(object));
    return stored !== undefined && markedStage(stored) !== undefined;
  }

  isWithheld(object: Reference): boolean {
    return this.withheld.has(idOf(object));
  }

  withheldWarnings(): Problem[] {
    const names = [...this.withheld.values()].map(nameOf);
    const advice = 'What they hold is left out. Import again as a user who may read them';
    return names.length === 0 ? [] : [unreadable(`You may not read these objects. ${advice}: ${names.join(', ')}.`)];
  }

  private keep(object: Manifest): Manifest {
    this.stored.set(idOf(object), object);
    return asWritten(object);
  }
}
