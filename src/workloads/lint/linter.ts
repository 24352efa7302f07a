import { INJECT } from '../../base/linkerd-names.js';
import { didYouMean, gather, LINT_CODES, type Problem, safeFields } from '../../base/problems.js';
import type { Tree } from '../../base/tree.js';
import { IGNORE, ignoredCodes, judge } from '../../render/policies/faults.js';
import { TYPES } from '../../render/policies/references.js';
import { dotted } from '../../render/values/fault.js';
import { checkAnnotations } from '../annotations/settings.js';
import { groupKind, type Kind, type PodAnnotations } from '../find/kinds.js';
import type { PodTemplates } from '../find/named-kinds.js';
import { Namespaces, readMetadata, readPodAnnotations } from '../find/pod.js';
import { wantsProxy } from '../find/proxies.js';
import { metadataOf, type Outcome, skipped, type Subject, titleOf } from '../find/subject.js';
import { injectObject } from '../inject-step.js';
import { Run } from '../run/run.js';
import { checkAccess } from './access.js';
import { type Entry, Inventory, type Namespace, report } from './inventory.js';
import { Lines } from './lines.js';
import { type Install, readExternalWorkload, readWorkload, type Workload } from './pods.js';
import { checkReferences } from './references.js';
import { bindServers } from './servers.js';

export interface Settings extends Pick<Install, 'release' | 'values'> {
  readonly values: Install['values'] & { readonly namespace?: string };
  /** For the objects that state none. */
  readonly namespace?: string | undefined;
  readonly podTemplates?: PodTemplates | undefined;
}

/** Judges each object as `run` comes to it, and then how they fit together. */
export class Linter {
  readonly run: Run;
  private readonly inventory = new Inventory();
  private readonly lines = new Lines();
  private readonly workloads: Workload[] = [];
  private readonly install: Install;
  private readonly assumed: string;
  private current!: Entry;

  constructor({ release, values, namespace = '', podTemplates }: Settings) {
    const namespaces = new Namespaces();
    this.assumed = namespace;
    this.install = { release, values, namespaces, annotations: {}, controlPlane: values.namespace ?? 'linkerd' };
    this.run = new Run((subject, kind) => this.step(subject, kind), {
      podTemplates,
      namespaces,
      see: (subject, type) => this.see(subject, type),
    });
  }

  /** Every object, with its problems. */
  finish(): readonly Entry[] {
    const namespaces = this.namespaces();
    for (const entry of this.inventory.entries) checkReferences(entry, namespaces);
    for (const namespace of namespaces.values()) checkAccess(namespace, bindServers(namespace));
    return this.inventory.entries;
  }

  /** Those of the input as a whole, such as YAML that cannot be read, and then those of each object by line. */
  problems(): Problem[] {
    const byLine = (a: Problem, b: Problem): number => (a.line ?? 0) - (b.line ?? 0);
    const ofObjects = this.finish().flatMap(({ problems }) => problems.sort(byLine).map(safeFields));
    return gather(() => this.run.finish().warnings).concat(ofObjects);
  }

  private see(subject: Subject, { apiVersion, kind }: Tree): void {
    const given = subject.object.kind === undefined ? { ...subject.object, apiVersion, kind } : subject.object;
    const { object, faults, isSound } = judge(given, this.install.release);
    const type = groupKind(given) ?? '';
    const namespace = type === TYPES.namespace ? '' : (subject.namespace ?? this.assumed);
    const ignored = ignoredCodes(metadataOf(object).annotations);
    const { name, origin } = subject;
    const place = { title: titleOf(subject), file: origin.file, lineAt: this.lines.finderFor(origin) };
    const entry = { name, type, namespace, object, isSound, ignored, problems: [], ...place };
    this.current = entry;
    this.inventory.add(entry);
    for (const { code, path, predicate, severity } of faults) {
      const field = code === 'annotation' ? String(path.at(-1)) : dotted(path);
      report(entry, code, path, `${field} ${predicate}`, severity !== 'warning');
    }
    for (const code of ignored.filter((one) => !LINT_CODES.some((known) => known === one))) {
      const advice = didYouMean(code, LINT_CODES) || ` Choose from ${LINT_CODES.join(', ')}.`;
      report(
        entry,
        'annotation',
        ['metadata', 'annotations', IGNORE],
        `${IGNORE} names ${code}, which is not a code.${advice}`,
      );
    }
    if (type === TYPES.externalWorkload) this.workloads.push(readExternalWorkload(entry));
  }

  private step(subject: Subject, kind: Kind | PodAnnotations): Outcome {
    const { install, current: entry } = this;
    if (kind.role === 'workload') {
      const workload = readWorkload(subject, entry, kind, install.namespaces.find(entry.namespace), install);
      if (workload) this.workloads.push(workload);
    } else {
      const found = kind.role === 'pod-annotations' ? readPodAnnotations(subject, kind) : readMetadata(subject);
      if (found && wantsProxy(found.annotations[INJECT])) injectObject(subject, kind, install);
      else if (found) checkAnnotations(install.release, subject, found);
    }
    // inject warns at `kind` that it cannot change a running Pod, which is nothing to lint.
    for (const problem of subject.problems.splice(0).filter(({ path }) => path !== 'kind')) {
      const code = /annotations\./i.test(problem.path) ? 'annotation' : 'workload';
      if (!entry.ignored.includes(code)) entry.problems.push({ ...problem, code });
    }
    return skipped('');
  }

  private namespaces(): Map<string, Namespace> {
    const { inventory } = this;
    const namespaces = new Map<string, Namespace>();
    for (const workload of this.workloads) {
      const name = workload.entry.namespace;
      const namespace = namespaces.get(name) ?? {
        name,
        inventory,
        workloads: [],
        accounts: new Set(['default', ...inventory.all(name, TYPES.serviceAccount).map((account) => account.name)]),
        isUndescribed: this.install.namespaces.find(name) === undefined,
      };
      namespaces.set(name, namespace);
      namespace.workloads.push(workload);
      if (typeof workload.account === 'string') namespace.accounts.add(workload.account);
    }
    return namespaces;
  }
}
