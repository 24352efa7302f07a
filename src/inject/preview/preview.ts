import { once } from '../../once.js';
import { type Forms, isText } from '../../options.js';
import { refusal } from '../../problems.js';
import type { Tree } from '../../tree.js';
import { isDnsLabel } from '../../formats/names.js';
import { documentText } from '../../yaml/splice.js';
import { checkArguments, INSTALL_FORMS, WORKLOAD_FORMS } from '../run/arguments.js';
import { Cluster } from './cluster.js';
import { copied } from '../workloads/objects.js';
import { previewStep } from './preview-step.js';
import { ProxyWriter } from '../manual/proxy-writer.js';
import { checkInstall, type InstallOptions } from '../run/install-options.js';
import type { Transformed } from '../run/report.js';
import { Run } from '../run/run.js';
import { checkedObjects, type SameKindAs, type WorkloadOptions, type Workloads } from '../run/transform.js';

export interface PreviewOptions extends WorkloadOptions, InstallOptions {
  /** The namespace of objects that state none. Default: `default`. */
  readonly namespace?: string;
}

const FORMS: Forms<PreviewOptions> = { namespace: ["a namespace's name", isText], ...INSTALL_FORMS, ...WORKLOAD_FORMS };

/** `survey` must take its run over the whole input, as a Namespace may stand after the workloads in it. */
export function previewRun(options: PreviewOptions, survey: (run: Run) => void): { run: Run; takeShown: () => Tree[] } {
  const { namespace = 'default', podTemplates } = options;
  if (!isDnsLabel(namespace)) throw refusal(`${namespace} is not a valid name for a namespace.`);
  const { values, warnings } = checkInstall(options, false);
  const cluster = new Cluster(namespace, values.namespace);
  survey(new Run(cluster.learn, podTemplates));
  const writer = once(() => new ProxyWriter(checkInstall(options, true).values));
  const shown: Tree[] = [];
  const step = previewStep({ values, cluster, writer, show: (object) => shown.push(object) });
  return { run: new Run(step, podTemplates, warnings), takeShown: () => shown.splice(0) };
}

/** The Pod that each workload would get once the injector has seen it, and each Service as it would be annotated. */
export function preview<Input extends Workloads>(
  input: Input,
  options: PreviewOptions = {},
): Transformed<SameKindAs<Input>> {
  checkArguments(input, options, FORMS);
  if (typeof input !== 'string') {
    const objects = checkedObjects(input);
    const { run, takeShown } = previewRun(options, (survey) => survey.overObjects(objects));
    run.overObjects(objects);
    return { ...run.finish(), output: copied(takeShown()) as SameKindAs<Input> };
  }
  const source = { text: input, file: options.file };
  const { run, takeShown } = previewRun(options, (survey) => survey.overText(source));
  let output = '';
  run.overText(source, () => {
    for (const object of takeShown()) output += `${output && '---\n'}${documentText(object)}`;
  });
  return { ...run.finish(), output: output as SameKindAs<Input> };
}
