import { templateData } from './template-data.js';
import { rendererOf } from '../charts/renderer.js';
import { refusal } from '../problems.js';
import { isTree, type Tree, valueAt } from '../tree.js';
import { readYaml } from '../yaml/read.js';
import { error, type Fault, warning } from '../values/fault.js';
import type { Install, Part } from '../charts/install.js';
import { mergeTrees } from '../values/layers/merge.js';
import { withOrigin } from '../values/layers/origin.js';

/** What one of a chart's own templates yields, if it has that template. These never see a private key. */
function outputOf(
  name: 'provides' | 'problems',
  install: Install,
  { chart, prefix, webhooks }: Part,
): { file?: string; output: unknown } {
  const file = chart.templates()[name]?.file;
  if (file === undefined) return { output: null };
  const values = install.publicValues[chart.name] as Tree;
  const text = rendererOf(chart)(
    name,
    values,
    templateData(install, chart, {
      chart,
      prefix,
      values,
      webhooks: webhooks.map((webhook) => ({ ...webhook, keyPEM: '' })),
    }),
  );
  return { file, output: readYaml(text, file)[0] ?? null };
}

/** The layers that enabled extensions lay beneath the user's, from their templates/provides.hbs. */
export function providedLayers(install: Install): Tree[] {
  return install.parts.slice(1).flatMap((part) => {
    const { file, output } = outputOf('provides', install, part);
    if (output !== null && !isTree(output)) throw refusal('This template must yield a map of values.', { file });
    return output === null ? [] : [withOrigin(output, { file, onlyOwnValues: true })];
  });
}

/** A values file that was copied from a chart's defaults is full of empty strings, which mean "unset". Null means "off". */
function withoutBlanks(given: Tree, provided: unknown): Tree {
  const entries = Object.entries(given).flatMap(([key, value]) => {
    const own = valueAt(provided, [key]);
    if (own === undefined) return [[key, value]];
    return value === '' ? [] : [[key, isTree(value) ? withoutBlanks(value, own) : value]];
  });
  return Object.fromEntries(entries) as Tree;
}

/** The user's values laid over the provided ones. */
export function overProvided(given: Tree, layers: readonly Tree[]): Tree {
  const provided = mergeTrees(layers);
  return mergeTrees([provided, withoutBlanks(given, provided)]);
}

/** What enabled extensions find wrong in their own values, from their templates/problems.hbs. */
export function reportedFaults(install: Install): Fault[] {
  return install.parts.slice(1).flatMap((part) => {
    const { file, output } = outputOf('problems', install, part);
    return [output ?? []].flat().map((item: unknown) => {
      const { path, error: isWrong, warning: isDoubtful } = isTree(item) ? item : ({} as Tree);
      const predicate = isWrong ?? isDoubtful;
      if (typeof path === 'string' && typeof predicate === 'string')
        return (isWrong ? error : warning)(path, predicate);
      throw refusal('This template must yield a list whose items have a path, and an error or a warning.', { file });
    });
  });
}
