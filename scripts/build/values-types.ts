import { compile, type JSONSchema } from 'json-schema-to-typescript';
import type { Schema } from '../../src/charts/chart.js';
import { layerSchema, mapChildren, withoutDescriptions } from '../../src/compiler/schema-forms.js';
import type { SourceValues } from '../../src/compiler/compile-chart.js';
import { isCollection } from '../../src/values/schema/paths.js';
import { isTree, valueAt } from '../../src/tree.js';

/** Formats that accept several types, and always become a string. */
const MADE_TEXT = ['port-list', 'quantity', 'cidr-list'];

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
  ...withoutFormats(layerSchema(whole, true)),
});

/** The values as `checkValues` leaves them: canonical, and present wherever a default cannot be removed. */
function resolvedSchema(schema: Schema, defaults: unknown, removable = false): Schema {
  const canBeRemoved = (child: Schema): boolean => removable || child['x-removable'] === true;
  const resolved = mapChildren(schema, (child, key) =>
    resolvedSchema(child, key && valueAt(defaults, [key]), canBeRemoved(child)),
  );
  const alwaysThere = Object.entries(schema.properties ?? {}).filter(
    ([key, child]) =>
      !isCollection(child) && (child['x-inherits'] || (valueAt(defaults, [key]) != null && !canBeRemoved(child))),
  );
  if (schema.properties) resolved.required = [...(schema.required ?? []), ...alwaysThere.map(([key]) => key)];
  if (MADE_TEXT.includes(schema.format ?? '')) return { type: 'string' };
  return { ...resolved, patternProperties: undefined };
}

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

export async function valuesTypes(whole: Schema, root: SourceValues, cni: SourceValues): Promise<string> {
  const resolved = ({ schema, defaults }: SourceValues): Schema =>
    resolvedSchema(withoutDescriptions(schema), defaults);
  const declarations = await Promise.all([
    declare('KnownValues', layerSchema(whole, true)),
    declare('RootValues', resolved(root)),
    declare('CniValues', resolved(cni)),
  ]);
  return declarations.join('\n');
}
