import { gather, type Problem, refusal, refuseErrors } from '../../base/problems.js';
import type { Tree } from '../../base/tree.js';
import { PARTIAL_ARGUMENTS, SHARED_DEFINITIONS } from '../../generated/extension-format.js';
import { strictPartials } from '../../generated/strict-partials.js';
import { type ChartFolder, type Extension, EXTENSION_STAGES, extensionProblem, type Schema } from '../engine/chart.js';
import { type CompiledTemplate, compileTemplate } from '../engine/compile.js';
import type { Template } from '../engine/runtime.js';
import { checkValues } from '../install/check.js';
import { error, type Fault } from '../values/fault.js';
import { locateAll, withOrigin } from '../values/layers/origin.js';
import { Completion } from '../values/schema/complete.js';
import { schemaFaults } from '../values/schema/faults.js';
import { childSchema, placesOf } from '../values/schema/paths.js';
import { canonicalDefaults, completeChart } from '../values/schema/resolve.js';
import { type Check, validatorOf } from '../values/schema/validate.js';
import { compileTemplates, extensionValues, factsOf, isInFiles, readMap, schemaFileOf } from './compile-chart.js';
import { chartFileFaults, inheritanceFaults, schemaFileFaults, webhookSchemaFaults } from './file-faults.js';
import { compileChecks } from './schema-forms.js';

/** The faults of one YAML or JSON file, each with its line. */
const problemsIn = (folder: ChartFolder, name: string, faultsOf: (content: Tree) => Fault[]): Problem[] =>
  gather(() => {
    const file = `${folder.path}/${name}`;
    const content = withOrigin(readMap(folder, name), { file, text: folder.files[name] });
    return locateAll(faultsOf(content), [content]).map((problem) => ({ ...problem, file }));
  });

/** A template in any other place would never be rendered, and nothing would say so. */
function strayTemplates({ path, files }: ChartFolder): Problem[] {
  const place = new RegExp(`^templates/((${EXTENSION_STAGES.join('|')}|partials)/.+|provides|problems)\\.hbs$`);
  const message = `A template's name ends in .hbs, and it stands in templates/${EXTENSION_STAGES.join('/, ')}/ or partials/. Put any other file in templates/files/.`;
  return Object.keys(files)
    .filter((name) => /^templates\/|\.hbs$/.test(name) && !place.test(name) && !isInFiles(name))
    .map((name) => extensionProblem(message, `${path}/${name}`));
}

/** A partial that leads back to itself could go on until the stack is used up. */
function loops(templates: Record<string, CompiledTemplate>): Problem[] {
  const problems: Problem[] = [];
  const isOpen = new Map<string, boolean>();
  const visit = (current: string): void => {
    if (isOpen.has(current) || !Object.hasOwn(templates, current)) return;
    isOpen.set(current, true);
    const { file, partials } = templates[current] as CompiledTemplate;
    for (const { name, line } of partials) {
      const message = `The partial ${name} leads back to itself. One of your own hides a shared one of the same name.`;
      if (isOpen.get(name)) problems.push(extensionProblem(message, file, line));
      visit(name);
    }
    isOpen.set(current, false);
  };
  Object.keys(templates).forEach(visit);
  return problems;
}

/** Compiling stops at the first template that is wrong, so each is then tried alone. */
function templatesOf(folder: ChartFolder): { compiled: Record<string, CompiledTemplate>; problems: Problem[] } {
  let compiled = {};
  const first = gather(() => {
    compiled = compileTemplates(folder, PARTIAL_ARGUMENTS);
    return loops(compiled);
  });
  const each = Object.entries(first.length > 0 ? folder.files : {})
    .filter(([name]) => name.endsWith('.hbs') && !isInFiles(name))
    .flatMap(([name, text]) => gather(() => compileTemplate(text, `${folder.path}/${name}`) && []));
  return { compiled, problems: [...strayTemplates(folder), ...(each.length > 0 ? each : first)] };
}

function checksOf(schema: Schema, file: string): Record<string, Check> {
  try {
    return compileChecks(schema).checks;
  } catch (thrown) {
    throw refusal(`This schema cannot be used: ${(thrown as Error).message}.`, { file });
  }
}

