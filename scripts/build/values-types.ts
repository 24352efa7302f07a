import { compile, type JSONSchema } from 'json-schema-to-typescript';
import type { Schema } from '../../src/charts/chart.js';
import { layerSchema, mapChildren } from '../../src/compiler/schema-forms.js';
import type { SourceValues } from '../../src/compiler/compile-chart.js';
import { isTree, valueAt } from '../../src/tree.js';

/** A description with the default after it, for editors and the values reference. */
function withDefaults(schema: Schema, defaults: unknown): Schema {
  const described = mapChildren(schema, (child, key) => withDefaults(child, key && valueAt(defaults, [key])));
  return defaults === undefined || (isTree(defaults) && schema.properties)
    ? described
    : ({ ...described, default: defaults } as Schema);
}

/** The whole tree's schema, with each subtree under its key and the defaults written in. */
export function wholeSchema(root: SourceValues, subtrees: Record<string, SourceValues>): Schema {
  const whole = withDefaults(root.schema, root.defaults);
  const nested = Object.entries(subtrees).map(([key, { schema, defaults }]) => [key, withDefaults(schema, defaults)]);
  return { ...whole, properties: { ...whole.properties, ...Object.fromEntries(nested) } };
}

/** Our formats mean nothing to an editor, and some tools refuse a format that they do not know. */
function withoutFormats(schema: Schema): Schema {
  const { format: _format, propertyNames: _names, ...rest } = mapChildren(schema, withoutFormats);
  return rest;
}

export const editorSchema = (whole: Schema): Schema & { $schema: string } => ({
  $schema: 'http://json-schema.org/draft-07/schema#',
  ...withoutFormats(layerSchema(whole)),
});

/** The generator reads a list of types poorly beside `properties` or `items`, so it is given one schema a type. */
function splitTypes(schema: Schema): JSONSchema {
  const {
    type,
    description,
    patternProperties: _patterns,
    ...rest
  } = mapChildren(schema, (child) => splitTypes(child) as Schema);
  const { default: fallback, ...keywords } = rest as JSONSchema;
  const comment =
    description && fallback !== undefined ? `${description}\n@default ${JSON.stringify(fallback)}` : description;
  if (!Array.isArray(type) || keywords.enum)
    return { description: comment, ...keywords, ...(keywords.enum ? {} : { type }) } as JSONSchema;
  const anyOf = type.map((one) => (one === 'object' || one === 'array' ? { ...keywords, type: one } : { type: one }));
  return { description: comment, anyOf } as JSONSchema;
}

const declare = (name: string, schema: Schema): Promise<string> =>
  compile(JSON.parse(JSON.stringify(splitTypes(schema))) as JSONSchema, name, { bannerComment: '', format: false });

export const valuesTypes = (whole: Schema): Promise<string> => declare('KnownValues', layerSchema(whole));
