// The objects of the input by namespace, and the problems that the rules find in them.
import { addTo } from '../../base/groups.js';
import { didYouMean, type LintCode, type Problem } from '../../base/problems.js';
import type { Path, Tree } from '../../base/tree.js';
import type { ManifestKinds, ManifestOf } from '../../kubernetes/manifest-kinds.js';
import { dotted } from '../../render/values/fault.js';
import type { LineFinder } from './lines.js';
import type { Workload } from './pods.js';

export interface Entry {
  readonly name: string;
  /** Such as `Server shop/web`. */
  readonly title: string;
  readonly file: string | undefined;
  readonly lineAt: LineFinder;
  /** As `Kind.group`. */
  readonly type: string;
  /** Empty if the object states none, and none is assumed. */
  readonly namespace: string;
  /** With the defaults of its CRD. */
  readonly object: Tree;
  /** Whether it meets its schema. Of one that does not, the other rules rely only on the name. */
  readonly isSound: boolean;
  /** The codes that it, or its pod template, silences. */
  readonly ignored: string[];
  readonly problems: Problem[];
}

/** `sentences` follow the object's name. */
export function report(entry: Entry, code: LintCode, path: Path, sentences: string, isError = false): void {
  if (entry.ignored.includes(code)) return;
  const [file, line] = [entry.file, entry.lineAt(path)];
  entry.problems.push({
    severity: isError ? 'error' : 'warning',
    code,
    path: dotted(path),
    message: `${entry.title}: ${sentences}`,
    ...(file !== undefined && { file }),
    ...(line !== undefined && { line }),
  });
}

/** Names that may be compared in search of suggestions, which would otherwise take the square of the input's size. */
const COMPARISONS = 100_000;

export class Inventory {
  /** In the order of the input. */
  readonly entries: Entry[] = [];
  /** By namespace and type, and then by name. A repository holds an object once for each environment. */
  private readonly index = new Map<string, Map<string, Entry[]>>();
  private comparisons = COMPARISONS;

  add(entry: Entry): void {
    this.entries.push(entry);
    const key = `${entry.namespace}/${entry.type}`;
    const named = this.index.get(key) ?? new Map<string, Entry[]>();
    addTo(named, entry.name, entry);
    this.index.set(key, named);
  }

  all(namespace: string, type: string): Entry[] {
    return [...(this.index.get(`${namespace}/${type}`)?.values() ?? [])].flat();
  }

  /** An object that states no namespace may be applied in any. */
  named(namespace: string, type: string, name: string): readonly Entry[] {
    return this.index.get(`${namespace}/${type}`)?.get(name) ?? this.index.get(`/${type}`)?.get(name) ?? [];
  }

  /** ` Did you mean x?`, or nothing. */
  suggest(name: string, candidates: { readonly size: number; keys(): Iterable<string> } | undefined): string {
    if (!candidates || name.length > 253 || (this.comparisons -= candidates.size) < 0) return '';
    return didYouMean(name, candidates.keys());
  }

  suggestName(namespace: string, type: string, name: string): string {
    return this.suggest(name, this.index.get(`${namespace}/${type}`));
  }
}

/** A namespace whose workloads are in the input. Of any other, what is absent from the input says nothing. */
export interface Namespace {
  /** Empty for the objects that state none. */
  readonly name: string;
  readonly workloads: Workload[];
  /** The ServiceAccounts that it declares, or that its pods run as. */
  readonly accounts: Set<string>;
  /** Whether its pods may inherit a proxy from a Namespace that the input does not show them to be in. */
  readonly isUndescribed: boolean;
  readonly inventory: Inventory;
}

export type Typed<Kind extends keyof ManifestKinds> = Entry & { readonly object: ManifestOf<Kind> };

/** The objects of one of Linkerd's types that meet its schema, and so can be read as that type. */
export const soundIn = <Kind extends keyof ManifestKinds>(
  { inventory, name }: Namespace,
  type: `${Kind}.${string}`,
): Typed<Kind>[] => inventory.all(name, type).filter(({ isSound }) => isSound) as Typed<Kind>[];
