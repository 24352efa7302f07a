import { refusal } from '../../problems.js';
import { isTree } from '../../tree.js';
import { flowText } from '../../yaml/flow.js';

const jsonAt = (value: unknown, lineBreak: string): string =>
  flowText(value, { json: true, lines: { lineBreak, step: '  ' } });

const ITEM_BREAK = '\n    ';

function isInfinite(value: unknown): boolean {
  if (typeof value === 'number') return !Number.isFinite(value);
  return (isTree(value) || Array.isArray(value)) && Object.values(value).some(isInfinite);
}

/** One object as it is, and any other number as a List. */
export class JsonOutput {
  private readonly items: string[] = [];
  private first: unknown;

  add(object: unknown, file: string | undefined): void {
    if (isInfinite(object)) throw refusal('JSON has no way to write .inf or .nan. Put it in quotes.', { file });
    if (this.items.length === 0) this.first = object;
    this.items.push(jsonAt(object, ITEM_BREAK));
  }

  *pieces(): Generator<string> {
    if (this.items.length === 1) return yield `${jsonAt(this.first, '\n')}\n`;
    yield '{\n  "apiVersion": "v1",\n  "kind": "List",\n  "items": [';
    for (const [index, item] of this.items.entries()) yield (index > 0 ? ',' : '') + ITEM_BREAK + item;
    yield '\n  ]\n}\n';
  }
}
