import { lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { VERSION } from '../generated/version.js';

// Compiling the program takes longer than running it, so V8's bytecode is kept between runs. It holds nothing of the
// user's input. Any trouble with the cache costs only time, and so is not reported.

/** Each pair of this package's version and Node's has a folder. */
const MOST_FOLDERS = 3;

function cacheRoot(
  { XDG_CACHE_HOME, LOCALAPPDATA, HOME, NODE_DISABLE_COMPILE_CACHE } = process.env,
): string | undefined {
  const base = [XDG_CACHE_HOME, LOCALAPPDATA, HOME && join(HOME, '.cache')].find((path) => path && isAbsolute(path));
  return base && !NODE_DISABLE_COMPILE_CACHE ? join(base, 'linkerd-render') : undefined;
}

/** Bytecode is run as it is found, so nobody else may be able to put any there. Windows has no such modes. */
function isPrivate(folder: string): boolean {
  const stats = lstatSync(folder);
  return stats.isDirectory() && (!process.getuid || (stats.uid === process.getuid() && (stats.mode & 0o077) === 0));
}

function quietly<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch {
    return undefined;
  }
}

function removeOldFolders(root: string): void {
  const newestFirst = readdirSync(root)
    .map((name) => join(root, name))
    .sort((a, b) => lstatSync(b).mtimeMs - lstatSync(a).mtimeMs);
  for (const folder of newestFirst.slice(MOST_FOLDERS)) rmSync(folder, { recursive: true, force: true });
}

/**
 * V8 checks only the length of the source, and may crash on damaged bytecode. So an entry is the source and the
 * bytecode twice: comparing them takes less time than loading a hash function would.
 */
const entryOf = (source: Buffer, bytecode: Buffer): Buffer => Buffer.concat([source, bytecode, bytecode]);

function bytecodeIn(entry: Buffer, source: Buffer): Buffer | undefined {
  const middle = (entry.length + source.length) / 2;
  const bytecode = entry.subarray(source.length, middle);
  return source.equals(entry.subarray(0, source.length)) && bytecode.equals(entry.subarray(middle))
    ? bytecode
    : undefined;
}

export interface CodeCache {
  read(name: string, source: Buffer): Buffer | undefined;
  /** Asks for the entries only once it has a place for them. */
  write(entries: () => { name: string; source: Buffer; bytecode: Buffer }[]): void;
}

export function openCodeCache(): CodeCache | undefined {
  const root = cacheRoot();
  if (root === undefined) return undefined;
  const folder = join(root, `${VERSION}-node-${process.versions.node}-${process.arch}`);
  const isReadable = quietly(() => isPrivate(root));
  return {
    read: (name, source) =>
      isReadable ? quietly(() => bytecodeIn(readFileSync(`${folder}/${name}`), source)) : undefined,
    write: (entries) =>
      quietly(() => {
        // One level at a time, so that a home that does not exist is not made.
        for (const path of [dirname(root), root]) quietly(() => mkdirSync(path, 0o700));
        if (!isPrivate(root)) return;
        if (mkdirSync(folder, { recursive: true, mode: 0o700 })) removeOldFolders(root);
        for (const { name, source, bytecode } of entries()) {
          // Runs at the same time may garble this file, which `read` would notice. None leaves one more behind.
          writeFileSync(join(folder, name), entryOf(source, bytecode), { mode: 0o600 });
        }
      }),
  };
}
