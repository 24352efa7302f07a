export { type KubectlOptions, kubectlCluster } from './kubectl.js';
export { loadExtension } from './load-extension.js';
export type { TreeChange } from '../kustomize/changes.js';
export type { TreeResult } from '../kustomize/plan.js';
export type { TreeOptions } from '../kustomize/source.js';
export { checkTree, writeTree } from './tree.js';
export { compileExtension } from '../compiler/compile-extension.js';
