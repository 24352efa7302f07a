import { annotateRun } from '../../inject/annotate.js';
import { parseFlags } from '../command.js';
import { VALUE_FLAGS, VALUE_FLAGS_HELP } from '../value-flags.js';
import {
  checkUsage,
  pairs,
  podTemplatesIn,
  readSources,
  runOverSources,
  WORKLOAD_FLAGS,
  WORKLOAD_FLAGS_HELP,
} from '../workload-command.js';
import { injectWithValues } from '../inject-with-values.js';

export const help = `Adds workloads to the mesh, and prints them with all else as it was.
By default it only annotates them for the cluster's injector, and needs no values.

Usage: linkerd-render inject [FLAGS] FILE|DIR|-...

  --manual, --advanced            write the whole proxy; this needs the install's values and trust anchors
  --annotation KEY=VALUE          add an annotation; a short name such as opaque-ports is enough
${WORKLOAD_FLAGS_HELP}

${VALUE_FLAGS_HELP}
Examples:
  linkerd-render inject deployment.yaml | kubectl apply -f -
  linkerd-render inject --annotation opaque-ports=3306 manifests/
  linkerd-render inject --manual -f values.yaml --set-file identityTrustAnchorsPEM=ca.crt deployment.yaml
`;

const FLAGS = {
  ...WORKLOAD_FLAGS,
  ...VALUE_FLAGS,
  manual: { type: 'boolean' },
  advanced: { type: 'boolean' },
  annotation: { type: 'string', multiple: true },
} as const;

export function run(args: string[]): number {
  const { values: flags, positionals: paths } = parseFlags(args, FLAGS);
  checkUsage(paths, flags);
  const [annotations, podTemplates] = [pairs('--annotation', flags.annotation), podTemplatesIn(flags)];
  const mode = flags.manual || flags.advanced ? 'manual' : 'annotate';
  if (mode === 'manual' || Object.keys(VALUE_FLAGS).some((flag) => flag in flags)) {
    return injectWithValues(paths, flags, { mode, annotations, podTemplates });
  }
  const annotation = annotateRun(annotations, podTemplates);
  return runOverSources(readSources(paths), annotation, flags);
}
