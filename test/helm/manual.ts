// The tables of docs/helm.md. The comparison reads them, so that the page cannot fall behind.
import { readFileSync } from 'node:fs';

const PAGE = readFileSync(new URL('../../docs/helm.md', import.meta.url), 'utf8');

/** The cells of each row of the table under a heading. */
export function rowsUnder(heading) {
  const section = PAGE.split(/^#+ /m).find((text) => text.startsWith(`${heading}\n`));
  if (!section) throw new Error(`docs/helm.md has no heading "${heading}".`);
  const lines = section.split('\n').filter((line) => line.startsWith('| '));
  return lines.slice(1).map((line) => line.slice(2, -2).split(' | '));
}

export const codeIn = (cell) => [...cell.matchAll(/`([^`]+)`/g)].map(([, code]) => code);

/** Whether a cell names a dotted path, or a map that holds it. `*` stands for any text. */
export const names = (cell, path) =>
  codeIn(cell).some((key) => RegExp(`^${key.replaceAll('.', '\\.').replaceAll('*', '.*')}(\\.|$)`).test(path));

const AGREEING = rowsUnder('Values that must agree');
export const FOLLOWERS = [...rowsUnder('Values that follow another'), ...AGREEING];
export const NULLS = rowsUnder('Zero and null');
export const NEEDED = rowsUnder('Values that cannot be null, zero or empty');
export const NULL_ONLY = rowsUnder('Values that can be null, but not zero or empty');
export const REFUSED = [...rowsUnder('Values that Helm renders and Linkerd cannot run'), ...AGREEING];
export const IGNORED = rowsUnder('Keys that Helm ignores, and retired keys');
export const ADDITIONS = rowsUnder('Values that Helm lacks');
export const DIFFERENCES = rowsUnder('Deliberate differences');
