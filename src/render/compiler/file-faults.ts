// Mistakes in an extension's Chart.yaml and in its schema.
import { Ajv } from 'ajv';
import satisfies from 'semver/functions/satisfies.js';
import validVersion from 'semver/functions/valid.js';
import validRange from 'semver/ranges/valid.js';
import { FORMATS } from '../../base/formats/formats.js';
import { isDnsLabel, isDnsName, isLabelKey, isLabelValue } from '../../base/formats/names.js';
import { didYouMean, InputError, nearest } from '../../base/problems.js';
import { isTree, type Path, type Tree, valueAt } from '../../base/tree.js';
import { SHARED_DEFINITIONS } from '../../generated/extension-format.js';
import { VERSION } from '../../generated/version.js';
import { EXTENSION_STAGES, type Schema } from '../engine/chart.js';
import { CHARTS_WITH_VALUES } from '../install/charts.js';
import { error, type Fault } from '../values/fault.js';
import { placesOf } from '../values/schema/paths.js';
import { dereference } from './schema-forms.js';

/** An extension that was written for any of these versions of linkerd-render works with this one. */
const READABLE_VERSIONS = ['0.1.0', VERSION];

type Test = (value: unknown) => boolean;

const text =
  (accepts: (text: string) => unknown): Test =>
  (value) =>
    typeof value === 'string' && Boolean(accepts(value));
const optional =
  (test: Test): Test =>
  (value) =>
    value === undefined || test(value);
const mapOf = (test: (key: string, item: unknown) => boolean): Test =>
  optional((value) => isTree(value) && Object.entries(value).every(([key, item]) => test(key, item)));

/** Root keys that start with `x-` are ignored, and a name with such an ending could be another extension's stage. */
const MISLEADING_NAME = new RegExp(`^(linkerd-)?x-|-(${EXTENSION_STAGES.join('|')})$`);

/** Each key of Chart.yaml: what it must be, and how to tell. */
const CHART_KEYS: Readonly<Record<string, readonly [string, Test]>> = {
  name: [
    "a DNS label that neither starts with x- nor ends in a stage's name",
    text((name) => isDnsLabel(name) && !MISLEADING_NAME.test(name)),
  ],
  version: ['a semantic version, such as 1.0.0', text(validVersion)],
  kubeVersion: ['a semver range of Kubernetes versions', optional(text(validRange))],
  libraryVersion: [
    `a semver range that holds this version of linkerd-render, ${VERSION}`,
    optional(text((range) => READABLE_VERSIONS.some((version) => satisfies(version, range)))),
  ],
  description: ['text', optional(text(() => true))],
  labels: ['a map of Kubernetes labels', mapOf((key, value) => isLabelKey(key) && text(isLabelValue)(value))],
  componentLabel: ['a label key', optional(text(isLabelKey))],
  webhooks: [
    'a map whose entries each name a service and a secret',
    mapOf((_key, hook) => text(isDnsLabel)(valueAt(hook, ['service'])) && text(isDnsName)(valueAt(hook, ['secret']))),
  ],
};

export function chartFileFaults(given: Tree): Fault[] {
  const known = Object.keys(CHART_KEYS);
  return [
    ...Object.entries(CHART_KEYS)
      .filter(([key, [, accepts]]) => !accepts(given[key]))
      .map(([key, [expected]]) => error([key], `must be ${expected}.`)),
    ...Object.keys(given)
      .filter((key) => !known.includes(key))
      .map((key) => error([key], `is not a key of Chart.yaml.${didYouMean(key, known)}`)),
  ];
}

/** Only the shared definition keeps a webhook's key from other charts. */
export const webhookSchemaFaults = (keys: string[], schema: Schema): Fault[] =>
  keys
    .filter((key) => !valueAt(schema.properties, [key, 'properties', 'keyPEM', 'x-secret']))
    .map((key) => error(['webhooks', key], 'needs a value of that name whose schema is shared#/definitions/webhook.'));

const OWN_KEYWORDS: Readonly<Record<string, object>> = {
  'x-inherits': { type: 'string' },
  'x-conflict': { enum: ['error', 'warning'] },
  'x-removable': { type: 'boolean' },
  'x-null': { type: ['string', 'number', 'boolean'] },
  'x-zero-is-null': { type: 'boolean' },
  'x-any-case': { type: 'boolean' },
  'x-secret': { type: 'boolean' },
  'x-held-by': { enum: EXTENSION_STAGES },
  'x-reserved': { type: 'array', items: { type: 'string' } },
  'x-unique': { type: ['string', 'array'], items: { type: 'string' } },
};

const SCHEMAS_BY_KEY = ['properties', 'patternProperties', 'definitions', '$defs'];
/** The validator follows these, but formats, defaults and our own keywords are not looked for beneath them. */
const VALIDATOR_ONLY = ['patternProperties', 'allOf', 'anyOf', 'oneOf', 'not', 'if', 'then', 'else', 'contains'];
const SCHEMAS_IN_PLACE = ['items', 'additionalProperties', 'propertyNames', ...VALIDATOR_ONLY];

interface Keyword {
  readonly name: string;
  readonly value: unknown;
  readonly path: Path;
}

