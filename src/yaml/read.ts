import { LIMITS } from '../limits.js';
import { Composer, type Dialect } from './compose.js';
import { skipSpace, type YamlNode } from './nodes.js';
import { countLines } from './spans.js';
import { type Piece, splitStream } from './split.js';
import { asRefusal } from './syntax-error.js';

/** A parsed piece of a stream. Its nodes count their positions within `text`. */
export interface Section extends Piece {
  readonly dialect: Dialect;
  readonly roots: readonly YamlNode[];
  readonly aliases: readonly YamlNode[];
  /** The entries that lose to a later one with the same key. */
  readonly shadowed: readonly YamlNode[];
}

export interface Reading {
  /** Default: `values`. */
  readonly dialect?: Dialect;
  /** Sections in which this finds nothing are passed over unparsed. */
  readonly only?: RegExp;
}

/** Parses a stream a section at a time, so that a long one is never in memory as a whole tree. */
export function* readSections(stream: string, file?: string, reading: Reading = {}): Generator<Section, void> {
  const { dialect = 'values', only } = reading;
  let allowance: number = LIMITS.expandedNodes;
  let nextLine = 1;
  for (const { prefix, text } of splitStream(stream, dialect === 'manifests')) {
    const line = nextLine + countLines(prefix);
    nextLine = line + countLines(text);
    if (only && !only.test(text)) continue;
    // What one document's aliases use up, the next ones earn back only by their length.
    const composer = new Composer(text, line, Math.min(LIMITS.expandedNodes, allowance + text.length), dialect);
    try {
      composer.read();
    } catch (error) {
      throw asRefusal(error, line, file);
    }
    allowance = composer.allowance;
    const { roots, aliases, shadowed } = composer;
    // Comments above the first separator are no document.
    const isPreamble = line === 1 && prefix.length + text.length < stream.length && skipSpace(text, 0) === text.length;
    yield { prefix, text, dialect, roots: isPreamble ? [] : roots, aliases, shadowed };
  }
}

/** Every document of a YAML stream, read as Kubernetes reads it. An empty document is null. */
export function readYaml(text: string, file?: string, dialect?: Dialect): unknown[] {
  const documents: unknown[] = [];
  for (const { roots } of readSections(text, file, { dialect })) for (const root of roots) documents.push(root.value);
  return documents;
}
