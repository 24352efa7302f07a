import { type Problem, refusal } from '../problems.js';
import { safeFields } from '../safe-text.js';
import { canApplyAtOnce } from '../stages/selection.js';
import { SYNC_WAVE } from '../stages/documents.js';
import { changesBetween, type TreeChange } from './changes.js';
import {
  type Files,
  folderOf,
  holdsObject,
  isGitignore,
  isInSecrets,
  KUSTOMIZATION,
  kustomization,
  stageFiles,
  stageOf,
} from './layout.js';
import type { TreeSource } from './source.js';
import { inOrder, isSelected } from './stage-folders.js';

/** What a folder holds now. */
export interface Survey {
  /** The files that bear the mark: the root's kustomization, then each stage's before its other files. */
  readonly own: Files;
  /** The paths of everything else in the stages' folders. */
  readonly foreign: readonly string[];
}

export interface TreeResult {
  /** Empty when the folder already matched the values. */
  readonly changes: TreeChange[];
  /** The tree's stage folders, in the order in which they are applied. */
  readonly stages: string[];
  /** Whether the root has a kustomization.yaml, which applies every stage at once. */
  readonly hasRoot: boolean;
  readonly warnings: Problem[];
}

export interface TreePlan extends TreeResult {
  /** The whole tree afterwards. */
  readonly files: Files;
}

const warning = (message: string): Problem =>
  safeFields({ severity: 'warning', code: 'output-folder', path: '', message });

/** Argo CD puts an object without a wave in the first, so half a tree with waves would be applied out of order. */
function requireSameWaves(kept: Files, { syncWaves, charts }: TreeSource): void {
  const objects = [...kept].filter(([file]) => holdsObject(file));
  const stages = inOrder(
    objects.map(([file]) => stageOf(file)),
    charts,
  );
  const plain = new Set(objects.filter(([, text]) => !text.includes(SYNC_WAVE)).map(([file]) => stageOf(file)));
  const unlike = stages.filter((stage) => plain.has(stage) === syncWaves);
  if (unlike.length === 0) return;
  throw refusal(
    `The folder also holds ${unlike.join(', ')}, ${syncWaves ? 'without' : 'with'} sync waves. ${syncWaves ? 'Leave out' : 'Add'} --sync-waves, or write every stage.`,
  );
}

/** What must change in a folder for it to hold the source's stages. */
export function planWrite(source: TreeSource, { own, foreign }: Survey): TreePlan {
  const kept = new Map(
    [...own].filter(([file]) => file !== KUSTOMIZATION && !isSelected(stageOf(file), source.selectors)),
  );
  requireSameWaves(kept, source);
  const rendered = source.stages.flatMap(stageFiles);
  // Whatever the user keeps among the Secrets has been ignored so far, and must stay so.
  const guards = [...own].filter(
    ([file]) => isGitignore(file) && foreign.some((other) => folderOf(other) === folderOf(file)),
  );
  const files = new Map([...kept, ...guards, ...rendered]);
  const stages = inOrder([...files.keys()].map(stageOf), source.charts).filter((stage) =>
    files.has(`${stage}/${KUSTOMIZATION}`),
  );
  const hasRoot = stages.length > 0 && (source.syncWaves || (source.charts.length === 1 && canApplyAtOnce(stages)));
  if (hasRoot) files.set(...kustomization(KUSTOMIZATION, stages));

  const warnings = [...source.warnings];
  if (own.has(KUSTOMIZATION) && !hasRoot) {
    warnings.push(
      warning(
        `The root's ${KUSTOMIZATION} goes, as CNI and extensions cannot be applied at once with the rest. Point whatever uses it at each stage's folder, or add --sync-waves for Argo CD.`,
      ),
    );
  }
  return { files, changes: changesBetween(own, files), stages, hasRoot, warnings };
}

/** What a writer must know before committing the tree. */
export function ignoredSecrets({ files }: TreePlan): Problem[] {
  const folders = new Set([...files.keys()].filter((file) => isInSecrets(file) && holdsObject(file)).map(folderOf));
  if (folders.size === 0) return [];
  return [
    warning(
      `git ignores the Secrets in ${[...folders].join(', ')}, so a clone of this tree will not build. For GitOps, add --secrets omit and deliver them another way, or use --preset cert-manager.`,
    ),
  ];
}

/** A plan's changes, less each folder of Secrets that is absent as a whole, as it is in any clone. */
export function asDrift({ changes, stages, hasRoot, warnings }: TreePlan, survey: Survey): TreeResult {
  const present = new Set([...survey.own.keys()].map(folderOf));
  const isLeftOut = ({ file }: TreeChange): boolean =>
    isInSecrets(file) && !present.has(folderOf(file)) && present.has(stageOf(file));
  const absent = [...new Set(changes.filter(isLeftOut).map(({ file }) => folderOf(file)))];
  const notes = absent.map((folder) =>
    warning(
      `${folder} is absent, as in a clone. Its Secrets were not compared, and the stage does not build without them.`,
    ),
  );
  return { changes: changes.filter((one) => !isLeftOut(one)), stages, hasRoot, warnings: [...warnings, ...notes] };
}
