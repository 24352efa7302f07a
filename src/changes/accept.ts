import { withoutValueAt } from '../base/copies.js';
import { gather, isError, type Problem, refusal, refuseErrors } from '../base/problems.js';
import { isEmpty, isTree, isTrue, type Tree, valueAt } from '../base/tree.js';
import type { Schema } from '../render/engine/chart.js';
import { type Charts, chartsOf } from '../render/install/charts.js';
import { checkValues } from '../render/install/check.js';
import { chooseRelease } from '../render/linkerd/releases.js';
import { childSchema } from '../render/values/schema/paths.js';

export interface Accepted {
  readonly values: Tree;
  /** Why each root value that said anything was taken out. */
  readonly dropped: Problem[];
  /** Those of the release, for each chart that was read. */
  readonly defaults: Tree;
}

/** With a null for each default that the install does without. Only a map that was read whole can tell. */
function withRemovals(schema: Schema, defaults: unknown, read: unknown, isInWhole: boolean): unknown {
  if (!isTree(defaults) || !isTree(read)) return read;
  const isWhole =
    isInWhole || !schema.properties || Boolean(schema.additionalProperties) || schema['x-removable'] === true;
  const result = { ...read };
  for (const [key, fallback] of Object.entries(defaults)) {
    const isRemoved = isWhole && read[key] === undefined;
    result[key] = isRemoved ? null : withRemovals(childSchema(schema, key), fallback, read[key], isWhole);
  }
  return result;
}

function chartsFor(tag: string): Charts {
  const { release, error } = chooseRelease(tag);
  if (!error) return chartsOf(release);
  const advice = 'Move it to one of these with the tool that installed it.';
  throw refusal(`This Linkerd runs ${tag}, ${error} ${advice}`, { code: 'release' });
}

const isNeedless = (problem: Problem): boolean =>
  isError(problem) || problem.code === 'retired-key' || problem.code === 'unknown-key';

const holdsAnything = (value: unknown): boolean =>
  isTree(value) ? Object.values(value).some(holdsAnything) : isTrue(value);

/** What was read, less whatever `validate` would refuse or call retired. */
export function accept(read: Tree, credentials: Tree): Accepted {
  const charts = chartsFor(String(read.linkerdVersion));
  const subtrees = [charts.cni, ...charts.extensions].filter(({ name }) => read[name]);
  const { schema, defaults } = charts.controlPlane.values();
  let values = withRemovals(schema, defaults, read, true) as Tree;
  for (const { name, values: own } of subtrees)
    values[name] = withRemovals(own().schema, own().defaults, read[name], false);

  const dropped: Problem[] = [];
  for (let before: Tree | undefined; before !== values; ) {
    before = values;
    const problems = gather(() => checkValues([values, credentials], { needsCredentials: false }).warnings);
    for (const problem of problems.filter(isNeedless)) {
      const path = pathIn(before, problem.path);
      if (!path || valueAt(values, path) !== valueAt(before, path)) continue;
      // The other charts' values are only guesses from their objects, and those are compared later.
      const isRoots = !subtrees.some(({ name }) => name === path[0]);
      if (isRoots && holdsAnything(valueAt(values, path))) dropped.push(problem);
      values = withoutValueAt(values, path);
    }
    if (values === before) refuseErrors(problems);
  }
  const ofSubtrees = Object.fromEntries(subtrees.map((chart) => [chart.name, chart.values().defaults]));
  return { values, dropped, defaults: { ...defaults, ...ofSubtrees } };
}

/** The path that a problem names, whose keys may have dots of their own. Undefined if nothing stands there. */
function pathIn(value: unknown, dotted: string): string[] | undefined {
  for (const [key, child] of Object.entries(typeof value === 'object' ? (value ?? {}) : {})) {
    if (child === undefined) continue;
    if (key === dotted) return [key];
    const rest = dotted.startsWith(`${key}.`) ? pathIn(child, dotted.slice(key.length + 1)) : undefined;
    if (rest) return [key, ...rest];
  }
  return undefined;
}

/** A copy without empty values, nor the maps that this empties. */
export function pruned(tree: Tree): Tree {
  const entries = Object.entries(tree).flatMap(([key, value]) => {
    const kept = isTree(value) ? pruned(value) : value;
    return isEmpty(kept) ? [] : [[key, kept]];
  });
  return Object.fromEntries(entries) as Tree;
}
