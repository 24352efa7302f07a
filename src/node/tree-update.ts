import {
  accessSync,
  chmodSync,
  closeSync,
  constants,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { folderOf, holdsObject, isGitignore, isInSecrets } from '../kustomize/layout.js';
import { asDrift, ignoredSecrets, planWrite, type TreePlan, type TreeResult } from '../kustomize/plan.js';
import type { TreeSource } from '../kustomize/source.js';
import { folderName } from './folder-name.js';
import { requireRoom, surveyFolder, UNFINISHED } from './tree-survey.js';

const OWNER_ONLY = 0o600;
const isPrivate = (file: string): boolean => isInSecrets(file) && holdsObject(file);

function removeIfEmpty(folder: string): void {
  if (readdirSync(folder).length === 0) rmdirSync(folder);
}

type Undo = (() => void)[];

function makeFolder(path: string, undo: Undo): void {
  if (existsSync(path)) return;
  makeFolder(dirname(path), undo);
  mkdirSync(path);
  undo.push(() => removeIfEmpty(path));
}

/** Writes the new text beside its place, to be renamed later. */
function writeBeside(target: string, text: string, mode: number, undo: Undo): void {
  makeFolder(dirname(target), undo);
  const descriptor = openSync(target + UNFINISHED, 'wx', mode);
  undo.push(() => rmSync(target + UNFINISHED, { force: true }));
  try {
    writeFileSync(descriptor, text);
  } finally {
    closeSync(descriptor);
  }
}

/** Does all that can fail before any file is replaced, or takes it back. Gives the files that are left to rename. */
function prepare(folder: string, { files, changes }: TreePlan): string[] {
  const undo: Undo = [];
  try {
    return changes.flatMap(({ action, file }) => {
      const target = join(folder, file);
      if (action === 'remove') {
        accessSync(dirname(target), constants.W_OK);
        return [];
      }
      writeBeside(target, files.get(file) ?? '', isPrivate(file) ? OWNER_ONLY : 0o666, undo);
      if (!isGitignore(file)) return [target];
      // It must be in force before the first key is on the disk.
      renameSync(target + UNFINISHED, target);
      if (action === 'add') undo.push(() => rmSync(target));
      return [];
    });
  } catch (error) {
    for (const step of undo.reverse()) step();
    throw error;
  }
}

function removeWithEmptyFolders(folder: string, file: string): void {
  rmSync(join(folder, file));
  for (let at = folderOf(file); at !== ''; at = folderOf(at)) removeIfEmpty(join(folder, at));
}

/** Whenever this stops, every file is whole and every kustomization lists only files that are there. */
export function updateFolder(folder: string, source: TreeSource): TreeResult {
  const survey = surveyFolder(folderName(folder));
  const plan = planWrite(source, survey);
  const { files, changes, stages, hasRoot, warnings } = plan;
  requireRoom(folder, files, survey);
  for (const file of survey.unfinished) removeWithEmptyFolders(folder, file);
  for (const target of prepare(folder, plan)) renameSync(target + UNFINISHED, target);
  for (const { action, file } of changes) if (action === 'remove') removeWithEmptyFolders(folder, file);
  // A copy or a checkout opens up a file that has not changed.
  for (const path of [...files.keys()].filter(isPrivate).map((file) => join(folder, file))) {
    if (statSync(path).mode & 0o077) chmodSync(path, OWNER_ONLY);
  }
  return { changes, stages, hasRoot, warnings: [...warnings, ...ignoredSecrets(plan)] };
}

export function compareFolder(folder: string, source: TreeSource): TreeResult {
  const survey = surveyFolder(folderName(folder));
  const plan = planWrite(source, survey);
  requireRoom(folder, plan.files, survey);
  return asDrift(plan, survey);
}
