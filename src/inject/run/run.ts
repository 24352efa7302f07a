import { formatProblem, InputError, type Problem, refusal, refuseErrors } from '../../problems.js';
import { isTree, type Tree } from '../../tree.js';
import { deepestNode } from '../../yaml/nodes.js';
import { readSections, type Section } from '../../yaml/read.js';
import { groupKind, type Kind, knownKinds, type PodTemplates } from '../workloads/kinds.js';
import type { Report, Transformed } from './report.js';
import { type Origin, skipped, type Step, Subject } from '../workloads/subject.js';

export interface Source {
  readonly text: string;
  readonly file?: string;
}

/** Takes one step over every object of the input, and gathers the reports and every problem. */
export class Run {
  private readonly reports: Report[] = [];
  private readonly kinds: ReadonlyMap<string, Kind>;

  constructor(
    private readonly step: Step,
    podTemplates: PodTemplates | undefined,
    private readonly problems: Problem[] = [],
  ) {
    this.kinds = knownKinds(podTemplates);
  }

  /** Gives `take` each section with its documents' new values. A fault in one source does not hide those of others. */
  overText({ text, file }: Source, take?: (section: Section, values: unknown[]) => void): void {
    try {
      for (const section of readSections(text, file)) {
        const values = section.roots.map((node) => this.visit(node.value, { file, text: section.text, node }));
        take?.(section, values);
      }
    } catch (error) {
      if (error instanceof RangeError && error.message === 'Invalid string length') {
        throw refusal('The result is longer than a JavaScript string can be. Give the workloads in smaller parts.', {
          file,
        });
      }
      if (!(error instanceof InputError)) throw error;
      // A fault in the values would otherwise be listed again for each source.
      this.problems.push(
        ...error.problems.filter(
          (problem) => !this.problems.some((known) => formatProblem(known) === formatProblem(problem)),
        ),
      );
    }
  }

  overObjects(objects: readonly unknown[]): unknown[] {
    return objects.map((object) => this.visit(object, {}));
  }

  finish(): Omit<Transformed<never>, 'output'> {
    return { reports: this.reports, warnings: refuseErrors(this.problems) };
  }

  /** `implied` is the type that the items of a list such as DeploymentList need not state. */
  private visit(value: unknown, origin: Origin, implied?: Tree): unknown {
    if (value == null) return value;
    const object = isTree(value) ? value : {};
    const type = object.kind === undefined && implied ? implied : object;
    const name = groupKind(type);
    const itemName = name?.replace(/^([^.]*)List(?=\.|$)/, '$1');
    if (itemName !== name && (itemName === '' || this.kinds.has(itemName ?? '')) && Array.isArray(object.items)) {
      return this.visitList(object, object.items, origin);
    }
    const subject = new Subject(object, typeof type.kind === 'string' ? type.kind : '', origin);
    const kind = this.kinds.get(name ?? '');
    const outcome = kind ? this.step(subject, kind) : skipped(this.whyUnknown(name));
    this.reports.push(subject.report(outcome));
    for (const problem of subject.problems) this.problems.push(problem);
    return outcome.object ?? value;
  }

  private visitList(list: Tree, items: readonly unknown[], origin: Origin): Tree {
    const implied = { apiVersion: list.apiVersion, kind: String(list.kind).slice(0, -'List'.length) };
    const visited = items.map((item, index) => {
      const node = origin.node && deepestNode(origin.node, ['items', index]).node;
      return this.visit(item, { ...origin, node }, implied.kind ? implied : undefined);
    });
    return visited.every((item, index) => item === items[index]) ? list : { ...list, items: visited };
  }

  private whyUnknown(name: string | undefined): string {
    return name === undefined
      ? 'It is not a Kubernetes object, which has an apiVersion and a kind.'
      : `${name} is not a known kind of workload.`;
  }
}