/** Each keyword of a schema as it is written, and of the schemas within it. */
function keywordsOf(schema: unknown, at: Path = []): Keyword[] {
  return Object.entries(isTree(schema) ? schema : {}).flatMap(([name, value]) => {
    const path = [...at, name];
    const isSeveral = SCHEMAS_BY_KEY.includes(name) || (SCHEMAS_IN_PLACE.includes(name) && Array.isArray(value));
    const within = isSeveral
      ? Object.entries(value ?? {}).flatMap(([key, child]) =>
          key === '$ref' ? [{ name: key, value: child, path: [...path, key] }] : keywordsOf(child, [...path, key]),
        )
      : keywordsOf(SCHEMAS_IN_PLACE.includes(name) ? value : undefined, path);
    return [{ name, value, path }, ...within];
  });
}

/** A keyword with its references resolved, or why they cannot be. */
function resolved({ name, value }: Keyword, document: Tree): Schema | string {
  try {
    const { definitions, $defs } = document;
    return dereference({ definitions, $defs, [name]: value }, SHARED_DEFINITIONS, '');
  } catch (thrown) {
    if (thrown instanceof InputError) return thrown.problems[0]?.message ?? '';
    throw thrown;
  }
}

function complaintAbout(keyword: Keyword, document: Tree, ajv: Ajv): string | undefined {
  const { name, value } = keyword;
  const known = [...Object.keys(ajv.RULES.keywords), ...Object.keys(OWN_KEYWORDS), '$schema', '$id', '$defs'];
  if (!known.includes(name)) {
    const isForeign = name.startsWith('x-') && nearest(name, Object.keys(OWN_KEYWORDS)) === undefined;
    return isForeign ? undefined : `is not a schema keyword.${didYouMean(name, known)}`;
  }
  if (OWN_KEYWORDS[name] && !ajv.validate(OWN_KEYWORDS[name], value)) return `${ajv.errors?.[0]?.message}.`;
  if (name === 'format' && !Object.hasOwn(FORMATS, String(value))) {
    const formats = Object.keys(FORMATS);
    return `is not a known format.${didYouMean(String(value), formats) || ` Choose from ${formats.join(', ')}.`}`;
  }
  if (name === 'pattern') return patternComplaint(String(value));
  if (name !== '$ref' && !VALIDATOR_ONLY.includes(name)) return undefined;
  const target = resolved(keyword, document);
  if (typeof target === 'string') return name === '$ref' ? `cannot be followed. ${target}` : undefined;
  const ignored =
    name !== '$ref' &&
    keywordsOf(target).find((one) => ['format', 'default'].includes(one.name) || OWN_KEYWORDS[one.name]);
  return ignored ? `holds ${ignored.name}, which has no effect there. Declare the value under properties.` : undefined;
}

function patternComplaint(pattern: string): string | undefined {
  try {
    RegExp(pattern, 'u');
    return undefined;
  } catch (thrown) {
    return `cannot be used. ${(thrown as Error).message}.`;
  }
}

/** Mistakes in an extension's schema. JSON Schema itself would pass over most of them, a misspelt `x-secret` too. */
export function schemaFileFaults(document: Tree): Fault[] {
  const ajv = new Ajv({ allErrors: true, strict: false, validateFormats: false, code: { optimize: false } });
  const { $schema: _dialect, $id: _id, ...body } = document;
  void ajv.validateSchema(body);
  // Where a keyword may take several forms there is an error for each, and the first says most.
  const malformed = new Map((ajv.errors ?? []).toReversed().map((one) => [one.instancePath, one]));
  // Unlike JSON Schema, this format lets a reference stand for a whole map of properties.
  for (const place of malformed.keys()) if (place.endsWith('/properties/$ref')) malformed.delete(place);
  return [
    ...[...malformed.values()].map(({ instancePath, message, params }) => {
      const allowed = (params.allowedValues as string[] | undefined)?.join(', ');
      return error(instancePath.split('/').slice(1), allowed ? `must be one of ${allowed}.` : `${message}.`);
    }),
    ...keywordsOf(document).flatMap((keyword) => {
      const complaint = complaintAbout(keyword, document, ajv);
      return complaint === undefined ? [] : [error(keyword.path, complaint)];
    }),
  ];
}

/** An `x-inherits` that leads nowhere would leave its value unset. Other third parties' values cannot be known here. */
export function inheritanceFaults(document: Tree, name: string, schema: Schema): Fault[] {
  const [root, ...subtrees] = CHARTS_WITH_VALUES;
  const charts = subtrees.map((chart) => [chart.name, chart.values().schema] as const);
  const tree = { ...root.values().schema.properties, ...Object.fromEntries(charts), [name]: schema };
  const sources = placesOf({ properties: tree })
    .filter((place) => !place.schema['x-secret'])
    .map(({ path }) => path.join('.'));
  return keywordsOf(document)
    .filter((keyword) => keyword.name === 'x-inherits')
    .flatMap(({ value, path }) => {
      const source = String(value).replace(/^\./, `${name}.`);
      const [first = '', ...rest] = source.split('.');
      if (sources.includes(source) || (rest.length > 0 && !Object.hasOwn(tree, first))) return [];
      return [error(path, `names ${source}, which is not a value, or is a private key.${didYouMean(source, sources)}`)];
    });
}
