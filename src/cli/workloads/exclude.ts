import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import picomatch from 'picomatch/posix.js';

/** Paths are compared as seen from the working folder, so that the names of the folders above it match nothing. */
const fromHere = (path: string): string => relative('', resolve(path)).replaceAll(sep, '/');

/** A glob matches the end of a path, unless it starts with /, ./ or ../. A folder takes in all that is below it. */
export function excluder(globs: readonly string[]): (path: string) => boolean {
  const isAnchored = (glob: string): boolean => isAbsolute(glob) || /^\.\.?\//.test(glob);
  const matcherOf = (patterns: string[]): ((path: string) => boolean) => picomatch(patterns, { dot: true });
  const matchesWhole = matcherOf(globs.filter(isAnchored).map((glob) => fromHere(glob) || '**'));
  const matchesEnd = matcherOf(
    globs.filter((glob) => !isAnchored(glob)).map((glob) => `**/${glob.replace(/\/+$/, '')}`),
  );
  const isExcluded = (path: string): boolean =>
    !/^$|(?:^|\/)\.\.?$/.test(path) &&
    (matchesWhole(path) || matchesEnd(path.replace(/^(?:\.\.\/)+/, '')) || isExcluded(dirname(path)));
  return (path) => isExcluded(fromHere(path));
}
