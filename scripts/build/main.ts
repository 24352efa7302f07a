import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { argumentsOf, type SourceValues } from '../../src/compiler/compile-chart.js';
import { bundle } from './bundle.js';
import { chartCode, parsedJson, readCharts, sharedDefinitions, sharedPartials, templatesCode } from './charts.js';
import { resolvedTypes } from './resolved-types.js';
import { editorSchema, valuesTypes, wholeSchema } from './values-types.js';

const unchecked = (src: string): string => `// @ts-nocheck
import type { Chart, Extension } from '${src}/charts/chart.js';
import type { Template } from '${src}/engine/runtime.js';
import { once } from '${src}/once.js';
`;

const generate = (name: string, code: string): void => writeFileSync(`src/generated/${name}.ts`, `${code}\n`);

for (const folder of ['dist', 'src/generated']) {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
}

const { version } = JSON.parse(readFileSync('package.json', 'utf8')) as { version: string };
generate('version', `export const VERSION = '${version}';`);

generate(
  'partials',
  `${unchecked('..')}export const sharedPartials: () => Record<string, Template> = ${templatesCode(sharedPartials)};`,
);
generate(
  'extension-format',
  `export const SHARED_DEFINITIONS: Record<string, unknown> = ${parsedJson(sharedDefinitions)};
export const PARTIAL_ARGUMENTS: Record<string, string[]> = ${parsedJson(argumentsOf(sharedPartials))};`,
);

const { core, extensions } = readCharts();
const charts = [...core, ...extensions];
mkdirSync('src/generated/charts');
for (const chart of charts) {
  const type = chart.values ? 'Extension' : 'Chart';
  generate(`charts/${chart.facts.name}`, `${unchecked('../..')}export const CHART: ${type} = ${chartCode(chart)};`);
}
generate('resolved-values', resolvedTypes(charts));

const { 'control-plane': root, ...subtrees } = Object.fromEntries(
  charts.flatMap(({ facts, values }) => (values ? [[facts.name, values] as const] : [])),
) as Record<'control-plane', SourceValues>;
const whole = wholeSchema(root, subtrees);
generate('values', await valuesTypes(whole));
writeFileSync('dist/values.schema.json', `${JSON.stringify(editorSchema(whole))}\n`);

await bundle();
