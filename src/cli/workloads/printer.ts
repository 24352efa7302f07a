import { refusal } from '../../base/problems.js';
import { isTree } from '../../base/tree.js';
import { editSection } from '../../base/yaml/edit.js';
import { documentText, flowText } from '../../base/yaml/splice.js';
import type { Visited } from '../../workloads/run/run.js';
import type { Source } from '../../workloads/run/source.js';
import { print } from '../output.js';
import { packed, unpacked } from './packing.js';

const jsonAt = (value: unknown, lineBreak: string): string =>
  flowText(value, { json: true, lines: { lineBreak, step: '  ' } });

const ITEM_BREAK = '\n    ';
const PACK_CHARACTERS = 512 * 1024;

function isInfinite(value: unknown): boolean {
  if (typeof value === 'number') return !Number.isFinite(value);
  return (isTree(value) || Array.isArray(value)) && Object.values(value).some(isInfinite);
}

/** One object as it is, and any other number as a List. Nothing may be printed yet, so a long List is held compressed. */
class JsonOutput {
  private readonly packs: Buffer[] = [];
  private rest = '';
  private count = 0;
  private first: unknown;

  add(object: unknown, file: string | undefined): void {
    if (isInfinite(object)) throw refusal('JSON has no way to write .inf or .nan. Put it in quotes.', { file });
    if (this.count++ === 0) this.first = object;
    else this.rest += ',';
    this.rest += ITEM_BREAK + jsonAt(object, ITEM_BREAK);
    if (this.rest.length < PACK_CHARACTERS) return;
    this.packs.push(packed(this.rest));
    this.rest = '';
  }

  *pieces(): Generator<string> {
    if (this.count === 1) return yield `${jsonAt(this.first, '\n')}\n`;
    yield '{\n  "apiVersion": "v1",\n  "kind": "List",\n  "items": [';
    for (const pack of this.packs) yield unpacked(pack);
    yield `${this.rest}\n  ]\n}\n`;
  }
}

const BATCH_CHARACTERS = 256 * 1024;
const STARTS_WITH_BRACE = /^(?:---)?\s*\{/;
const STARTS_WITH_SEPARATOR = /^---[\s#]/;
/** What JSON allows and kubectl's YAML does not, such as an emoji written as two escapes. */
const JSON_ONLY = /\\(?:\/|ud[89a-f])|[\x7f-\x9f\u2028\u2029\ufffe\uffff]/i;

/** What a command will print. It stays in pieces, many of which share their text, and is never joined into one. */
export class Printer {
  private readonly pieces: string[] = [];
  private readonly json = new JsonOutput();
  /** A found file's comments wait for its first object, as they may belong to a file of another sort. */
  private waiting: Visited[] = [];
  private printing: Source | undefined;

  /** With no `format`, each document keeps its own. `joinsFiles` is unset where the output is one file's text. */
  constructor(
    private readonly format: 'yaml' | 'json' | undefined,
    private readonly joinsFiles: boolean,
  ) {}

  add(visited: Visited): void {
    const { source, values, objects } = visited;
    if (this.format === 'json') return this.addObjects(objects, source);
    if (!source.isFound) return this.addText(visited);
    if (objects.length < values.filter((value) => value !== null).length) return this.addObjects(objects, source);
    if (this.waiting[0]?.source !== source) this.waiting = [];
    this.waiting.push(visited);
    if (objects.length === 0 && this.printing !== source) return;
    this.printing = source;
    for (const one of this.waiting.splice(0)) this.addText(one);
  }

  addObjects(objects: readonly unknown[], { file }: Source): void {
    for (const object of objects) {
      if (this.format === 'json') this.json.add(object, file);
      else this.pieces.push(this.pieces.length > 0 ? '---\n' : '', documentText(object as object));
    }
  }

  print(): void {
    let batch = '';
    for (const piece of this.format === 'json' ? this.json.pieces() : this.pieces) {
      batch += piece;
      if (batch.length < BATCH_CHARACTERS) continue;
      print(batch);
      batch = '';
    }
    print(batch);
  }

  private addText({ source, section, values, objects }: Visited): void {
    const { inList } = section;
    const isJson = inList?.isJson ?? (STARTS_WITH_BRACE.test(section.text) && objects.every(isTree));
    const start = section.prefix && section.prefix.replaceAll('\ufeff', '').replace(/^---#/, '--- #');
    const hasSeparator = STARTS_WITH_SEPARATOR.test(start || section.text);
    // After a separator, kubectl reads JSON as YAML.
    const isMisread =
      isJson && (this.joinsFiles || hasSeparator) && (inList !== undefined || JSON_ONLY.test(section.text));
    if (isMisread || (isJson && this.format === 'yaml')) return this.addObjects(objects, source);
    const text = editSection(section, values, source.file);
    if (!this.joinsFiles) return void this.pieces.push(text);
    if (inList && inList.part !== 'head') return void this.pieces.push(text, /[^\n]$/.test(section.text) ? '\n' : '');
    // kubectl takes a stream that starts with a brace for JSON throughout.
    const needsSeparator = !hasSeparator && (this.pieces.length > 0 || isJson);
    const body = section.prefix === '' ? text : start + text.slice(section.prefix.length);
    this.pieces.push(needsSeparator ? '---\n' : '', body, (section.text || start).endsWith('\n') ? '' : '\n');
  }
}
