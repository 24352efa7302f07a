import type { Extension } from '../charts/chart.js';
import { CNI } from '../generated/charts.js';
import type { Problem } from '../problems.js';
import { type Tree, valueAt } from '../tree.js';
import type { Install } from '../charts/install.js';
import type { Values } from '../values/types.js';

const CHART_FILES = new WeakMap<object, { key: string; file: string }>();

/** A chart's own values file, as a layer that holds it under the chart's key. */
export function underKey(key: string, values: Values, file: string): Values {
  const layer = { [key]: values };
  CHART_FILES.set(layer, { key, file });
  return layer;
}

/** With Helm, giving a chart its file installs it. Other layers, such as presets, often cover charts that are off. */
export function idleChartFiles(
  layers: readonly unknown[],
  given: Tree,
  { parts }: Install,
  extensions: readonly Extension[],
): Problem[] {
  return layers.flatMap((layer): Problem[] => {
    const { key, file } = CHART_FILES.get(layer as object) ?? {};
    const chart = key === undefined ? undefined : [CNI, ...extensions].find(({ name }) => name === key);
    if (!chart || parts.some((part) => part.chart === chart) || valueAt(given, [chart.name, 'enabled']) === false)
      return [];
    const toggle = chart === CNI ? 'cniEnabled' : `${key}.enabled`;
    const message = `${key} is not enabled, so this file has no effect. Add --set ${toggle}=true.`;
    return [{ severity: 'warning', code: 'invalid-value', path: chart.name, message, file }];
  });
}