/** Where the schema of a value's place stands, within the schema of the whole. */
function schemaPath(schema: Schema, [key, ...rest]: readonly string[]): string[] {
  if (key === undefined) return [];
  const isDeclared = Object.hasOwn(schema.properties ?? {}, key);
  const steps = isDeclared ? ['properties', key] : [schema.items ? 'items' : 'additionalProperties'];
  return [...steps, ...schemaPath(childSchema(schema, key), rest)];
}

/** A map is there by default if one of its keys is, unless the user would then have to give it another. */
const impliesDefault = ({ properties = {}, required = [] }: Schema): boolean =>
  Object.values(properties).some((child) => child.default !== undefined) &&
  required.every((key) => properties[key]?.default !== undefined);

/** Checks each `default` of a schema as it would a user's value, and leaves it there in its canonical form. */
const settleDefaults = (root: Schema, checks: Record<string, Check>): Fault[] =>
  // Innermost first, as a map's default takes in those of its keys.
  placesOf(root)
    .toReversed()
    .flatMap(({ schema, path }) => {
      const written = schema.default ?? (impliesDefault(schema) ? {} : undefined);
      delete schema.default;
      if (written === undefined) return [];
      const at = [...schemaPath(root, path), 'default'];
      const faults = schemaFaults({ schema, defaults: {}, validate: validatorOf(schema, checks) }, written, at);
      const completion = new Completion(faults);
      schema.default = completion.value(schema, undefined, written, at);
      return [...faults, ...completion.faults];
    });

/** The code is the generator's own. A template's text stands in it only as quoted strings. */
// oxlint-disable-next-line typescript/no-implied-eval
const evaluated = ({ code }: CompiledTemplate): Template => new Function(`return ${code}`)() as Template;

/** A name is free if values can stand under it: no chart, stage, root value or retired key has it. */
function nameFaults(extension: Extension): Fault[] {
  const { name } = extension;
  const problems = gather(
    () => checkValues({ [name]: { enabled: false } }, { extensions: [extension], stages: [] }).warnings,
  );
  return problems.length > 0 ? [error(['name'], `cannot be ${name}, as that name is taken. Choose another.`)] : [];
}

/** Compiles an extension at run time, as the build compiles the built-in ones. */
export function compileExtension(folder: ChartFolder): Extension {
  const schemaFile = schemaFileOf(folder);
  const { compiled, problems } = templatesOf(folder);
  refuseErrors([
    ...problemsIn(folder, 'Chart.yaml', chartFileFaults),
    ...problemsIn(folder, schemaFile, schemaFileFaults),
    ...problems,
  ]);

  const facts = factsOf(folder);
  const { schema, defaults, presets } = extensionValues(folder, facts.name, SHARED_DEFINITIONS);
  const checks = checksOf(schema, `${folder.path}/${schemaFile}`);
  const ofDefaults = settleDefaults(schema, checks);
  const canonical = canonicalDefaults(schema, defaults);
  const values = { schema, defaults: canonical.values, validate: validatorOf(schema, checks) };
  refuseErrors([
    ...problemsIn(folder, 'Chart.yaml', () => webhookSchemaFaults(Object.keys(facts.webhooks), schema)),
    ...problemsIn(folder, schemaFile, (document) => [
      ...ofDefaults,
      ...inheritanceFaults(document, facts.name, schema),
    ]),
    ...problemsIn(folder, 'values.yaml', () => [...schemaFaults(values, defaults, []), ...canonical.faults]),
    ...Object.keys(presets).flatMap((preset) =>
      problemsIn(folder, `values-${preset}.yaml`, (layer) => completeChart(values, layer, []).faults),
    ),
  ]);

  const own = Object.entries(compiled).map(([name, one]) => [name, evaluated(one)] as const);
  const templates = { ...strictPartials(), ...Object.fromEntries(own) };
  const extension = { ...facts, presets, values: () => values, templates: () => templates };
  refuseErrors(problemsIn(folder, 'Chart.yaml', () => nameFaults(extension)));
  return extension;
}
