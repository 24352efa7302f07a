import { readFileSync } from 'node:fs';
import { Script } from 'node:vm';
import { openCodeCache } from './code-cache.js';
import { isHelp } from './overview.js';
import type * as Program from './program.js';

type ChunkFunction = (exports: object, require: (path: string) => object) => void;

interface Chunk {
  /** In the cache. Each command has entries of its own, which hold the functions that it ran. */
  readonly name: string;
  readonly source: Buffer;
  readonly script: Script;
  readonly wasCached: boolean;
  readonly exports: object;
}

/** Runs a command from the chunks in a folder. They are loaded here, as Node's `require` takes no cached bytecode. */
export async function runProgram(folder: string, command: string, args: string[]): Promise<number> {
  const cache = openCodeCache();
  const chunks = new Map<string, Chunk>();

  function load(path: string): object {
    const loaded = chunks.get(path);
    if (loaded) return loaded.exports;
    const [filename, name] = [`${folder}/${path}`, `${command}.${path.slice('./'.length, -'.cjs'.length)}`];
    const source = readFileSync(filename);
    const cachedData = cache?.read(name, source);
    const script = new Script(`(function (exports, require) {${source.toString()}\n})`, { filename, cachedData });
    const exports = {};
    chunks.set(path, { name, source, script, exports, wasCached: script.cachedDataRejected === false });
    (script.runInThisContext() as ChunkFunction)(exports, load);
    return exports;
  }

  const exitCode = await (load('./cli-program.cjs') as typeof Program).runCommand(command, args);
  const used = [...chunks.values()];
  // A run that was cut short has compiled too little to be worth keeping.
  const isWorthKeeping = exitCode === 0 && !args.some(isHelp);
  if (isWorthKeeping && used.some(({ wasCached }) => !wasCached)) {
    cache?.write(() => used.map(({ name, source, script }) => ({ name, source, bytecode: script.createCachedData() })));
  }
  return exitCode;
}
