import type { Schema } from '../../charts/chart.js';
import { isEmpty, isTree, valueAt } from '../../tree.js';
import { childSchema } from './paths.js';

/** Stands for the version in the values files of Linkerd's repository, until a release fills it in. */
const VERSION_PLACEHOLDER = 'linkerdVersionValue';
const TAG_FORMATS = ['linkerd-version', 'image-tag'];

/** Reads two habits of Helm's users as they are meant: `{}` and `[]` for each other, and the placeholder for "default". */
export function withoutHelmForms(schema: Schema, fallback: unknown, given: unknown): unknown {
  if (given === VERSION_PLACEHOLDER && TAG_FORMATS.includes(schema.format ?? '')) return fallback ?? null;
  if (Array.isArray(given) && schema.type === 'object' && isEmpty(given)) return {};
  if (Array.isArray(given)) return given.map((item) => withoutHelmForms(schema.items ?? {}, undefined, item));
  if (!isTree(given)) return given;
  if (schema.type === 'array' && isEmpty(given)) return [];
  return Object.fromEntries(
    Object.entries(given).map(([key, child]) => [
      key,
      withoutHelmForms(childSchema(schema, key), valueAt(fallback, [key]), child),
    ]),
  );
}
