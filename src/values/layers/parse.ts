import { LIMITS } from '../../limits.js';
import { refusal } from '../../problems.js';
import { isTree, type Tree, valueAt } from '../../tree.js';
import { readYaml } from '../../yaml/read.js';
import { describe } from '../fault.js';
import { mergeLayers } from './merge.js';
import { withOrigin } from './origin.js';
import type { Values } from '../types.js';

/** Counted before parsing, which takes some hundred bytes of memory for each. */
const hasTooManySeparators = (text: string, limit: number): boolean =>
  text.length > limit && text.split(/[\n,:?[{-]/, limit + 2).length > limit + 1;

function whyUnreadable(text: unknown): string | undefined {
  if (typeof text !== 'string') return "parseValues takes a file's text. Read the file with the encoding 'utf8'.";
  if (text.length > LIMITS.valuesCharacters)
    return `These values are larger than the limit of ${LIMITS.valuesCharacters / 2 ** 20} MiB.`;
  if (hasTooManySeparators(text, LIMITS.valuesSeparators))
    return `These values are larger than the limit of ${LIMITS.valuesSeparators} lines and separators.`;
  return /^\s*(?:#.*\n\s*){0,9}-----BEGIN /.test(text)
    ? 'This is PEM, not values. To give it as one value, use --set-file KEY=FILE.'
    : undefined;
}

/** Files that are often given in place of values, and whose every key would be called unknown. */
function whyNotValues(document: unknown): string | undefined {
  if (!isTree(document)) return `Values must be a map of keys, not ${describe(document, true)}.`;
  if (valueAt(document, ['sops', 'mac'])) return 'This is encrypted with SOPS. Give what `sops decrypt` prints.';
  if (typeof document.apiVersion !== 'string' || typeof document.kind !== 'string') return undefined;
  return document.kind === 'HelmRelease'
    ? 'This is a HelmRelease, not values. Give what stands under its spec.values.'
    : 'This is a Kubernetes object, not values. Workloads are named without -f.';
}

/** Reads a values file as Helm reads it. Problems that are later found in the result carry its file and line. */
export function parseValues(text: string, file?: string): Values {
  if (file !== undefined && typeof file !== 'string') throw refusal("parseValues takes the file's name as text.");
  const refuse = (reason: string | undefined): void => {
    if (reason !== undefined) throw refusal(reason, { file });
  };
  refuse(whyUnreadable(text));
  const documents = readYaml(text, file).filter((document) => document !== null);
  for (const document of documents) refuse(whyNotValues(document));
  const layers = documents.map((document) => withOrigin(document as Tree, { file, text }));
  return withOrigin(mergeLayers(layers), { file, text }) as Values;
}
