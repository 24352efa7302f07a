import { images, inject, type Manifest, type ManifestOf, render, type Stage, type StageName } from 'linkerd-render';
import { loadExtension } from 'linkerd-render/node';

const { stages } = render({}, { stages: ['crds', 'viz', 'jaeger-config', 'core'] });
export const names: StageName[] = stages.map(({ name }) => name);
export const annotated: readonly Stage[] = stages;
// @ts-expect-error: there is no such stage
stages.find(({ name }) => name === 'component');
// @ts-expect-error: there is no such stage
render({}, { stages: ['component'] });
// @ts-expect-error: nor for another function
images({}, { stages: ['component'] });

const extensions = [loadExtension<'echo'>('a')];
render({}, { extensions, stages: ['echo', 'echo-config'] }).stages.find(({ name }) => name === 'echo-components');
// @ts-expect-error: its stages need the extension
render({}, { stages: ['echo'] });

const manifests = stages.flatMap((stage) => stage.manifests);
for (const manifest of manifests) {
  if (manifest.kind === 'Deployment') {
    manifest.spec.template.spec.containers.map(({ name, image }) => name.length + (image?.length ?? 0));
    // @ts-expect-error: a misspelt field
    manifest.spec.template.spec.contianers.at(0);
  }
  if (manifest.kind === 'ConfigMap') manifest.data?.values?.trim();
}
export const services: ManifestOf<'Service'>[] = manifests.filter((manifest) => manifest.kind === 'Service');
export const open: Manifest[] = manifests;
inject(manifests);

declare module 'linkerd-render' {
  interface ManifestKinds {
    Widget: { spec: { size: number } };
  }
}
export const size: number | undefined = manifests.find((manifest) => manifest.kind === 'Widget')?.spec.size;
