import type { Source } from '../inject/run/run.js';
import { refusal } from '../problems.js';
import { isTree } from '../tree.js';
import { editSection } from '../yaml/edit.js';
import type { Section } from '../yaml/read.js';
import { documentText } from '../yaml/splice.js';
import { print } from './output.js';

const BATCH_CHARACTERS = 256 * 1024;
const STARTS_WITH_BRACE = /^\s*\{/;
const STARTS_WITH_SEPARATOR = /^---\s/;

/** What a command will print. It stays in pieces, many of which share their text, and is never joined into one. */
export class WorkloadOutput {
  private readonly pieces: string[] = [];
  private readonly json: string[] = [];

  /** With no `format`, each document keeps its own. */
  constructor(
    private readonly format: string | undefined,
    private readonly sourceCount: number,
  ) {}

  addSection(section: Section, values: readonly unknown[], source: Source): void {
    const isJson = STARTS_WITH_BRACE.test(section.text);
    if (this.format === 'json' || (this.format === 'yaml' && isJson && values.every(isTree))) {
      return this.addObjects(
        values.filter((value) => value !== null),
        source,
      );
    }
    const text = editSection(section, values, source.file);
    if (this.sourceCount === 1) return void this.pieces.push(text);
    // kubectl takes a stream that starts with a brace for JSON throughout.
    const needsSeparator = !STARTS_WITH_SEPARATOR.test(section.text) && (this.pieces.length > 0 || isJson);
    const ending = section.text.endsWith('\n') ? '' : '\n';
    this.pieces.push(needsSeparator ? '---\n' : '', text.slice(section.prefix.length), ending);
  }

  addObjects(objects: readonly unknown[], { file }: Source): void {
    for (const object of objects) {
      if (this.format !== 'json')
        this.pieces.push(this.pieces.length > 0 ? '---\n' : '', documentText(object as object));
      else this.json.push(JSON.stringify(object, (_, value: unknown) => exact(value, file), 2));
    }
  }

  print(): void {
    let [batch, size] = [[] as string[], 0];
    for (const piece of this.format === 'json' ? this.jsonPieces() : this.pieces) {
      batch.push(piece);
      if ((size += piece.length) < BATCH_CHARACTERS) continue;
      print(batch.join(''));
      [batch, size] = [[], 0];
    }
    print(batch.join(''));
  }

  /** One object as it is, and any other number as a List. */
  private *jsonPieces(): Generator<string> {
    if (this.json.length === 1) return yield `${this.json[0]}\n`;
    yield '{\n  "apiVersion": "v1",\n  "kind": "List",\n  "items": [';
    for (const [index, item] of this.json.entries())
      yield (index > 0 ? ',' : '') + `\n${item}`.replaceAll('\n', '\n    ');
    yield '\n  ]\n}\n';
  }
}

function exact(value: unknown, file: string | undefined): unknown {
  if (typeof value !== 'number' || Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
  throw refusal(`The number ${value} is too large to print as JSON without losing digits. Leave out -o json.`, {
    file,
  });
}
