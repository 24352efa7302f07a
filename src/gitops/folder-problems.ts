// What a run would do to a tree, or through it to a cluster, that the values alone do not show.
import type { Problem } from '../base/problems.js';
import { inOrder, isSelected } from '../changes/stage-names.js';
import { referenceOf } from '../kubernetes/kinds.js';
import { idOf, nameOf } from '../kubernetes/manifest.js';
import { manifestsIn } from '../render/stages/documents.js';
import { isNeverPruned, isPrunedOnRequest, mustOutliveStage, SYNC_WAVE } from '../render/stages/gitops-marks.js';
import { documentIn, error, folderProblem, warning } from './changes.js';
import { baseName, type Files, FLUX, KUSTOMIZATION, objectFiles, stageFiles, stageOf } from './layout.js';
import type { TreeSource } from './source.js';

interface Rewrite {
  readonly source: TreeSource;
  readonly before: Files;
  readonly after: Files;
}

const isUntouched = (file: string, { selectors }: TreeSource): boolean => !isSelected(stageOf(file), selectors);

function objectAt(files: Files, file: string): string {
  const manifest = documentIn(files.get(file) ?? '')?.manifest;
  return manifest ? nameOf(manifest) : file;
}

/** The files whose objects leave their stage. */
function leaving({ before, after }: Rewrite): string[] {
  const place = (file: string): string => `${stageOf(file)}/${baseName(file)}`;
  const staying = new Set(objectFiles(after).map(place));
  return objectFiles(before).filter((file) => !staying.has(place(file)));
}

/** Argo CD puts an object without a wave in the first, so half a tree with waves would be applied out of order. */
function mixedWaves({ source, after }: Rewrite): Problem[] {
  const { syncWaves, charts } = source;
  const untouched = objectFiles(after).filter((file) => isUntouched(file, source));
  const plain = new Set(untouched.filter((file) => !after.get(file)?.includes(SYNC_WAVE)).map(stageOf));
  const unlike = inOrder(untouched.map(stageOf), charts).filter((stage) => plain.has(stage) === syncWaves);
  if (unlike.length === 0) return [];
  return [
    error(
      `The folder also holds ${unlike.join(', ')}, ${syncWaves ? 'without' : 'with'} sync waves. ${syncWaves ? 'Leave out' : 'Add'} the option \`syncWaves\`, or write every stage.`,
    ),
  ];
}

function lostFluxList({ source, before, after }: Rewrite): Problem[] {
  if (source.flux || !before.has(`${FLUX}/${KUSTOMIZATION}`)) return [];
  return objectFiles(after).some((file) => isUntouched(file, source))
    ? [error('The folder was written with the option `flux`. Add it here too, or write every stage.')]
    : [
        warning(
          `Without the option \`flux\`, the folder ${FLUX}/ is removed, and Flux no longer applies the stages in order.`,
        ),
      ];
}

/** kustomize refuses an object that stands twice, and two Flux Kustomizations would fight over it. */
function doubledObjects({ after }: Rewrite): Problem[] {
  const idAt = (file: string): string | undefined => {
    const manifest = documentIn(after.get(file) ?? '')?.manifest;
    return manifest && idOf(manifest);
  };
  const namesakes = new Map<string, string[]>();
  return objectFiles(after).flatMap((file) => {
    const earlier = namesakes.get(baseName(file)) ?? [];
    namesakes.set(baseName(file), [...earlier, file]);
    const twin = earlier.find((other) => idAt(other) === idAt(file));
    if (twin === undefined) return [];
    const stages = [twin, file].map(stageOf).join(' and ');
    return [error(`${objectAt(after, file)} would stand in both ${stages}. Write the two stages in one run.`)];
  });
}

/** An object that moves to a stage that is not being written would be missing from the tree. */
function strandedObjects(rewrite: Rewrite): Problem[] {
  const { source, before, after } = rewrite;
  const names = new Set(objectFiles(after).map(baseName));
  const gone = leaving(rewrite).filter((file) => !names.has(baseName(file)));
  if (gone.length === 0 || source.selectors.includes('all')) return [];
  const elsewhere = source.allStages().filter(({ name }) => !isSelected(name, source.selectors));
  const homes = new Map(
    elsewhere.flatMap((stage) => stageFiles(stage)).map(([file]) => [baseName(file), stageOf(file)]),
  );
  return gone.flatMap((file) => {
    const home = homes.get(baseName(file));
    if (home === undefined) return [];
    return [
      error(`${objectAt(before, file)} moves from ${stageOf(file)} to ${home}. Write the two stages in one run.`),
    ];
  });
}

/** Names what stays in the cluster though it leaves the tree, and what should stay but was written without the mark. */
function pruningNotes(rewrite: Rewrite): Problem[] {
  const names = new Set(objectFiles(rewrite.after).map(baseName));
  const { flux, syncWaves, omittedSecrets } = rewrite.source;
  const omitted = new Set(omittedSecrets.map(({ name, namespace }) => idOf(referenceOf('Secret', name, namespace))));
  const left: string[] = [];
  const unguarded: string[] = [];
  for (const file of leaving(rewrite)) {
    const document = documentIn(rewrite.before.get(file) ?? '', manifestsIn);
    if (!document || !mustOutliveStage(document, stageOf(file)) || isPrunedOnRequest(document)) continue;
    // It is still in use, so nobody should be told to delete it.
    if (isNeverPruned(document) && omitted.has(idOf(document.manifest))) continue;
    const staysInTree = names.has(baseName(file));
    // Argo CD watches the tree as a whole, and Flux each stage.
    if (staysInTree && (syncWaves || isNeverPruned(document))) continue;
    (isNeverPruned(document) ? left : unguarded).push(nameOf(document.manifest));
  }
  return [
    left.length > 0 &&
      warning(
        `These leave the tree, but Flux and Argo CD keep them in the cluster. Delete them there once nothing needs them: ${left.join(', ')}.`,
      ),
    unguarded.length > 0 &&
      folderProblem(
        flux || syncWaves ? 'error' : 'warning',
        `These leave their stage before they were marked to be kept, so Flux or Argo CD would delete them at once: ${unguarded.join(', ')}. First write the tree with the old values and flags, and let that sync.`,
      ),
  ].filter((problem) => problem !== false);
}

export const folderProblems = (rewrite: Rewrite): Problem[] =>
  [mixedWaves, lostFluxList, doubledObjects, strandedObjects, pruningNotes].flatMap((find) => find(rewrite));
