import { LIMITS } from '../../base/limits.js';
import { checkOptions, type Forms, isText, LAYERS, mapOf } from '../../base/options.js';
import { refusal } from '../../base/problems.js';
import type { Tree } from '../../base/tree.js';
import { editSection } from '../../base/yaml/edit.js';
import { WrittenItem } from '../../base/yaml/written-item.js';
import type { Manifest } from '../../kubernetes/manifest.js';
import { type CheckedValues, checkValues, VALIDATE_FORMS, type ValidateOptions } from '../../render/install/check.js';
import type { Layers } from '../../render/values/types.js';
import type { PodTemplates } from '../find/named-kinds.js';
import type { Transformed } from '../find/subject.js';
import type { Run } from './run.js';

export interface InstallOptions extends Pick<ValidateOptions, 'now' | 'kubeVersion' | 'extensions'> {
  /** The install's values. Of the credentials, a proxy needs only the trust anchors. */
  readonly values?: Layers<string>;
}

export function checkInstall(
  { values = {}, now, kubeVersion, extensions }: InstallOptions,
  needsTrustAnchors: boolean,
): CheckedValues {
  return checkValues(values, { stages: [], needsTrustAnchors, now, kubeVersion, extensions });
}

export const WORKLOAD_FORMS: Forms<WorkloadOptions> = {
  file: ["a file's name", isText],
  podTemplates: mapOf('kinds to the paths of their pod templates'),
};

export const INSTALL_FORMS: Forms<InstallOptions> = {
  values: LAYERS,
  now: VALIDATE_FORMS.now,
  kubeVersion: VALIDATE_FORMS.kubeVersion,
  extensions: VALIDATE_FORMS.extensions,
};

/** A file's name and a list of texts are both valid YAML, and would come back as they are, with no proxy. */
export function checkArguments(input: unknown, options: unknown, forms: Forms<Tree>): void {
  checkOptions(options, forms);
  if (typeof input === 'string' && /^[^\n{]{1,4096}\.(ya?ml|json)$/.test(input) && !/: |#/.test(input)) {
    throw refusal("The input is a file's name. Give the file's text.");
  }
  if (Array.isArray(input) && input.some(isText)) {
    throw refusal('The input is an array that holds text. Give one text, or an array of objects.');
  }
}

/** A copy that shares no map or list with `objects`, and in which every written item is parsed. */
export function copied(objects: readonly unknown[]): unknown[] {
  const seen = new Set<object>();
  let repeated = 0;
  function copy(value: unknown, depth: number): unknown {
    if (typeof value !== 'object' || value === null) return value;
    if (value instanceof WrittenItem) return value.toJSON();
    if (depth > LIMITS.nesting)
      throw refusal(`An object refers to itself, or is nested deeper than the limit of ${LIMITS.nesting} levels.`);
    const isList = Array.isArray(value);
    // Such as a Date, which Kubernetes' client library puts in metadata.
    if (!isList && Object.prototype.toString.call(value) !== '[object Object]') return value;
    if (seen.has(value) && (repeated += 1 + Object.keys(value).length) > LIMITS.expandedNodes) {
      throw refusal(`What an object holds twice expands to more than the limit of ${LIMITS.expandedNodes} nodes.`);
    }
    seen.add(value);
    if (isList) return value.map((item) => copy(item, depth + 1));
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, copy(item, depth + 1)]));
  }
  return objects.map((object) => {
    seen.clear();
    repeated = 0;
    return copy(object, 1);
  });
}

/** YAML or JSON text, or Kubernetes objects. */
export type Workloads = string | readonly object[];

/** Text for text, and objects for objects. */
export type SameKindAs<Input extends Workloads> = Input extends string ? string : Manifest[];

export interface WorkloadOptions {
  /** The name of the text's file, for reports and problems. */
  readonly file?: string;
  readonly podTemplates?: PodTemplates;
}

/** A copy, so that the result shares nothing with the input. */
export function checkedObjects(input: unknown): readonly unknown[] {
  if (!Array.isArray(input)) throw refusal('The input must be YAML text or an array of objects.');
  return copied(input);
}

export function transform<Input extends Workloads>(
  input: Input,
  run: Run,
  file?: string,
): Transformed<SameKindAs<Input>> {
  if (typeof input !== 'string') {
    const objects = run.overObjects(checkedObjects(input));
    return { ...run.finish(), output: copied(objects) as SameKindAs<Input> };
  }
  let output = '';
  run.overTexts([{ text: input, file }], ({ section, values }) => {
    output += editSection(section, values, file);
  });
  return { ...run.finish(), output: output as SameKindAs<Input> };
}
