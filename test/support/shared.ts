// Other projects' files, and what Helm renders from Linkerd's charts. They stand beside the repository, or are absent.
import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { gunzipSync } from 'node:zlib';

export const sharedPath = (path = '') => resolve('../shared', path);

/** The names of the tests that `needsShared` has left out, for the runner to report. */
export const leftOut = [];

const nothing = () => {};
const hook = Object.assign(() => {}, { each: nothing });
const absent = Object.assign((name) => void leftOut.push(name), { before: hook, after: hook, run: nothing });

/**
 * A uvu suite or, where ../shared is absent, a stand-in that runs none of its tests and hooks. Wrap one test as
 * `needsShared(test)(name, body)`, or all as `const test = needsShared(suite())`. Read nothing shared at import.
 */
export const needsShared = (test) => (existsSync(sharedPath()) ? test : absent);

export function sharedText(path) {
  const bytes = readFileSync(sharedPath(path));
  return String(path.endsWith('.gz') ? gunzipSync(bytes) : bytes);
}

/** A conformance case: its values, and the objects that Helm renders from them. */
export function helmCase(suite, name) {
  const { objects, cases } = JSON.parse(sharedText(`conformance/cases/${suite}.json.gz`));
  const { values, expected } = cases.find((candidate) => candidate.name === name);
  return { values, objects: expected.map((hash) => objects[hash]) };
}
