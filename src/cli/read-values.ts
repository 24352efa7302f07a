import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { LIMITS } from '../base/limits.js';
import { oncePer } from '../base/once.js';
import { attempt, InputError, type Problem } from '../base/problems.js';
import { holdsPrivateKey } from '../kubernetes/private-keys.js';
import type { ClusterValues } from '../node/fleet.js';
import { loadExtension } from '../node/load-extension.js';
import { displayName } from '../node/read-text.js';
import type { Extension } from '../render/engine/chart.js';
import { CHARTS_WITH_VALUES, presetOf, underKey } from '../render/install/charts.js';
import { parseValidFor, VALID_FOR_EXPECTED } from '../render/install/credential-faults.js';
import { Assigner, parseAssignments, type Reading } from '../render/values/layers/assignments.js';
import { withOrigin } from '../render/values/layers/origin.js';
import { chartFileOf, parseValues, withPatchFiles } from '../render/values/layers/parse.js';
import { secretPlaces } from '../render/values/schema/resolve.js';
import type { Values } from '../render/values/types.js';
import { choice, UsageError } from './command.js';
import { readInput } from './input.js';
import { type ListFlag, VALUE_FLAGS, type ValueFlags } from './value-flags.js';

export interface GivenValues {
  readonly layers: Values[];
  readonly options: { readonly now: Date; readonly kubeVersion?: string; readonly extensions: Extension[] };
}

/** In Helm's order of precedence. */
const ASSIGNING_FLAGS: readonly (readonly [ListFlag, Reading])[] = [
  ['set-json', 'json'],
  ['set', 'typed'],
  ['set-string', 'string'],
  ['set-file', 'string'],
  ['set-literal', 'literal'],
];

function fileLayer(argument: string): Values {
  const { key, file } = chartFileOf(argument, existsSync);
  const values = withPatchFiles(parseValues(readInput(file, LIMITS.valuesCharacters), displayName(file)), (path) =>
    readInput(isAbsolute(path) ? path : join(dirname(file), path), LIMITS.valuesCharacters),
  );
  return key === undefined ? values : underKey(key, values, displayName(file));
}

/** As in Helm, one -f may list several files with commas. */
const filesIn = (argument: string): string[] =>
  existsSync(argument) || existsSync(argument.replace(/^[^=]*=/, '')) ? [argument] : argument.split(',');

/** With --all, the clusters share the list of each flag. What it names is read once, as a pipe can be read no more often. */
function readOnce<T>(read: (given: readonly string[]) => T[]): (given?: readonly string[]) => T[] {
  const outcomeOf = oncePer((given: readonly string[]) => {
    const problems: Problem[] = [];
    return { items: attempt(problems, () => read(given)), problems };
  });
  return (given = []) => {
    const { items, problems } = outcomeOf(given);
    if (problems.length > 0) throw new InputError(problems);
    return items;
  };
}

/** Reads every file before refusing, so that all their syntax errors come at once. */
const fileLayers = readOnce((files) => {
  const problems: Problem[] = [];
  const layers = files.flatMap(filesIn).flatMap((file) => attempt(problems, () => [fileLayer(file)]));
  if (problems.length > 0) throw new InputError(problems);
  return layers;
});

const fileText = (file: unknown): unknown =>
  Array.isArray(file) ? file.map(fileText) : readInput(String(file), LIMITS.valuesCharacters).replace(/^\uFEFF/, '');

const fileAssignments = readOnce((texts) =>
  texts
    .flatMap((text) => parseAssignments(text, 'string', '--set-file'))
    .map(({ path, value }) => ({ path, value: fileText(value) })),
);

function addAssignments(assigner: Assigner, flag: ListFlag, reading: Reading, texts: readonly string[] = []): void {
  const file = `--${flag}`;
  if (flag === 'set-file') return fileAssignments(texts).forEach((one) => assigner.assign(one, file));
  for (const text of texts) {
    const isWholeObject = reading === 'json' && text.trimStart().startsWith('{');
    if (isWholeObject) assigner.layers.push(withOrigin(parseValues(text, file), { file }));
    else for (const one of parseAssignments(text, reading, file)) assigner.assign(one, file);
  }
}

const presetNamed = (name: string): 'ha' | 'certManager' =>
  name !== 'certManager' && choice('--preset', name, ['ha', 'cert-manager']) === 'ha' ? 'ha' : 'certManager';

/** What lies beneath the files of -f. A preset on the command line goes beneath a cluster's files too. */
function baseOf({ chosen, preset = [], extension = [] }: ValueFlags): ClusterValues {
  if (chosen) {
    const { fleet, cluster } = chosen;
    const presets = [...cluster.presets, ...preset.map(presetNamed)];
    return fleet.read({ ...cluster, presets, extensions: [...new Set([...cluster.extensions, ...extension])] });
  }
  const extensions = extension.map((folder) => loadExtension(folder));
  const layerOf = (name: string): Values =>
    withOrigin(presetOf(presetNamed(name), extensions), { file: `--preset ${name}` });
  return { values: preset.map(layerOf), extensions };
}

/** The layers that the flags stand for, and the options with which the command line always checks them. */
export function readValues(flags: ValueFlags): GivenValues {
  const { values, extensions } = baseOf(flags);
  const layers = [...values, ...fileLayers(flags.values)];
  const assigner = new Assigner(layers);
  for (const [flag, reading] of ASSIGNING_FLAGS) addAssignments(assigner, flag, reading, flags[flag]);
  const kubeVersion = flags['kube-version'] ?? flags.chosen?.cluster.kubeVersion;
  return { layers, options: { now: new Date(), kubeVersion, extensions } };
}

const readsPipe = (flag: string, text: string): boolean =>
  (flag === 'values' || flag === 'set-file') && /(^|[=,])(-|\/dev\/(stdin|fd\/\d+))(,|$)/.test(text);

/**
 * The same flags again, for the commands that a user is told to run. One that may hold a private key, or that reads a
 * pipe, is left to them.
 */
export function valueArguments(
  flags: ValueFlags & { readonly secrets?: string },
  { extensions }: GivenValues['options'],
): string[] {
  const secretKeys = [...CHARTS_WITH_VALUES, ...extensions].flatMap((chart) =>
    secretPlaces(chart.values().schema).map(({ path }) => path.findLast((key) => key !== '*') ?? ''),
  );
  const isPrivate = (flag: string, text: string): boolean =>
    /^set(?!-file)/.test(flag) &&
    (holdsPrivateKey(text) || ['extraObjects', 'patches', ...secretKeys].some((word) => text.includes(word)));
  const { chosen: _, 'no-fleet': isUnbound, ...texts } = flags;
  const repeated = ([...Object.keys(VALUE_FLAGS), 'secrets'] as (keyof typeof texts)[]).flatMap((flag) =>
    [texts[flag] ?? []]
      .flat()
      .flatMap((text) => [
        flag === 'values' ? '-f' : `--${flag}`,
        isPrivate(flag, text) || readsPipe(flag, text) ? '(as before)' : text,
      ]),
  );
  return isUnbound ? ['--no-fleet', ...repeated] : repeated;
}

/** What holds the kubectl of a printed script to the cluster's context. Without one, the script fails until it is edited. */
export const contextArguments = ({ chosen }: ValueFlags): string[] =>
  chosen ? [`--context=${chosen.cluster.context ?? `(that of ${chosen.cluster.name})`}`] : [];

export function validForOf(text: string | undefined): string | undefined {
  if (text !== undefined && parseValidFor(text) === undefined)
    throw new UsageError(`--valid-for takes ${VALID_FOR_EXPECTED}, not ${text}.`);
  return text;
}
