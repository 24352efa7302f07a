import type { Visited } from '../../inject/run/run.js';
import type { Source } from '../../inject/run/source.js';
import type { Rewrite } from '../../node/rewrite-files.js';
import { editSection } from '../../yaml/edit.js';

/** Gathers the new text of each file that changes. */
export class Rewriter {
  private readonly texts = new Map<Source, string>();
  private readonly changed = new Set<Source>();

  add({ source, section, values }: Visited): void {
    const text = editSection(section, values, source.file);
    if (text !== section.prefix + section.text) this.changed.add(source);
    this.texts.set(source, (this.texts.get(source) ?? '') + text);
  }

  rewrites(): Rewrite[] {
    return [...this.changed].map((source) => ({
      file: source.file ?? '',
      before: source.text,
      after: this.texts.get(source) ?? '',
    }));
  }
}
