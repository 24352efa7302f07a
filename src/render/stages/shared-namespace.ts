// Charts that share a namespace each render it. Applied in turn, each would take away the others' labels.
import { EXTENSION, POD_SECURITY } from '../../base/linkerd-names.js';
import { refusal } from '../../base/problems.js';
import { idOf, type Manifest, nameOf } from '../../kubernetes/manifest.js';
import type { PlannedStage } from '../install/stage-plan.js';
import { documentsIn, documentText, manifestsIn } from './documents.js';

const NO_WEBHOOKS = 'config.linkerd.io/admission-webhooks';
/** From the one that allows most. */
const SECURITY_LEVELS = ['privileged', 'baseline', 'restricted'];

const bodyOf = (text: string): string => JSON.stringify({ ...manifestsIn(text)[0], metadata: undefined });

/** One Namespace in which the pods of every chart can run. */
function joined(first: Manifest, all: readonly Manifest[], hasInjectedPods: boolean): Manifest {
  const union = (key: 'labels' | 'annotations'): Record<string, string> =>
    Object.fromEntries(all.flatMap(({ metadata }) => Object.entries(metadata[key] ?? {})));
  const valuesOf = (label: string): string[] => all.flatMap(({ metadata }) => metadata.labels?.[label] ?? []);
  const [labels, annotations] = [union('labels'), union('annotations')];
  const [extension] = valuesOf(EXTENSION);
  const level = SECURITY_LEVELS.find((one) => valuesOf(POD_SECURITY).includes(one));
  if (extension) labels[EXTENSION] = extension;
  if (level) labels[POD_SECURITY] = level;
  // It would keep the injector from an extension's pods. The injector's objectSelector still spares the core's.
  if (hasInjectedPods) delete labels[NO_WEBHOOKS];
  return { ...first, metadata: { ...first.metadata, labels, annotations } };
}

/** The text of one of the stages that set up a shared namespace. An object that several render stays in the first. */
export function inSharedNamespace(stage: PlannedStage, textOf: (stage: PlannedStage) => string): string {
  const documents = stage.namespaceStages.flatMap((source) =>
    documentsIn(textOf(source)).map((document) => ({ ...document, source, id: idOf(document.manifest) })),
  );
  const hasInjectedPods = stage.namespaceStages.some(({ group }) => group !== 'core');
  const own = documents.filter(({ source }) => source === stage);
  const texts = own.map(({ manifest, text, id }) => {
    const copies = documents.filter((other) => other.id === id);
    const clash = copies.length > 1 && copies.find((copy) => bodyOf(copy.text) !== bodyOf(text));
    if (clash)
      throw refusal(
        `${stage.name} and ${clash.source.name} both render ${nameOf(manifest)}. Give each chart its own namespace.`,
      );
    if (copies[0]?.source !== stage) return '';
    if (manifest.kind !== 'Namespace' || manifest.metadata.name !== stage.part.values.namespace) return text;
    const all = copies.map((copy) => copy.manifest);
    return documentText(joined(manifest, all, hasInjectedPods));
  });
  return texts.join('');
}
