import type { LabelSelector } from 'kubernetes-types/meta/v1.js';
import { addTo } from '../../base/groups.js';
import type { Tree } from '../../base/tree.js';
import { rejectedLabel } from '../../kubernetes/selectors.js';

/** Finds the items that a selector picks by way of its rarest label, so that each selector need not try every item. */
export function selectionAmong<Item>(
  items: readonly Item[],
  labelsOf: (item: Item) => Tree,
): (selector: LabelSelector) => Item[] {
  const byLabel = new Map<string, Item[]>();
  for (const item of items) {
    for (const [key, value] of Object.entries(labelsOf(item))) {
      addTo(byLabel, key, item);
      addTo(byLabel, `${key}=${String(value)}`, item);
    }
  }
  const having = (label: string): Item[] => byLabel.get(label) ?? [];
  return (selector) => {
    const { matchLabels = {}, matchExpressions = [] } = selector;
    const choices = [
      ...Object.entries(matchLabels).map(([key, value]) => [having(`${key}=${value}`)]),
      ...matchExpressions.map(({ key, operator, values }) => {
        if (operator === 'In') return [...new Set(values)].map((value) => having(`${key}=${value}`));
        return [operator === 'Exists' ? having(key) : items];
      }),
    ];
    const sizeOf = (lists: (readonly Item[])[]): number => lists.reduce((sum, { length }) => sum + length, 0);
    const fewest = choices.reduce((best, lists) => (sizeOf(lists) < sizeOf(best) ? lists : best), [items]);
    return fewest.flat().filter((item) => rejectedLabel(selector, labelsOf(item)) === undefined);
  };
}
